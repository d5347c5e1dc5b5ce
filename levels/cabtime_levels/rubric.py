"""A marking sheet: what each rule is worth, where its limits lie, and the advice that goes with it."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, ValidationInfo, field_validator, model_validator

from cabtime_core.documents import include
from cabtime_core.progress import Event, Outcome
from cabtime_core.spec import Document, Fault, Name, NonNegative, Number, Spec, Text, between, require_known
from cabtime_levels.rules import Group

Points = Annotated[Number, between(-1_000_000, 1_000_000)]

Table = dict[str, Any]

# For an editor's schema: a rubric that extends another may leave out any key.
_ALL_OPTIONAL = ConfigDict(json_schema_extra=lambda schema: schema.pop("required", None))


class Mark(Spec):
    """A fault has a `group`, and a reward has none. It disqualifies if it `fails`, or comes more than `most` times."""

    model_config = _ALL_OPTIONAL

    title: Text
    points: Points = 0
    advice: Text = ""
    group: Group | None = None
    fails: bool = False
    most: Annotated[int, Field(strict=True, ge=0)] | None = None
    thresholds: dict[Name, NonNegative] = Field(default_factory=dict)

    def disqualifies(self, times: int) -> bool:
        most = 0 if self.fails else self.most
        return most is not None and times > most


class Rubric(Document):
    """A rule that is not listed is not looked for; a goal that is not listed is worth nothing.

    `pass_mark` is the fewest points, or the most penalties, that pass. A rubric that `extends` another has all that
    one's keys and rules, but for those that it goes `without`. Once read it is spelled out, and so stands alone.
    """

    model_config = _ALL_OPTIONAL

    extends: Annotated[Text | None, Field(exclude=True)] = None
    without: Annotated[tuple[Name, ...], Field(exclude=True)] = ()
    kind: Literal["forklift", "rail"]
    score_kind: Literal["points", "penalties"] = "points"
    pass_mark: Points | None = None
    rules: dict[str, Mark]

    @model_validator(mode="before")
    @classmethod
    def _inherit(cls, table: Any, info: ValidationInfo) -> Any:
        if not isinstance(table, dict):
            return table
        if not isinstance(table.get("extends"), str):
            if "without" in table and "extends" not in table:
                raise Fault("there is nothing to go without", "Name a rubric in extends, or leave this out.", "without")
            return table
        try:
            base = include(Rubric, "rubric", table["extends"], info)
        except Fault as fault:
            raise Fault(fault.cause, fault.remedy, "extends") from None
        return _extended(base, table)

    @field_validator("rules")
    @classmethod
    def _spell_out_defaults(cls, marks: dict[str, Mark], info: ValidationInfo) -> dict[str, Mark]:
        """A log then holds every group and threshold, and is judged alike whatever later becomes the default."""
        from cabtime_levels.kinds import KINDS  # Its rules need levels, and levels need rubrics.

        if "kind" not in info.data:
            return marks
        kind, whole = KINDS[info.data["kind"]], {}
        for name, mark in marks.items():
            require_known(name, [*kind.rules, *kind.goal_kinds], "rule", name)
            rule = kind.rules.get(name)
            defaults = rule.thresholds if rule else {}
            for threshold in mark.thresholds:
                if not defaults:
                    raise Fault("this rule has no thresholds", "Leave them out.", name, "thresholds")
                require_known(threshold, defaults, "threshold", name, "thresholds", threshold)
            group = mark.group or (rule.group if rule else None)
            if group and mark.points * (1 if info.data.get("score_kind") == "points" else -1) > 0:
                remedy = "Give a fault negative points, or positive penalties."
                raise Fault("would reward a fault", remedy, name, "points")
            whole[name] = mark.model_copy(update={"group": group, "thresholds": defaults | mark.thresholds})
        return whole

    @property
    def version(self) -> str:
        """Changes with anything that can change a result, but not with the wording."""
        marking: dict[str, Any] = {"id": True, "format": True, "rules": {"__all__": {"title", "advice"}}}
        text = json.dumps(self.model_dump(mode="json", exclude=marking, exclude_defaults=True), sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:8]

    def verdict(self, events: Sequence[Event], completed: bool) -> Outcome:
        """Of a run with these events that came to its end, with its required goals `completed` or not."""
        counts = Counter(event.rule for event in events)
        if not completed or any(mark.disqualifies(counts[rule]) for rule, mark in self.rules.items()):
            return "failed"
        if self.pass_mark is None:
            return "passed"
        margin = sum(event.points for event in events) - self.pass_mark
        return "passed" if (margin >= 0 if self.score_kind == "points" else margin <= 0) else "failed"


def _extended(base: Rubric, own: Table) -> Table:
    """What is of the wrong type is left as it is, to be refused with the rest."""
    if own.get("kind", base.kind) != base.kind:
        raise Fault(f"is a {base.kind} rubric", f"Name one of kind '{own['kind']}'.", "extends")
    without, own_rules = own.get("without", []), own.get("rules", {})
    if not (isinstance(without, list) and isinstance(own_rules, dict)):
        return base.model_dump() | own
    for index, name in enumerate(without):
        require_known(str(name), base.rules, "inherited rule", "without", index)
        if name in own_rules:
            raise Fault(f"'{name}' is also among the rules", "Leave it out of one or the other.", "without", index)

    table = base.model_dump()
    rules = {name: mark for name, mark in table["rules"].items() if name not in without}
    if own.get("score_kind", base.score_kind) != base.score_kind:
        table["pass_mark"] = None
        rules = {name: mark | {"points": 0 - mark["points"]} for name, mark in rules.items()}
    for name, mark in own_rules.items():
        rules[name] = _changed(rules[name], mark) if name in rules and isinstance(mark, dict) else mark
    return table | own | {"rules": rules, "extends": None, "without": ()}


def _changed(inherited: Table, own: Table) -> Table:
    """Either of `fails` and `most` takes the place of both."""
    if own.keys() & {"fails", "most"}:
        inherited = inherited | {"fails": False, "most": None}
    mark = inherited | own
    if isinstance(mark["thresholds"], dict):
        mark["thresholds"] = inherited["thresholds"] | mark["thresholds"]
    return mark
