"""A stored run, as the game, the command line and the pages show it."""

from dataclasses import fields, replace
from datetime import datetime
from typing import Self

from pydantic import BaseModel

from cabtime_core.progress import Event, Outcome
from cabtime_telemetry.schema import EventRow, RunRow

# The driver of a run that a person drove. Any other is synthetic.
PERSON = "person"

_EVENT_FIELDS = [field.name for field in fields(Event)]


class Original(BaseModel):
    outcome: Outcome
    score: float


class Overrule(BaseModel):
    """`event` is as the referee marked it. With no `points`, it is struck out."""

    event: Event
    points: float | None
    reason: str
    by: str
    at: datetime


class Note(BaseModel):
    text: str
    by: str
    at: datetime


class RunSummary(BaseModel):
    """Its fields are the keys of `cabtime runs --json`.

    `outcome`, `score` and `events` are those that stand. After an overrule, `original` is the first verdict.
    """

    run_id: str
    level: str
    machine: str
    player: str | None
    driver: str
    synthetic: bool
    seed: int
    started_at: datetime
    outcome: Outcome
    score: float
    score_kind: str
    sim_seconds: float
    wall_seconds: float
    state_hash: str
    loop_ratio: float
    device: str
    pauses: int
    rubric: str
    rubric_version: str
    comparable: bool
    caveats: list[str]
    events: list[Event]
    answers: dict[str, dict[str, int | str]]
    station: str | None = None
    original: Original | None = None
    overrules: list[Overrule] = []
    notes: list[Note] = []

    @classmethod
    def of(cls, run: RunRow) -> Self:
        result, player = run.results[0], run.player.name if run.player else None
        answers: dict[str, dict[str, int | str | None]] = {}
        for answer in run.answers:
            answers.setdefault(answer.survey, {})[answer.question] = (
                answer.text if answer.number is None else answer.number
            )
        if run.server_summary:
            own = {"answers": answers, "player": player}
            return cls.model_validate_json(run.server_summary).model_copy(update=own)
        overrules = [
            Overrule(event=marked(row), points=made.points, reason=made.reason, by=made.author, at=made.made_at)
            for row in result.events
            if (made := row.overrule)
        ]
        return cls.model_validate(
            {
                **{name: getattr(run, name) for name in cls.model_fields if name in RunRow.__table__.columns},
                "run_id": run.id,
                "player": player,
                "station": run.station.name if run.station else None,
                "synthetic": run.driver != PERSON,
                "rubric": result.rubric,
                "rubric_version": result.rubric_version,
                "comparable": not run.caveats,
                "caveats": run.caveats.split(),
                "score_kind": result.score_kind,
                "loop_ratio": (run.cpu_seconds or 0) / run.sim_seconds if run.sim_seconds else 0,
                "events": [event for row in result.events if (event := standing(row))],
                "answers": answers,
                "original": {"outcome": result.outcome, "score": result.score} if overrules else None,
                "overrules": overrules,
                "notes": [Note(text=note.text, by=note.author, at=note.made_at) for note in run.notes],
            }
        )


def marked(row: EventRow) -> Event:
    return Event(*(getattr(row, name) for name in _EVENT_FIELDS))


def standing(row: EventRow) -> Event | None:
    """None if it is struck out."""
    event = replace(marked(row), fails=False) if row.excused else marked(row)
    if not row.overrule:
        return event
    return None if row.overrule.points is None else replace(event, points=row.overrule.points)
