"""Each rule is committed by driving the physics, and marked once; and just avoided the same way."""

import pytest

from cabtime_core.rail.rule_book import REPORTS
from cabtime_levels.catalogue import load_level
from cabtime_levels.rail.judging import RULES
from tests.support.railways import LOOP, Cab, book, signals, small_level
from tests.support.rigs import Rig

pytestmark = pytest.mark.slow

STATIONS = [{"name": "Mill", "stop_m": 1000, "platform_length_m": 120}]
ONWARD = {"kind": "reach", "distance_m": 4000}
LEAVES = [{"from_m": 0, "to_m": 5000, "rail": "leaves"}]
SCENES = {}


def scene(inside, outside):
    """Names the rule after the function, which drives with either value and returns the run."""

    def register(drive):
        SCENES[drive.__name__] = drive, inside, outside

    return register


def stop(**keys):
    return [{"kind": "stop", "station": "Mill"} | keys, ONWARD]


def driven(cab, seconds, **controls):
    cab.hold(seconds, **controls)
    return cab


@scene(1.1, 0.9)
def precise_stop(rules, past):
    with Cab(speed=10) as trial:
        way = trial.stop(brake=1)["distance_m"] - 1000
    return driven(Cab("emu", rules, stop(), speed=10, start_m=1000 + past - way, stations=STATIONS), 12, brake=1)


@scene(3.8, 4.2)
def overshoot(rules, past):
    cab = Cab("emu", rules, stop(), start_m=990, speed=1.8, hold_speed=True, stations=STATIONS)
    cab.to(1000 + past - 0.3)
    return driven(cab, 8, emergency_brake=1)


@scene(29.5, 30.5)
def late(rules, arrives_s):
    cab = Cab(
        "emu", rules, stop(arrive_s=0), start_m=999 - arrives_s / 2, speed=1.8, hold_speed=True, stations=STATIONS
    )
    cab.hold(arrives_s - 1)
    return driven(cab, 8, emergency_brake=1)


@scene(18, 14)
def early_departure(rules, leaves_s):
    cab = driven(Cab("emu", rules, stop(depart_s=20), stations=STATIONS), leaves_s)
    return driven(cab, 10, direction=1, power=1)


@scene(6.8, 7.2)
def doors(rules, past):
    return driven(Cab("emu", rules, start_m=1000 + past, stations=STATIONS), 8, doors=1, brake=1)


@scene(0.87, 0.9)
def discomfort(rules, brake):
    return driven(Cab("emu", rules, speed=60), 8, brake=brake)


@scene(0.61, 0.64)
def jolt(rules, brake):
    return driven(Cab("emu", rules, speed=15), 12, brake=brake)


@scene(62.7, 63.3)
def overspeed(rules, speed):
    return driven(Cab("emu", rules, speed=speed, hold_speed=True, speed_limits=[{"from_m": 0, "limit_kmh": 60}]), 8)


@scene(1, -1)
def signal_passed(rules, short):
    with Cab(speed=20) as trial:
        end = trial.stop(brake=1)["distance_m"]
    cab = Cab("emu", rules, speed=20, rule_book=book(train_stop=True), signals=signals(end + short))
    return driven(cab, 12, world_signal_a=1, brake=1)


@scene(34.7, 35.3)
def intervention(rules, idle_s):
    cab = driven(Cab("emu", rules, speed=40, rule_book="harbour"), idle_s)
    return driven(cab, 20, acknowledge=1)


@scene(1789, 1795)
def run_through(rules, front):
    cab = Cab("emu", rules, start_m=1740, speed=5, hold_speed=True, **LOOP)
    cab.to(front - 2.5, world_switch_out=2)
    return driven(cab, 6, emergency_brake=1)


@scene(2.3, 2.7)
def slow_reaction(rules, after_s):
    cab = Cab("emu", [*rules, "emergency_brake"], speed=77, obstructions=[{"name": "tree", "at_m": 1390}])
    return driven(driven(cab, after_s, world_obstruction_tree=1), 15, emergency_brake=1)


