"""An instructor accepts a mock as a pass, or takes that back. Each decision is a new entry, and never changes."""

from sqlalchemy.orm import Session

from cabtime_core.errors import InputError
from cabtime_telemetry.database import insert_if_new
from cabtime_telemetry.mocks import NEVER_ACCEPTED
from cabtime_telemetry.schema import DecisionRow, RunRow
from cabtime_telemetry.school.notes import written


def obstacle(run: RunRow) -> str:
    """Why it cannot be accepted, if it cannot."""
    if not run.mock:
        return "it is no mock"
    if NEVER_ACCEPTED.intersection(run.mock.split()) or not run.player_id:
        return "it is no trainee's sitting"
    return "" if run.outcome == "passed" else "its marks do not pass"


def decide(session: Session, run: RunRow, accepted: bool, reason: str, author: str, seen: int) -> None:
    """`seen` is how many decisions the instructor knew of. So a form that is sent twice, or late, decides nothing."""
    if accepted == run.accepted:
        return
    if seen != len(run.decisions):
        raise InputError("Mock", "", "it has been decided on since that page was opened", "Look at it again.")
    if accepted and (cause := obstacle(run)):
        raise InputError("Mock", "", f"this run cannot be accepted, as {cause}", "Nothing was changed.")
    entry = {"accepted": accepted, "score": run.score, "reason": written(reason, "Reason"), "author": author}
    insert_if_new(session, DecisionRow, run_id=run.id, number=seen + 1, **entry)
    session.refresh(run, ["decisions"])
    run.revision += 1


def lapse(session: Session, run: RunRow, reason: str, author: str) -> None:
    """What was accepted were those marks, for that trainee."""
    decide(session, run, False, reason, author, len(run.decisions))
