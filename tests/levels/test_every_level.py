"""One set of checks over all built-in levels."""

from functools import cache

import numpy as np
import pytest

from cabtime_levels.catalogue import LIBRARY, adjusted, chosen_option, load_level
from cabtime_levels.drivers import built_in_driver
from cabtime_levels.level import Level
from cabtime_levels.referee import Referee
from tests.support.rigs import Rig

every_level = pytest.mark.parametrize("name", LIBRARY.names("level"))
# They share the demo drives, which are long.
pytestmark = pytest.mark.xdist_group("demo")


@cache
def demo(name):
    with Rig(level := load_level(name)) as rig:
        rig.driver = built_in_driver("demo", level)
        rig.hold(level.time_limit_s)
    return rig


@every_level
def test_it_stands_alone_once_loaded(name):
    level = load_level(name)
    assert LIBRARY.check(Level, level.model_dump(mode="json"), "dump") == level


@every_level
def test_each_option_can_be_chosen(name):
    level = load_level(name)
    for choice in level.choices:
        for option in range(len(choice.options)):
            assert chosen_option(adjusted(level, [choice.setting(option)]), choice) == option


@pytest.mark.slow
@every_level
def test_the_demo_passes_without_a_fault(name):
    rig = demo(name)
    assert rig.referee.outcome == "passed"
    assert all(rig.referee.progress.met)
    assert min(event.points for event in rig.events) >= 0
    assert rig.sample.time_s < rig.level.time_limit_s / 3


@pytest.mark.slow
@every_level
def test_judging_the_samples_again_gives_the_same_events(name):
    rig = demo(name)
    referee = Referee(rig.level)
    assert [event for sample in rig.samples for event in referee.judge(sample)] == rig.events


@pytest.mark.slow
def test_two_tonnes_ride_the_lap_within_five_millimetres():
    rig = demo("yard")
    assert rig.referee.score == 5 * 8 + 5 + 3
    aloft = [sample for sample in rig.samples if sample.pose("load_bricks").z > 0.02]
    places = np.array([sample.pose("carriage").to_local(sample.pose("load_bricks").position) for sample in aloft])
    assert aloft[-1].time_s - aloft[0].time_s > 50
    assert np.linalg.norm(places - places[0], axis=1).max() < 0.005


@pytest.mark.slow
@every_level
def test_looking_between_samples_changes_nothing(name):
    level, ends = load_level(name), []
    for looking in (False, True):
        with Rig(level) as rig:
            rig.driver = built_in_driver("demo", level)
            for _ in range(600):
                rig.advance(5)
                if looking:
                    rig.observe()
        ends.append(rig.sample.values.tolist())
    assert ends[0] == ends[1]
