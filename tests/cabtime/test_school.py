"""The school's commands, and its server and its runs as real processes."""

import json
import re
import socket
import threading
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
from typer.testing import CliRunner

from cabtime.cli import app
from cabtime.headless import drive
from cabtime.live import DynamicsProcess
from cabtime.verification import verify
from cabtime_core.errors import InputError
from cabtime_core.launcher import RunRequest
from cabtime_telemetry.records import Records
from cabtime_telemetry.school import accounts, stations
from cabtime_telemetry.school.address import JOINED, SERVING
from cabtime_telemetry.school.courier import Courier, ServerAway
from tests.support.rigs import open_yard
from tests.support.school import enter_run, keep_run
from tests.support.served import Served
from tests.support.site import PASSWORD, Visitor, running_site
from tests.support.window import is_running, wait_for

pytestmark = pytest.mark.slow


def told(*arguments, typed=""):
    """What a command prints, run in this process."""
    done = CliRunner().invoke(app, list(map(str, arguments)), input=typed, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def children(pid):
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(stat.read_text().rpartition(")")[2].split()[1]) == pid:
                found.append(stat.parent.name)
    return found


def test_a_server_killed_in_mid_upload_loses_and_doubles_nothing(home, tmp_path):
    school = Records(tmp_path / "server")
    with school.session() as session:
        token = stations.admit(session, "Bay 1")
    with closing(server := Served(school.folder)):
        assert "/setup?code=" in server.link
        with pytest.raises(InputError, match="does not know this station's token"):
            told("station", "join", server.url, "0" * 48)
        assert not (home / JOINED).exists()
        assert "as Bay 1" in told("station", "join", f"{server.url.removeprefix('http://')}/classes", token)
        first = json.loads(told("run", "yard", "--seconds", 1, "--player", "Ann", "--json"))
        assert first["station"] == "Bay 1", "a run without a window is delivered as it ends"
        bay = Records()
        run_ids = {first["run_id"], *(keep_run(bay, bay.log(first["run_id"]), "Ann") for _ in range(20))}

        def deliver():
            with suppress(ServerAway):
                Courier(bay).deliver()

        (sending := threading.Thread(target=deliver)).start()
        marker = children(server.process.pid)
        wait_for(lambda: len(list(school.logs.iterdir())) > 2)
        server.kill()
        sending.join()
        assert len(school.runs()) < len(run_ids)
        assert marker and wait_for(lambda: not any(map(is_running, marker)))
        with pytest.raises(ServerAway, match="cannot be reached"):
            told("station", "sync")
        server.start()
        told("station", "sync")
        assert sorted(run.run_id for run in school.runs("Ann")) == sorted(run_ids)
        assert all(school.path(run_id).read_bytes() == bay.path(run_id).read_bytes() for run_id in run_ids)
        assert "on its own" in told("station", "leave") and not (home / JOINED).exists()
        assert len(bay.runs("Ann")) == len(run_ids)
        assert server.close() == 0
    assert not (school.folder / SERVING).exists()


def test_the_games_run_is_watched_with_no_setting_up_and_obeys_while_paused():
    records, run = Records(), DynamicsProcess()
    with records.session() as session:
        accounts.add_account(session, "Ines", "instructor", PASSWORD)
    with closing(run):
        run.begin(RunRequest(open_yard(), player="Ann"))
        link = wait_for(lambda: run.poll() or run.connection).link
        run.set_paused(False)
        wait_for(lambda: (state := link.read_state()) and state.sample.step)

        def heard(kind):
            return lambda: (verdict := link.read_verdict()) and kind in [remark.kind for remark in verdict.remarks]

        with running_site(records) as site, Visitor(site.url) as instructor:  # It starts after the run has.
            instructor.submit("/login", name="Ines", password=PASSWORD)
            page = wait_for(lambda: re.search(r"/live/[\w-]{36}", instructor.get("/live").text))[0]
            with site.address().client() as stranger:
                assert stranger.delete(f"/api{page}").status_code == 409
            assert instructor.submit(f"{page}/orders", kind="fault", text="throttle").status_code == 400
            instructor.submit(f"{page}/orders", kind="pause")
            wait_for(heard("pause"))
            run.set_paused(True)
            wait_for(lambda: "Paused" in instructor.get(page).text)
            instructor.submit(f"{page}/orders", kind="fault", text="dead_horn")
            instructor.submit(f"{page}/orders", kind="message", text="Try the horn")
            wait_for(heard("message"))
    log = records.log("latest")
    assert [remark.text for remark in log.remarks] == ["", "dead horn set", "Try the horn"]
    assert log.table["fault_dead_horn"].to_pylist()[-2:] == [0, 1]
    assert verify(log).matches


def test_a_server_that_never_answers_holds_up_no_run(home):
    home.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        (home / SERVING).write_text(f'{{"url": "{url}", "public_url": "{url}", "token": "x"}}')
        assert drive(RunRequest(open_yard()), "idle", 0.5, paced=True).sim_seconds == 0.5
        with deaf.accept()[0] as call:
            assert call.recv(13) == b"PUT /api/live"
        with pytest.raises(InputError, match="Choose another --port"):
            told("serve", "--port", deaf.getsockname()[1])


def test_a_school_is_kept_from_the_command_line(tmp_path, monkeypatch):
    (tmp_path / "March.csv").write_text("Name\nAnn Lee\nBo Ray\n")
    assert "March: 2 new" in told("roster", tmp_path / "March.csv")
    told("account", "add", "Ines", typed="the first password\n")
    told("account", "password", "ines", typed=f"{PASSWORD}\r\n")
    enter_run(Records(), "Ann Lee")
    told("backup", tmp_path / "school.zip")

    monkeypatch.setenv("CABTIME_HOME", str(tmp_path / "new"))
    assert "Runs in it: 1" in told("restore", tmp_path / "school.zip")
    with Records().session() as session:
        assert accounts.with_password(session, "Ines", PASSWORD)
    with pytest.raises(InputError, match="Did you mean 'Ann Lee'"):
        told("person", "erase", "Anne Lee", "--yes")
    told("person", "export", "ann lee", "-o", tmp_path / "ann.zip")
    assert "tables/runs.json" in zipfile.ZipFile(tmp_path / "ann.zip").namelist()
    told("person", "erase", "Ann Lee", typed="n\n")
    assert Records().runs()
    told("person", "erase", "Ann Lee", typed="y\n")
    assert Records().runs() == []
