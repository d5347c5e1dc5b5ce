"""What a station is told of stored runs: what its screens show, and no more.

Anyone at a station can pick any name on the roster, so its token must reach the progress of all of them.
"""

from sqlalchemy import select

from cabtime_core.progress import Event
from cabtime_telemetry.names import name_key
from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import PlayerRow, RunRow
from cabtime_telemetry.school import classes
from cabtime_telemetry.school.leaders import leading_runs
from cabtime_telemetry.school.progress import IN_TRAINING
from cabtime_telemetry.summary import RunSummary


def as_driven_there(run: RunSummary) -> RunSummary:
    """A station's own run, without what was said in confidence."""
    return run.model_copy(update={"answers": {}, "notes": []})


def progress_of(records: Records, name: str) -> list[RunSummary]:
    """The marks that stand, of someone on the roster."""
    enrolled = select(PlayerRow.id).where(PlayerRow.name_key == name_key(name), classes.on_the_roster())
    return [_from_elsewhere(run) for run in records.runs_where(RunRow.player_id.in_(enrolled), IN_TRAINING)]


def leaders_of(records: Records, level_id: str) -> list[RunSummary]:
    """A leaderboard counts each pass's faults by skill, and does not say what they were."""

    def counted(run: RunSummary) -> list[Event]:
        return [Event(0, "", 0, "", "", 0, 0, event.group) for event in run.events if event.group]

    return [_from_elsewhere(run).model_copy(update={"events": counted(run)}) for run in leading_runs(records, level_id)]


def _from_elsewhere(run: RunSummary) -> RunSummary:
    """Without where it was driven, and who overruled or accepted what, and why."""
    return as_driven_there(run).model_copy(update={"station": None, "original": None, "overrules": [], "decisions": []})
