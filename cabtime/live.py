"""The window's end of a run in another process. State and controls go by shared memory, and orders by a pipe."""

import multiprocessing
import threading
from contextlib import suppress
from multiprocessing.connection import Connection as Pipe

from cabtime_core.errors import CabtimeError
from cabtime_core.launcher import Connection, DynamicsDied, RunRequest
from cabtime_core.link import Link
from cabtime_core.progress import RemarkKind

# Orders to the dynamics. A remark is a kind and its text.
PAUSE, RESUME, ABANDON = "pause", "resume", "abandon"

# Its reports: READY with the declaration and the link's name, STORED with the run's id if it began, FAILED with why.
READY, STORED, FAILED = "ready", "stored", "failed"


class DynamicsProcess:
    """Meets the `LiveRun` protocol. It loads its libraries at once, and then waits for `begin`."""

    def __init__(self) -> None:
        self.connection: Connection | None = None
        self.ended = False
        self.run_id: str | None = None
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end,), name="cabtime-dynamics")
        self._process.start()
        far_end.close()

    def begin(self, request: RunRequest) -> None:
        # A level may not fit in the pipe, and the process reads it only once it has loaded.
        threading.Thread(target=self._order, args=(request,), daemon=True).start()

    def poll(self) -> None:
        while not self.ended and self._pipe.poll():
            try:
                report, *details = self._pipe.recv()
            except (EOFError, ConnectionError):
                report, details = FAILED, [DynamicsDied()]
            if report == READY:
                self.connection = Connection(details[0], Link(*details))
                continue
            self.ended = True
            if report == FAILED:
                raise details[0]
            self.run_id = details[0]

    def set_paused(self, paused: bool) -> None:
        self._order(PAUSE if paused else RESUME)

    def remark(self, kind: RemarkKind, text: str = "") -> None:
        self._order((kind, text))

    def abandon(self) -> None:
        self._order(ABANDON)

    def close(self) -> None:
        with suppress(CabtimeError):
            self.poll()
        if self.connection:
            self.abandon()
        else:
            self._process.kill()  # It has recorded nothing yet, and may be deep in compiling.
        self._process.join()
        self._pipe.close()
        if self.connection:
            self.connection.link.close()

    def _order(self, order: str | RunRequest | tuple[RemarkKind, str]) -> None:
        with suppress(OSError):  # `poll` reports a dead process.
            self._pipe.send(order)


class Launcher:
    """Starts each run's process. The first is started in advance, and gets ready while the window does."""

    def __init__(self) -> None:
        self._spare: DynamicsProcess | None = DynamicsProcess()

    def __call__(self, request: RunRequest) -> DynamicsProcess:
        process, self._spare = self._spare or DynamicsProcess(), None
        process.begin(request)
        return process

    def close(self) -> None:
        if self._spare:
            self._spare.close()


def _serve(pipe: Pipe) -> None:
    # Imported in the new process only, so that the window never loads the physics.
    from cabtime.dynamics import serve

    serve(pipe)
