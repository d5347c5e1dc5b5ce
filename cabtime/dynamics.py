"""The dynamics process: machine, referee and recorder, held to the clock and driven from the window."""

import gc
import multiprocessing
import os
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from multiprocessing.connection import Connection as Pipe
from typing import Any

from cabtime.console import system_errors_explained
from cabtime.live import ABANDON, FAILED, LOOK_AHEAD, OUTLOOK, PAUSE, READY, RESUME, STORED
from cabtime.pacing import TICK, Pacer
from cabtime.recording import record
from cabtime.run import Run
from cabtime.timing import speed_in_hand
from cabtime.watched import Watched
from cabtime_core.errors import CabtimeError
from cabtime_core.launcher import KEPT, Outlook, Retry, RunRequest
from cabtime_core.link import RECENT_EVENTS, Link, Memory, State, Verdict
from cabtime_core.progress import Event, Remark
from cabtime_core.sample import Contact
from cabtime_levels.drivers import built_in_driver
from cabtime_sim.kernel import warm_up
from cabtime_telemetry.conditions import PERSON
from cabtime_telemetry.entry import Entry
from cabtime_telemetry.records import Records
from cabtime_telemetry.school import sittings

# Once the window has died, the time [s] that this process has to close its log before it is ended anyway.
GRACE = 1.0


class WindowGone(Exception):
    pass


class _Window:
    """The far end of the pipe. Each call raises WindowGone if it has died."""

    def __init__(self, pipe: Pipe) -> None:
        self._pipe = pipe

    def has_spoken(self, within_s: float = 0.0) -> bool:
        try:
            return self._pipe.poll(within_s)
        except OSError:
            raise WindowGone from None

    def receive(self) -> Any:
        try:
            return self._pipe.recv()
        except (EOFError, OSError):
            raise WindowGone from None

    def report(self, kind: str, detail: object) -> None:
        try:
            self._pipe.send((kind, detail))
        except OSError:
            raise WindowGone from None


def serve(pipe: Pipe, memory: Memory) -> None:
    window, closed = _Window(pipe), threading.Event()
    (watchdog := threading.Thread(target=_follow_window, args=(closed,), daemon=True)).start()
    try:
        try:
            with system_errors_explained():
                warm_up()
                window.report(STORED, _conduct(window.receive(), window, memory))
        except CabtimeError as error:
            window.report(FAILED, error)
    except WindowGone:
        closed.set()
        watchdog.join()


def _follow_window(log_closed: threading.Event) -> None:
    """Sees to it that this process ends with the window, even while it is compiling."""
    window = multiprocessing.parent_process()
    assert window
    window.join()
    with suppress(OSError):  # The terminal may have gone with it.
        print(f"Cabtime's window has died. {KEPT}", file=sys.stderr, flush=True)
    log_closed.wait(GRACE)
    os._exit(1)


def _conduct(request: RunRequest, window: _Window, memory: Memory) -> str | None:
    """Returns the stored run's id. A showing is not recorded, nor is a run that is given up before it begins."""
    with Run(request.level, request.seed) as run:
        records = Records()
        past = _retrace(run, records, request.retry) if request.retry else []
        link = Link(run.declaration, memory)
        verdicts = _Verdicts(run, link)
        link.write_state(State(run.sample, 0.0, 1.0))
        window.report(READY, run.declaration)
        while (order := _next_order(run, window)) != RESUME:
            if order == ABANDON:
                return None
            if order == LOOK_AHEAD:
                window.report(OUTLOOK, _outlook(records, request))
        gc.freeze()  # A full collection of all that is loaded would stall the loop.
        if request.shown:
            run.driver = built_in_driver("demo", run.level)
            _drive(run, link, window, nullcontext)
            return None
        with (
            record(run, records, PERSON, request, past, sittings.foreseen(records, request)) as recording,
            closing(Watched(run, records.folder, recording.run_id, PERSON, request.player)) as watched,
        ):
            watched.on_remark = verdicts.tell
            _drive(run, link, window, recording.paused, watched)
        return recording.run_id


def _outlook(records: Records, request: RunRequest) -> Outlook:
    sitting = sittings.foreseen(records, request)
    return Outlook(sitting.mock, speed_in_hand(request.level, request.seed)) if sitting.exam else Outlook()


def _retrace(run: Run, records: Records, retry: Retry) -> list[Entry]:
    """Drives a stored run again as far as the retry, and returns the entries before the latest."""
    entries = [run.entry]
    run.listeners.append(entries.append)
    run.repeat(deque(records.log(retry.run_id).inputs), retry.step)
    run.listeners.pop()
    run.remark("retry")
    return entries[:-1]


def _drive(
    run: Run,
    link: Link,
    window: _Window,
    paused: Callable[[], AbstractContextManager[None]],
    watched: Watched | None = None,
) -> None:
    pacer = Pacer()
    while not run.referee.over:
        order = _next_order(run, window) if window.has_spoken() else None
        if order == ABANDON:
            return
        if order == PAUSE:
            with paused():
                if not _wait_for_resume(run, window, watched):
                    return
            pacer = Pacer()
        pacer.wait()
        if watched:
            watched.obey()
        if not run.driver:
            run.set_controls(link.read_controls())
        run.advance(TICK)
        link.write_state(State(run.observe(), pacer.due, pacer.pace))


class _Verdicts:
    """Keeps the window told of the progress, and of the latest events, impacts and remarks."""

    def __init__(self, run: Run, link: Link) -> None:
        self._run, self._link = run, link
        self._recent: deque[Event] = deque(maxlen=RECENT_EVENTS)
        self._impacts: deque[tuple[int, Contact]] = deque(maxlen=RECENT_EVENTS)
        self._remarks: deque[Remark] = deque(maxlen=RECENT_EVENTS)
        self._touching: set[tuple[str, str]] = set()
        self._hear(run.entry)
        self._publish()
        run.listeners.append(self._hear)

    def tell(self, remark: Remark) -> None:
        """At once, since during a pause no sample comes to carry it."""
        self._remarks.append(remark)
        self._publish()

    def _hear(self, entry: Entry) -> None:
        step, contacts = entry.sample.step, entry.sample.contacts
        begun = [(step, contact) for contact in contacts if contact[:2] not in self._touching]
        self._touching = {contact[:2] for contact in contacts}
        if entry.events or begun or entry.remarks:
            self._recent.extend(entry.events)
            self._impacts.extend(begun)
            self._remarks.extend([remark for remark in entry.remarks if remark not in self._remarks])
            self._publish()

    def _publish(self) -> None:
        latest = tuple(self._recent), tuple(self._impacts), tuple(self._remarks)
        self._link.write_verdict(Verdict(self._run.referee.progress, *latest))


def _wait_for_resume(run: Run, window: _Window, watched: Watched | None) -> bool:
    order = None
    while order in (PAUSE, None):
        if watched:
            watched.wait_until(window.has_spoken)
        order = _next_order(run, window)
    return order == RESUME


def _next_order(run: Run, window: _Window) -> str | None:
    """A remark is no order: it is logged."""
    if isinstance(order := window.receive(), str):
        return order
    run.remark(*order)
    return None
