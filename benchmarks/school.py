"""A made-up school, for the server's benchmark."""

import random
import uuid
from datetime import UTC, date, datetime, timedelta
from itertools import count

from sqlalchemy import insert

from cabtime_levels.catalogue import built_in_levels
from cabtime_telemetry.schema import EventRow, ResultRow, RubricRow, RunRow
from cabtime_telemetry.school import classes, roster

CLASS_SIZE = 30


def fill(records, names, runs, seed=0):
    """Trainees in classes of 30, whose runs have fewer faults as they go on. The runs have no logs."""
    dice, levels = random.Random(seed), [level for level in built_in_levels() if level.goals]
    entries = [roster.Entry(name=name, class_name=f"Class {1 + n // CLASS_SIZE}") for n, name in enumerate(names)]
    with records.session() as session:
        for group in roster.enrol_all(session, entries, "").classes:
            classes.assign(session, group, [level.id for level in levels[:8]], date.today() + timedelta(7))
        for level in levels:
            session.merge(RubricRow(version=level.rubric.version, document=level.rubric.model_dump_json()))
    players, numbers = [records.player_id(name) for name in names], count(1)
    rows = {RunRow: [], ResultRow: [], EventRow: []}
    for number in range(1, runs + 1):
        share = number / runs
        level = levels[int(len(levels) * share * dice.random())]
        faults = [(rule, mark) for rule, mark in level.rubric.rules.items() if mark.group and not mark.fails]
        marked = [(goal.kind, level.rubric.rules.get(goal.kind), goal.text) for goal in level.goals]
        for rule, mark in dice.choices(faults, k=round(dice.uniform(0, 12 - 8 * share))) if faults else ():
            marked.append((rule, mark, mark.title))
        for second, (rule, mark, text) in enumerate(marked):
            rows[EventRow].append(
                {"id": next(numbers), "result_id": number, "time_s": 5.0 * second, "rule": rule, "text": text}
                | {"points": mark.points if mark else 0, "advice": mark.advice if mark else "", "x_m": 0, "y_m": 0}
                | {"group": (mark and mark.group) or "", "fails": False}
            )
        verdict = {
            "outcome": dice.choices(("passed", "failed", "abandoned"), (4 + 4 * share, 3, 1))[0],
            "score": sum(mark.points for _, mark, _ in marked if mark),
        }
        run_id, seconds = str(uuid.uuid4()), dice.uniform(120, 480)
        rows[RunRow].append(
            {"id": run_id, "player_id": dice.choice(players), "level": level.id, "machine": level.machine.id}
            | {"driver": "person", "seed": 0, "started_at": datetime.now(UTC) - timedelta(30 * (1 - share))}
            | {"sim_seconds": seconds, "cpu_seconds": 0, "wall_seconds": seconds, "state_hash": "", **verdict}
            | {"exam": level.exam}
        )
        rows[ResultRow].append(
            {"id": number, "run_id": run_id, "rubric": level.rubric.id, "rubric_version": level.rubric.version}
            | {"completed": True, "score_kind": level.rubric.score_kind, **verdict}
        )
    with records.session() as session:
        for table, values in rows.items():
            session.execute(insert(table), values)
    return len(rows[EventRow])
