"""Goals, met by driving the physics."""

import pytest

from cabtime_core.rail.rule_book import REPORTS
from tests.support.railways import Cab, book

pytestmark = pytest.mark.slow

MILL = {"stations": [{"name": "Mill", "stop_m": 1000, "platform_length_m": 120}]}
STOP = {"kind": "stop", "station": "Mill"}


@pytest.mark.parametrize(("past", "rules"), [(-4.2, []), (-3.8, ["stop"]), (3.8, ["stop"]), (4.2, [])])
def test_a_stop_is_made_within_its_tolerance_after_its_dwell(past, rules):
    with Cab(goals=[STOP], start_m=1000 + past, **MILL) as cab:
        cab.hold(2.9, brake=1)
        assert cab.rules == []
        cab.hold(1)
    assert cab.rules == rules


def test_setting_back_after_an_overshoot_makes_the_stop():
    with Cab(rules=["overshoot", "rolling_away"], goals=[STOP], start_m=1008, **MILL) as cab:
        cab.until(lambda sample: sample["distance_m"] < 1003.5, direction=-1, power=0.3)
        cab.hold(8, power=0, brake=1)
    assert (cab.rules, cab.referee.outcome) == (["overshoot", "stop"], "passed")


def test_passengers_board_only_while_the_doors_are_wide_open():
    with Cab(goals=[STOP | {"doors": True}], **MILL) as cab:
        cab.hold(10)
        cab.hold(10, doors=1)
    assert [event.time_s for event in cab.events] == [pytest.approx(10 + 2.5 + 3, abs=0.11)]


def test_a_brake_test_counts_only_on_the_parking_brake():
    with Cab("intercity", goals=[{"kind": "brake_test", "step": "apply", "hold_s": 2}]) as cab:
        cab.hold(10, brake=1)
        assert cab.rules == []
        cab.hold(2.1, parking_brake=1)
    assert cab.rules == ["brake_test"]


@pytest.mark.parametrize(
    ("findings", "rules", "outcome"),
    [(["nothing", "sound"], ["report"], "passed"), (["pipe_leak", "sound"], ["wrong_report"], "failed")],
)
def test_the_first_report_is_the_only_one_whatever_the_rubric(findings, rules, outcome):
    with Cab("intercity", goals=[{"kind": "report"}], rule_book=book()) as cab:
        for finding in findings:
            cab.hold(0.1, report=REPORTS.index(finding))
            cab.press("call_signaller")
            cab.hold(5.2)
    assert (cab.rules, cab.referee.outcome) == (rules, outcome)


@pytest.mark.parametrize(("mark", "rules"), [(1000, ["brake_test"]), (2000, [])])
def test_the_brake_may_be_tested_during_the_stop_before_it_but_not_on_the_way_there(mark, rules):
    goals = [STOP | {"doors": True, "dwell_s": 30}, {"kind": "brake_test", "step": "cut_off", "hold_s": 2}]
    with Cab("intercity", goals=goals, stations=[{"name": "Mill", "stop_m": mark}]) as cab:
        cab.hold(3, parking_brake=1, brake_cut_off=1)
    assert cab.rules == rules


@pytest.mark.parametrize("machine", ["emu", "metro-car"])
def test_a_buffer_stop_is_hit_in_1d_and_in_3d(machine):
    with Cab(machine, ["collision"], start_m=4995, speed=10) as cab:
        cab.hold(4)
    assert [event.text for event in cab.events] == ["Hit the buffer stop"]
