"""Signals, switches and other trains."""

import numpy as np
import pytest

from tests.support.railways import LOOP, Cab, book, signals

pytestmark = pytest.mark.slow

SIDING = {
    "roads": [{"name": "siding", "from_m": 800, "to_m": 950, "left_m": 4.5}],
    "switches": [{"name": "hand", "at_m": 950, "branch": "siding", "hand": True}],
}


def service(**keys):
    return {"name": "local", "train": "emu", "from_m": 2000, "to_m": 4900} | keys


def aspects(sample, names):
    return [sample[f"aspect_{name}"] for name in names]


def hits(cab):
    return {contact.other for sample in cab.samples for contact in sample.contacts}


def test_each_aspect_is_one_more_clear_block_in_any_rule_book():
    four = book()["signalling"] | {"aspects": [{"title": title, "lamps": ["#ffffff"]} for title in "0123"]}
    places, standing = signals(1100, 1500, 1900, 2300, 2700, 3100), [service(from_m=3000, depart_s=99)]
    for rule_book, shown in ((book(), [2, 2, 2, 1, 0, 2]), (book(signalling=four), [3, 3, 2, 1, 0, 3])):
        with Cab(rule_book=rule_book, signals=places, services=standing) as cab:
            assert aspects(cab.sample, "abcdef") == shown


def test_a_signal_goes_to_stop_behind_the_train_until_its_tail_clears_the_overlap():
    with Cab(speed=72, hold_speed=True, rule_book=book(), signals=signals(1050, 1250)) as cab:
        assert cab.until(lambda sample: not sample["aspect_a"])["distance_m"] == pytest.approx(1052, abs=1.2)
        assert cab.until(lambda sample: sample["aspect_a"])["train_rear_m"] == pytest.approx(1351, abs=1.2)
        assert cab.sample["signals_passed_at_stop"] == 0


def test_a_route_takes_the_train_through_the_loop_and_back():
    with Cab(speed=40, hold_speed=True, route=["main", "loop", "main"], **LOOP) as cab:
        cab.to(1950)
    x, y = np.array([sample.machine.position[:2] for sample in cab.samples]).T
    assert np.interp([1150, 1225, 1500, 1775, 1900], x, y) == pytest.approx([0, -2.25, -4.5, -2.25, 0], abs=0.05)
    assert np.abs(np.diff(y)).max() < 0.03
    assert cab.sample["switches_run_through"] == 0


def test_a_train_that_the_instructor_diverts_is_let_out_again():
    with Cab(speed=90, hold_speed=True, **LOOP) as cab:
        assert cab.to(1500, world_switch_in=2)["front_road"] == 1
        assert cab.to(1900)["switches_run_through"] == 0


def test_no_switch_moves_under_a_train():
    with Cab(start_m=1180, speed=20, hold_speed=True, **LOOP) as cab:
        cab.to(1210)
        moved = cab.until(lambda sample: sample["blades_in"], world_switch_in=2)
        assert (moved["train_rear_m"], moved["rear_road"]) == (pytest.approx(1250, abs=1), 0)
        assert cab.hold(3)[-1]["blades_in"] == 1


def test_running_through_a_switch_is_one_incident_and_its_signal_shows_stop():
    with Cab(start_m=1700, speed=40, hold_speed=True, rule_book=book(), signals=signals(1745), **LOOP) as cab:
        assert cab.hold(1, world_switch_out=2)[-1]["aspect_a"] == 0
        assert cab.to(1950)["switches_run_through"] == 1


def test_the_driver_throws_a_hand_switch_and_sets_back_to_the_sidings_buffer_stop():
    with Cab("diesel", **SIDING) as cab:
        cab.hold(0.2, direction=1)
        cab.press("throw_switch")
        assert cab.hold(4, direction=-1)[-1]["blades_hand"] == 0
        cab.press("throw_switch")
        assert cab.hold(4)[-1]["blades_hand"] == 1
        hit = cab.until(lambda sample: sample.contacts, hold_speed_m_s=-2)
    assert (hit["train_rear_m"], hit["rear_road"], hits(cab)) == (pytest.approx(800, abs=0.2), 1, {"buffer_stop"})


def test_another_train_keeps_to_its_timetable():
    keys = {"speed_kmh": 72, "acceleration_m_s2": 1.0, "braking_m_s2": 0.5, "depart_s": 5}
    with Cab(services=[service(**keys, to_m=3050, calls=[{"at_m": 3000, "depart_s": 110}])]) as cab:
        arrived = cab.until(lambda sample: sample["service_local_front_m"] > 2999.9)
        left = cab.until(lambda sample: sample["service_local_front_m"] > 3000.1)
        gone = cab.until(lambda sample: not sample["service_local_present"])
    assert [arrived.time_s, left.time_s, gone.time_s] == pytest.approx([5 + 20 + 20 + 40, 110, 120], abs=1.2)


def test_another_train_waits_at_a_red_and_never_runs_into_the_driver():
    behind = service(from_m=300, speed_kmh=60)
    with Cab(rule_book=book(), signals=signals(500), services=[behind]) as cab:
        assert cab.hold(60)[-1]["service_local_front_m"] == pytest.approx(485, abs=0.1)
    with Cab(services=[behind]) as cab:
        end = cab.hold(90)[-1]
    assert (end["service_local_front_m"], hits(cab)) == (pytest.approx(end["train_rear_m"] - 15, abs=0.1), set())


def test_a_slow_train_is_put_in_the_loop_and_follows_once_the_driver_has_passed():
    slow = service(from_m=1150, route=["main", "loop", "main"], calls=[{"at_m": 1700, "dwell_s": 5}])
    with Cab(start_m=600, services=[slow], **LOOP) as cab:
        cab.until(lambda sample: sample["service_local_front_m"] > 1699)
        cab.to(1500, direction=1, hold_speed_m_s=20)
        assert cab.sample["service_local_front_m"] < 1750
        cab.until(lambda sample: sample["service_local_front_m"] > 1900)
    assert ({sample["front_road"] for sample in cab.samples}, hits(cab)) == ({0}, set())


@pytest.mark.parametrize(
    ("road", "front", "struck"), [("main", 1400, {"local"}), ("loop", 1740, set()), ("loop", 1785, {"local"})]
)
def test_a_train_is_struck_on_the_same_road_or_where_it_fouls_the_switch(road, front, struck):
    standing = service(route=[road], from_m=front, depart_s=999)
    with Cab(speed=54, services=[standing], **LOOP) as cab:
        end = cab.hold(65)[-1]
    assert hits(cab) == struck
    assert (end["distance_m"] < 1400) == (road == "main")


def test_it_is_the_same_however_the_steps_are_split():
    ends = []
    for steps in (7, 2100):
        with Cab(start_m=1190, speed=40, route=["main", "loop"], services=[service()], **LOOP) as cab:
            for _ in range(2100 // steps):
                cab.advance(steps)
        ends.append(cab.sample.values.tolist())
    assert ends[0] == ends[1]