@scene(0, 5)
def emergency_brake(rules, speed):
    return driven(Cab("emu", rules, speed=speed), 5, emergency_brake=1)


@scene(2.6, 3.4)
def untested_brake(rules, speed):
    return driven(Cab("diesel", rules, [{"kind": "brake_test", "step": "apply"}], speed=speed, hold_speed=True), 8)


@scene("stuck_brake", "isolated_brake")
def wrong_report(rules, finding):
    cab = Cab("intercity", rules, [{"kind": "report"}, ONWARD], rule_book=book())
    return driven(cab, 12, fault_stuck_brake=1, report=REPORTS.index(finding), call_signaller=1)


@scene(1, -1)
def collision(rules, short):
    with Cab(speed=20) as trial:
        end = trial.stop(brake=1)["distance_m"]
    cab = Cab("emu", rules, speed=20, obstructions=[{"name": "tree", "at_m": end + short}])
    return driven(cab, 12, world_obstruction_tree=1, brake=1)


@scene(1.45, 1.38)
def gauging(rules, half_width):
    outline = [[half_width, 0], [half_width, 5], [-half_width, 5], [-half_width, 0]]
    return driven(
        Rig(load_level("test-track", settings=[f"level.world.gates=[{{at_m = 90, outline_m = {outline}}}]"])), 3
    )


@scene(96, 100)
def derailment(rules, speed):
    segments = [{"kind": "straight", "length_m": 1050}, {"kind": "arc", "length_m": 500, "radius_m": 150}]
    return driven(Cab("diesel", rules, speed=speed, hold_speed=True, track={"format": 1, "segments": segments}), 12)


@scene(4.7, 5.3)
def rough_coupling(rules, speed):
    cuts = [{"name": "van", "train": "box-wagon", "front_m": 1025}]
    cab = Cab("diesel", rules, speed=speed, hold_speed=True, cuts=cuts)
    cab.until(lambda sample: sample["impacts"], couple=1)
    return driven(cab, 8, hold_speed_m_s=0, independent_brake=1)


@scene(0.56, 0.6)
def coupler_force(rules, dynamic):
    cab = driven(Cab("heavy-freight", rules, start_m=2000, speed=30), 15, power=1)
    return driven(cab, 20, power=0, dynamic_brake=dynamic)


@scene(0.65, 0.7)
def parted(rules, power):
    """In the lower of these neighbouring notches four locomotives snatch with 720 kN; a coupling breaks at 850."""
    table = small_level("freight").machine.model_dump(mode="json")
    table["consist"][0]["count"], table["consist"][1]["count"] = 4, 30
    return driven(Cab(table, rules), 12, direction=1, power=power)


@scene(3.4, 3.7)
def wheel_spin(rules, seconds):
    return driven(driven(Cab("emu", rules, slippery=LEAVES), seconds, direction=1, power=1), 8, power=0)


@scene(3, 3.3)
def wheel_slide(rules, seconds):
    return driven(driven(Cab("emu", rules, speed=60, slippery=LEAVES), seconds, brake=1), 8, brake=0)


@scene(-10, 10)
def hot_brakes(rules, over):
    cab = Cab("freight", rules, start_m=400, speed=90, gradient=-60)
    cab.until(
        lambda sample: sample["shoe_temperature_c"] > RULES["hot_brakes"].thresholds["temperature_c"] + over, brake=0.9
    )
    return cab


@scene(4.55, 4.45)
def low_air(rules, refilled_bar):
    cab = driven(Cab("heavy-freight", rules, start_m=1500, speed=50, gradient=-15), 20, brake=0.6)
    cab.until(lambda sample: sample["least_auxiliary_pa"] > refilled_bar * 1e5, brake=0)
    return driven(cab, 2, brake=0.6)


@scene(4.5, 6)
def dragging_brake(rules, speed):
    return driven(Cab("freight", rules, speed=speed), 6, parking_brake=1)


@scene(1.5, 2.1)
def rolling_away(rules, back):
    cab = Cab("diesel", rules, gradient=5)
    cab.until(lambda sample: sample["distance_m"] < 1000 - back + 0.2, direction=1)
    return driven(cab, 8, independent_brake=1)


