"""What a finished log comes to, and its entry in the database."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

from sqlalchemy.orm import Session

from cabtime_core.progress import Event, Outcome
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_levels.rubric import Rubric
from cabtime_telemetry import conditions, mocks
from cabtime_telemetry.database import insert_if_new
from cabtime_telemetry.header import Header
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.schema import EventRow, ResultRow, RubricRow, RunRow


@dataclass(frozen=True)
class Result:
    """`measures` are the run's other columns, by name. `mock` has the reasons why a sitting of an `exam` is one."""

    rubric: Rubric
    events: list[Event]
    outcome: Outcome
    completed: bool
    caveats: list[str]
    measures: dict[str, Any]
    exam: bool = False
    mock: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, log: RunLog) -> Self:
        """As it was marked while it was driven."""
        ending = log.ending
        measures = {
            "sim_seconds": log.steps / STEPS_PER_SECOND,
            "cpu_seconds": ending.cpu_s,
            "wall_seconds": ending.wall_s,
            "state_hash": log.state_hash(),
            "device": conditions.device(log),
            "pauses": conditions.pauses(log),
        }
        level, caveats = log.header.level, conditions.caveats(log)
        exam = log.header.exam or level.exam
        mock = mocks.reasons(log) if exam else []
        return cls(level.rubric, log.events, ending.outcome, ending.completed, caveats, measures, exam, mock)

    def enter(self, run: RunRow, session: Session) -> None:
        insert_if_new(session, RubricRow, version=self.rubric.version, document=self.rubric.model_dump_json())
        self.fill(run)

    def fill(self, run: RunRow) -> None:
        """Without storing anything."""
        rubric = self.rubric
        for name, value in self.measures.items():
            setattr(run, name, value)
        run.outcome, run.exam, run.mock = self.outcome, self.exam, " ".join(self.mock)
        run.caveats = " ".join(mocks.with_reasons(self.caveats, self.mock))
        run.score = sum(event.points for event in self.events)
        run.results.append(
            ResultRow(
                rubric=rubric.id,
                rubric_version=rubric.version,
                outcome=self.outcome,
                completed=self.completed,
                score=run.score,
                score_kind=rubric.score_kind,
                events=[EventRow(**asdict(event)) for event in self.events],
            )
        )


def run_columns(header: Header) -> dict[str, Any]:
    """What is known of a run from its start."""
    facts = header.model_dump(include={"driver", "seed", "started_at"})
    machine = "" if header.level.blind else header.level.machine.id  # A study's player must not learn which it was.
    return facts | {"id": header.run_id, "level": header.level.id, "machine": machine}
