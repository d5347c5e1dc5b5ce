"""One-time links, by which a survey is answered on a phone."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, ClassVar
from urllib.parse import urlsplit

from pydantic import Field
from sqlalchemy import ColumnElement, delete, select
from sqlalchemy.orm import Session

from cabtime_telemetry.parcels import Parcel
from cabtime_telemetry.records import Records
from cabtime_telemetry.school.tokens import hashed, new_token
from cabtime_telemetry.surveys.answers import Response, check_subject
from cabtime_telemetry.surveys.schema import LinkRow
from cabtime_telemetry.surveys.survey import Answers, Survey

PATH = "/s/"
LIFETIME = timedelta(days=7)


class Link(Parcel):
    kind: ClassVar[str] = "survey_link"
    token_hash: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
    survey: Survey

    def store(self, session: Session) -> None:
        check_subject(self.survey, self.run_id, self.player_id)
        now = datetime.now(UTC)
        session.execute(delete(LinkRow).where(LinkRow.expires_at < now))
        facts = self.model_dump(include={"token_hash", "run_id", "player_id"})
        session.merge(LinkRow(**facts, survey=self.survey.model_dump_json(), expires_at=now + LIFETIME))


def make_link(
    records: Records, public_url: str, survey: Survey, run_id: str | None = None, player_id: str | None = None
) -> str:
    token = new_token()
    records.post(Link(token_hash=hashed(token), survey=survey, run_id=run_id, player_id=player_id))
    return public_url.rstrip("/") + PATH + token


def reaches_phones(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    return not (host in ("localhost", "::1") or host.startswith("127."))


def linked_survey(session: Session, token: str) -> Survey | None:
    """Looking does not use the link up: a phone's camera often opens it once for a preview."""
    survey = session.scalar(select(LinkRow.survey).where(_is_live(token)))
    return Survey.model_validate_json(survey) if survey else None


def answer_by_link(session: Session, token: str, answers: Answers) -> bool:
    """Whether the link was still good. Of two who send at once, only one deletes its row."""
    used = delete(LinkRow).where(_is_live(token)).returning(LinkRow.survey, LinkRow.run_id, LinkRow.player_id)
    if link := session.execute(used).first():
        survey = Survey.model_validate_json(link.survey)
        Response(survey=survey, answers=answers, run_id=link.run_id, player_id=link.player_id).store(session)
    return bool(link)


def _is_live(token: str) -> ColumnElement[bool]:
    return (LinkRow.token_hash == hashed(token)) & (LinkRow.expires_at > datetime.now(UTC))
