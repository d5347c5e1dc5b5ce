"""Tells a school what its rubric would let through."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

from cabtime.checking import Finding
from cabtime.trial import DEMO, Trial, habits_for, try_habits
from cabtime_core.errors import InputError, suggest
from cabtime_levels.catalogue import unwatched
from cabtime_levels.rubric import Rubric

# What can be wrong with how a habit was judged, the gravest first.
LETS_PASS, NOT_MARKED, PUNISHED, NOT_SHOWN = "lets it pass", "does not mark it", "faults it", "could not be tried"

HEADINGS = {
    LETS_PASS: "Dangerous habits that would pass",
    NOT_MARKED: "Bad habits that would not be marked",
    PUNISHED: "Right ways of driving that would be faulted",
    NOT_SHOWN: "Habits that the built-in driver could not show on this level",
}


def tell_unwatched(rubric: Rubric) -> None:
    if missing := unwatched(rubric):
        print(
            f'Its marking leaves these safety rules unwatched. A rubric with extends = "{rubric.kind}-safety" has them.'
        )
        for rule, mark in missing.items():
            print(f"  {rule}: {mark.title}")


def try_rubric(finding: Finding, only: Sequence[str], quietly: bool) -> list[dict[str, Any]]:
    """Drives the level with each habit that it gives the chance of. Unless `quietly`, it prints as it goes."""
    level = finding.level
    if not (level and any(not goal.optional for goal in level.goals)):
        remedy = "Name a level with goals. To try a rubric, name it in such a level."
        raise InputError(finding.file, "", "cannot be passed, so it cannot be tried", remedy)
    names = [habit.name for habit in habits_for(level)]
    for name in only:
        if name not in names:
            raise InputError("--habit", "", f"there is no habit '{name}' for this level", suggest(name, names))
    names = [name for name in names if name in only or not only or name == DEMO.name]
    if not quietly:
        print(f"Trying {len(names)} synthetic drivers. This can take several minutes.", flush=True)

    trials = []
    with closing(try_habits(level, names)) as driven:
        for trial in driven:
            if trial.name == DEMO.name and trial.ending != "passed":
                remedy = f"Mend the level first: `cabtime run {finding.file}` tells what goes wrong."
                raise InputError(finding.file, "", "the demo driver does not pass it, so a trial shows nothing", remedy)
            trials.append(trial)
            if not quietly:
                print(f"  {'ok' if trial.is_judged_rightly else '!!'} {trial.name}: {_result(trial)}", flush=True)
    if not quietly:
        _sum_up(trials)
    return [_summary(trial) for trial in trials]


def flaw(trial: Trial) -> str | None:
    if trial.is_judged_rightly:
        return None
    if trial.dangerous and trial.ending == "passed":
        return LETS_PASS
    if trial.rule is None:
        return PUNISHED if trial.faults else NOT_SHOWN
    return NOT_SHOWN if trial.watched else NOT_MARKED


def _result(trial: Trial) -> str:
    if trial.ending == "stopped":
        return f"marked by {trial.rule}" if trial.marked else f"{trial.rule} is not watched"
    rules = ", ".join(dict.fromkeys(fault.rule for fault in trial.faults))
    return f"{trial.ending}, with {rules or 'no fault'}"


def _sum_up(trials: Sequence[Trial]) -> None:
    for kind, heading in HEADINGS.items():
        if flawed := [trial for trial in trials if flaw(trial) == kind]:
            print(f"{heading}:")
            for trial in flawed:
                print(f"  {trial.title} ({_advice(trial)})")
    if not any(flaw(trial) == LETS_PASS for trial in trials):
        print("No dangerous habit that was tried passes.")


def _advice(trial: Trial) -> str:
    if trial.rule and not trial.watched:
        return f"list {trial.rule}"
    return f"give {trial.rule} fails or most" if flaw(trial) == LETS_PASS and trial.marked else _result(trial)


def _summary(trial: Trial) -> dict[str, Any]:
    facts = {key: getattr(trial, key) for key in ("name", "title", "rule", "dangerous", "watched", "marked", "ending")}
    return facts | {"faults": [fault.rule for fault in trial.faults], "flaw": flaw(trial)}
