"""The database's tables. Each change here needs a migration in migrations/versions.

Whatever is about a person must lead to their row in `players` by foreign keys: that is how it is exported and erased.
"""

from datetime import UTC, date, datetime
from typing import Annotated, Any, ClassVar

from sqlalchemy import BigInteger, DateTime, Dialect, ForeignKey, MetaData, String, TypeDecorator, false
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


class Moment(TypeDecorator[datetime]):
    """In UTC both ways, though SQLite keeps no zone."""

    impl, cache_ok = DateTime(timezone=True), True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC)

    process_result_value = process_bind_param


class Words(TypeDecorator[str]):
    """Without the NUL character, which PostgreSQL cannot hold."""

    impl, cache_ok = String, True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\N{REPLACEMENT CHARACTER}")


class Base(DeclarativeBase):
    type_annotation_map: ClassVar[dict[Any, Any]] = {datetime: Moment, str: Words}
    # SQLite can alter only those constraints that have names.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )


Serial = Annotated[int, mapped_column(primary_key=True)]
Key = Annotated[str, mapped_column(primary_key=True)]
Now = Annotated[datetime, mapped_column(insert_default=lambda: datetime.now(UTC))]


class PlayerRow(Base):
    """The only place where a name is kept. `reference` is the school's own number for the person."""

    __tablename__ = "players"
    id: Mapped[Key]
    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(unique=True)
    reference: Mapped[str] = mapped_column(default="")
    all_levels_open: Mapped[bool] = mapped_column(default=False)
    server_id: Mapped[str | None]  # at a station: what its server knows this person by


class RunRow(Base):
    """`outcome` and `score` are empty until the log has been put away. They then stand as last overruled."""

    __tablename__ = "runs"
    id: Mapped[Key]
    player_id: Mapped[str | None] = mapped_column(ForeignKey("players.id"), index=True)
    station_id: Mapped[int | None] = mapped_column(ForeignKey("stations.id"), index=True)
    level: Mapped[str] = mapped_column(index=True)
    machine: Mapped[str]
    driver: Mapped[str]
    seed: Mapped[int] = mapped_column(BigInteger)
    started_at: Mapped[datetime] = mapped_column(index=True)
    outcome: Mapped[str | None] = mapped_column(index=True)
    score: Mapped[float | None]
    sim_seconds: Mapped[float | None]
    cpu_seconds: Mapped[float | None]
    wall_seconds: Mapped[float | None]
    state_hash: Mapped[str | None]
    device: Mapped[str] = mapped_column(default="")
    pauses: Mapped[int] = mapped_column(default=0)
    caveats: Mapped[str] = mapped_column(default="")  # separated by spaces
    exam: Mapped[bool] = mapped_column(default=False, server_default=false())
    mock: Mapped[str] = mapped_column(default="", server_default="")  # why a sitting is one, separated by spaces
    revision: Mapped[int] = mapped_column(default=0)  # counts overrules, decisions and changes of owner
    server_summary: Mapped[str | None]  # at a station: the run as its server has it, in JSON

    player: Mapped[PlayerRow | None] = relationship(lazy="joined")
    station: Mapped["StationRow | None"] = relationship(lazy="joined")
    results: Mapped[list["ResultRow"]] = relationship(lazy="selectin", order_by="ResultRow.id")
    notes: Mapped[list["NoteRow"]] = relationship(lazy="selectin", order_by="NoteRow.id")
    answers: Mapped[list["AnswerRow"]] = relationship(lazy="selectin", order_by="AnswerRow.id")
    decisions: Mapped[list["DecisionRow"]] = relationship(lazy="selectin", order_by="DecisionRow.number")

    @property
    def accepted(self) -> bool:
        return bool(self.decisions) and self.decisions[-1].accepted


class RubricRow(Base):
    """Each version that has marked a run, in JSON, so that an overruled run is judged by the same."""

    __tablename__ = "rubrics"
    version: Mapped[Key]
    document: Mapped[str]


class ResultRow(Base):
    """The referee's marking of a run, which never changes. `completed` tells whether its goals were met."""

    __tablename__ = "results"
    id: Mapped[Serial]
    run_id: Mapped[str] = mapped_column(ForeignKey("runs.id"), index=True)
    rubric: Mapped[str]
    rubric_version: Mapped[str] = mapped_column(ForeignKey("rubrics.version"), index=True)
    outcome: Mapped[str]
    completed: Mapped[bool]
    score: Mapped[float]
    score_kind: Mapped[str]

    events: Mapped[list["EventRow"]] = relationship(lazy="selectin", order_by="EventRow.id")


