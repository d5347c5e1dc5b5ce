"""Players, runs and their marks; classes; accounts and stations."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

MOMENT = sa.DateTime(timezone=True)


def _table(name: str, *items: Any, key: tuple[str, ...] = ("id",)) -> None:
    op.create_table(name, *items, sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"))


def _required(kind: Any, *names: str, index: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, index=index) for name in names]


def _optional(kind: Any, *names: str, index: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, index=index) for name in names]


def _reference(
    table: str, name: str, target: str, kind: Any, nullable: bool = False, index: bool = True
) -> sa.Column[Any]:
    return sa.Column(name, kind, sa.ForeignKey(target, name=f"fk_{table}_{name}"), nullable=nullable, index=index)


def upgrade() -> None:
    _access()
    _people()
    _runs()
    _marks()
    _deliveries()


def _access() -> None:
    _table("accounts", *_required(sa.Integer, "id"), *_required(sa.String, "name", "role", "password_hash"))
    _table(
        "logins",
        *_required(sa.String, "token_hash"),
        _reference("logins", "account_id", "accounts.id", sa.Integer),
        *_required(MOMENT, "expires_at"),
        key=("token_hash",),
    )
    _table(
        "stations",
        *_required(sa.Integer, "id"),
        *_required(sa.String, "name"),
        *_optional(sa.String, "token_hash"),
        *_optional(MOMENT, "last_seen"),
    )


def _people() -> None:
    _table(
        "players",
        *_required(sa.String, "id", "name", "name_key", "reference"),
        *_required(sa.Boolean, "all_levels_open"),
        *_optional(sa.String, "server_id"),
        sa.UniqueConstraint("name_key", name="uq_players_name_key"),
    )
    _table(
        "classes",
        *_required(sa.Integer, "id"),
        *_required(sa.String, "name"),
        *_required(sa.Boolean, "all_levels_open"),
    )
    _table(
        "members",
        _reference("members", "class_id", "classes.id", sa.Integer, index=False),
        _reference("members", "player_id", "players.id", sa.String),
        key=("class_id", "player_id"),
    )
    _table(
        "assignments",
        *_required(sa.Integer, "id"),
        _reference("assignments", "class_id", "classes.id", sa.Integer, nullable=True),
        _reference("assignments", "player_id", "players.id", sa.String, nullable=True),
        *_required(sa.String, "level"),
        *_optional(sa.Date, "due"),
    )


def _runs() -> None:
    _table(
        "runs",
        *_required(sa.String, "id", "machine", "driver", "device", "caveats"),
        _reference("runs", "player_id", "players.id", sa.String, nullable=True),
        _reference("runs", "station_id", "stations.id", sa.Integer, nullable=True),
        *_required(sa.String, "level", index=True),
        *_required(sa.Integer, "pauses", "revision"),
        *_required(sa.BigInteger, "seed"),
        *_required(MOMENT, "started_at", index=True),
        *_optional(sa.String, "outcome", index=True),
        *_optional(sa.Double, "score", "sim_seconds", "cpu_seconds", "wall_seconds"),
        *_optional(sa.String, "state_hash", "server_summary"),
    )
    _table(
        "notes",
        *_required(sa.Integer, "id"),
        _reference("notes", "run_id", "runs.id", sa.String),
        *_required(sa.String, "text", "author"),
        *_required(MOMENT, "made_at"),
    )
    _table(
        "answers",
        *_required(sa.Integer, "id"),
        _reference("answers", "run_id", "runs.id", sa.String),
        *_required(sa.String, "survey", "question"),
        *_optional(sa.Integer, "number"),
        *_optional(sa.String, "text"),
    )


def _marks() -> None:
    _table("rubrics", *_required(sa.String, "version", "document"), key=("version",))
    _table(
        "results",
        *_required(sa.Integer, "id"),
        _reference("results", "run_id", "runs.id", sa.String),
        _reference("results", "rubric_version", "rubrics.version", sa.String),
        *_required(sa.String, "rubric", "outcome", "score_kind"),
        *_required(sa.Boolean, "completed"),
        *_required(sa.Double, "score"),
    )
    _table(
        "events",
        *_required(sa.Integer, "id"),
        _reference("events", "result_id", "results.id", sa.Integer),
        *_required(sa.String, "rule", "text", "advice", "group"),
        *_required(sa.Boolean, "fails", "excused"),
        *_required(sa.Double, "time_s", "points", "x_m", "y_m"),
    )
    _table(
        "overrules",
        _reference("overrules", "event_id", "events.id", sa.Integer, index=False),
        *_optional(sa.Double, "points"),
        *_required(sa.String, "reason", "author"),
        *_required(MOMENT, "made_at"),
        key=("event_id",),
    )


def _deliveries() -> None:
    _table(
        "outbox",
        *_required(sa.Integer, "id"),
        _reference("outbox", "run_id", "runs.id", sa.String, nullable=True),
        _reference("outbox", "player_id", "players.id", sa.String, nullable=True),
        *_optional(sa.String, "parcel_id", "kind", "body", "refusal"),
    )
    _table("receipts", *_required(sa.String, "parcel_id"), key=("parcel_id",))
    _table("erased", *_required(sa.String, "id"))
