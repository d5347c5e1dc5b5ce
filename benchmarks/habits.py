"""Every habit on every built-in level where it applies, as the tables of docs/validation.md. All runs are synthetic.

    python benchmarks/habits.py [LEVEL...] [--habits NAME...] [--journal FILE] [--jobs N] [--seed N]

All of it takes over an hour of CPU time. A journal keeps each result, so that only what it lacks is driven.
"""

import argparse
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from pathlib import Path

from cabtime.trial import HABITS, habits_for, try_habit
from cabtime_levels.catalogue import built_in_levels, load_level
from cabtime_levels.kinds import has_goals


def cell(trial):
    if not trial.is_judged_rightly:
        return "–" if trial.rule and not trial.watched else "**!**"
    return "P" if trial.rule is None else "F" if trial.ending == "failed" else "m"


def drive(case):
    level, habit, seed = case
    trial = try_habit(load_level(level), habit, seed)
    faults = [f"{fault.time_s:.0f} s {fault.rule}: {fault.text}" for fault in trial.faults]
    facts = {"cell": cell(trial), "ending": trial.ending, "seconds": trial.seconds, "faults": faults}
    return {"level": level, "habit": habit, "seed": seed, **facts}


def table(kind, levels, cells):
    rows = [["Habit", "Rule", *map(str, range(1, len(levels) + 1))], ["---"] * (2 + len(levels))]
    for habit in HABITS[kind]:
        if any(row := [cells.get((level, habit.name), "") for level in levels]):
            title = f"**{habit.title}**" if habit.dangerous else habit.title
            rows.append([title, f"`{habit.rule}`" if habit.rule else "", *row])
    key = ", ".join(f"{number} `{level}`" for number, level in enumerate(levels, 1))
    return f"Levels: {key}.\n\n" + "\n".join(f"| {' | '.join(row)} |" for row in rows) + "\n"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("levels", nargs="*")
    parser.add_argument("--habits", nargs="*")
    parser.add_argument("--journal", type=Path)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()

    levels = [level for level in built_in_levels() if has_goals(level) and level.id in (given.levels or [level.id])]
    cases = [
        (level.id, habit.name, given.seed)
        for level in levels
        for habit in habits_for(level, given.seed)
        if habit.name in (given.habits or [habit.name])
    ]
    lines = given.journal.read_text().splitlines() if given.journal and given.journal.exists() else []
    known = {(each["level"], each["habit"], each["seed"]): each for each in map(json.loads, lines)}
    owed = [case for case in cases if case not in known]
    with (
        ProcessPoolExecutor(given.jobs) as pool,
        given.journal.open("a") if given.journal else nullcontext() as journal,
    ):
        for case, result in zip(owed, pool.map(drive, owed), strict=True):
            known[case] = result
            print(json.dumps(result), file=journal or sys.stderr, flush=True)

    cells = {case[:2]: known[case]["cell"] for case in cases}
    for kind in HABITS:
        if names := [level.id for level in levels if level.kind == kind]:
            print(table(kind, names, cells))
    wrong = [case for case, shown in cells.items() if "!" in shown]
    print(f"{len(cells)} trials; judged wrongly: {wrong}")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
