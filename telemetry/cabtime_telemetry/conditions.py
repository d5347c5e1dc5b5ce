"""Under what conditions a run was driven, and whether it can be compared with others."""

from collections.abc import Iterable

from cabtime_core.language import N_
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_telemetry.runlog import RunLog

# The driver of a run that a person drove. Any other is synthetic.
PERSON = "person"

# In slow motion a level is easier.
FULL_PACE = 0.95

# The hard part of an exam is short, and hides in the mean. So no spell [s] of it may lose more than this time [s].
SPELL_S, MOST_LAG_S = 20, 2.0

# A pause is time to think. An exam allows so many, for a knock at the door or a cable that came loose.
MOST_PAUSES = 2

# Why a run is not comparable: the names that are stored, and what they mean.
CAVEATS = {
    "changed_machine": N_("the machine was changed"),
    "changed_level": N_("the level was changed"),
    "study": N_("it was part of a study"),
    "chosen_seed": N_("the seed was chosen"),
    "slow": N_("it ran at under 95% of real time"),
    "retried": N_("it was retried from a goal"),
    "instructor": N_("the instructor set a fault or the weather"),
    "unknown_level": N_("the server has no such level, so the marks are the station's"),
    # Only a sitting of an exam gets these.
    "slow_spell": N_("it lost over 2 s in a slow spell"),
    "paused": N_("it was paused more than twice"),
    "not_released": N_("the exam was not released to this trainee"),
    "moved": N_("it was moved to a trainee to whom the exam was not released"),
}
CHANGED = {"changed_machine", "changed_level"}


def device(log: RunLog) -> str:
    """All that it was driven with, such as "keyboard, wheel"."""
    return ", ".join(dict.fromkeys(remark.text for remark in log.remarks if remark.kind == "device"))


def pauses(log: RunLog) -> int:
    return sum(remark.kind == "pause" for remark in log.remarks)


def changed(changes: Iterable[str]) -> set[str]:
    """The caveats for those settings."""
    of_level = (change.startswith("level.") and not change.startswith("level.machine") for change in changes)
    return {"changed_level" if each else "changed_machine" for each in of_level}


def caveats(log: RunLog) -> list[str]:
    header, remarked = log.header, {remark.kind for remark in log.remarks}
    changes = () if header.level.blind else header.level.changes  # They would tell a study's variants apart.
    found = dict.fromkeys(changed(changes), True) | {
        "study": header.level.blind,
        "chosen_seed": header.chosen_seed,
        "slow": header.driver == PERSON and log.steps / STEPS_PER_SECOND < FULL_PACE * log.ending.wall_s,
        "retried": "retry" in remarked,
        "instructor": bool(remarked & {"fault", "weather"}),
    }
    return [name for name in CAVEATS if found.get(name)]
