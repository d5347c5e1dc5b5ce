"""Holds a run against what the school has set: the level as it is there, and the release of an exam."""

from collections.abc import Sequence
from typing import Any

from cabtime_core.errors import InputError
from cabtime_core.launcher import RunRequest
from cabtime_levels.catalogue import adjusted, chosen_option
from cabtime_levels.kinds import deal
from cabtime_levels.level import Level
from cabtime_telemetry import mocks
from cabtime_telemetry.names import name_key
from cabtime_telemetry.playback import without_models
from cabtime_telemetry.records import Records
from cabtime_telemetry.school import shelf
from cabtime_telemetry.school.desk import roster_here
from cabtime_telemetry.school.messages import Trainee

# What may differ between two copies of a level without changing what is driven.
_WORDING = {"title", "briefing", "story", "ending", "order", "requires", "changes", "blind"}


def foreseen(records: Records, request: RunRequest) -> mocks.Sitting:
    """Of a person's run that begins now, on this computer."""
    level = request.level
    own = shelf.level(records.folder, level.id)
    if level.blind or not is_exam(level, own):
        return mocks.NO_SITTING
    found = {
        "chosen_seed": request.chosen_seed,
        "retried": request.retry is not None,
        "not_released": not is_released(roster_here(records), request.player or "", level.id),
    }
    changed = mocks.changes(level) | (changes(own, deal(level, request.seed), request.seed) if own else set())
    return mocks.Sitting(True, mocks.in_order(changed | {name for name in found if found[name]}))


def is_exam(driven: Level, own: Level | None) -> bool:
    """An exam does not become a lesson by being changed into one."""
    return driven.exam or bool(own and own.exam)


def is_released(roster: Sequence[Trainee], player: str, level_id: str) -> bool:
    """Where no instructor has made a roster, an exam needs no release."""
    theirs = (work for trainee in roster if name_key(trainee.name) == name_key(player) for work in trainee.assignments)
    return not roster or any(work.level == level_id for work in theirs)


def changes(own: Level, driven: Level, seed: int) -> set[str]:
    """How the exam that was dealt and `driven` differs from the school's `own`, in its rubric too."""
    try:
        wanted = as_chosen(own, driven, seed)
    except (LookupError, InputError):  # It lacks something that a choice sets.
        return {"changed_level"}
    other_rubric = wanted.rubric.version != driven.rubric.version
    return differences(wanted, driven) | ({"changed_level"} if other_rubric else set())


def as_chosen(own: Level, driven: Level, seed: int) -> Level:
    """The school's `own` level, dealt with the choices that were picked for the `driven` one."""
    picked = ((choice, chosen_option(driven, choice)) for choice in own.choices)
    return deal(adjusted(own, [choice.setting(option) for choice, option in picked if option is not None]), seed)


def differences(wanted: Level, driven: Level) -> set[str]:
    """Between two levels that are dealt, as caveats."""
    wanted, driven = without_models(wanted), without_models(driven)
    same = {"changed_machine": wanted.machine == driven.machine, "changed_level": _layout(wanted) == _layout(driven)}
    return {caveat for caveat, equal in same.items() if not equal}


def _layout(level: Level) -> dict[str, Any]:
    return level.model_dump(mode="json", exclude=_WORDING | {"rubric", "machine"})
