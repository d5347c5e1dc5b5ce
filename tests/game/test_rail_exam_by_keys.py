"""The train's exam can be passed from the seat, by a synthetic candidate whose keys come a quarter of a second late."""

import time

import pytest

from cabtime_game.keyboard.keys import KeyMap
from cabtime_telemetry.records import Records
from tests.support.candidate import LATE_S, Candidate
from tests.support.learner import Learner
from tests.support.whole import before_a_release
from tests.support.window import Window, x_server

SIZE = 1280, 720
SEED = 7  # an isolated brake, a signal held and one failed, and rain


@before_a_release
@pytest.mark.parametrize("seed", [0, 2, 4, 7, 8])
def test_it_is_passed_without_a_window(seed):
    keys = KeyMap().model_dump()
    with Learner("rail-exam", seed=seed) as cab:
        candidate, referee = Candidate(cab.run.level), cab.run.referee
        while not referee.over:
            cab.press(*(keys[action] for action in candidate(cab.run.sample, referee.progress)), frames=1)
    assert referee.outcome == "passed", [event.text for event in referee.events if event.group]
    assert min(candidate.lateness_s) >= LATE_S - 1e-9


@before_a_release
def test_it_is_passed_in_the_real_window(home, tmp_path):
    """It takes 17 minutes, and leaves pictures of the hard moments in its temporary folder."""
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text(f"window_px = {list(SIZE)}\n")
    arguments = "play", "rail-exam", "--seed", str(SEED), "--player", "Synthetic candidate"
    with (
        x_server(SIZE) as display,
        Window(display, tmp_path, *arguments, module="tests.support.candidate_seated") as window,
    ):
        window.panel("marking")
        window.click("Continue")
        window.panel("route")
        window.frames(20)
        window.picture().save(tmp_path / "route-card.png")
        window.click("Continue")
        window.start()
        window.xdotool("key", "F1")
        while "time_s" in (seen := window.seen):
            assert seen["view"] == "cab"
            time.sleep(5)
            window.frames(1)
        window.frames(20)
        window.picture().save(tmp_path / "result.png")
    (run,) = Records().runs()
    assert run.outcome == "passed"
    assert {"aspect-stop", "aspect-caution", "aspect-clear", "brake-test"} <= {each.stem for each in tmp_path.iterdir()}
