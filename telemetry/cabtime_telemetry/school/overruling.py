"""What an instructor may do to a stored run. The referee's marks stay as they were, and every change leaves a trace."""

from collections import Counter
from datetime import UTC, datetime

from sqlalchemy.orm import Session, object_session

from cabtime_core.errors import InputError
from cabtime_levels.rubric import Rubric
from cabtime_telemetry import mocks
from cabtime_telemetry.schema import EventRow, NoteRow, OverruleRow, PlayerRow, ReleaseRow, RubricRow, RunRow
from cabtime_telemetry.school import accepting, releases
from cabtime_telemetry.school.notes import written
from cabtime_telemetry.summary import standing

MOST_POINTS = 1000

_MARKS_CHANGED = "The marks were changed afterwards."


def add_note(run: RunRow, text: str, author: str) -> None:
    run.notes.append(NoteRow(text=written(text, "Note"), author=author))


def reassign(run: RunRow, player: PlayerRow, author: str) -> None:
    """The note names neither trainee, so that either can be erased."""
    if run.player_id != player.id:
        session = object_session(run)
        assert session
        accepting.lapse(session, run, "The run was moved to another trainee.", author)
        run.player = player
        if run.exam:
            _follow_release(session, run, player)
        run.revision += 1
        add_note(run, "This run was first filed under another name.", author)


def overrule(session: Session, run: RunRow, event: EventRow, points: float | None, reason: str, author: str) -> None:
    """With no `points`, the mark is struck out. Only that lifts a disqualification."""
    if points is not None and not abs(points) <= MOST_POINTS:
        raise InputError("Points", "", f"{points:g} is out of range", f"Keep within ±{MOST_POINTS}.")
    if points and event.group and (points > 0) == (run.results[0].score_kind == "points"):
        raise InputError("Points", "", f"{points:g} would reward a fault", f"Did you mean {-points:g}?")
    reason = written(reason, "Reason")
    accepting.lapse(session, run, _MARKS_CHANGED, author)
    _note_withdrawal(run, event, author)
    made = event.overrule = event.overrule or OverruleRow()
    made.points, made.reason, made.author, made.made_at = points, reason, author, datetime.now(UTC)
    _judge_again(session, run)


def restore(session: Session, run: RunRow, event: EventRow, author: str) -> None:
    if event.overrule:
        accepting.lapse(session, run, _MARKS_CHANGED, author)
    _note_withdrawal(run, event, author)
    event.overrule = None
    _judge_again(session, run)


def _follow_release(session: Session, run: RunRow, player: PlayerRow) -> None:
    """One trainee's release is not another's. Nothing is known of a time when no one had the exam set."""
    mock, caveats = (set(names.split()) - {"moved"} for names in (run.mock, run.caveats))
    to_anyone = releases.any_stood(session, run.started_at, ReleaseRow.level == run.level)
    if (
        to_anyone
        and "not_released" not in mock
        and not releases.was_released(session, player.id, run.level, run.started_at)
    ):
        mock.add("moved")
    run.mock, run.caveats = " ".join(mocks.in_order(mock)), " ".join(mocks.with_reasons(caveats, mock))


def _note_withdrawal(run: RunRow, event: EventRow, author: str) -> None:
    if made := event.overrule:
        change = "struck out" if made.points is None else f"{made.points:g} points"
        text = f"Withdrew {made.author}'s overrule of “{event.text}” at {event.time_s:.1f} s ({change}: {made.reason})"
        run.notes.append(NoteRow(text=text, author=author))


def _judge_again(session: Session, run: RunRow) -> None:
    result = run.results[0]
    rubric = Rubric.model_validate_json(session.get_one(RubricRow, result.rubric_version).document)
    times = Counter(row.rule for row in result.events if standing(row))
    for row in result.events:  # One that disqualified as one too many no longer does, if an earlier one is struck out.
        mark = rubric.rules.get(row.rule)
        row.excused = bool(row.fails and mark and mark.most is not None and not mark.disqualifies(times[row.rule]))
    events = [event for row in result.events if (event := standing(row))]
    run.score, run.outcome = sum(event.points for event in events), result.outcome
    run.revision += 1
    if result.outcome in ("passed", "failed") and not any(event.fails for event in events):
        # A run that a disqualification cut short cannot become a pass: the rest of it was never driven.
        run.outcome = rubric.verdict(events, completed=True) if result.completed else "abandoned"
