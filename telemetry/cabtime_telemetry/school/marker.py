"""Marks uploads in a process of its own, so that a long log slows no page, and a harmful one ends only that process."""

import logging
import multiprocessing
import os
import signal
import threading
from multiprocessing.connection import Connection as Pipe
from multiprocessing.process import BaseProcess
from pathlib import Path

from cabtime_core.errors import CabtimeError, InputError
from cabtime_telemetry.school.marking import Marked, mark, refusal

LONGEST_MARKING_S = 600


class Marker:
    """Takes one log at a time. Its process starts with the first."""

    def __init__(self) -> None:
        self._worker: tuple[BaseProcess, Pipe] | None = None

    def __call__(self, path: Path, run_id: str, data_folder: Path) -> Marked:
        if not (self._worker and self._worker[0].is_alive()):
            self._worker = _started()
        pipe = self._worker[1]
        try:
            pipe.send((path, run_id, data_folder))
            answer = pipe.recv() if pipe.poll(LONGEST_MARKING_S) else None
        except (EOFError, OSError):
            answer = None
        if answer is None:
            if not self._worker:
                raise CabtimeError("The server is stopping.")
            self.close()
            raise refusal("marking it took too much time or memory")
        if isinstance(answer, InputError):
            raise answer
        return answer

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker[0].kill()
            worker[0].join()


def _started() -> tuple[BaseProcess, Pipe]:
    context = multiprocessing.get_context("spawn")
    pipe, far_end = context.Pipe()
    (process := context.Process(target=_work, args=(far_end,), name="cabtime-marker", daemon=True)).start()
    far_end.close()
    return process, pipe


def _work(pipe: Pipe) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the server too, which ends this in order.
    logging.disable()  # The server tells of a faulty level itself.
    threading.Thread(target=_follow_server, daemon=True).start()
    while True:
        try:
            pipe.send(mark(*pipe.recv()))
        except InputError as error:
            pipe.send(error)
        except (EOFError, ConnectionError):
            return


def _follow_server() -> None:
    server = multiprocessing.parent_process()
    assert server
    server.join()
    os._exit(0)
