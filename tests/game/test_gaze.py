"""Looking and leaning by keys."""

import math

import pytest

from cabtime_levels.forklift.looking import Look
from tests.support.keyboardist import Keyboard
from tests.support.rigs import open_yard

SPARE_S = 0.15  # by which a look is to outlast what the referee asks


def tap(person, *keys):
    """Down and up again, all between two frames."""
    for key in keys:
        person.keys.change(key, True)
        person.keys.change(key, False)


def wait(person, seconds, frame=0.02, pace=1.0):
    end = person.sample.time_s + seconds
    while person.sample.time_s < end:
        person.frame(seconds=frame, pace=pace)


def seen_for(look, samples):
    return sum(map(look, samples)) * (samples[1].time_s - samples[0].time_s)


@pytest.mark.parametrize(
    ("frame", "pace", "first"),
    [(0.01, 1, ()), (0.25, 1, ("page_up",)), (0.02, 1, ("page_up",)), (0.05, 0.2, ("page_down",))],
)
def test_the_shortest_taps_give_looks_that_the_referee_counts(frame, pace, first):
    with Keyboard(open_yard(rubric="forklift-exam")) as person:
        tap(person, "g", "f", *first)
        wait(person, 0.3, frame, pace)
        tap(person, "q", "e")
        wait(person, 2.2, frame, pace)
        both_ways = len(person.samples)
        tap(person, "b", "b")
        wait(person, 1.6, frame, pace)
    assert min(seen_for(side, person.samples[:both_ways]) for side in Look.to_each_side()) > SPARE_S
    assert seen_for(Look.behind(), person.samples[both_ways:]) > SPARE_S
    assert abs(person.gaze.yaw) < 0.1


@pytest.mark.slow
@pytest.mark.parametrize(("looks", "rules"), [(("q", "e"), []), (("q",), ["blind_start"])])
def test_a_driver_who_taps_left_and_right_has_looked_both_ways(looks, rules):
    with Keyboard(open_yard(rubric="forklift-safety")) as person:
        tap(person, "page_up", "page_up", "f", "t", *looks)
        wait(person, 1)
        tap(person, "space")
        while person.sample.machine.x < 3:
            person.frame({"w"})
    assert person.rules == rules


@pytest.mark.slow
def test_taps_to_both_sides_at_the_sites_limit_are_no_looking_away():
    with Keyboard(open_yard(rubric="forklift-safety", settings=["drive.top_speed_kmh=10"])) as person:
        tap(person, "f", "q", "e")
        wait(person, 1.5)
        tap(person, "space")
        for distance in (6, 18):
            while person.sample.machine.x < distance:
                person.frame({"w"})
            tap(person, "q", "e")
    assert person.sample["speed_m_s"] > 2.6 and person.rules == []


def test_a_tap_turns_the_head_as_far_as_a_schools_rubric_asks():
    rules = {"blind_start": {"thresholds": {"aside_deg": 80}}, "blind_reverse": {"thresholds": {"behind_deg": 160}}}
    with Keyboard(open_yard(rubric={"format": 1, "extends": "forklift-safety", "rules": rules})) as person:
        tap(person, "q", "b")
        wait(person, 1.8)
    assert min(seen_for(look, person.samples) for look in (Look.to_each_side(80)[0], Look.behind(160))) > SPARE_S


def test_the_head_stays_where_each_key_puts_it():
    with Keyboard(open_yard()) as person:

        def after(*keys):
            tap(person, *keys)
            wait(person, 1.2, frame=0.25, pace=0.6)
            gaze = person.gaze
            return round(math.degrees(gaze.yaw)), round(math.degrees(gaze.pitch)), round(gaze.lean, 2)

        assert [after(key) for key in ("page_up", "q", "page_up")] == [(0, 45, 0), (0, 45, 0), (0, 0, 0)]
        shoulders = [after(key) for key in ("b", "q", "page_down", "b")]
        assert shoulders == [(-155, 0, 0), (155, 0, 0), (155, -25, 0), (0, 0, 0)]
        assert [after(*keys) for keys in ("[", "[[[[", "]", "v")] == [(0, 0, lean) for lean in (0.33, 1, 0.67, 0)]
