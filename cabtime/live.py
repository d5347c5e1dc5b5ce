"""The window's end of a run in another process. State and controls go by shared memory, and orders by a pipe."""

import multiprocessing
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection as Pipe

from cabtime.console import system_errors_explained
from cabtime_core.errors import CabtimeError
from cabtime_core.launcher import Connection, DynamicsDied, Outlook, RunRequest
from cabtime_core.link import Link, Memory, shared_memory
from cabtime_core.progress import RemarkKind

# Orders to the dynamics. A remark is a kind and its text.
LOOK_AHEAD, PAUSE, RESUME, ABANDON = "look ahead", "pause", "resume", "abandon"

# Its reports: READY with the declaration, OUTLOOK when asked, STORED with the run's id if it began, FAILED with why.
READY, OUTLOOK, STORED, FAILED = "ready", "outlook", "stored", "failed"


class DynamicsProcess:
    """Meets the `LiveRun` protocol. It loads its libraries at once, and then waits for `begin`."""

    def __init__(self) -> None:
        self.connection: Connection | None = None
        self.outlook: Outlook | None = None
        self.ended = False
        self.run_id: str | None = None
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._memory = shared_memory()
        self._process = context.Process(target=_serve, args=(far_end, self._memory), name="cabtime-dynamics")
        with _deaf_to_ctrl_c():
            self._process.start()
        far_end.close()

    def begin(self, request: RunRequest) -> None:
        # A level may not fit in the pipe, and the process reads it only once it has loaded.
        threading.Thread(target=self._order, args=(request,), daemon=True).start()

    def poll(self) -> None:
        while not self.ended:
            try:
                if not self._pipe.poll():  # On Windows even this fails once the other end has gone.
                    return
                report, detail = self._pipe.recv()
            except (EOFError, OSError):
                report, detail = FAILED, DynamicsDied()
            if report == READY:
                self.connection = Connection(detail, Link(detail, self._memory))
                continue
            if report == OUTLOOK:
                self.outlook = detail
                continue
            self.ended = True
            if report == FAILED:
                raise detail
            self.run_id = detail

    def look_ahead(self) -> None:
        self.outlook = None
        self._order(LOOK_AHEAD)

    def set_paused(self, paused: bool) -> None:
        self._order(PAUSE if paused else RESUME)

    def remark(self, kind: RemarkKind, text: str = "") -> None:
        self._order((kind, text))

    def abandon(self) -> None:
        self._order(ABANDON)

    def close(self) -> None:
        if self.connection:
            self.abandon()
        else:
            self._process.kill()  # It has recorded nothing yet, and may be deep in compiling.
        self._process.join()
        try:
            if self.connection:
                self.poll()
        except CabtimeError as error:  # The window may be gone.
            print(f"cabtime: {error}", file=sys.stderr)
        self._pipe.close()

    def _order(self, order: str | RunRequest | tuple[RemarkKind, str]) -> None:
        with suppress(OSError):  # `poll` reports a dead process.
            self._pipe.send(order)


class Launcher:
    """Starts each run's process. The first is started in advance, and gets ready while the window does."""

    def __init__(self) -> None:
        self._spare: DynamicsProcess | None = DynamicsProcess()

    def __call__(self, request: RunRequest) -> DynamicsProcess:
        with system_errors_explained():
            process, self._spare = self._spare or DynamicsProcess(), None
        process.begin(request)
        return process

    def close(self) -> None:
        if self._spare:
            self._spare.close()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Ctrl-C reaches both processes, and it is the window that ends the run. What is started here inherits this."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _serve(pipe: Pipe, memory: Memory) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Windows it is not inherited.
    # Imported in the new process only, so that the window never loads the physics.
    from cabtime.dynamics import serve

    serve(pipe, memory)
