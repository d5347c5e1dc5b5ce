"""Levels that a user makes: a real line's file, and the manual's duty."""

import json
import re
from pathlib import Path

import pytest

from cabtime.run import Run
from cabtime_levels.catalogue import load_level
from cabtime_levels.drivers import built_in_driver
from cabtime_levels.rail.judging import RULES
from tests.support.railways import small_level

MANUAL = (Path(__file__).parents[3] / "docs" / "rail.md").read_text(encoding="utf-8")
DUTY = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]

LINE = {
    "metadata": {"id": "short_line"},
    "stops": {"unit": "m", "values": [0, 400, 900]},
    "speed limits": {"units": {"position": "m", "velocity": "km/h"}, "values": [[0, 60], [500, 30]]},
    "gradients": {"units": {"position": "m", "slope": "permil"}, "values": [[0, 8], [450, -20]]},
}


@pytest.fixture
def line(tmp_path):
    (path := tmp_path / "line.json").write_text(json.dumps(LINE))
    return path


def drive(level, driver="demo", seed=0, skill=1.0):
    with Run(level, seed) as run:
        run.driver = built_in_driver(driver, run.level, seed, skill)
        run.advance(3_600_000)
    return run


def faults(run):
    return [event.text for event in run.referee.events if event.group]


def test_the_manual_lists_every_rule_with_its_thresholds():
    for name, rule in RULES.items():
        row = re.search(rf"^\| `{name}` \|.*$", MANUAL, re.MULTILINE)[0]
        assert all(f"`{threshold}` {value:g}" in row for threshold, value in rule.thresholds.items())


def test_a_level_may_name_a_real_line_as_its_track(line):
    text = DUTY.replace('"coast-line"', '"line.json"').replace("start_m = 450", "").replace("2500", "2000")
    text = text.replace("2250", "1800").replace("2480", "1980")
    (duty := line.with_name("duty.toml")).write_text(text)
    world = load_level(str(duty)).world
    assert (world.start_m, [station.stop_m for station in world.stations]) == (1000, [1000, 1400, 1900])
    assert [limit.limit_kmh for limit in world.speed_limits] == [60]


@pytest.mark.slow
def test_the_demo_does_the_manuals_duty(tmp_path):
    (duty := tmp_path / "duty.toml").write_text(DUTY)
    run = drive(load_level(str(duty)))
    assert (run.referee.outcome, faults(run), run.sample["world_weather"]) == ("passed", [], 3)


@pytest.mark.slow
@pytest.mark.parametrize("machine", [None, "intercity", "freight"])
def test_the_demo_drives_a_real_lines_file_with_any_kind_of_brake(line, machine):
    run = drive(load_level(str(line), machine))
    assert (run.referee.outcome, faults(run), run.referee.progress.met) == ("passed", [], (True, True))


@pytest.mark.slow
def test_the_demo_drives_a_published_line_from_end_to_end(reference):
    run = drive(load_level(str(reference / "routes" / "CH_StGallen_Wil.json")))
    assert (run.referee.outcome, faults(run)) == ("passed", [])
    assert run.sample["distance_m"] == pytest.approx(1000 + 29_556.1, abs=1)


@pytest.mark.slow
def test_the_demo_starts_a_locomotive_in_the_rain_without_spinning():
    run = drive(small_level("intercity", ["wheel_spin"], [{"kind": "reach", "distance_m": 1300}], weather="rain"))
    assert (run.referee.outcome, faults(run)) == ("passed", [])


@pytest.mark.slow
def test_without_goals_the_demo_stops_short_of_the_buffer_stop():
    level = small_level(rules=["collision"], start_m=4700).model_copy(update={"time_limit_s": 70})
    run = drive(level)
    assert (faults(run), run.sample["distance_m"]) == (["Time ran out"], pytest.approx(4990, abs=5))


@pytest.mark.slow
def test_a_novice_makes_more_faults_at_lower_skill_and_none_at_full(line):
    level = load_level(str(line), settings=["level.rubric=rail-passenger"])
    counts = [sum(len(faults(drive(level, "novice", seed, skill))) for seed in range(4)) for skill in (0, 0.5, 1)]
    assert counts[0] > counts[1] > counts[2] == 0
