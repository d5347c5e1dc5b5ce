"""The server with a full disk or a locked database."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from sqlalchemy import event

from cabtime_telemetry import database
from cabtime_telemetry.school.courier import Courier, ServerAway
from cabtime_telemetry.web import api, visit
from tests.support import trouble as troubles
from tests.support.school import keep_run

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(database, "BUSY_S", 0.05)


@contextmanager
def locked(site):
    with troubles.locked(site.records.folder):
        yield "another program has locked the database"


@contextmanager
def full(site):
    """SQLite may not grow, and whatever arrives is written to the device that is always full."""
    if not Path("/dev/full").exists():
        pytest.skip("there is no /dev/full")
    receive = api._receive

    def limit(connection, _):
        connection.execute("PRAGMA max_page_count = 1")

    event.listen(site.records.engine, "connect", limit)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(api, "_receive", lambda request, _: receive(request, Path("/dev/full")))
        yield "the disk is full"
    event.remove(site.records.engine, "connect", limit)


@pytest.mark.parametrize("trouble", [locked, full])
def test_all_are_told_why_and_nothing_is_lost(site, station, yard_log, trouble):
    instructor, bay = site.visitor("instructor"), station()
    first = keep_run(bay, yard_log, "Ann")
    Courier(bay).sync()
    second = keep_run(bay, yard_log, "Ann")
    form = {"csrf": instructor.csrf("/account"), "text": "\N{GRINNING FACE}" * 2000}
    with trouble(site) as cause:
        answer = instructor.post(f"/runs/{first}/notes", data=form)
        assert answer.status_code == 503
        assert cause in answer.text and "was not stored" in answer.text
        assert instructor.get("/nowhere").status_code == (503 if trouble is locked else 404)
        with pytest.raises(ServerAway, match=cause):
            Courier(bay).deliver()
    assert instructor.post(f"/runs/{first}/notes", data=form).status_code == 200
    assert Courier(bay).deliver() == 1
    assert {run.run_id: len(run.notes) for run in site.records.runs()} == {first: 1, second: 0}
    assert site.records.path(second).read_bytes() == bay.path(second).read_bytes()
    assert not list((site.records.folder / api.INCOMING).iterdir())


def test_the_pages_warn_before_the_disk_is_full(site, monkeypatch):
    instructor = site.visitor("instructor")
    for room, warned in ((5000, False), (150, True)):
        monkeypatch.setattr(visit.Visit, "room_mb", room)
        assert ("only 150 MB left" in instructor.get("/classes").text) == warned
