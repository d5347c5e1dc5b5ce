"""Each goal is met by driving the physics, and just missed the same way; and what counts as one collision."""

import pytest

from tests.support.rigs import Rig, bricks, open_yard


def gate(x, y=0, **more):
    return {"kind": "gate", "text": "Gate", "at_m": [x, y], "width_m": 2, **more}


def finish(x):
    return {"kind": "finish", "text": "End", "at_m": [x, 0], "size_m": [5, 3]}


@pytest.mark.parametrize(("aside", "score"), [(0.9, 8), (1.1, 0)])
def test_a_gate_counts_between_its_markers(aside, score):
    with Rig(open_yard([gate(2, aside)])) as rig:
        rig.drive(3, 0.5)
    assert rig.referee.score == score


@pytest.mark.parametrize(("reverse", "gates"), [(True, ["Gate 1", "Gate 2"]), (False, ["Gate 1"])])
def test_a_gate_counts_once_along_its_heading_and_only_the_way_round_that_it_asks(reverse, gates):
    with Rig(open_yard([gate(1), gate(2, heading_deg=180, reverse=reverse), gate(50)])) as rig:
        rig.drive(3, 0.3)
        assert rig.referee.score == 8
        rig.drive(5, 0.3, direction=-1, gaze_yaw_rad=3)
        rig.drive(4, 0.3)
    assert [event.text for event in rig.events] == gates


def test_gates_count_only_in_order():
    with Rig(open_yard([gate(4), gate(2)])) as rig:
        rig.drive(4, 0.5)
    assert [event.text for event in rig.events] == ["Gate 1"]


@pytest.mark.parametrize(("missed", "outcome"), [(False, "passed"), (True, None)])
def test_the_end_counts_only_after_the_goals_before_it(missed, outcome):
    with Rig(open_yard([gate(1, 5 * missed), finish(3)])) as rig:
        rig.drive(3, 0.3)
        rig.drive(3, 0)
    assert rig.referee.outcome == outcome


@pytest.mark.parametrize(("seconds", "score"), [(3.6, 0), (5, 3)])
def test_the_full_lift_counts_once_at_the_top(seconds, score):
    with Rig(open_yard([{"kind": "full_lift", "text": "Up", "optional": True}, gate(50)])) as rig:
        for _ in range(2):
            rig.hold(seconds, lift=1)
            rig.hold(8, lift=-1)
    assert rig.referee.score == score


@pytest.mark.parametrize(("aside", "score"), [(0.55, 5), (0.65, 0)])
def test_a_load_counts_when_it_stands_wholly_in_the_zone(aside, score):
    place = {"kind": "place", "text": "Place", "load": "bricks", "at_m": [3.2, aside], "size_m": [3, 2.4]}
    with Rig(open_yard([place], loads=[bricks()])) as rig:
        rig.hold(1, lift=0.3)
        rig.drive(2.6, 0.2, lift=0)
        rig.drive(2, 0)
        assert rig.referee.score == 0
        rig.hold(3, lift=-0.4)
    assert rig.referee.score == score
    assert "collision" not in rig.rules


def test_a_long_scrape_along_two_walls_is_one_collision():
    walls = [
        {"kind": "barrier", "at_m": [x, 0.9 - 0.02 * x], "heading_deg": -1.146, "size_m": [6, 0.6, 0.8]} for x in (3, 9)
    ]
    with Rig(open_yard(props=walls)) as rig:
        samples = rig.drive(9, 0.3, steer=0.03)
    touching = [sample.machine.x for sample in samples if any(c.other == "barrier" for c in sample.contacts)]
    assert min(touching) < 5 < 8 < max(touching)
    assert rig.rules == ["collision"]
    assert rig.referee.score == -1


def test_backing_off_and_hitting_again_is_a_second_collision():
    with Rig(open_yard(props=[{"kind": "container", "at_m": [5, 0]}])) as rig:
        rig.drive(3, 0.1)
        rig.drive(2, 0.1, direction=-1, gaze_yaw_rad=3)
        rig.drive(4, 0.1)
    assert [event.text for event in rig.events] == ["Hit the container"] * 2


def test_passing_close_and_dragging_the_forks_on_the_floor_are_no_collision():
    with Rig(open_yard(props=[{"kind": "barrier", "at_m": [3, 0.57 + 0.3 + 0.02]}])) as rig:
        samples = rig.drive(5, 0.3, tilt=1)
    assert any(contact.other == "floor" for sample in samples for contact in sample.contacts)
    assert rig.events == []


def test_a_carried_load_can_collide_but_touching_it_is_no_collision():
    goals = [{"kind": "pick_up", "text": "Pick up", "load": "bricks"}, gate(50)]
    with Rig(open_yard(goals, loads=[bricks()], props=[{"kind": "bollard", "at_m": [3, 0]}])) as rig:
        rig.hold(1.5, lift=0.3)
        rig.drive(5, 0.1, lift=0)
    assert [event.text for event in rig.events] == ["Picked up the bricks", "The load hit the bollard"]


def test_the_time_limit_fails_the_run():
    with Rig(open_yard([gate(50)], time_limit_s=1)) as rig:
        rig.hold(5)
    assert (rig.referee.outcome, rig.sample.time_s, rig.rules, rig.referee.score) == ("failed", 1, ["time_limit"], 0)
