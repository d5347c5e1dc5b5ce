"""Drives that are right in an unusual way are not marked, and those that only look right are."""

import pytest

from cabtime.trial import habits_for, try_habit
from cabtime_core.rail.rule_book import REPORTS
from cabtime_levels.catalogue import load_level
from cabtime_levels.rail.stopping import Stopping
from tests.support.railways import Cab, book, signals, small_level

pytestmark = pytest.mark.slow

ONWARD = {"kind": "reach", "distance_m": 4000}
MILL = {"stations": [{"name": "Mill", "stop_m": 1100, "platform_length_m": 120}]}
STOP = {"kind": "stop", "station": "Mill"}
CUT_OFF = {"kind": "brake_test", "step": "cut_off", "hold_s": 13}


def tell(cab, finding, then=None):
    cab.hold(0.1, report=REPORTS.index(finding))
    cab.press("call_signaller")
    cab.hold(5.2, report=REPORTS.index(then or finding))


def test_the_exam_allows_one_intervention():
    mark = load_level("rail-exam").rubric.rules["intervention"]
    assert [mark.disqualifies(times) for times in (1, 2)] == [False, True]


@pytest.mark.parametrize("stops", [True, False])
def test_a_train_may_stop_for_a_brake_test_that_falls_due_on_the_move_but_not_go_on(stops):
    goals = [{"kind": "reach", "distance_m": 1010}, CUT_OFF]
    with Cab("intercity", ["untested_brake"], goals, speed=20) as cab:
        cab.to(1020)
        if stops:
            cab.stop(brake=0.6)
        assert cab.rules == ["reach"]
        cab.until(lambda sample: len(cab.rules) > 1, brake=0, direction=1, power=0.5)
    assert cab.rules == ["reach", "untested_brake"]


def test_an_uncoupling_that_is_skipped_is_missed():
    with Cab(goals=[{"kind": "uncouple", "keep": 1}, STOP], speed=60, start_m=900, **MILL) as cab:
        cab.hold(20)
    assert (cab.rules, cab.referee.outcome) == (["missed_goal", "failed_to_call"], "failed")


def test_easing_up_to_uncouple_is_a_short_move():
    with Cab("emu", ["wrong_direction"], [{"kind": "uncouple", "keep": 1}]) as cab:
        marked = cab.until(lambda sample: cab.rules, direction=-1, power=0.6)
    assert marked["distance_m"] == pytest.approx(980, abs=1)


@pytest.mark.parametrize(
    ("speed", "spells_s", "marks"), [(100, [4.8], 0), (100, [5.2], 1), (100, [3, 3], 1), (30, [9], 0)]
)
def test_one_spell_of_looking_back_is_marked_at_speed(speed, spells_s, marks):
    with Cab("emu", ["looking_away"], speed=speed) as cab:
        for seconds in spells_s:
            cab.hold(seconds, gaze_yaw_rad=2.5)
            cab.hold(0.2, gaze_yaw_rad=0)
    assert cab.rules == ["looking_away"] * marks


@pytest.mark.parametrize(("order", "rules"), [(1, []), (0, ["discomfort", "jolt"])])
def test_a_harsh_stop_is_no_fault_in_an_emergency(order, rules):
    with Cab("emu", ["discomfort", "jolt"], speed=40, rule_book=book(), signals=signals(1120)) as cab:
        cab.hold(1.5)
        cab.stop(world_signal_a=order, brake=1)
        cab.hold(1)
    assert cab.rules == rules


@pytest.mark.parametrize(("stops", "calls", "marks"), [(True, True, 0), (True, False, 1), (False, True, 1)])
def test_after_a_red_that_went_back_too_late_the_driver_must_stand_and_call(stops, calls, marks):
    with Cab("emu", ["signal_passed"], speed=40, rule_book=book(), signals=signals(1030)) as cab:
        cab.to(1020)
        cab.to(1035, world_signal_a=1)
        if stops:
            cab.stop(brake=1)
        if calls:
            tell(cab, "nothing")
        assert cab.rules == []
        cab.to(1320, brake=0, direction=1, power=float(stops))
    assert cab.rules == ["signal_passed"] * marks


