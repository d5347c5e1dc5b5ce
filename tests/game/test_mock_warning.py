"""What a candidate is told of a mock, in the real window."""

import os
import signal
import threading
import time
from contextlib import contextmanager

import pytest

from cabtime.verification import verify
from cabtime_telemetry.records import Records
from cabtime_telemetry.school import roster
from tests.support.school import own_exam

pytestmark = pytest.mark.slow


@contextmanager
def starved(pid):
    """Lets a process run for a hundredth of the time, as on a far slower computer."""
    over = threading.Event()

    def starve():
        while not over.is_set():
            os.kill(pid, signal.SIGSTOP)
            time.sleep(0.05)
            os.kill(pid, signal.SIGCONT)
            time.sleep(0.0005)

    (thread := threading.Thread(target=starve)).start()
    try:
        yield
    finally:
        over.set()
        thread.join()


def said(seen):
    return " ".join(seen["texts"])


def test_a_candidate_is_warned_before_the_start_and_told_afterwards(game, home):
    own_exam(home)
    with (records := Records()).session() as session:
        roster.enrol_all(session, [roster.Entry(name="Ann")], "March")
    with game("play", "short-exam", "--player", "Ann") as window:
        window.click("Continue")
        with starved(window.until(lambda seen: "time_s" in seen)["dynamics_pid"]):
            window.click("Start")
            warning = window.panel("mock")
        assert "of the speed that its hardest part needs" in said(warning) and "lower quality" in said(warning)
        assert "not released to this trainee" in said(warning) and warning["time_s"] == 0 and not records.runs()
        window.click("Settings")
        window.click("Done")
        window.click("Start anyway")
        window.until(lambda seen: seen["time_s"])
        window.press("Escape")
        assert "Your pauses: 1. With more than 2" in said(window.panel("pause"))
        window.click("Resume")
        window.press("space", "f")
        window.hold("w", until=lambda seen: seen["panel"] == "results")
        assert "Mock" in window.seen["texts"] and "not released" in said(window.seen)
        assert "Passed" not in said(window.seen)
    (run,) = records.runs()
    assert (run.outcome, run.verdict, "not_released" in run.mock) == ("passed", "mock", True)
    assert verify(records.log(run.run_id)).matches, "timing the computer leaves no trace in the run"
