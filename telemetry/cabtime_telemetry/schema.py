"""The database's tables. Each change here needs a migration in migrations/versions."""

from datetime import datetime

from sqlalchemy import BigInteger, DateTime, ForeignKey, MetaData
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

# The migration that these tables match.
REVISION = "0001"


class Base(DeclarativeBase):
    # SQLite can alter only those constraints that have names.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )


class PlayerRow(Base):
    """The only place where a name is kept."""

    __tablename__ = "players"
    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]


class RunRow(Base):
    """`outcome` is empty until the run's log has been put away."""

    __tablename__ = "runs"
    id: Mapped[str] = mapped_column(primary_key=True)
    player_id: Mapped[str | None] = mapped_column(ForeignKey("players.id"), index=True)
    level: Mapped[str]
    machine: Mapped[str]
    driver: Mapped[str]
    seed: Mapped[int] = mapped_column(BigInteger)
    started_at: Mapped[datetime] = mapped_column(DateTime(timezone=True), index=True)
    outcome: Mapped[str | None]
    sim_seconds: Mapped[float | None]
    cpu_seconds: Mapped[float | None]
    wall_seconds: Mapped[float | None]
    state_hash: Mapped[str | None]
    device: Mapped[str] = mapped_column(default="")
    pauses: Mapped[int] = mapped_column(default=0)
    caveats: Mapped[str] = mapped_column(default="")  # separated by spaces

    player: Mapped[PlayerRow | None] = relationship(lazy="joined")
    results: Mapped[list["ResultRow"]] = relationship(lazy="selectin", order_by="ResultRow.id")
    answers: Mapped[list["AnswerRow"]] = relationship(lazy="selectin", order_by="AnswerRow.id")


class ResultRow(Base):
    """One marking of a run. The first is the referee's at the time."""

    __tablename__ = "results"
    id: Mapped[int] = mapped_column(primary_key=True)
    run_id: Mapped[str] = mapped_column(ForeignKey("runs.id"), index=True)
    rubric: Mapped[str]
    rubric_version: Mapped[str]
    score: Mapped[float]
    score_kind: Mapped[str]

    events: Mapped[list["EventRow"]] = relationship(lazy="selectin", order_by="EventRow.id")


class EventRow(Base):
    __tablename__ = "events"
    id: Mapped[int] = mapped_column(primary_key=True)
    result_id: Mapped[int] = mapped_column(ForeignKey("results.id"), index=True)
    time_s: Mapped[float]
    rule: Mapped[str]
    points: Mapped[float]
    text: Mapped[str]
    advice: Mapped[str]
    x_m: Mapped[float]
    y_m: Mapped[float]
    group: Mapped[str]
    fails: Mapped[bool]


class AnswerRow(Base):
    """A rating is in `number`, and free text in `text`."""

    __tablename__ = "answers"
    id: Mapped[int] = mapped_column(primary_key=True)
    run_id: Mapped[str] = mapped_column(ForeignKey("runs.id"), index=True)
    survey: Mapped[str]
    question: Mapped[str]
    number: Mapped[int | None]
    text: Mapped[str | None]
