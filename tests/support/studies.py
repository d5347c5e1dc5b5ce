"""Made-up players in the example study, with logs that no simulation made."""

import uuid
from datetime import UTC, datetime
from functools import cache
from random import Random

import numpy as np

from cabtime_core.declaration import Channel, Control, Declaration
from cabtime_core.progress import Event, Remark
from cabtime_core.sample import Sample
from cabtime_telemetry.entry import Entry, GoalMet
from cabtime_telemetry.header import Ending, Header
from cabtime_telemetry.studies.offers import fetch_offers, fetch_ticket, offers
from cabtime_telemetry.studies.register import EXPERIENCE, enter
from cabtime_telemetry.studies.study import load_design
from cabtime_telemetry.surveys.answers import Response

DECLARATION = Declaration(
    (Control("lift", "Lift lever", -1.0), Control("horn", "Horn", notches=2)),
    (
        Channel("speed_m_s", "m/s", "Forward speed"),
        Channel("fork_height_m", "m", "Height of the forks"),
        Channel("stability_margin_m", "m", "Stability margin"),
        Channel("energy_drawn_j", "J", "Energy drawn"),
    ),
    ("chassis",),
)


@cache
def valve():
    return load_design("valve")


def open_study(records, design=None):
    with records.session() as session:
        enter(session, design or valve()).open = True


def consent(records, name):
    """To the first study on offer."""
    fetch_offers(records)
    with records.session() as session:
        offer = offers(session)[0]
    place = offer.consent(records.player_id(name), fetch_ticket(records, offer.design.study.id))
    records.post(place)
    return place


def drive(records, place, number, seconds=20, outcome="passed", remarks=(), bumps=0, wall_s=None, design=None):
    """One step of the study, sampled each second, drawing 2 kW. It returns the run's id.

    The truck goes east from x = −5 at 0.3 m/s, from 1 s on, but for standing idle from 5 s to 8 s and working the
    lever, up and down and up, from 12 s to 15 s.
    """
    design = design or valve()
    request = design.request(place.id, place.ticket, design.steps(place.ticket)[number])
    facts = {"build": "none", "run_id": str(uuid.uuid4()), "driver": "person", "started_at": datetime.now(UTC)}
    asked = {"seed": request.seed, "tags": request.tags, "level": request.level, "player_id": place.player_id}
    header = Header(**facts, **asked, declaration=DECLARATION)
    said = [Remark(0.0, "device", "keyboard", "driver"), *(Remark(at, kind, "", "driver") for at, kind in remarks)]
    with records.recording(header) as writer:
        x = -5.0
        for second in range(seconds + 1):
            speed = 0.0 if second == 0 or 5 <= second <= 8 or 12 <= second <= 15 else 0.3
            lift, x = {12: 1, 13: -1, 14: -1, 15: 1}.get(second, 0), x + speed
            values = [lift, second % 2, speed, second / 30, 0.5 - second / 1000, 2000 * second, x, 0, 0, 0, 0, 0, 1]
            events = [Event(10.0, "collision", 3, "Hit the rack", "", x, 0, "care")] * bumps * (second == 10)
            sample, met = Sample(DECLARATION, 1000 * second, np.array(values, float)), [GoalMet(0, 0)] * (second == 9)
            writer.append(Entry(sample, [], events, said * (second == 0), met))
        writer.ending = Ending(outcome=outcome, completed=outcome == "passed", wall_s=wall_s or seconds)
    records.put_away(header.run_id)
    return header.run_id


def take_part(records, name, extra_s=10):
    """The slow valve costs `extra_s`, and each run is 2 s quicker than the one before."""
    place, random = consent(records, name), Random(name)
    pace = random.randint(30, 45)
    for step in valve().steps(place.ticket):
        seconds = pace + extra_s * (step.variant == "slow") - 2 * step.number + random.randint(-1, 1)
        run_id = drive(records, place, step.number, seconds, bumps=random.randint(0, 1))
        if step.number:
            answers = {name: 5 * random.randint(4, 14) for name in valve().study.survey.scales}
            records.post(Response(survey=valve().study.survey, answers=answers, run_id=run_id))
    records.post(place.model_copy(update={"experience": EXPERIENCE[0], "preference": "fast", "finished": True}))
    return place


def cohort(records, players=8):
    open_study(records)
    return [take_part(records, f"Player {number}") for number in range(players)]
