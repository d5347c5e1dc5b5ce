"""However the real game ends, and whatever goes wrong under it, the player is told and the run is kept."""

import os
import resource
import signal

import pytest

from cabtime_telemetry.records import Records
from tests.support.kills import SIZE, Kill, close_window, dynamics_of, move_off, nothing_is_left_of, playing, suffer
from tests.support.trouble import AS_A_USER, RUNAWAY, contents, interrupted_run, locked, read_only
from tests.support.window import wait_for, x_server

pytestmark = pytest.mark.slow


@pytest.fixture
def display():
    with x_server(SIZE) as name:
        yield name


def told(window, words):
    """Waits for a notice with those words, and dismisses it."""
    window.until(lambda seen: seen["panel"] == "notice" and words in " ".join(seen["texts"]))
    if folder := os.environ.get("CABTIME_TEST_PICTURES"):
        window.picture().save(f"{folder}/{words}.png")
    window.xdotool("mousemove", 5, 5, "key", "Return")


@pytest.mark.parametrize(
    "kill",
    [
        Kill("yard", "window", "driving", 1.7),
        Kill("first-stop", "dynamics", "driving", 0.3),
    ],
    ids=lambda kill: kill.victim,
)
def test_a_kill_leaves_nothing_behind_and_loses_under_a_second(display, tmp_path, kill):
    """benchmarks/kills.py does this fifty times, at random."""
    assert suffer(kill, display, tmp_path).outcome == "interrupted"
    assert "has died. Whatever was driven is kept as an interrupted run." in (tmp_path / "stderr.txt").read_text()


@pytest.mark.parametrize(
    ("end", "status"),
    [
        (lambda window: os.killpg(window.process.pid, signal.SIGINT), 130),
        (lambda window: window.process.terminate(), 0),
        (lambda window: close_window(window.display), 0),
    ],
    ids=["ctrl-c", "sigterm", "the cross"],
)
def test_asked_to_end_the_game_stores_the_whole_run(display, tmp_path, home, end, status):
    with playing(display, tmp_path, "play", "yard") as window:
        move_off(window, "yard")
        driven_s = window.until(lambda seen: seen["time_s"] > 0.2)["time_s"]
        end(window)
        assert nothing_is_left_of(window) == status
    assert [path.suffix for path in (home / "runs").iterdir()] == [".parquet"]
    (run,) = Records().runs()
    assert run.outcome == "abandoned" and run.sim_seconds >= driven_s - 0.01


def test_the_window_tells_of_each_trouble_and_goes_on(display, tmp_path, home):
    def drive_the_yard():
        window.click("Drive")
        window.click("The yard")
        move_off(window, "yard")

    interrupted_run(0.1).write_bytes(b"rubbish")
    with playing(display, tmp_path, "play", "yard", "--set", RUNAWAY, launcher=AS_A_USER) as window:
        told(window, "not a whole Cabtime log")
        move_off(window, "yard")
        window.xdotool("keydown", "Up")
        told(window, "diverged")
        window.xdotool("keyup", "Up")
        with read_only(home):
            drive_the_yard()
            told(window, "cannot be written")
        drive_the_yard()
        resource.prlimit(dynamics_of(window), resource.RLIMIT_FSIZE, (250_000, 250_000))
        told(window, "File too large")
        window.panel("menu")
        with locked(home):
            window.click("My runs")
            window.panel("notice")
        told(window, "locked the database")
        window.click("Quit")
        assert nothing_is_left_of(window) == 0
    assert [run.outcome for run in Records().runs()] == ["interrupted"] * 2


def test_records_that_cannot_be_opened_are_told_of_in_a_window_too(display, tmp_path, home):
    home.mkdir()
    (home / "cabtime.sqlite").write_bytes(b"rubbish" * 100)
    with playing(display, tmp_path) as window:
        before = contents(home)
        # There is no game to report what is on screen, but only a notice has a button of Cabtime's amber.
        wait_for(lambda: any(r > 200 > g > 120 > 80 > b for _, (r, g, b) in window.picture().getcolors(2**24)))
        if folder := os.environ.get("CABTIME_TEST_PICTURES"):
            window.picture().save(f"{folder}/damaged.png")
        window.xdotool("mousemove", 5, 5, "key", "Return")
        assert nothing_is_left_of(window) == 1
        assert "cabtime.sqlite: the database is damaged" in window.errors
    assert contents(home) == before


def test_damaged_settings_are_named_and_kept_and_the_defaults_apply(game, home):
    (home / "settings.toml").write_text(damaged := 'qualty = "low"\n')
    with game() as window:
        window.panel("notice")
        assert f"{home / 'settings.toml'}: line 1, qualty: unknown key. Did you mean 'quality'?" in window.errors
        window.press("Return")
        window.panel("menu")
    assert (home / "settings.toml").read_text() == damaged
