"""What people answer, on its way into the records, and back out of them."""

from datetime import UTC, datetime
from typing import Annotated, ClassVar, NamedTuple

from pydantic import AwareDatetime, Field
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from cabtime_core.errors import InputError
from cabtime_telemetry.parcels import Id, Parcel
from cabtime_telemetry.schema import AnswerRow
from cabtime_telemetry.surveys.schema import CommentRow, QuizRow
from cabtime_telemetry.surveys.survey import LONGEST_COMMENT, Answers, Survey, offered_surveys

Remarks = Annotated[str, Field(max_length=LONGEST_COMMENT)]


class Response(Parcel):
    """A survey's answers about a run, which replace any given before; or one sitting of a quiz by a player."""

    kind: ClassVar[str] = "response"
    survey: Survey
    answers: Answers
    given_at: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))

    def store(self, session: Session) -> None:
        self.survey.check(self.answers)
        check_subject(self.survey, self.run_id, self.player_id)
        if self.survey.marked:
            # A server marks by its own right answers, whatever the station's copy says.
            own = offered_surveys().get(self.survey.id)
            quiz = own if own and own.marked else self.survey
            sitting = {"quiz": quiz.id, "title": quiz.title, "taken_at": self.given_at}
            marking = quiz.mark(self.answers)._asdict()
            session.add(QuizRow(player_id=self.player_id, answers=self.answers, **sitting, **marking))
        elif self.answers:
            session.execute(delete(AnswerRow).filter_by(run_id=self.run_id, survey=self.survey.id))
            for question, answer in self.answers.items():
                value = {"text" if isinstance(answer, str) else "number": answer}
                session.add(AnswerRow(run_id=self.run_id, survey=self.survey.id, question=question, **value))


class Comment(Parcel):
    kind: ClassVar[str] = "comment"
    run_id: Id
    time_s: Annotated[float, Field(ge=0)]
    text: Remarks

    def store(self, session: Session) -> None:
        session.merge(CommentRow(run_id=self.run_id, time_s=self.time_s, text=self.text))


class QuizResult(NamedTuple):
    title: str
    taken_at: datetime
    right: int
    out_of: int
    passed: bool


def check_subject(survey: Survey, run_id: str | None, player_id: str | None) -> None:
    if survey.marked and not player_id:
        raise InputError(survey.id, "", "is a quiz, and goes on a player's record", "Say whose it is.")
    if not survey.marked and not run_id:
        raise InputError(survey.id, "", "is a survey, and asks about a run", "Say which run.")


def quiz_results(session: Session, player_id: str) -> list[QuizResult]:
    """Oldest first."""
    rows = session.scalars(select(QuizRow).filter_by(player_id=player_id).order_by(QuizRow.taken_at))
    return [QuizResult(row.title, row.taken_at, row.right, row.out_of, row.passed) for row in rows]


def comments(session: Session, run_id: str) -> dict[float, str]:
    """By the time [s] of their moment."""
    rows = session.scalars(select(CommentRow).filter_by(run_id=run_id).order_by(CommentRow.time_s))
    return {row.time_s: row.text for row in rows}
