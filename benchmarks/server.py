"""A busy school on SQLite: 10,000 stored runs, 30 stations live and uploading, and an instructor opening pages.

Then the server is killed again and again in mid-upload. It needs Linux. From the repository's root:

    python -m benchmarks.server [--seconds 60] [--kills 6]
"""

import argparse
import multiprocessing
import os
import random
import tempfile
import threading
import time
import uuid
from collections import Counter, defaultdict
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from sqlalchemy import func, select

from benchmarks.school import fill
from cabtime.headless import drive
from cabtime.pacing import TICK, Pacer
from cabtime.run import Run
from cabtime.watched import Watched
from cabtime_core.launcher import RunRequest
from cabtime_levels.catalogue import load_level
from cabtime_levels.drivers import built_in_driver
from cabtime_telemetry.records import Records
from cabtime_telemetry.runlog import RunLog
from cabtime_telemetry.schema import OutboxRow, ResultRow, RunRow
from cabtime_telemetry.school import accounts, stations
from cabtime_telemetry.school.address import JOINED, Address
from cabtime_telemetry.school.courier import Courier, ServerAway
from tests.support.school import keep_run, rewritten
from tests.support.served import Served
from tests.support.site import PASSWORD, Visitor

RUNS, TRAINEES, STATIONS = 10_000, 300, 30

# Thirty stations that each finish a run in five minutes.
UPLOAD_EVERY_S = 10


def cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def be_stations(folders, run_ids, uploader, ready, stop):
    """One real run, which every station reports as its own, while another station delivers and fetches."""
    with Run(load_level("yard")) as run:
        run.driver = built_in_driver("demo", run.level)
        watches = [
            Watched(run, *station, "person", f"Trainee {n}")
            for n, station in enumerate(zip(folders, run_ids, strict=True))
        ]
        reporters = [thread for thread in threading.enumerate() if thread.name == "cabtime-reporter"]
        threading.Thread(target=deliver_steadily, args=(uploader, stop), daemon=True).start()
        pacer, start = Pacer(), time.perf_counter()
        ready.set()
        while not stop.is_set():
            pacer.wait()
            watches[0].obey()
            run.advance(TICK)
        spent = np.mean([time.clock_gettime(time.pthread_getcpuclockid(thread.ident)) for thread in reporters])
        print(f"Being watched costs a run {spent / (time.perf_counter() - start):.2%} of a core.")


def deliver_steadily(uploader, stop):
    folder, log = uploader
    records, log = Records(folder), RunLog.read(log)
    while not stop.is_set():
        due = time.monotonic() + UPLOAD_EVERY_S
        keep_run(records, log, "Trainee 1")
        with suppress(ServerAway):
            (courier := Courier(records)).sync()
            courier.fetch_runs("trainee", "Trainee 1")
            courier.fetch_runs("level", "yard")
        time.sleep(max(0, due - time.monotonic()))


def keep_watching(visitor, page, stop):
    while not stop.wait(0.25):
        visitor.get(page)


def time_pages(visitor, pages, seconds):
    times, end = defaultdict(list), time.monotonic() + seconds
    while time.monotonic() < end:
        for name, url in pages.items():
            start = time.perf_counter()
            assert visitor.get(url, follow_redirects=False).status_code == 200, url
            times[name].append(1000 * (time.perf_counter() - start))
            time.sleep(0.1)
    return times


def page_costs(visitor, pages, pid, repeats=10):
    """The server's CPU time [ms] for each, with nothing else to do."""
    costs = {}
    for name, url in pages.items():
        visitor.get(url)
        before = cpu_seconds(pid)
        for _ in range(repeats):
            visitor.get(url)
        costs[name] = 1000 * (cpu_seconds(pid) - before) / repeats
    return costs


