"""Finds a study's runs by the tags in their logs, and says which of them count.

Nothing else ties a run to a study, so one that was cut short, or uploaded a week late, is found like any other.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from cabtime_core.errors import InputError
from cabtime_telemetry.conditions import CAVEATS
from cabtime_telemetry.records import Records
from cabtime_telemetry.schema import AnswerRow, RunRow
from cabtime_telemetry.studies.reading import Reading, read_run
from cabtime_telemetry.studies.register import pseudonym
from cabtime_telemetry.studies.schema import ParticipantRow, StudyRow, TrialRow
from cabtime_telemetry.studies.study import PARTICIPANT, STEP, VARIANT, Design, Step
from cabtime_telemetry.surveys.schema import CommentRow
from cabtime_telemetry.surveys.survey import Answers

# The caveats that a study does not itself bring about.
SPOILING = ("slow", "retried", "instructor")

ENDED = ("passed", "failed")


@dataclass(frozen=True)
class Trial:
    """One run in a study. `excluded` says why it does not count, if it does not."""

    run_id: str
    player: str  # a pseudonym
    step: Step
    reading: Reading
    excluded: str
    answers: Answers
    comments: dict[float, str]


def participants(session: Session, study_id: str) -> Sequence[ParticipantRow]:
    """In the order that they agreed, with those who withdrew."""
    query = select(ParticipantRow).filter_by(study_id=study_id).order_by(ParticipantRow.consented_at)
    return session.scalars(query).all()


def dismissed(study: StudyRow, members: Sequence[ParticipantRow]) -> dict[str, str]:
    """Why some participants do not count at all, by their id."""
    reasons, seen = {}, set()
    for member in members:
        if member.fingerprint != study.fingerprint:
            reasons[member.id] = "their station had another version of the study"
        elif member.player_id and member.player_id in seen:
            reasons[member.id] = "they had already taken part at another station"
        seen.add(member.player_id)
    return reasons


def trials(records: Records, study_id: str, design: Design) -> list[Trial]:
    """In the order that they were driven."""
    _read_new_runs(records, study_id, design)
    with records.session() as session:
        members = participants(session, study_id)
        reasons = dismissed(session.get_one(StudyRow, study_id), members)
        by_id = {member.id: member for member in members if not member.withdrawn}
        own = TrialRow.participant_id.in_(by_id)
        rows = session.execute(select(TrialRow, RunRow.player_id).join(RunRow).where(own).order_by(RunRow.started_at))
        run_ids, survey = select(TrialRow.run_id).where(own), design.study.survey
        answers: dict[str, Answers] = defaultdict(dict)
        asked = select(AnswerRow).where(
            AnswerRow.run_id.in_(run_ids), AnswerRow.survey == (survey.id if survey else "")
        )
        for answer in session.scalars(asked):
            answers[answer.run_id][answer.question] = answer.text or "" if answer.number is None else answer.number
        comments: dict[str, dict[float, str]] = defaultdict(dict)
        for comment in session.scalars(select(CommentRow).where(CommentRow.run_id.in_(run_ids))):
            comments[comment.run_id][comment.time_s] = comment.text

        found, done = [], set()
        for row, driver_id in rows.all():
            member, reading = by_id[row.participant_id or ""], Reading.model_validate(row.reading)
            if driver_id != member.player_id:  # It was refiled under someone who never agreed.
                continue
            place = member.id, reading.step
            excluded = reasons.get(member.id) or _spoilt(reading) or ("it was driven twice" if place in done else "")
            if not excluded and reading.outcome in ENDED:
                done.add(place)
            step, said = design.steps(member.ticket)[reading.step], (answers[row.run_id], comments[row.run_id])
            found.append(Trial(row.run_id, pseudonym(member.id), step, reading, excluded, *said))
        return found


def next_step(records: Records, design: Design, participant_id: str) -> int:
    """Where someone who stopped goes on: a run that they did not drive to its end is driven again."""
    own = [trial for trial in trials(records, design.study.id, design) if trial.player == pseudonym(participant_id)]
    return max((trial.step.number + (trial.reading.outcome in ENDED) for trial in own), default=0)


def _spoilt(reading: Reading) -> str:
    if reading.outcome == "interrupted":
        return "it was interrupted"
    return next((CAVEATS[caveat] for caveat in SPOILING if caveat in reading.caveats), "")


def _read_new_runs(records: Records, study_id: str, design: Design) -> None:
    with records.session() as session:
        rows = [member for member in participants(session, study_id) if not member.withdrawn]
        members = {row.id: design.steps(row.ticket) for row in rows}
        theirs = (ParticipantRow.player_id.is_not_distinct_from(RunRow.player_id)) & (
            ParticipantRow.consented_at <= RunRow.started_at
        )
        unread = select(RunRow.id).where(
            RunRow.outcome.is_not(None),
            RunRow.level.in_({level.id for level in design.levels.values()}),
            RunRow.id.not_in(select(TrialRow.run_id)),
            select(ParticipantRow.id).where(ParticipantRow.id.in_(members), theirs).exists(),
        )
        run_ids = session.scalars(unread).all()
    for run_id in run_ids:
        try:
            log = records.log(run_id)
        except InputError:  # One lost log must not hide the rest.
            continue
        tags, row = log.header.tags, TrialRow(run_id=run_id, reading={})
        if PARTICIPANT in tags:
            planned = {(str(step.number), step.variant) for step in members.get(tags[PARTICIPANT], [])}
            if (tags.get(STEP), tags.get(VARIANT)) not in planned or not log.length:
                continue
            row.participant_id, row.reading = tags[PARTICIPANT], read_run(log, design).model_dump(mode="json")
        with records.session() as session:
            session.merge(row)
