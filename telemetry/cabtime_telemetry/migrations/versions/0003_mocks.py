"""Whether a run was an exam and why it was a mock, decisions on mocks, and the history of releases.

No outcome, mark or caveat changes. An earlier sitting is a mock only for what was stored about it at the time.
"""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import sqlalchemy as sa
from alembic import context, op

revision = "0003"
down_revision = "0002"

_TIME = sa.DateTime(timezone=True)

# As they were at this revision.
_BUILT_IN_EXAMS = {"forklift-exam", "rail-exam"}
_CHANGED = {"changed_machine", "changed_level"}
_NO_LONGER_A_PASS = "It was shown as a pass until Cabtime told mocks from other sittings."


def upgrade() -> None:
    op.add_column("runs", sa.Column("exam", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("runs", sa.Column("mock", sa.String, nullable=False, server_default=""))
    decisions = op.create_table(
        "decisions",
        sa.Column("run_id", sa.String, sa.ForeignKey("runs.id", name="fk_decisions_run_id"), nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("accepted", sa.Boolean, nullable=False),
        sa.Column("score", sa.Double, nullable=False),
        sa.Column("reason", sa.String, nullable=False),
        sa.Column("author", sa.String, nullable=False),
        sa.Column("made_at", _TIME, nullable=False),
        sa.PrimaryKeyConstraint("run_id", "number", name="pk_decisions"),
    )
    player = sa.ForeignKey("players.id", name="fk_releases_player_id")
    op.create_table(
        "releases",
        sa.Column("id", sa.Integer, nullable=False),
        sa.Column("player_id", sa.String, player, nullable=False, index=True),
        sa.Column("level", sa.String, nullable=False),
        sa.Column("released_at", _TIME),
        sa.Column("withdrawn_at", _TIME),
        sa.PrimaryKeyConstraint("id", name="pk_releases"),
    )
    op.execute(
        "INSERT INTO releases (player_id, level) "
        "SELECT player_id, level FROM assignments WHERE player_id IS NOT NULL "
        "UNION SELECT members.player_id, level FROM members JOIN assignments ON members.class_id = assignments.class_id"
    )
    _find_sittings(op.get_bind(), context.config.attributes["folder"], decisions)


def _find_sittings(connection: sa.Connection, folder: Path, decisions: sa.Table) -> None:
    query = "SELECT id, level, driver, outcome, score, caveats, server_summary FROM runs WHERE outcome IS NOT NULL"
    runs = connection.execute(sa.text(query)).all()
    logged = {run.id: level for run in runs if (level := _logged_level(folder / "runs" / f"{run.id}.parquet"))}
    exams = _BUILT_IN_EXAMS | {run.level for run in runs if logged.get(run.id, {}).get("exam")}
    for run in runs:
        caveats = json.loads(run.server_summary)["caveats"] if run.server_summary else run.caveats.split()
        level = logged.get(run.id, {})
        # With its log lost, or changed, only the level's other runs can tell.
        if not (level.get("exam") or (run.level in exams and (not level or "changed_level" in caveats))):
            continue
        forgiven = {"instructor"} | (_CHANGED if level.get("only_chosen") else set())
        mock = ["synthetic"] * (run.driver != "person") + [name for name in caveats if name not in forgiven]
        change = "UPDATE runs SET exam = :exam, mock = :mock WHERE id = :id"
        connection.execute(sa.text(change), {"exam": True, "mock": " ".join(mock), "id": run.id})
        if mock and run.outcome == "passed" and not run.server_summary:
            entry = {"accepted": False, "score": run.score, "reason": _NO_LONGER_A_PASS, "author": "Cabtime"}
            connection.execute(decisions.insert().values(run_id=run.id, number=1, made_at=datetime.now(UTC), **entry))


def _logged_level(path: Path) -> dict[str, Any]:
    """Whether it was an exam, and whether all that was changed in it was picked from its own choices."""
    try:
        level = json.loads(pq.read_metadata(path).metadata[b"cabtime"])["level"]
        offered = {f"{choice['key']}={value}" for choice in level["choices"] for value in choice["options"].values()}
        return {"exam": level["exam"], "only_chosen": bool(level["changes"]) and offered.issuperset(level["changes"])}
    except (OSError, pa.ArrowException, LookupError, TypeError, ValueError):
        return {}