def under_load(server, records, joined, log_path, seconds):
    run_ids, player = [str(uuid.uuid4()) for _ in range(STATIONS)], records.player_id("Trainee 0")
    pages = {
        "classes": "/classes",
        "a class": "/classes/1",
        "trainees": "/trainees",
        "a trainee": f"/trainees/{player}",
        "training record": f"/trainees/{player}/record",
        "runs": "/runs",
        "runs, filtered": "/runs?class_id=2&outcome=passed&page=3",
        "a debrief": f"/runs/{log_path.stem}",
        "settings": "/settings",
    }
    with Visitor(server.url) as visitor:
        visitor.submit("/login", name="Instructor", password=PASSWORD)
        costs = page_costs(visitor, pages, server.process.pid)
        context = multiprocessing.get_context("spawn")
        ready, stop, folders = context.Event(), context.Event(), [joined(f"Bay {n + 1}") for n in range(STATIONS)]
        arguments = folders, run_ids, (joined("Uploader"), log_path), ready, stop
        (process := context.Process(target=be_stations, args=arguments, daemon=True)).start()
        ready.wait()
        while visitor.get("/live").text.count("Driving") < STATIONS:
            time.sleep(0.5)
        pages |= {"live, all": "/live", "live, one": f"/live/{run_ids[0]}"}
        (
            watcher := threading.Thread(target=keep_watching, args=(visitor, f"/live/{run_ids[1]}?update=true", stop))
        ).start()
        before, stored = cpu_seconds(server.process.pid), len(list(records.logs.iterdir()))
        times = time_pages(visitor, pages, seconds)
        share, live = (cpu_seconds(server.process.pid) - before) / seconds, visitor.get("/live").text.count("Driving")
        stop.set()
        watcher.join()
        process.join()
    print(f"{'page':18}{'median':>8}{'95th':>8}{'CPU':>8}  [ms]")
    every = [figure for figures in times.values() for figure in figures]
    for name, figures in (times | {f"all {len(every)}": every}).items():
        cost = f"{costs[name]:.0f}" if name in costs else ""
        print(f"{name:18}{np.median(figures):8.0f}{np.percentile(figures, 95):8.0f}{cost:>8}")
    print(f"{live} stations were live, and {len(list(records.logs.iterdir())) - stored} uploads were marked.")
    print(f"The server used {share:.0%} of a core. Load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores.")


def killed_in_mid_upload(server, records, joined, log, kills):
    """Each kill comes at a random moment after an upload has begun to arrive."""
    station, dice = Records(joined("Unlucky")), random.Random(0)
    short = rewritten(log, log.table.slice(0, 1500))
    run_ids = [keep_run(station, short, "Trainee 2") for _ in range(5 * kills)]

    def waiting():
        with station.session() as session:
            return session.scalar(select(func.count()).select_from(OutboxRow))

    def deliver():
        with suppress(ServerAway):
            Courier(station).deliver()

    for _ in range(kills):
        before = waiting()
        (sending := threading.Thread(target=deliver)).start()
        while sending.is_alive() and (waiting() == before or not any((records.folder / "incoming").iterdir())):
            time.sleep(0.005)
        time.sleep(dice.uniform(0, 0.4))
        server.kill()
        sending.join()
        assert waiting(), "the uploads were over before the kill"
        server.start()
    deliver()
    with records.session() as session:
        query = select(RunRow.id).join(ResultRow).where(RunRow.player_id == records.player_id("Trainee 2"))
        filed = Counter(session.scalars(query.where(RunRow.station_id.is_not(None))))
    whole = sum(records.path(id_).read_bytes() == station.path(id_).read_bytes() for id_ in filed)
    lost, doubled = len(set(run_ids) - set(filed)), filed.total() - len(filed)
    print(f"{kills} kills during {len(run_ids)} uploads: {lost} lost, {doubled} doubled, {whole} logs whole.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--kills", type=int, default=6)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CABTIME_HOME"] = f"{scratch}/server"
        os.environ.pop("CABTIME_DATABASE", None)
        events = fill(records := Records(), [f"Trainee {n}" for n in range(TRAINEES)], RUNS)
        log = RunLog.read(log_path := records.path(drive(RunRequest(load_level("yard")), "demo").run_id))
        print(f"{RUNS} runs with {events} events. Debriefs and uploads are of a run of {log.steps / 1000:.0f} s.")
        with records.session() as session:
            accounts.add_account(session, "Instructor", "instructor", PASSWORD)

        def joined(name):
            (folder := Path(scratch, name)).mkdir()
            with records.session() as session:
                Address(url=server.url, public_url=server.url, token=stations.admit(session, name)).save(
                    folder / JOINED
                )
            return folder

        with closing(Served(records.folder)) as server:
            under_load(server, records, joined, log_path, options.seconds)
            killed_in_mid_upload(server, records, joined, log, options.kills)


if __name__ == "__main__":
    main()
