"""Each rule is committed by driving the physics, and just avoided the same way."""

import pytest

from cabtime_levels.catalogue import load_level
from tests.support.rigs import Rig

pytestmark = pytest.mark.slow

MARK = 760


def metro_car(start_m, speed_kmh=0, *settings):
    where = f"level.world.start_m={start_m}", f"level.world.start_speed_kmh={speed_kmh}"
    return Rig(load_level("first-stop", "metro-car", [*where, *settings]))


@pytest.mark.parametrize(
    ("past", "rules"),
    [(-4.2, []), (-3.8, ["stop"]), (-0.9, ["precise_stop", "stop"]), (1.1, ["stop"]), (4.2, ["overshoot"])],
)
def test_a_stop_is_marked_by_its_distance_from_the_mark(past, rules):
    with metro_car(MARK + past) as rig:
        rig.hold(2.9, brake=1)
        assert "stop" not in rig.rules
        rig.hold(4)
    assert rig.rules == rules


def test_setting_back_after_an_overshoot_makes_the_stop():
    with metro_car(MARK + 5) as rig:
        while rig.sample["distance_m"] > MARK + 3.5:
            rig.hold(0.1, direction=-1, power=0.3)
        rig.hold(6, power=0, brake=1)
    assert (rig.rules, rig.referee.score) == (["overshoot", "stop"], 6)


@pytest.mark.parametrize(("speed", "rules"), [(62.5, []), (64, ["overspeed"])])
def test_speeding_is_marked_once_beyond_its_margin(speed, rules):
    with metro_car(60, speed, "level.world.hold_speed=true") as rig:
        rig.hold(4)
    assert rig.rules == rules


@pytest.mark.parametrize(("speed", "rules"), [(0, []), (20, ["emergency_brake"])])
def test_the_emergency_brake_is_a_fault_only_on_the_move(speed, rules):
    with metro_car(60, speed) as rig:
        rig.hold(3, emergency_brake=1)
    assert rig.rules == rules


def test_hitting_the_buffer_stop_fails_the_run():
    with metro_car(2195, 10, "level.goals=[]") as rig:
        rig.hold(10)
    assert (rig.referee.outcome, [event.text for event in rig.events]) == ("failed", ["Hit the buffer stop"])


@pytest.mark.parametrize(("half_width", "rules"), [(1.45, []), (1.38, ["gauging"])])
def test_a_gate_narrower_than_the_body_is_fouled_once(half_width, rules):
    outline = [[half_width, 0], [half_width, 5], [-half_width, 5], [-half_width, 0]]
    with Rig(load_level("test-track", settings=[f"level.world.gates=[{{at_m = 90, outline_m = {outline}}}]"])) as rig:
        rig.hold(3)
    assert rig.rules == rules
