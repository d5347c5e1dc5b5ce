"""Players, runs, results with their events, and survey answers."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _table(name: str, key_type: Any, *columns: sa.Column[Any]) -> None:
    op.create_table(name, sa.Column("id", key_type), *columns, sa.PrimaryKeyConstraint("id", name=f"pk_{name}"))


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _reference(table: str, name: str, target: str, kind: Any, nullable: bool = False) -> sa.Column[Any]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{name}")
    return sa.Column(name, kind, key, nullable=nullable, index=True)


def upgrade() -> None:
    _table("players", sa.String, *_required(sa.String, "name"))
    _table(
        "runs",
        sa.String,
        _reference("runs", "player_id", "players", sa.String, nullable=True),
        *_required(sa.String, "level", "machine", "driver", "device", "caveats"),
        *_required(sa.Integer, "pauses"),
        *_required(sa.BigInteger, "seed"),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=False, index=True),
        sa.Column("outcome", sa.String),
        *(sa.Column(name, sa.Double) for name in ("sim_seconds", "cpu_seconds", "wall_seconds")),
        sa.Column("state_hash", sa.String),
    )
    _table(
        "results",
        sa.Integer,
        _reference("results", "run_id", "runs", sa.String),
        *_required(sa.String, "rubric", "rubric_version", "score_kind"),
        *_required(sa.Double, "score"),
    )
    _table(
        "events",
        sa.Integer,
        _reference("events", "result_id", "results", sa.Integer),
        *_required(sa.String, "rule", "text", "advice", "group"),
        *_required(sa.Boolean, "fails"),
        *_required(sa.Double, "time_s", "points", "x_m", "y_m"),
    )
    _table(
        "answers",
        sa.Integer,
        _reference("answers", "run_id", "runs", sa.String),
        *_required(sa.String, "survey", "question"),
        sa.Column("number", sa.Integer),
        sa.Column("text", sa.String),
    )
