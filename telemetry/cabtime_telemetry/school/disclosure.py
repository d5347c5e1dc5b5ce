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
from cabtime_telemetry.summary import PERSON, RunSummary


def as_driven_there(run: RunSummary) -> RunSummary:
    """A station's own run, without what was said in confidence."""
    return run.model_copy(update={"answers": {}, "notes": []})


def progress_of(records: Records, name: str) -> list[RunSummary]:
    """The marks that stand, of someone on the roster. Their runs in a study are the study's affair."""
    enrolled = select(PlayerRow.id).where(PlayerRow.name_key == name_key(name), classes.on_the_roster())
    runs = records.runs_where(RunRow.player_id.in_(enrolled), RunRow.driver == PERSON)
    return [_from_elsewhere(run) for run in runs if "study" not in run.caveats]


def leaders_of(records: Records, level_id: str) -> list[RunSummary]:
    """A leaderboard counts each pass's faults by skill, and does not say what they were."""

    def counted(run: RunSummary) -> list[Event]:
        return [Event(0, "", 0, "", "", 0, 0, event.group) for event in run.events if event.group]

    return [_from_elsewhere(run).model_copy(update={"events": counted(run)}) for run in leading_runs(records, level_id)]


def _from_elsewhere(run: RunSummary) -> RunSummary:
    """Without where it was driven, and who overruled what, and why."""
    return as_driven_there(run).model_copy(update={"station": None, "original": None, "overrules": []})
