"""The studies in the records: opening and freezing them, and who has agreed to take part."""

import uuid
from datetime import UTC, datetime
from typing import Annotated, ClassVar

from pydantic import AwareDatetime, Field
from sqlalchemy import delete, exists, select, update
from sqlalchemy.orm import Session

from cabtime_core.errors import InputError
from cabtime_core.language import N_
from cabtime_telemetry.parcels import Id, Parcel
from cabtime_telemetry.studies.schema import ParticipantRow, StudyRow, TrialRow
from cabtime_telemetry.studies.study import Design
from cabtime_telemetry.surveys.answers import Remarks

EXPERIENCE = (N_("None"), N_("Only in simulators or games"), N_("Less than a year"), N_("A year or more"))
NO_PREFERENCE = "no preference"

MOST_TICKETS = 1_000_000
PSEUDONYM_DIGITS = 6

Short = Annotated[str, Field(max_length=300)]


def design_of(study: StudyRow) -> Design:
    return Design.model_validate_json(study.design)


def cohort_id(study_id: str) -> str:
    """Built-in drivers have a study of their own, so that they are never counted with people."""
    return f"{study_id}.synthetic"


def pseudonym(participant_id: str) -> str:
    """It is random, and another in each study."""
    return f"P-{participant_id[:PSEUDONYM_DIGITS].upper()}"


def is_frozen(session: Session, study_id: str) -> bool:
    return bool(session.scalar(select(exists().where(ParticipantRow.study_id == study_id))))


def enter(session: Session, design: Design, synthetic: bool = False) -> StudyRow:
    """Keeps a design, in place of an earlier one that no person has met."""
    study_id = cohort_id(design.study.id) if synthetic else design.study.id
    if (study := session.get(StudyRow, study_id)) and design_of(study) == design:
        return study
    if is_frozen(session, study_id) and not synthetic:
        cause = "was frozen when its first player agreed to take part, and its files have changed since"
        raise InputError(study_id, "", cause, "Change them back, or save the study under another name.")
    members = select(ParticipantRow.id).filter_by(study_id=study_id)
    session.execute(delete(TrialRow).where(TrialRow.participant_id.in_(members)))
    session.execute(delete(ParticipantRow).filter_by(study_id=study_id))
    facts = {"title": design.study.title, "design": design.model_dump_json(), "fingerprint": design.fingerprint}
    return session.merge(StudyRow(id=study_id, synthetic=synthetic, tickets=0, **facts))


def take_ticket(session: Session, study_id: str) -> int | None:
    """The next order of variants. The database counts, so stations that ask at once get different ones."""
    counted = update(StudyRow).filter_by(id=study_id).values(tickets=StudyRow.tickets + 1).returning(StudyRow.tickets)
    return given - 1 if (given := session.scalar(counted)) else None


class Participation(Parcel):
    """How one player stands in a study. The first gives their consent, and each later one brings it up to date."""

    kind: ClassVar[str] = "participation"
    id: Id = Field(default_factory=lambda: str(uuid.uuid4()))
    study_id: Short
    fingerprint: Short
    ticket: Annotated[int, Field(ge=0, lt=MOST_TICKETS)]
    consented_at: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    experience: Short = ""
    preference: Short = ""
    reason: Remarks = ""
    finished: bool = False
    withdrawn: bool = False

    def store(self, session: Session) -> None:
        study, known = session.get(StudyRow, self.study_id), session.get(ParticipantRow, self.id)
        if not study or study.synthetic != (self.player_id is None):
            raise InputError(self.study_id, "", "is not a study that this player can take part in", "Choose another.")
        if known and (known.player_id, known.study_id) != (self.player_id, self.study_id):
            raise InputError(self.study_id, "", "that place in it is someone else's", "Begin the study again.")
        if not known:
            terms = self.model_dump(include={"id", "study_id", "player_id", "fingerprint", "ticket", "consented_at"})
            session.add(known := ParticipantRow(**terms))
        if self.withdrawn:
            self._withdraw(session)
        elif not known.withdrawn:
            known.experience, known.preference, known.reason = self.experience, self.preference, self.reason
            known.finished = self.finished

    def _withdraw(self, session: Session) -> None:
        """From the whole study, at whichever stations they took part."""
        for row in session.scalars(select(ParticipantRow).filter_by(study_id=self.study_id, player_id=self.player_id)):
            row.withdrawn, row.experience, row.preference, row.reason = True, "", "", ""
            session.execute(delete(TrialRow).filter_by(participant_id=row.id))
