"""Who had which level set, from when to when. By this the server judges a sitting that reaches it later."""

from datetime import UTC, datetime

from sqlalchemy import ColumnElement, exists, select
from sqlalchemy.orm import Session

from cabtime_telemetry.schema import AssignmentRow, MemberRow, ReleaseRow


def bring_up_to_date(session: Session) -> None:
    """Call it after any change to the assignments, or to who is in a class."""
    alone = select(AssignmentRow.player_id, AssignmentRow.level).where(AssignmentRow.player_id.is_not(None))
    together = select(MemberRow.player_id, AssignmentRow.level).where(MemberRow.class_id == AssignmentRow.class_id)
    assigned, now = {tuple(row) for row in session.execute(alone.union(together))}, datetime.now(UTC)
    standing = session.scalars(select(ReleaseRow).where(ReleaseRow.withdrawn_at.is_(None))).all()
    for release in standing:
        if (release.player_id, release.level) not in assigned:
            release.withdrawn_at = now
    for player_id, level in assigned - {(release.player_id, release.level) for release in standing}:
        session.add(ReleaseRow(player_id=player_id, level=level, released_at=now))


def any_stood(session: Session, at: datetime, *conditions: ColumnElement[bool]) -> bool:
    begun = ReleaseRow.released_at.is_(None) | (ReleaseRow.released_at <= at)
    lasting = ReleaseRow.withdrawn_at.is_(None) | (ReleaseRow.withdrawn_at > at)
    return bool(session.scalar(select(exists().where(begun, lasting, *conditions))))


def was_released(session: Session, player_id: str | None, level: str, at: datetime) -> bool:
    return any_stood(session, at, ReleaseRow.player_id == player_id, ReleaseRow.level == level)
