"""A stored run, as the game, the command line and the pages show it."""

import json
from dataclasses import fields, replace
from datetime import datetime
from typing import Self

from pydantic import BaseModel, computed_field

from cabtime_core.progress import Event, Outcome
from cabtime_telemetry import mocks
from cabtime_telemetry.conditions import PERSON
from cabtime_telemetry.schema import DecisionRow, EventRow, RunRow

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


class Decision(BaseModel):
    """That a mock with this `score` is accepted as a pass, or is so no longer."""

    accepted: bool
    score: float
    reason: str
    by: str
    at: datetime

    @classmethod
    def of(cls, row: DecisionRow) -> Self:
        return cls(accepted=row.accepted, score=row.score, reason=row.reason, by=row.author, at=row.made_at)


class RunSummary(BaseModel):
    """Its fields are the keys of `cabtime runs --json`.

    `outcome`, `score` and `events` are those that stand. After an overrule, `original` is the first verdict.
    `mock` has the reasons why a sitting of an `exam` is one. What is shown as its result is `verdict`, not `outcome`.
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
    exam: bool = False
    mock: list[str] = []
    accepted: bool = False
    decisions: list[Decision] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> mocks.Verdict:
        return mocks.verdict(self.outcome, bool(self.mock), self.accepted)

    @property
    def original_verdict(self) -> mocks.Verdict | None:
        return mocks.verdict(self.original.outcome, bool(self.mock)) if self.original else None

    @classmethod
    def of(cls, run: RunRow) -> Self:
        result, player = run.results[0], run.player.name if run.player else None
        answers: dict[str, dict[str, int | str | None]] = {}
        for answer in run.answers:
            answers.setdefault(answer.survey, {})[answer.question] = (
                answer.text if answer.number is None else answer.number
            )
        sitting = {"exam": run.exam, "mock": run.mock.split()}
        if run.server_summary:
            return cls.model_validate(sitting | json.loads(run.server_summary) | {"answers": answers, "player": player})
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
                **sitting,
                "accepted": run.accepted,
                "decisions": [Decision.of(row) for row in run.decisions],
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
