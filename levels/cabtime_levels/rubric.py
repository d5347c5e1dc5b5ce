"""A marking sheet: what each rule is worth, where its limits lie, and the advice that goes with it."""

import hashlib
import json
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationInfo, field_validator

from cabtime_core.progress import Event, Outcome
from cabtime_core.spec import Document, Fault, Name, NonNegative, Number, Spec, Text, between, require_known
from cabtime_levels.rules import Group

Points = Annotated[Number, between(-1_000_000, 1_000_000)]


class Mark(Spec):
    """A fault has a `group`, and a reward has none. It disqualifies if it `fails`, or comes more than `most` times."""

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

    `pass_mark` is the fewest points, or the most penalties, that pass.
    """

    kind: Literal["forklift", "rail"]
    score_kind: Literal["points", "penalties"] = "points"
    pass_mark: Points | None = None
    rules: dict[str, Mark]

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
