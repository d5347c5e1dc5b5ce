"""The dynamics process: machine, referee and recorder, held to the clock and driven from the window."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from multiprocessing.connection import Connection as Pipe
from typing import Any

from cabtime.live import ABANDON, FAILED, PAUSE, READY, RESUME, STORED
from cabtime.pacing import TICK, Pacer
from cabtime.recording import Recording, record
from cabtime.run import Run
from cabtime_core.errors import CabtimeError
from cabtime_core.launcher import RunRequest
from cabtime_core.link import RECENT_EVENTS, Link, State, Verdict
from cabtime_core.progress import Event
from cabtime_core.sample import Contact
from cabtime_sim.kernel import warm_up
from cabtime_telemetry.entry import Entry
from cabtime_telemetry.records import Records
from cabtime_telemetry.summary import PERSON

# Once the window has died, the time [s] that this process has to close its log before it is ended anyway.
GRACE = 1.0


class WindowGone(Exception):
    pass


def serve(pipe: Pipe) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the window too, which ends the run in order.
    closed = threading.Event()
    (watchdog := threading.Thread(target=_follow_window, args=(closed,), daemon=True)).start()
    try:
        try:
            warm_up()
            pipe.send((STORED, _conduct(_receive(pipe), pipe)))
        except CabtimeError as error:
            pipe.send((FAILED, error))
    except (WindowGone, ConnectionError):
        closed.set()
        watchdog.join()


def _follow_window(log_closed: threading.Event) -> None:
    """Sees to it that this process ends with the window, even while it is compiling."""
    window = multiprocessing.parent_process()
    assert window
    window.join()
    print("Cabtime's window has died. Whatever was driven is kept as an interrupted run.", file=sys.stderr, flush=True)
    log_closed.wait(GRACE)
    os._exit(1)


def _conduct(request: RunRequest, pipe: Pipe) -> str | None:
    """Returns the stored run's id. A run that is given up before it begins is not recorded."""
    with Run(request.level, request.seed) as run:
        records = Records()
        link = Link(run.declaration)
        _publish_verdicts(run, link)
        link.write_state(State(run.sample, 0.0, 1.0))
        pipe.send((READY, run.declaration, link.name))
        try:
            if not _wait_for_resume(pipe):
                return None
        except WindowGone:
            link.abandon()
            raise
        player_id = None if request.player is None else records.player_id(request.player)
        gc.freeze()  # A full collection of all that is loaded would stall the loop.
        with record(run, records, PERSON, player_id) as recording:
            _drive(run, link, pipe, recording)
        return recording.run_id


def _drive(run: Run, link: Link, pipe: Pipe, recording: Recording) -> None:
    pacer = Pacer()
    while not run.referee.over:
        order = _receive(pipe) if pipe.poll() else None
        if order == ABANDON:
            return
        if order == PAUSE:
            with recording.paused():
                if not _wait_for_resume(pipe):
                    return
            pacer = Pacer()
        pacer.wait()
        run.set_controls(link.read_controls())
        run.advance(TICK)
        link.write_state(State(run.observe(), pacer.due, pacer.pace))


def _publish_verdicts(run: Run, link: Link) -> None:
    recent: deque[Event] = deque(maxlen=RECENT_EVENTS)
    impacts: deque[tuple[int, Contact]] = deque(maxlen=RECENT_EVENTS)
    touching: set[tuple[str, str]] = set()

    def publish(entry: Entry) -> None:
        nonlocal touching
        step, contacts = entry.sample.step, entry.sample.contacts
        begun = [(step, contact) for contact in contacts if contact[:2] not in touching]
        touching = {contact[:2] for contact in contacts}
        if entry.events or begun or not step:
            recent.extend(entry.events)
            impacts.extend(begun)
            link.write_verdict(Verdict(run.referee.progress, tuple(recent), tuple(impacts)))

    publish(run.entry)
    run.listeners.append(publish)


def _wait_for_resume(pipe: Pipe) -> bool:
    while (order := _receive(pipe)) == PAUSE:
        pass
    return order == RESUME


def _receive(pipe: Pipe) -> Any:
    try:
        return pipe.recv()
    except (EOFError, ConnectionError):
        raise WindowGone from None
