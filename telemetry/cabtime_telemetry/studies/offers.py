"""The studies that a player is offered at a station, which may have to ask its server."""

import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from pydantic import BaseModel, TypeAdapter
from sqlalchemy import exists, select, update
from sqlalchemy.orm import Session

from cabtime_telemetry.records import Records
from cabtime_telemetry.school.address import JOINED, read_address
from cabtime_telemetry.studies.register import MOST_TICKETS, Participation, design_of, enter, is_frozen, take_ticket
from cabtime_telemetry.studies.schema import ParticipantRow, StudyRow
from cabtime_telemetry.studies.study import Design

if TYPE_CHECKING:
    import httpx


class Offer(BaseModel):
    """`participation` is the player's, if they have begun it on this computer."""

    design: Design
    fingerprint: str
    open: bool = True
    participation: Participation | None = None

    def consent(self, player_id: str, ticket: int) -> Participation:
        study_id = self.design.study.id
        return Participation(player_id=player_id, study_id=study_id, fingerprint=self.fingerprint, ticket=ticket)


OFFERS = TypeAdapter(list[Offer])


def offers(session: Session, player_id: str | None = None) -> list[Offer]:
    """The open studies, and the closed ones from which the player could still withdraw."""
    own = session.scalars(select(ParticipantRow).filter_by(player_id=player_id)) if player_id else ()
    begun = {row.study_id: _participation(row) for row in own}
    studies = select(StudyRow).where(StudyRow.open | StudyRow.id.in_(begun)).order_by(StudyRow.id)
    return [
        Offer(design=design_of(row), fingerprint=row.fingerprint, open=row.open, participation=begun.get(row.id))
        for row in session.scalars(studies)
    ]


def any_offered(session: Session) -> bool:
    joined = select(ParticipantRow.study_id).where(ParticipantRow.player_id.is_not(None))
    return bool(session.scalar(select(exists().where(StudyRow.open | StudyRow.id.in_(joined)))))


def fetch_offers(records: Records) -> None:
    """Copies the server's open studies. While it is away, the last copies stand."""
    with _server(records) as server:
        if not server:
            return
        fetched = OFFERS.validate_json(server.get("/api/studies").raise_for_status().content)
        with records.session() as session:
            session.execute(update(StudyRow).values(open=False))
            for offer in fetched:
                study_id = offer.design.study.id
                if is_frozen(session, study_id):
                    study = session.get_one(StudyRow, study_id)
                else:
                    study = enter(session, offer.design)
                    study.fingerprint = offer.fingerprint
                study.open = study.fingerprint == offer.fingerprint


def fetch_ticket(records: Records, study_id: str) -> int:
    """While the server is away the order is drawn by lot, which favours no variant either."""
    with _server(records) as server:
        if server:
            return int(server.post("/api/studies/tickets", params={"study_id": study_id}).raise_for_status().json())
        with records.session() as session:
            return take_ticket(session, study_id) or 0
    return random.randrange(MOST_TICKETS)


@contextmanager
def _server(records: Records) -> Iterator["httpx.Client | None"]:
    """None on a computer that has joined no server. If the server does not answer, the block just ends."""
    if not (address := read_address(records.folder / JOINED)):
        yield None
        return
    import httpx

    with suppress(httpx.HTTPError, ValueError), address.client() as client:
        yield client


def _participation(row: ParticipantRow) -> Participation:
    return Participation.model_validate(row, from_attributes=True)
