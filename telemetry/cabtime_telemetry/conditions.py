"""Under what conditions a run was driven, and whether it can be compared with others."""

from cabtime_core.language import N_
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_telemetry.runlog import RunLog

# In slow motion a level is easier.
FULL_PACE = 0.95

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
}


def device(log: RunLog) -> str:
    """All that it was driven with, such as "keyboard, wheel"."""
    return ", ".join(dict.fromkeys(remark.text for remark in log.remarks if remark.kind == "device"))


def pauses(log: RunLog) -> int:
    return sum(remark.kind == "pause" for remark in log.remarks)


def caveats(log: RunLog) -> list[str]:
    header, remarked = log.header, {remark.kind for remark in log.remarks}
    changes = () if header.level.blind else header.level.changes  # They would tell a study's variants apart.
    of_level = [change.startswith("level.") and not change.startswith("level.machine") for change in changes]
    found = {
        "changed_machine": not all(of_level),
        "changed_level": any(of_level),
        "study": header.level.blind,
        "chosen_seed": header.chosen_seed,
        "slow": header.driver == "person" and log.steps / STEPS_PER_SECOND < FULL_PACE * log.ending.wall_s,
        "retried": "retry" in remarked,
        "instructor": bool(remarked & {"fault", "weather"}),
    }
    return [name for name in CAVEATS if found.get(name)]
