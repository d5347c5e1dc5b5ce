"""The real command, with real processes and a real Dask cluster."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pyarrow.parquet
import pytest

import cabtime
from cabtime.sweep import pools
from tests.support.command import as_json
from tests.support.sweeps import DIES, RAISES, Watch, own_files, started, wait_until

pytestmark = pytest.mark.slow

SEEDS = 4
PIPED = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def outputs(folder):
    return [(folder / f"trial.{kind}").read_bytes() for kind in ("csv", "parquet", "html")]


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def finished(*arguments, **options):
    with started("cabtime", "sweep", *arguments, "--json", **PIPED, **options) as sweep:
        printed, told = sweep.communicate()
    assert sweep.returncode == 0, told
    return json.loads(printed), told


@pytest.fixture(scope="module")
def on_one_core(tmp_path_factory):
    folder = tmp_path_factory.mktemp("one")
    return folder, as_json("sweep", own_files(folder, SEEDS), "-j", 1, "-o", folder, apart=True)


def test_rows_are_what_the_api_gives(on_one_core):
    folder, done = on_one_core
    rows, row = done["rows"], done["rows"][-1]
    assert (done["cases"], done["ran"], done["failed"]) == (8, 8, 0)
    assert pyarrow.parquet.read_table(done["files"]["parquet"]).to_pylist() == rows
    with (folder / "trial.csv").open(encoding="utf-8-sig") as file:
        assert [float(line["final_distance_m"]) for line in csv.DictReader(file)] == [
            each["final_distance_m"] for each in rows
        ]
    assert len({each["rms_wheelset_shift_m"] for each in rows}) == 8
    with cabtime.Simulation(
        "test-track", machine="bogie", seed=3, parameters={"level.world.start_speed_kmh": 72}
    ) as sim:
        sim.step(0.3)
    assert row["final_distance_m"] == sim.read("distance_m") == pytest.approx(80 + 20 * 0.3, abs=0.01)
    assert row["rms_wheelset_shift_m"] == (sim.table()["wheelset_shift_m"].to_numpy() ** 2).mean() ** 0.5


def test_a_cluster_that_loses_a_worker_gives_the_same(on_one_core, tmp_path):
    """The user's files are gone before a worker starts, so nothing can reach one but through the scheduler."""
    file, watch, card = own_files(tmp_path / "client", SEEDS), Watch(tmp_path / "watch"), tmp_path / "scheduler.json"
    loopback = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    watch.gate(2).touch()
    with ExitStack() as stack:
        command = "distributed.cli.dask_scheduler", *loopback, "--port", 0, "--scheduler-file", card
        scheduler = stack.enter_context(started(*command, **QUIET))
        wait_until(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        sweep = stack.enter_context(started("cabtime", "sweep", file, "--scheduler", address, "-o", tmp_path, **PIPED))
        assert "no workers yet" in sweep.stderr.readline()
        shutil.rmtree(file.parent)
        workers = {}
        for name in "ab":
            (own := tmp_path / name).mkdir()
            environment = watch.environment | {"CABTIME_HOME": str(own / "home"), "TMPDIR": str(own)}
            command = "distributed.cli.dask_worker", address, *loopback, "--nthreads", 1, "--no-nanny"
            worker = stack.enter_context(started(*command, cwd=own, env=environment, **QUIET))
            workers[worker.pid] = worker
        # Each is now held in the middle of a case.
        wait_until(lambda: watch.seeds.count(2) == 2)
        for pid in (scheduler.pid, *workers):
            assert {each.laddr.ip for each in psutil.Process(pid).net_connections()} == {"127.0.0.1"}
        doomed = next(pid for seed, pid in watch.begun if seed == 2)
        workers[psutil.Process(doomed).ppid()].kill()
        wait_until(lambda: gone(doomed))
        watch.gate(2).unlink()
        told = sweep.communicate()[1]
        assert sweep.returncode == 0, told
        wait_until(lambda: all(gone(pid) for _, pid in watch.begun))
    assert watch.seeds.count(2) == 3  # The killed worker's case was begun again.
    assert outputs(tmp_path) == outputs(on_one_core[0])


def test_after_ctrl_c_and_a_kill_it_goes_on_with_all_cores_and_gives_the_same(on_one_core, tmp_path):
    file, watch = own_files(tmp_path, SEEDS), Watch(tmp_path / "watch")
    arguments = file, "-j", 1, "-o", tmp_path
    journal = tmp_path / "trial.journal"
    for held, ending in ((1, signal.SIGINT), (3, signal.SIGKILL)):
        watch.gate(held).touch()
        with started("cabtime", "sweep", *arguments, env=watch.environment, start_new_session=True, **PIPED) as sweep:
            wait_until(lambda: held in watch.seeds and journal.read_text().count("\n") == held)  # noqa: B023
            os.killpg(sweep.pid, ending)
            told = sweep.communicate()[1]
        wait_until(lambda: gone(watch.begun[-1][1]))
        watch.gate(held).unlink()
        if ending == signal.SIGINT:
            assert (sweep.returncode, "7 of 8 cases left" in told, "Traceback" in told) == (1, True, False)
    with journal.open("a") as torn:
        torn.write('["half a li')
    done, told = finished(file, "-o", tmp_path, env=watch.environment)
    assert (done["ran"], "3 of 8 cases are done already" in told) == (5, True)
    # Only the two that were cut short are begun twice.
    assert (watch.seeds[:5], sorted(watch.seeds[5:])) == ([0, 1, 1, 2, 3], [0, 1, 2, 3, 3])
    assert outputs(tmp_path) == outputs(on_one_core[0])


def test_a_case_that_raises_dies_or_hangs_costs_only_its_row(on_one_core, tmp_path):
    file, watch = own_files(tmp_path, [RAISES, 0, DIES, 1, 2]), Watch(tmp_path / "watch")
    file.write_text(file.read_text().replace("36, 72", "36") + "timeout_s = 8\n")
    watch.gate(1).touch()
    done, _ = finished(file, "-j", 1, "-o", tmp_path, env=watch.environment)
    assert [(row["status"], row["problem"]) for row in done["rows"]] == [
        ("error", "ZeroDivisionError: on purpose"),
        ("ok", ""),
        ("crashed", "Its process died, with status 7."),
        ("timeout", "It was stopped after 8 s; see timeout_s."),
        ("ok", ""),
    ]
    shifts = [row["rms_wheelset_shift_m"] for row in on_one_core[1]["rows"]]
    assert [row["rms_wheelset_shift_m"] for row in done["rows"]] == [None, shifts[0], None, None, shifts[2]]
    assert "3 of them gave no result" in (tmp_path / "trial.html").read_text(encoding="utf-8")
    assert all(gone(pid) for _, pid in watch.begun)


def test_without_dask_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(cabtime.CabtimeError, match="install distributed"), pools.cluster("nowhere", print):
        pass
