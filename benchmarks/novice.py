"""Whether the exam ranks the novice's skills in the right order. All its runs are synthetic.

    python benchmarks/novice.py FOLDER [SEEDS]

Each run takes about a minute and a half, and is kept in FOLDER. Runs that are there already are not driven again, but
are marked afresh by today's rubric.
"""

import os
import sys
from collections import Counter
from statistics import mean, stdev

from cabtime.headless import drive
from cabtime_core.launcher import RunRequest
from cabtime_levels.catalogue import load_level
from cabtime_levels.referee import Referee
from cabtime_telemetry.records import Records

SKILLS = 0.2, 0.5, 0.8
EXAM = "forklift-exam"


def marked(seed: int, skill: float) -> tuple[Referee, float]:
    """The referee after the run, and the run's time."""
    level, note = load_level(EXAM), Records().folder / f"novice-{skill}-{seed}.txt"
    if not note.exists():
        note.write_text(drive(RunRequest(level, seed, None), "novice", skill=skill).run_id)
    log = Records().log(note.read_text())
    referee = Referee(log.header.level.model_copy(update={"rubric": level.rubric}))
    for sample in log.samples():
        referee.judge(sample)
    return referee, sample.time_s


def main(folder: str, seeds: str = "20") -> None:
    os.environ["CABTIME_HOME"] = folder
    results: dict[float, list[tuple[Referee, float]]] = {skill: [] for skill in SKILLS}
    for seed in range(1, int(seeds) + 1):
        for skill in SKILLS:
            referee, seconds = marked(seed, skill)
            results[skill].append((referee, seconds))
            faults = dict(Counter(event.rule for event in referee.events if event.group))
            outcome = referee.outcome or "gave up"
            print(f"seed {seed}, skill {skill}: {outcome}, {referee.score:g} in {seconds:.0f} s, {faults}", flush=True)
    for skill, runs in results.items():
        scores, times = [referee.score for referee, _ in runs], [time for referee, time in runs if referee.completed]
        passed = sum(referee.outcome == "passed" for referee, _ in runs)
        disqualified = sum(any(event.fails for event in referee.events) for referee, _ in runs)
        print(
            f"skill {skill}: {passed} of {len(runs)} passed, {disqualified} disqualified, "
            f"{mean(scores):.1f} ± {stdev(scores) if len(runs) > 1 else 0:.1f} penalties, "
            f"{mean(times or [float('nan')]):.0f} s if completed"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
