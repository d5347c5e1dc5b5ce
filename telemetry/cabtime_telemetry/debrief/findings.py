"""What the marks of a run come to."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cabtime_core.language import N_, _, ngettext, retold
from cabtime_core.measures import plain
from cabtime_core.progress import Event, Remark
from cabtime_levels.level import Level
from cabtime_levels.referee import misses
from cabtime_levels.rubric import Mark
from cabtime_levels.rules import Group
from cabtime_telemetry.conditions import CAVEATS
from cabtime_telemetry.mocks import REASONS, Verdict
from cabtime_telemetry.summary import Decision, RunSummary

THINGS_TO_PRACTISE = 3

VERDICTS: dict[Verdict, str] = {
    "passed": N_("Passed"),
    "mock": N_("Mock"),
    "failed": N_("Failed"),
    "abandoned": N_("Ended early"),
    "interrupted": N_("Interrupted"),
}
GROUPS: dict[Group, str] = {
    "safety": N_("Safety"),
    "precision": N_("Precision"),
    "efficiency": N_("Efficiency"),
    "care": N_("Machine care"),
}


class Tally(NamedTuple):
    """Some faults taken together."""

    title: str
    times: int
    points: float
    advice: str = ""


def faults(events: Sequence[Event]) -> list[Event]:
    return [event for event in events if event.group]


def by_group(events: Sequence[Event]) -> list[Tally]:
    return [_tally(_(title), [event for event in events if event.group == group]) for group, title in GROUPS.items()]


def to_practise(level: Level, events: Sequence[Event]) -> list[Tally]:
    """What disqualified comes first, then what is unsafe, and then what cost most."""
    by_rule = defaultdict(list)
    for fault in faults(events):
        by_rule[fault.rule].append(fault)

    def weight(marked: list[Event]) -> tuple[bool, bool, float, int]:
        cost = abs(sum(fault.points for fault in marked))
        return any(fault.fails for fault in marked), marked[0].group == "safety", cost, len(marked)

    worst = sorted(by_rule.values(), key=weight, reverse=True)[:THINGS_TO_PRACTISE]
    return [_tally(_title(level, marked[0]), marked, retold(marked[0].advice)) for marked in worst]


def reason(level: Level, run: RunSummary) -> str:
    """Why the run came out as it did, in a sentence."""
    rubric = level.rubric
    if run.verdict == "mock":
        return _("The marks are good enough, but a mock does not count as a pass.")
    if run.outcome == "interrupted":
        return _("The simulator stopped before the run was over.")
    if run.outcome == "abandoned":
        return _("The run was ended before its goals were met.") if level.goals else _("There was nothing to pass.")
    if run.outcome == "failed" and (fatal := next((event for event in run.events if event.fails), None)):
        mark = rubric.rules.get(fatal.rule)
        if fatal.rule == "time_limit":
            return _("Time ran out.")
        if mark and not mark.fails and not misses(level, [fatal]):
            return _("Disqualified: {fault}, more than {most} times.").format(fault=retold(mark.title), most=mark.most)
        return _("Disqualified: {fault}.").format(fault=retold(fatal.text))
    if rubric.pass_mark is not None and (rubric.pass_mark or run.outcome == "failed"):
        return f"{pass_rule(level)} " + _("This run has {score:g}.").format(score=run.score)
    return _("Every goal was met.") if run.outcome == "passed" else _("Not every goal was met.")


def without_faults(level: Level, run: RunSummary) -> str:
    """What to practise after a run in which nothing was marked."""
    if run.outcome != "passed":
        return _("No fault was marked. Drive it to the end next time.") if level.goals else _("No fault was marked.")
    if level.par_time_s and run.sim_seconds > level.par_time_s:
        return _("No fault was marked. Drive it just as carefully again, and the time will come down by itself.")
    return _("Nothing: that was a clean drive.")


def score(figure: float, kind: str) -> str:
    count = abs(int(figure)) if figure % 1 == 0 else 2  # A fraction takes the plural.
    if kind == "points":
        return ngettext("{count} point", "{count} points", count).format(count=plain(figure))
    return ngettext("{count} penalty point", "{count} penalty points", count).format(count=plain(figure))


def fault_count(count: int) -> str:
    return ngettext("{count} fault", "{count} faults", count).format(count=count) if count else _("no fault")


def told(remark: Remark) -> str:
    """A remark as a line for people."""
    if remark.by == "instructor":
        lines = {
            "message": _("Instructor: {text}"),
            "pause": _("The instructor paused the run"),
            "fault": _("The instructor changed a fault: {text}"),
            "weather": _("The instructor changed the weather: {text}"),
        }
    else:
        lines = {
            "pause": _("Paused"),
            "moment": _("Moment marked"),
            "retry": _("Retried from here"),
            "gave_up": _("The driver gave up: {text}"),
        }
    return lines.get(remark.kind, "{text}").format(text=remark.text)


def pass_rule(level: Level) -> str:
    rubric = level.rubric
    if rubric.pass_mark is None:
        return _("To pass, meet every goal without being disqualified.")
    if rubric.score_kind == "points":
        return _("A pass needs {mark:g} points or more.").format(mark=rubric.pass_mark)
    return _("A pass allows at most {mark:g} penalty points.").format(mark=rubric.pass_mark)


def consequence(mark: Mark) -> str:
    """What a fault does besides costing points."""
    if mark.fails or mark.most == 0:
        return _("disqualifies")
    return _("more than {most} disqualify").format(most=mark.most) if mark.most else ""


def conditions(run: RunSummary) -> str:
    """How the run was driven and marked, in a line."""
    facts = [
        _("Synthetic: the {driver} driver").format(driver=run.driver) if run.synthetic else run.device,
        _("pauses: {count}").format(count=run.pauses),
        _("seed {seed}").format(seed=run.seed),
        _("rubric {name}, version {version}").format(name=run.rubric, version=run.rubric_version),
    ]
    return " · ".join(filter(None, facts))


def caveat(run: RunSummary) -> str:
    """Why the run is a mock, or else why it is not comparable."""
    if run.mock:
        return why_a_mock(run.mock, run.accepted)
    return _("Not comparable: {reasons}.").format(reasons=_listed(run.caveats)) if run.caveats else ""


def why_a_mock(reasons: Sequence[str], accepted: bool = False) -> str:
    line = _("A mock that an instructor accepted: {reasons}.") if accepted else _("A mock: {reasons}.")
    return line.format(reasons=_listed(reasons))


def decided(decision: Decision) -> str:
    line = _("Accepted by {name} on {date}: {reason}")
    if not decision.accepted:
        line = _("Taken back by {name} on {date}: {reason}")
    return line.format(name=decision.by, date=f"{decision.at.astimezone():%Y-%m-%d %H:%M}", reason=decision.reason)


def _listed(names: Sequence[str]) -> str:
    return "; ".join(_((CAVEATS | REASONS).get(name, name)) for name in names)


def _title(level: Level, fault: Event) -> str:
    mark = level.rubric.rules.get(fault.rule)
    return retold(mark.title if mark else fault.text)


def _tally(title: str, marked: Sequence[Event], advice: str = "") -> Tally:
    return Tally(title, len(marked), sum(event.points for event in marked), advice)