def test_the_demo_calls_after_such_a_red_and_one_who_hushes_it_up_is_marked():
    cues = [{"kind": "signal", "name": "a", "order": "held", "before_m": 15}]
    goals = [{"kind": "reach", "distance_m": 1700}]
    level = small_level("emu", ["signal_passed"], goals, cues, rule_book="harbour", signals=signals(1350))
    assert "hushes-it-up" in [habit.name for habit in habits_for(level)]
    assert try_habit(level, "demo").is_judged_rightly
    assert [fault.rule for fault in try_habit(level, "hushes-it-up").faults] == ["signal_passed"]


@pytest.mark.parametrize(("from_m", "to_m"), [(900, 1030), (1050, 1150), (1050, 3000)])
def test_a_stop_is_reckoned_with_the_grip_along_the_way(from_m, to_m):
    with Cab(speed=60, slippery=[{"from_m": from_m, "to_m": to_m, "rail": "leaves"}]) as cab:
        start = cab.hold(0.2)[-1]
    on_it = {"slippery": [{"from_m": 0, "to_m": 5000, "rail": "leaves"}]}
    with Cab(speed=60) as dry, Cab(speed=60, **on_it) as leaves:
        least, most = (Stopping(each.level).with_share(each.hold(0.2)[-1], 0.7) for each in (dry, leaves))
    reckoned, middle = Stopping(cab.level).with_share(start, 0.7), (start["train_rear_m"] + start["train_front_m"]) / 2
    on_leaves = min(to_m, middle + reckoned) - max(from_m, middle)
    assert least < reckoned < most and reckoned == pytest.approx(least + on_leaves * (1 - least / most), rel=0.04)


@pytest.mark.parametrize(
    ("findings", "rule"),
    [(["sound"], "report"), (["pipe_leak", "sound"], "wrong_report"), (["sound", "pipe_leak"], "wrong_report")],
)
def test_a_report_during_the_brake_test_is_judged_as_the_test_ends(findings, rule):
    with Cab("intercity", goals=[CUT_OFF, {"kind": "report"}], rule_book=book()) as cab:
        cab.hold(0.1, parking_brake=1, brake_cut_off=1)
        for finding in findings:
            tell(cab, finding)
        assert cab.rules == []
        cab.hold(9)
    assert cab.rules == ["brake_test", rule]


@pytest.mark.parametrize(
    ("finding", "then", "rule"), [("sound", "pipe_leak", "report"), ("pipe_leak", "sound", "wrong_report")]
)
def test_a_report_is_what_was_chosen_at_the_call(finding, then, rule):
    with Cab("intercity", goals=[{"kind": "report"}], rule_book=book()) as cab:
        tell(cab, finding, then)
    assert cab.rules == [rule]


@pytest.mark.parametrize(("stands_s", "rule"), [(0.5, "failed_to_call"), (3.5, "irregular_call")])
def test_without_doors_a_stand_off_the_mark_is_a_call_only_if_it_lasts(stands_s, rule):
    with Cab(goals=[STOP, ONWARD], start_m=1055, **MILL) as cab:
        cab.hold(stands_s)
        cab.to(1160, direction=1, power=1)
    assert cab.rules == [rule]


def test_leaving_early_is_marked_and_the_demo_waits_whatever_goal_follows():
    extra = {"kind": "reach", "distance_m": 1110, "optional": True}
    goals = [STOP | {"depart_s": 20}, extra, {"kind": "reach", "distance_m": 1130}]
    level = small_level("emu", ["early_departure"], goals, start_m=1100, **MILL)
    assert all(try_habit(level, name).is_judged_rightly for name in ("demo", "leaves-early"))
