"""An exam is driven from the seat, with the truck's own instruments."""

import time

import pytest

from cabtime_core.link import Verdict
from cabtime_game.cockpit import Cockpit
from cabtime_game.keyboard.keys import KeyMap, Keys
from tests.support.command import as_json
from tests.support.rigs import Rig, open_yard
from tests.support.watched_game import texts
from tests.support.whole import before_a_release
from tests.support.window import Window, x_server

TYPED = "tests.support.typed_game"


@pytest.mark.parametrize(
    ("exam", "seat", "reads"), [(False, "driving", True), (True, "driving", False), (True, "replay", True)]
)
def test_an_exam_reads_out_nothing_about_the_mast_until_it_is_replayed(exam, seat, reads):
    with Rig(open_yard(settings=["level.machine=four-wheel-20", f"level.exam={str(exam).lower()}"])) as rig:
        rig.hold(0.8, lift=1, tilt=-1, side_shift=1)
    cockpit = Cockpit(rig.level, Keys(KeyMap(), str), seat)
    cockpit.scheme.gauges |= {"stability", "hydraulics"}
    cockpit.show(rig.sample, Verdict(rig.referee.progress, (), (), ()))
    shown = " ".join(text for gauge in cockpit.gauges for text in texts(gauge.canvas.node))
    readings = f"{rig.sample['fork_height_m']:.2f} m", "° back", " cm left"
    assert [reading in shown for reading in readings] == [reads] * 3
    assert exam == (len(cockpit.gauges) == 4), "the goal, the dashboard, the keys and the prompt"


@pytest.mark.slow
@pytest.mark.parametrize("level", ["yard", "first-stop"])
def test_no_key_leaves_the_seat_in_an_exam(game, level):
    with game("play", level, "--set", "level.exam=true") as window:
        window.start()
        for _ in range(2):
            window.press("v")
            assert window.seen["view"] == "cab"


@before_a_release
def test_the_forklift_exam_is_passed_in_the_window_by_keys_that_are_a_quarter_of_a_second_late(home, tmp_path):
    home.mkdir()
    (home / "settings.toml").write_text('quality = "low"\n')
    with x_server((1280, 720)) as display, Window(display, tmp_path, "play", "forklift-exam", module=TYPED) as window:
        window.start()
        window.press("F1")
        while (seen := window.until(bool))["panel"] != "results":
            assert seen.get("view", "cab") == "cab" and seen["panel"] != "pause"
            time.sleep(3)
    (run,) = as_json("runs")
    faults = [(event["time_s"], event["text"]) for event in run["events"] if event["points"]]
    print(f"{run['outcome']} in {run['sim_seconds']:.0f} s with {run['score']:g} penalties: {faults}")
    assert run["outcome"] == "passed"
