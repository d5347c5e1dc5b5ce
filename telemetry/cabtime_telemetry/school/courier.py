"""A station's dealings with its server: it delivers what was driven here, and fetches what the instructor has set."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from cabtime_core.errors import CabtimeError, InputError
from cabtime_core.text import MEGABYTE
from cabtime_telemetry.records import Records, enrol, player_called
from cabtime_telemetry.schema import OutboxRow, PlayerRow, RubricRow, RunRow
from cabtime_telemetry.school import privacy, shelf
from cabtime_telemetry.school.address import JOINED, PATIENCE_S, Address, read_address
from cabtime_telemetry.school.classes import rename_trainee
from cabtime_telemetry.school.copies import BULLETIN, LEVELS, RUNS, Copies
from cabtime_telemetry.school.messages import MOST_LOG_BYTES, Bulletin, Filed, Person, Posted

if TYPE_CHECKING:
    import httpx

# The server marks one log at a time, and a whole class may finish together.
UPLOAD_PATIENCE_S = 900

# With these the server turns down the thing itself, and to send it again would not help.
REFUSALS = 400, 409, 413


class ServerAway(CabtimeError):
    """It cannot be reached, or will not deal with this station. All is kept for later."""


class Refused(ServerAway):
    pass


class Courier:
    """Every method waits for the network, and may raise ServerAway."""

    def __init__(self, records: Records, address: Address | None = None) -> None:
        if not (address := address or read_address(records.folder / JOINED)):
            remedy = "On the server's Settings page, add this one, and run the command that it shows."
            raise InputError(records.folder, "", "this computer has joined no server", remedy)
        self._records, self.address, self._copies = records, address, Copies(records.folder)

    def sync(self) -> int:
        """Returns how many things it delivered. Those that were refused get another try."""
        self.fetch_bulletin()
        self.forgive()
        return self.deliver()

    def forgive(self) -> None:
        with self._records.session() as session:
            session.execute(update(OutboxRow).values(refusal=None))

    def refusals(self) -> list[str]:
        with self._records.session() as session:
            refused = session.scalars(select(OutboxRow).where(OutboxRow.refusal.is_not(None)).order_by(OutboxRow.id))
            return [f"{item.kind or 'run'} {item.run_id or item.parcel_id}: {item.refusal}" for item in refused]

    def deliver(self) -> int:
        """In order. What belongs to a run waits for that run. An item leaves the outbox only once the server has it."""
        with self._records.session() as session:
            items = session.scalars(select(OutboxRow).order_by(OutboxRow.id)).all()
            held = set(session.scalars(select(RunRow.id).where(RunRow.outcome.is_(None))))
        delivered = 0
        for item in items:
            if item.run_id in held:
                continue
            refusal = item.refusal or self._send(item)
            this = OutboxRow.id == item.id, OutboxRow.run_id == item.run_id, OutboxRow.parcel_id == item.parcel_id
            if refusal and item.run_id and not item.kind:
                held.add(item.run_id)
            if not item.refusal:
                with self._records.session() as session:
                    done = update(OutboxRow).values(refusal=refusal) if refusal else delete(OutboxRow)
                    session.execute(done.where(*this))
            delivered += not refusal
        return delivered

    def fetch_bulletin(self) -> bool:
        """Returns whether it brought news."""
        with self._talking():
            bulletin = Bulletin.model_validate_json(text := self._ask("GET", "/api/bulletin"))
            if new_levels := bulletin.levels != shelf.digest(self._copies.read(LEVELS)):
                self._copies.write(LEVELS, self._ask("GET", "/api/levels"))
        if text == self._copies.read(BULLETIN):
            return new_levels
        self._catch_up(bulletin)
        self._erase(set(bulletin.erased))
        self._follow_roster(bulletin)
        return self._copies.write(BULLETIN, text)

    def fetch_runs(self, of: str, name: str) -> bool:
        """Those `of` a "trainee" or a "level". Returns whether it brought news."""
        with self._talking():
            RUNS.validate_json(text := self._ask("GET", f"/api/results/{of}", params={"name": name}))
        return self._copies.write(f"{of} {name}", text)

    def _send(self, item: OutboxRow) -> str | None:
        """Returns why it was refused, if it was."""
        try:
            with self._talking():
                if item.kind and item.body:
                    posted = Posted(kind=item.kind, body=item.body, person=self._person(item.player_id))
                    self._ask("PUT", f"/api/parcels/{item.parcel_id}", json=posted.model_dump())
                elif item.run_id:
                    self._upload(item.run_id, self._records.path(item.run_id))
        except Refused as refusal:
            return str(refusal)
        return None

    def _upload(self, run_id: str, log: Path) -> None:
        with self._records.session() as session:
            player_id = session.scalar(select(RunRow.player_id).where(RunRow.id == run_id))
        if not log.exists() or log.stat().st_size > MOST_LOG_BYTES:
            raise Refused(f"The run's log is missing, or over the limit of {MOST_LOG_BYTES // MEGABYTE} MB.")
        person = self._person(player_id)
        with self._records.explained(), log.open("rb") as file:
            driver = {"player_id": person.id, "player": person.name} if person else {}
            about = driver | {"clock": datetime.now(UTC).isoformat()}
            answer = self._ask("PUT", f"/api/logs/{run_id}", UPLOAD_PATIENCE_S, content=file, params=about)
        self._adopt(Filed.model_validate_json(answer))

    def _adopt(self, filed: Filed) -> None:
        """From now on the run is shown here as the server has it."""
        with self._records.session() as session:
            if run := session.get(RunRow, filed.run.run_id):
                run.server_summary, run.revision = filed.run.model_dump_json(), filed.revision
                run.outcome, run.score = filed.run.outcome, filed.run.score
                run.player = _local_player(session, filed.person) if filed.person else None
                session.merge(RubricRow(version=filed.run.rubric_version, document=filed.rubric))

    def _catch_up(self, bulletin: Bulletin) -> None:
        with self._records.session() as session:
            held = session.execute(select(RunRow.id, RunRow.revision).where(RunRow.server_summary.is_not(None))).all()
        for run_id, revision in held:
            if bulletin.revisions.get(run_id, 0) > revision:
                with self._talking():
                    self._adopt(Filed.model_validate_json(self._ask("GET", f"/api/runs/{run_id}")))

    def _erase(self, erased: set[str]) -> None:
        with self._records.session() as session:
            players = session.execute(select(PlayerRow.id, func.coalesce(PlayerRow.server_id, PlayerRow.id))).all()
            run_ids = erased.intersection(session.scalars(select(RunRow.id)))
        for player_id in (own for own, at_server in players if at_server in erased):
            privacy.erase_person(self._records, player_id)
        for run_id in run_ids:
            privacy.erase_run(self._records, run_id)
        if erased != set(self._copies.bulletin().erased):
            self._copies.forget_runs()

    def _follow_roster(self, bulletin: Bulletin) -> None:
        """Of someone who has left it, a station keeps only what they did here."""
        enrolled = {trainee.id for trainee in bulletin.roster}
        with self._records.session() as session:
            for trainee in bulletin.roster:
                _local_player(session, Person(id=trainee.id, name=trainee.name))
        if left := {trainee.id for trainee in self._copies.bulletin().roster} - enrolled:
            privacy.forget_idle(self._records, left)
            self._copies.forget_runs()

    def _person(self, player_id: str | None) -> Person | None:
        with self._records.session() as session:
            player = session.get(PlayerRow, player_id) if player_id else None
            return Person(id=player.server_id or player.id, name=player.name) if player else None

    def _ask(self, method: str, path: str, patience_s: float = PATIENCE_S, **request: Any) -> bytes:
        import httpx

        with self.address.client() as client:
            answer = client.request(method, path, timeout=httpx.Timeout(patience_s, connect=PATIENCE_S), **request)
        if answer.is_success:
            return answer.content
        problem = _problem(answer)
        if problem and answer.status_code in REFUSALS:
            raise Refused(problem)
        raise ServerAway(f"{self.address.url}: {problem or f'no Cabtime server answers ({answer.status_code}).'}")

    @contextmanager
    def _talking(self) -> Iterator[None]:
        import httpx

        try:
            yield
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            remedy = "Check that `cabtime serve` is running there, with --host for other computers."
            raise ServerAway(f"{self.address.url} cannot be reached ({error}). {remedy}") from None
        except ValidationError:
            raise ServerAway(f"{self.address.url} does not answer as this version of Cabtime does.") from None


def _problem(answer: "httpx.Response") -> str | None:
    try:
        return str(answer.json()["problem"])
    except (ValueError, LookupError, TypeError):
        return None


def _local_player(session: Session, person: Person) -> PlayerRow:
    """This station's row for someone whom the server knows, under the name that they have there."""
    named = player_called(session, person.name)
    player = named or session.scalar(select(PlayerRow).where(PlayerRow.server_id == person.id))
    player = player or enrol(session, person.name)
    rename_trainee(session, player, person.name)
    player.server_id = person.id
    return player