class EventRow(Base):
    """All is as the referee marked it, but for `excused`: an overrule has lifted the disqualification."""

    __tablename__ = "events"
    id: Mapped[Serial]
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
    excused: Mapped[bool] = mapped_column(default=False)

    overrule: Mapped["OverruleRow | None"] = relationship(lazy="joined", cascade="all, delete-orphan")


class OverruleRow(Base):
    """An instructor's points in place of a mark's. With none, the mark is struck out."""

    __tablename__ = "overrules"
    event_id: Mapped[int] = mapped_column(ForeignKey("events.id"), primary_key=True)
    points: Mapped[float | None]
    reason: Mapped[str]
    author: Mapped[str]
    made_at: Mapped[Now]


class DecisionRow(Base):
    """That a mock with this `score` is accepted as a pass, or is so no longer. A run's last one stands."""

    __tablename__ = "decisions"
    run_id: Mapped[str] = mapped_column(ForeignKey("runs.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    accepted: Mapped[bool]
    score: Mapped[float]
    reason: Mapped[str]
    author: Mapped[str]
    made_at: Mapped[Now]


class NoteRow(Base):
    __tablename__ = "notes"
    id: Mapped[Serial]
    run_id: Mapped[str] = mapped_column(ForeignKey("runs.id"), index=True)
    text: Mapped[str]
    author: Mapped[str]
    made_at: Mapped[Now]


class AnswerRow(Base):
    """A rating is in `number`, and free text in `text`."""

    __tablename__ = "answers"
    id: Mapped[Serial]
    run_id: Mapped[str] = mapped_column(ForeignKey("runs.id"), index=True)
    survey: Mapped[str]
    question: Mapped[str]
    number: Mapped[int | None]
    text: Mapped[str | None]


class ClassRow(Base):
    __tablename__ = "classes"
    id: Mapped[Serial]
    name: Mapped[str]
    all_levels_open: Mapped[bool] = mapped_column(default=False)


class MemberRow(Base):
    __tablename__ = "members"
    class_id: Mapped[int] = mapped_column(ForeignKey("classes.id"), primary_key=True)
    player_id: Mapped[str] = mapped_column(ForeignKey("players.id"), primary_key=True, index=True)


class AssignmentRow(Base):
    """A level set for a class or for one trainee. To assign an exam is to release it."""

    __tablename__ = "assignments"
    id: Mapped[Serial]
    class_id: Mapped[int | None] = mapped_column(ForeignKey("classes.id"), index=True)
    player_id: Mapped[str | None] = mapped_column(ForeignKey("players.id"), index=True)
    level: Mapped[str]
    due: Mapped[date | None]


class ReleaseRow(Base):
    """A time for which a trainee had a level set. With no `released_at`, it began before these were kept."""

    __tablename__ = "releases"
    id: Mapped[Serial]
    player_id: Mapped[str] = mapped_column(ForeignKey("players.id"), index=True)
    level: Mapped[str]
    released_at: Mapped[datetime | None]
    withdrawn_at: Mapped[datetime | None]


class AccountRow(Base):
    __tablename__ = "accounts"
    id: Mapped[Serial]
    name: Mapped[str]
    role: Mapped[str]
    password_hash: Mapped[str]


class LoginRow(Base):
    __tablename__ = "logins"
    token_hash: Mapped[Key]
    account_id: Mapped[int] = mapped_column(ForeignKey("accounts.id"), index=True)
    expires_at: Mapped[datetime]


class StationRow(Base):
    """One without a token has been shut out; its runs still name it."""

    __tablename__ = "stations"
    id: Mapped[Serial]
    name: Mapped[str]
    token_hash: Mapped[str | None]
    last_seen: Mapped[datetime | None]


class OutboxRow(Base):
    """At a station: a parcel that has yet to reach the server or, with no `kind`, a run's log."""

    __tablename__ = "outbox"
    id: Mapped[Serial]
    run_id: Mapped[str | None] = mapped_column(ForeignKey("runs.id"), index=True)
    player_id: Mapped[str | None] = mapped_column(ForeignKey("players.id"), index=True)
    parcel_id: Mapped[str | None]
    kind: Mapped[str | None]
    body: Mapped[str | None]
    refusal: Mapped[str | None]


class ReceiptRow(Base):
    """A parcel that the server has stored."""

    __tablename__ = "receipts"
    parcel_id: Mapped[Key]


class ErasedRow(Base):
    """The id of a person or a run that is erased, so that stations erase theirs and no late upload brings it back."""

    __tablename__ = "erased"
    id: Mapped[Key]
