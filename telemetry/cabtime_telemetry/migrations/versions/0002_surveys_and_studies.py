"""Quizzes, comments on moments, survey links, and studies with their participants and trials."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_TIME = sa.DateTime(timezone=True)


def _table(name: str, key: tuple[str, ...], *columns: sa.Column[Any]) -> None:
    op.create_table(name, *columns, sa.PrimaryKeyConstraint(*key, name=f"pk_{name}"))


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _reference(table: str, name: str, target: str, nullable: bool = False, index: bool = True) -> sa.Column[Any]:
    key = sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{name}")
    return sa.Column(name, sa.String, key, nullable=nullable, index=index)


def upgrade() -> None:
    _table(
        "quiz_sittings",
        ("id",),
        *_required(sa.Integer, "id", "right", "out_of"),
        _reference("quiz_sittings", "player_id", "players"),
        *_required(sa.String, "quiz", "title"),
        *_required(_TIME, "taken_at"),
        *_required(sa.Boolean, "passed"),
        *_required(sa.JSON, "answers"),
    )
    _table(
        "moment_comments",
        ("run_id", "time_s"),
        _reference("moment_comments", "run_id", "runs", index=False),
        *_required(sa.Double, "time_s"),
        *_required(sa.String, "text"),
    )
    _table(
        "survey_links",
        ("token_hash",),
        *_required(sa.String, "token_hash", "survey"),
        _reference("survey_links", "run_id", "runs", nullable=True),
        _reference("survey_links", "player_id", "players", nullable=True),
        *_required(_TIME, "expires_at"),
    )
    _table(
        "studies",
        ("id",),
        *_required(sa.String, "id", "title", "design", "fingerprint"),
        *_required(sa.Boolean, "synthetic", "open"),
        *_required(sa.Integer, "tickets"),
    )
    _table(
        "participants",
        ("id",),
        *_required(sa.String, "id", "fingerprint", "experience", "preference", "reason"),
        _reference("participants", "study_id", "studies"),
        _reference("participants", "player_id", "players", nullable=True),
        *_required(sa.Integer, "ticket"),
        *_required(_TIME, "consented_at"),
        *_required(sa.Boolean, "finished", "withdrawn"),
    )
    _table(
        "trials",
        ("run_id",),
        _reference("trials", "run_id", "runs", index=False),
        _reference("trials", "participant_id", "participants", nullable=True),
        *_required(sa.JSON, "reading"),
    )
