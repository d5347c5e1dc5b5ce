"""The tables of studies."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from cabtime_telemetry.schema import Base, Key


class StudyRow(Base):
    """`design` is JSON, and no longer changes once anyone takes part. `tickets` counts the orders given out."""

    __tablename__ = "studies"
    id: Mapped[Key]
    title: Mapped[str]
    design: Mapped[str]
    fingerprint: Mapped[str]
    synthetic: Mapped[bool] = mapped_column(default=False)
    open: Mapped[bool] = mapped_column(default=False)
    tickets: Mapped[int] = mapped_column(default=0)


class ParticipantRow(Base):
    """A consent. Its `ticket` decides the order of the variants. A built-in driver has no player."""

    __tablename__ = "participants"
    id: Mapped[Key]
    study_id: Mapped[str] = mapped_column(ForeignKey("studies.id"), index=True)
    player_id: Mapped[str | None] = mapped_column(ForeignKey("players.id"), index=True)
    fingerprint: Mapped[str]
    ticket: Mapped[int]
    consented_at: Mapped[datetime]
    experience: Mapped[str] = mapped_column(default="")
    preference: Mapped[str] = mapped_column(default="")
    reason: Mapped[str] = mapped_column(default="")
    finished: Mapped[bool] = mapped_column(default=False)
    withdrawn: Mapped[bool] = mapped_column(default=False)


class TrialRow(Base):
    """What was read from a run's log, so that it is read only once. A run outside any study has no participant."""

    __tablename__ = "trials"
    run_id: Mapped[str] = mapped_column(ForeignKey("runs.id"), primary_key=True)
    participant_id: Mapped[str | None] = mapped_column(ForeignKey("participants.id"), index=True)
    reading: Mapped[dict[str, Any]] = mapped_column(JSON)
