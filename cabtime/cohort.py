"""Built-in novices take part in a study, to show its pages before any person has. All that they do is synthetic."""

import sys

from cabtime import headless
from cabtime.run import Run
from cabtime_telemetry.records import Records
from cabtime_telemetry.studies.register import Participation, enter
from cabtime_telemetry.studies.study import Design, check_channels
from cabtime_telemetry.studies.trials import participants

# The novices' skills lie between these. Stepping by the golden ratio spreads any number of them evenly.
SKILLS = 0.2, 0.8
GOLDEN = 0.618034


def try_out(design: Design, source: str) -> None:
    """Builds each variant, so that a study which cannot be driven or measured is refused before it freezes."""
    for variant in design.variants:
        with Run(design.levels[variant]) as run:
            check_channels(design, run.declaration.columns, source)


def drive_cohort(records: Records, design: Design, size: int) -> None:
    """Adds novices until that many have finished. Each keeps one skill, and makes fresh mistakes in each run."""
    with records.session() as session:
        study = enter(session, design, synthetic=True)
        members = participants(session, study.id)
    done = sum(member.finished for member in members)
    for ticket in range(len(members), len(members) + size - done):
        place = Participation(study_id=study.id, fingerprint=study.fingerprint, ticket=ticket)
        _keep(place, records)
        skill = SKILLS[0] + (SKILLS[1] - SKILLS[0]) * ((0.5 + ticket * GOLDEN) % 1)
        for step in design.steps(ticket):
            headless.drive(design.request(place.id, ticket, step), "novice", skill=skill)
        place.finished = True
        _keep(place, records)
        print(f"Synthetic novice {(done := done + 1)} of {size} has driven.", file=sys.stderr)


def _keep(place: Participation, records: Records) -> None:
    """On this computer alone: a server knows nothing of a station's cohort."""
    with records.session() as session:
        place.store(session)