@scene(53, 56)
def overrun(rules, past):
    cab = Cab("emu", rules, stop(), start_m=1045, speed=3.6, hold_speed=True, stations=STATIONS, rule_book=book())
    cab.to(1000 + past - 0.9)
    return driven(cab, 5, emergency_brake=1)


@scene(3.5, 4.5)
def irregular_call(rules, short):
    return driven(Cab("emu", rules, stop(doors=True), start_m=1000 - short, stations=STATIONS), 8, doors=1)


@scene(53, 55)
def failed_to_call(rules, past):
    cab = Cab("emu", rules, stop(), start_m=990, speed=36, hold_speed=True, stations=STATIONS)
    cab.to(1000 + past)
    return cab


@scene(49, 52)
def missed_goal(rules, on):
    cab = driven(Cab("diesel", rules, [{"kind": "brake_test", "step": "apply"}, ONWARD]), 0.1)
    cab.to(1000 + on, direction=1, power=1)
    return cab


@scene(49, 52)
def left_behind(rules, on):
    cab = driven(Cab("intercity", rules, [ONWARD]), 1, uncouple=1)
    cab.to(1000 + on, direction=1, power=0.5)
    return cab


@scene(4.5, 5.5)
def wrong_direction(rules, back):
    cab = Cab("emu", rules, [ONWARD])
    cab.until(lambda sample: sample["distance_m"] < 1000 - back, direction=-1, power=0.5)
    return cab


@scene(75.5, 76.5)
def reckless_speed(rules, speed):
    return driven(Cab("emu", rules, speed=speed, hold_speed=True, speed_limits=[{"from_m": 0, "limit_kmh": 60}]), 2)


def toward_a_red(rules, room):
    """At 20 m/s, the full brake's 1.11 m/s² takes 180 m."""
    cab = Cab("emu", rules, speed=72, hold_speed=True, rule_book=book(), signals=signals(1350))
    cab.to(1350 - room, world_signal_a=1)
    return cab


@scene(275, 250)
def fast_approach(rules, room):
    return toward_a_red(rules, room)


@scene(235, 210)
def reckless_approach(rules, room):
    return toward_a_red(rules, room)


@scene(3, 4)
def idle_acknowledge(rules, presses):
    cab = Cab("emu", rules, speed=40, rule_book="harbour")
    for _ in range(presses):
        cab.press("acknowledge")
    return cab


@scene(9.5, 10.5)
def looking_away(rules, seconds):
    return driven(Cab("emu", rules, speed=40), seconds, gaze_yaw_rad=1.2)


@scene(9.5, 10.5)
def horn(rules, seconds):
    return driven(Cab("emu", rules), seconds, horn=1)


@scene(4.5, 5.5)
def valve_cut_off(rules, speed):
    return driven(Cab("diesel", rules, speed=speed), 1, brake_cut_off=1)


@scene(4.5, 5.5)
def reverser(rules, speed):
    return driven(Cab("emu", rules, speed=speed), 1, direction=-1)


@scene(True, False)
def test_drive(rules, asked_for):
    return driven(Cab("emu", rules, speed=20, hold_speed=asked_for), 1, hold_speed_m_s=5)


@scene(7, 8)
def unbraked_stand(rules, seconds):
    return driven(Cab("intercity", rules), seconds, doors=1)


def test_beginning_on_the_mark_is_no_precise_stop():
    with driven(Cab("emu", ["precise_stop"], stop(), stations=STATIONS), 8, brake=1) as cab:
        assert cab.rules == ["stop"]


def test_every_rule_has_a_scene():
    assert SCENES.keys() == RULES.keys()


@pytest.mark.parametrize("rule", SCENES)
def test_it_is_marked_once_outside_and_not_just_inside(rule):
    drive, inside, outside = SCENES[rule]
    for value, marks in ((inside, []), (outside, [rule])):
        with drive([rule], value) as run:
            assert [marked for marked in run.rules if marked in RULES] == marks, value
