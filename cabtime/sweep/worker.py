"""Has a case done in another process, so that one that hangs or dies costs nothing but itself.

The same function runs in this computer's threads and in a Dask worker's. A process is kept for the next case.
"""

import json
import os
import subprocess
import sys
import threading
import zlib
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from queue import Empty, SimpleQueue
from tempfile import TemporaryFile
from typing import Any, Literal, NamedTuple

from cabtime_core.errors import CabtimeError

# The time [s] that a process gets to start and to compile its kernels.
START_UP = 900.0
# And to leave, once its input is closed.
LEAVING = 5.0

_PROGRAM = "from cabtime.sweep.cases import serve; serve()"
# Cases run side by side, and a sum must not depend on how many threads shared it.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Result(NamedTuple):
    status: Literal["ok", "error", "timeout", "crashed"]
    problem: str
    figures: dict[str, Any]


@cache
def build() -> str:
    """The packages that decide a case's figures."""
    return ", ".join(f"{name} {version(name)}" for name in ("cabtime", "pybullet", "numba", "numpy", "scipy"))


def attempt(job: bytes, seed: int, timeout_s: float, wanted_build: str) -> Result:
    """A process may have died of something else, such as want of memory, so the case then gets a fresh one."""
    if build() != wanted_build:
        raise CabtimeError(f"A worker has {build()}, and this computer {wanted_build}. Install the same on both.")
    order = json.dumps({"job": zlib.decompress(job).decode(), "seed": seed, "timeout_s": timeout_s})
    try:
        process = _idle.get_nowait()
    except Empty:
        process = _Process()
    result = process.ask(order, timeout_s)
    if result.status == "crashed":
        result = (process := _Process()).ask(order, timeout_s)
    if not process.started:
        raise CabtimeError(f"No process for the cases can be started. {result.problem} {process.last_words}")
    if result.status in ("ok", "error"):
        _idle.put(process)
    return result


def dismiss_idle() -> None:
    with suppress(Empty):
        while True:
            _idle.get_nowait().end()


def dismiss_all() -> None:
    """Ends every process, busy or not, and lets no other start."""
    dismiss_idle()
    with _roll_lock:
        _dismissed.set()
        for child in _roll:
            child.kill()
            child.wait()


class _Process:
    """It answers with an empty line once it has started, with another as it begins a case, and then with the result."""

    def __init__(self) -> None:
        self.started, self.last_words, self._late = False, "", False
        with _roll_lock:
            if _dismissed.is_set():
                raise CabtimeError("The sweep has ended.")
            self._errors = TemporaryFile()  # noqa: SIM115
            # -P keeps a user's own `numpy.py` out of its way, and a session of its own the terminal's Ctrl-C.
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                encoding="utf-8",
                env=os.environ | _ONE_THREAD,
                start_new_session=True,
            )
            _roll.add(self._child)

    def ask(self, order: str, timeout_s: float) -> Result:
        """After a timeout or a crash, this process is gone."""
        self.started = self.started or self._answer(START_UP) == "\n"
        answer, allowed = self._answer(START_UP, order) if self.started else "", START_UP
        if answer == "\n":
            answer, allowed = self._answer(timeout_s), timeout_s
        if answer.endswith("\n") and not self._late:
            return Result(*json.loads(answer))
        code = self.end()
        if self._late:
            return Result("timeout", f"It was stopped after {allowed:g} s; see timeout_s.", {})
        return Result("crashed", f"Its process died, with {f'signal {-code}' if code < 0 else f'status {code}'}.", {})

    def end(self) -> int:
        """Returns its exit status. One that is on its way out is given the time to tell its own."""
        with suppress(OSError):
            assert self._child.stdin
            self._child.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(LEAVING)
        self._child.kill()
        with self._child, self._errors, _roll_lock:
            _roll.discard(self._child)
            self._errors.seek(0)
            self.last_words = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
        return self._child.wait()

    def _answer(self, within_s: float, order: str | None = None) -> str:
        assert self._child.stdin and self._child.stdout
        alarm = threading.Timer(within_s, self._give_up)
        alarm.daemon = True
        alarm.start()
        try:
            if order:
                print(order, file=self._child.stdin, flush=True)
            return self._child.stdout.readline()
        except OSError:
            return ""
        finally:
            alarm.cancel()

    def _give_up(self) -> None:
        self._late = True
        self._child.kill()


_idle: SimpleQueue[_Process] = SimpleQueue()
_roll: set[subprocess.Popen[str]] = set()
_roll_lock, _dismissed = threading.Lock(), threading.Event()
