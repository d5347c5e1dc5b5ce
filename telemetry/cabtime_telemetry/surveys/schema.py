"""The tables of quizzes, comments and links. A survey's answers about a run are in the `answers` table."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Double, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from cabtime_telemetry.schema import Base, Key, Serial


class QuizRow(Base):
    """One sitting of a theory quiz, as it was marked then."""

    __tablename__ = "quiz_sittings"
    id: Mapped[Serial]
    player_id: Mapped[str] = mapped_column(ForeignKey("players.id"), index=True)
    quiz: Mapped[str]
    title: Mapped[str]
    taken_at: Mapped[datetime]
    right: Mapped[int]
    out_of: Mapped[int]
    passed: Mapped[bool]
    answers: Mapped[dict[str, Any]] = mapped_column(JSON)


class CommentRow(Base):
    """What a driver said of a moment that they marked."""

    __tablename__ = "moment_comments"
    run_id: Mapped[str] = mapped_column(ForeignKey("runs.id"), primary_key=True)
    time_s: Mapped[float] = mapped_column(Double, primary_key=True)
    text: Mapped[str]


class LinkRow(Base):
    """A link that has not been used yet: to a survey about a run, or to a player's quiz."""

    __tablename__ = "survey_links"
    token_hash: Mapped[Key]
    run_id: Mapped[str | None] = mapped_column(ForeignKey("runs.id"), index=True)
    player_id: Mapped[str | None] = mapped_column(ForeignKey("players.id"), index=True)
    survey: Mapped[str]  # as JSON
    expires_at: Mapped[datetime]
