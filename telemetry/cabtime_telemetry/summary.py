"""A stored run, as the game and the command line show it."""

from dataclasses import fields
from datetime import UTC, datetime
from typing import Self

from pydantic import BaseModel

from cabtime_core.progress import Event, Outcome
from cabtime_telemetry.schema import RunRow

# The driver of a run that a person drove. Any other is synthetic.
PERSON = "person"


class RunSummary(BaseModel):
    """Its fields are the keys of `cabtime runs --json`."""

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

    @classmethod
    def of(cls, run: RunRow) -> Self:
        result = run.results[0]
        answers: dict[str, dict[str, int | str | None]] = {}
        for answer in run.answers:
            answers.setdefault(answer.survey, {})[answer.question] = (
                answer.text if answer.number is None else answer.number
            )
        return cls.model_validate(
            {
                **{name: getattr(run, name) for name in cls.model_fields if name in RunRow.__table__.columns},
                "run_id": run.id,
                "player": run.player.name if run.player else None,
                "synthetic": run.driver != PERSON,
                "started_at": run.started_at.replace(tzinfo=run.started_at.tzinfo or UTC),
                "rubric": result.rubric,
                "rubric_version": result.rubric_version,
                "comparable": not run.caveats,
                "caveats": run.caveats.split(),
                "score": result.score,
                "score_kind": result.score_kind,
                "loop_ratio": (run.cpu_seconds or 0) / run.sim_seconds if run.sim_seconds else 0,
                "events": [{field.name: getattr(row, field.name) for field in fields(Event)} for row in result.events],
                "answers": answers,
            }
        )
