"""Ends the real game badly, and looks at what is left. It reads /proc, so it needs Linux."""

import ctypes
import math
import os
import signal
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cabtime.run import Run
from cabtime.verification import verify
from cabtime_core.folders import data_folder
from cabtime_core.link import Link
from cabtime_levels.catalogue import load_level
from cabtime_telemetry.debrief.report import report
from cabtime_telemetry.records import Records
from tests.support.window import Window, is_running, wait_for

SIZE = 480, 320
KEYS = {"yard": ("space", "f"), "first-stop": ("f", "w")}  # With W held after these, the machine moves off.
VICTIMS = "window", "dynamics", "both", "all"

# How long [s] each phase lasts. The first and the last go by CPU time, so that a busy computer does not squeeze them.
PHASES = {"start-up": 2.5, "driving": 2.5, "putting away": 0.1}


class Kill(NamedTuple):
    """`all` takes the sound player and Python's resource tracker too, so that nothing can clean up."""

    level: str
    victim: str
    phase: str
    after_s: float


class Aftermath(NamedTuple):
    """`files` are the suffixes of the run's files once every process had gone."""

    driven_s: float
    kept_s: float | None
    outcome: str | None
    files: tuple[str, ...]


def family(window):
    """The command line of each living process that the game has started, and its own, by id."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            state, _, _, session = (folder / "stat").read_text().rpartition(")")[2].split()[:4]
            if int(session) == window.process.pid and state != "Z":
                found[int(folder.name)] = (folder / "cmdline").read_text()
    return found


def dynamics_of(window):
    return next((pid for pid, command in family(window).items() if "spawn_main" in command), None)


@contextmanager
def playing(display, folder, *arguments, launcher=()):
    """The game in a small window, and in a session of its own, by which its processes are known."""
    if not (settings := data_folder() / "settings.toml").exists():
        settings.parent.mkdir(exist_ok=True)
        settings.write_text(f'window_px = {list(SIZE)}\nquality = "low"\n')
    with Window(display, folder, *arguments, launcher=("setsid", *launcher)) as window:
        try:
            yield window
        finally:
            with suppress(ProcessLookupError):
                os.killpg(window.process.pid, signal.SIGKILL)


def move_off(window, level):
    window.until(lambda seen: seen["panel"] == "briefing" and "time_s" in seen)
    window.xdotool("mousemove", 5, 5, "key", "Return")
    window.until(lambda seen: seen["panel"] != "briefing")
    window.xdotool("key", *KEYS[level], "keyup", "w", "keydown", "w")


def nothing_is_left_of(window):
    status = window.process.wait()
    wait_for(lambda: not family(window))
    assert not list(Path("/dev/shm").glob(f"*-{window.process.pid}-*"))
    assert "Traceback" not in window.errors and "leaked" not in window.errors, window.errors
    return status


def suffer(kill, display, folder):
    """Raises AssertionError if anything is left behind, or more than a second is lost, or any other run is changed."""
    logs, database = data_folder() / "runs", data_folder() / "cabtime.sqlite"
    earlier = Records().runs() if database.exists() else []
    known = set(logs.glob("*"))
    brief = ("--set", "level.time_limit_s=1.5") if kill.phase == "putting away" else ()
    with playing(display, folder, "play", kill.level, *brief) as window, ExitStack() as stack:
        dynamics = wait_for(lambda: dynamics_of(window))
        memory = stack.enter_context(_shared_memory(window).open("rb"))
        _wait_for_moment(kill, window, dynamics, lambda: set(logs.glob("*")) - known)
        pid = window.process.pid
        for victim in {"window": [pid], "dynamics": [dynamics], "both": [dynamics, pid], "all": [-pid]}[kill.victim]:
            with suppress(ProcessLookupError):
                os.kill(victim, signal.SIGKILL)
        wait_for(lambda: window.process.poll() is not None or window.seen.get("panel") == "results")
        if window.process.poll() is None:  # The dynamics had done their work, so the game goes on.
            window.process.terminate()
        nothing_is_left_of(window)
        # The last state that the dynamics published tells how far they really came.
        state = Link(_declaration(kill.level), bytearray(memory.read())).read_state()
        driven_s = max(state.sample.time_s if state else 0, window.seen.get("time_s", 0))
    files = tuple(sorted(path.suffix for path in set(logs.glob("*")) - known))

    records = Records()
    new = [run for run in records.runs() if run not in earlier]
    assert records.runs() == new + earlier and len(new) <= 1 and not records.notices
    assert {path.suffix for path in logs.iterdir()} <= {".parquet"}
    if not new:
        assert driven_s == 0
        return Aftermath(driven_s, None, None, files)
    log, run = records.marked(new[0].run_id)
    assert run.sim_seconds >= driven_s - 1
    assert verify(log).matches and "</html>" in report(log, run)
    return Aftermath(driven_s, run.sim_seconds, run.outcome, files)


def close_window(display):
    """As a window manager does when the cross is clicked. xdotool can do it only through one."""

    class ClientMessage(ctypes.Structure):
        _fields_ = (
            *[(name, ctypes.c_long) for name in ("type", "serial", "sent", "display", "window", "message", "format")],
            ("data", ctypes.c_long * 24),
        )

    x11, found = ctypes.CDLL("libX11.so.6"), ctypes.c_ulong()
    x11.XOpenDisplay.restype = ctypes.c_void_p
    server = ctypes.c_void_p(x11.XOpenDisplay(display.encode()))
    spare = [ctypes.byref(ctypes.c_ulong()) for _ in range(6)]
    x11.XQueryPointer(server, ctypes.c_ulong(x11.XDefaultRootWindow(server)), spare[0], ctypes.byref(found), *spare[1:])
    protocols, delete = (x11.XInternAtom(server, name, False) for name in (b"WM_PROTOCOLS", b"WM_DELETE_WINDOW"))
    event = ClientMessage(type=33, window=found.value, message=protocols, format=32, data=(delete,))
    x11.XSendEvent(server, found, False, ctypes.c_long(0), ctypes.byref(event))
    x11.XCloseDisplay(server)


def _wait_for_moment(kill, window, dynamics, new_files):
    if kill.phase == "start-up":
        wait_for(lambda: _cpu_s(window.process.pid) >= kill.after_s)
        return
    move_off(window, kill.level)
    if kill.phase == "putting away":
        wait_for(lambda: any(map(_has_ended, new_files())))
        moment = _cpu_s(dynamics) + kill.after_s
        while _cpu_s(dynamics) < moment:
            time.sleep(0.001)
    else:
        time.sleep(kill.after_s)


def _has_ended(path):
    with suppress(FileNotFoundError):
        return path.suffix == ".parquet" or b'"outcome":"failed"' in path.read_bytes()


def _cpu_s(pid):
    """Of its main thread. One that has ended has used all that it ever will."""
    with suppress(OSError):
        used_ns = int(Path(f"/proc/{pid}/schedstat").read_text().split()[0])
        if is_running(pid):
            return used_ns / 1e9
    return math.inf


def _shared_memory(window):
    named = {}
    for descriptor in Path(f"/proc/{window.process.pid}/fd").iterdir():
        with suppress(OSError):
            if (target := str(descriptor.readlink())).startswith("/dev/shm/"):
                named[target] = descriptor
    assert len(named) == 1 and all(name.endswith("(deleted)") for name in named), named
    return named.popitem()[1]


@cache
def _declaration(level):
    with Run(load_level(level)) as run:
        return run.declaration
