"""Made-up runs for a school's records."""

import io
import uuid
from datetime import UTC, datetime, timedelta
from itertools import count

import pyarrow.parquet as pq

from cabtime_core.progress import Event
from cabtime_levels.rubric import Rubric
from cabtime_telemetry.results import Result, run_columns
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.schema import OutboxRow, RunRow
from cabtime_telemetry.school import shelf

SHEET = Rubric.model_validate(
    {
        "format": 1,
        "id": "sheet",
        "kind": "forklift",
        "score_kind": "penalties",
        "pass_mark": 10,
        "rules": {
            "collision": {"title": "Collision", "points": 5, "group": "care"},
            "blind_reverse": {"title": "Not looking", "points": 1, "most": 2},
            "tip_over": {"title": "Tipping over", "fails": True},
        },
    }
)

EXAM = """format = 1
kind = "forklift"
exam = true
title = "Short exam"
briefing = "Drive through the gate."
machine = "study-20"
time_limit_s = 60
goals = [{ kind = "gate", text = "The gate", at_m = [1, 0] }]
world = { size_m = [40, 20], start = { at_m = [0, 0] } }

[rubric]
format = 1
id = "short"
kind = "forklift"
rules = { gate = { title = "Gate", points = 8 }, collision = { title = "Collision", points = -5 } }
"""

_minutes = count()


def own_exam(data_folder, text=EXAM):
    """Adds it to a school's levels."""
    (data_folder / "levels").mkdir(parents=True, exist_ok=True)
    (data_folder / "levels" / "short-exam.toml").write_text(text)
    return shelf.level(data_folder, "short-exam")


def enter_run(records, player, rules=(), completed=True, level="yard", driver="person", caveats=(), mock=()):
    """A run with those faults on SHEET, and no log. Each is later than the last. Returns its id."""
    events = []
    for second, rule in enumerate(rules):
        mark = SHEET.rules[rule]
        fails = mark.disqualifies(rules[: second + 1].count(rule))
        events.append(Event(float(second), rule, mark.points, mark.title, "", 0.0, 0.0, mark.group, fails))
    measures = {"sim_seconds": 60.0, "cpu_seconds": 1.0, "wall_seconds": 60.0, "state_hash": "0"}
    result = Result(
        SHEET,
        events,
        SHEET.verdict(events, completed),
        completed,
        list(caveats),
        measures,
        level.endswith("-exam"),
        list(mock),
    )
    started = datetime(2026, 3, 2, 9, tzinfo=UTC) + timedelta(minutes=next(_minutes))
    run = RunRow(id=str(uuid.uuid4()), level=level, machine="truck", driver=driver, seed=0, started_at=started)
    run.player_id = records.player_id(player)
    with records.session() as session:
        result.enter(run, session)
        session.add(run)
    return run.id


def rewritten(log, table=None, ending=None, **header):
    """The log of another run that went the same way, but for what is given."""
    header = log.header.model_copy(update={"run_id": str(uuid.uuid4()), **header})
    ending = log.ending.model_copy(update=ending or {})
    metadata = {"cabtime": header.model_dump_json(), "cabtime.ending": ending.model_dump_json()}
    table = (log.table if table is None else table).replace_schema_metadata(metadata)
    pq.write_table(table, file := io.BytesIO(), use_dictionary=False, compression="zstd")
    return RunLog.parse(file.getvalue(), "rewritten")


def keep_run(records, log: RunLog, player, **changes):
    """Stores a copy of a log as if that player had just driven it there. Returns its id."""
    log = rewritten(log, **{"driver": "person", "player_id": records.player_id(player), **changes})
    log.save(records.path(run_id := log.header.run_id))
    with records.session() as session:
        session.add(RunRow(**run_columns(log.header), player_id=log.header.player_id))
        session.flush()
        if records.joined:
            session.add(OutboxRow(run_id=run_id))
    records.put_away(run_id)
    return run_id
