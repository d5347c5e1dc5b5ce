"""Each rule is broken once by driving the physics, and kept by driving just inside it."""

import math
from contextlib import contextmanager

import pytest

from cabtime_levels.catalogue import LIBRARY
from cabtime_levels.forklift.rules import decisions, pedestrians
from cabtime_levels.level import Level
from tests.support.rigs import Rig, open_yard

pytestmark = pytest.mark.slow

RULES = [*pedestrians.RULES, *decisions.RULES, "early_tip", "unbelted_tip"]

HALF_WIDTH, BODY = 0.57, 0.25  # m, of the truck and of a person
KMH = 1 / 16  # of the throttle


@contextmanager
def marked(rule, goals=(), keys=(), **world):
    table = open_yard(**world).model_dump(mode="json") | {"goals": list(goals)} | dict(keys)
    table["rubric"]["rules"] = {rule: {"title": rule}}
    with Rig(LIBRARY.check(Level, table, "test")) as rig:
        yield rig


def standing(x, gap):
    """Someone who never sets off, that far from the side of the truck as it passes."""
    y = HALF_WIDTH + BODY + gap
    return [{"name": "picker", "path_m": [[x, y], [x, y + 5]], "delay_s": 999}]


def inspect(item):
    return {"kind": "inspect", "text": item, "item": item}


def hit_pedestrian(wrong):
    with marked("hit_pedestrian", pedestrians=standing(2.5, -0.03 if wrong else 0.03)) as rig:
        rig.drive(4, 6 * KMH)
    return rig


def near_pedestrian(wrong):
    with marked("near_pedestrian", pedestrians=standing(2.5, 0.95 if wrong else 1.05)) as rig:
        rig.drive(4.5, 6 * KMH)
    return rig


def fast_near_pedestrian(wrong):
    with marked("fast_near_pedestrian", pedestrians=standing(5, 2.9)) as rig:
        rig.drive(5, (6.4 if wrong else 5.8) * KMH)
    return rig


def no_horn(wrong):
    """The corner's radius is reached 2.7 s after moving off."""
    with marked("no_horn", keys={"blind_corners": [{"at_m": [7, 0]}]}) as rig:
        rig.hold(0.2, horn=1)
        rig.hold(5.7 if wrong else 4.7, horn=0)
        rig.drive(4, 6 * KMH)
    return rig


def horn_held(wrong):
    with marked("horn_held") as rig:
        rig.hold(3.1 if wrong else 2.9, horn=1)
        rig.hold(0.5, horn=0)
    return rig


def answer(rule, fault, control):
    """Of the left tyre, from a crouch beside it."""
    with marked(rule, [inspect("left_tyre"), inspect("forks")], {"faults": [{"name": fault}]}, walk_round=True) as rig:
        rig.hold(0.8, seated=0, throttle=1, lift=-1)
        rig.hold(0.6, throttle=0)
        rig.hold(0.5, **{control: 1})
    assert rig.referee.progress.met == (True, False)
    return rig


def missed_defect(wrong):
    return answer("missed_defect", "cut_left_tyre" if wrong else "cut_right_tyre", "approve")


def false_report(wrong):
    return answer("false_report", "cut_right_tyre" if wrong else "cut_left_tyre", "refuse")


def crate(too_heavy):
    """The plate gives 2000 kg × (0.34 + 0.5) / (0.34 + 0.7) = 1615 kg, rounded down, at 700 mm."""
    return [{"name": "press", "mass_kg": 1630 if too_heavy else 1600, "size_m": [1.4, 1.2, 1], "at_m": [1.05, 0]}]


def overload(wrong):
    with marked("overload", loads=crate(too_heavy=wrong)) as rig:
        rig.hold(2, lift=0.4)
    assert rig.sample["carried_mass_kg"]
    return rig


def needless_refusal(wrong):
    goal = {"kind": "refuse", "text": "Refuse", "load": "press"}
    with marked("needless_refusal", [] if wrong else [goal], loads=crate(too_heavy=not wrong)) as rig:
        rig.hold(0.5, refuse=1)
    assert wrong or rig.rules == ["refuse"]
    return rig


def tip(rule, goals, belt=1):
    """With the forks high, into a sharp turn."""
    with marked(rule, goals, loads=[{"name": "bricks", "mass_kg": 1500, "at_m": [0.95, 0]}]) as rig:
        rig.hold(7, lift=0.9, steer=0.35, seat_belt=belt)
        rig.drive(8, 1, lift=0)
    assert rig.sample.machine.lean > math.radians(70)
    return rig


def early_tip(wrong):
    overturn, horn = {"kind": "overturn", "text": "Tip"}, {"kind": "practise", "text": "Horn", "skill": "horn"}
    rig = tip("early_tip", [horn, overturn] if wrong else [overturn])
    assert rig.referee.completed != wrong
    return rig


def unbelted_tip(wrong):
    return tip("unbelted_tip", [], belt=not wrong)


@pytest.mark.parametrize("wrong", [True, False], ids=["broken", "kept"])
@pytest.mark.parametrize("rule", RULES)
def test_a_rule_is_marked_once_or_not_at_all(rule, wrong):
    assert globals()[rule](wrong).rules.count(rule) == wrong


def test_someone_behind_a_railing_is_no_near_miss():
    railing = {"kind": "railing", "at_m": [4, HALF_WIDTH + 0.3], "size_m": [16, 0.12, 1.1]}
    with marked("near_pedestrian", pedestrians=standing(2.5, 0.6), props=[railing]) as rig:
        rig.drive(4.5, 6 * KMH)
    assert rig.rules == []


def test_a_horn_that_is_held_is_no_warning_at_a_corner():
    with marked("no_horn", keys={"blind_corners": [{"at_m": [7, 0]}]}) as rig:
        rig.hold(6, horn=1)
        rig.drive(4, 6 * KMH)
    assert rig.rules == ["no_horn"]


def test_an_item_counts_only_once_it_is_seen():
    with marked("missed_defect", [inspect("left_tyre")], walk_round=True) as rig:

        def passes(**controls):
            rig.hold(1, approve=0, **controls)
            rig.hold(0.1, approve=1, throttle=0)
            return rig.referee.completed

        assert not passes(), "from the seat"
        assert not passes(seated=0, throttle=0.8), "standing, it is below the view"
        assert not passes(lift=-1, gaze_yaw_rad=1), "crouched, but looking away"
        assert not passes(lift=1, gaze_yaw_rad=1)
        assert passes(gaze_yaw_rad=0, gaze_pitch_rad=-0.6), "standing, and looking down"


@pytest.mark.parametrize(
    ("horn", "heeds", "faults", "struck"),
    [(1, True, [], False), (0, True, [], True), (1, False, [], True), (1, True, [{"name": "dead_horn"}], True)],
)
def test_someone_who_hears_the_horn_waits_and_crosses_behind(horn, heeds, faults, struck):
    walker = {"name": "picker", "path_m": [[9, 2.8], [9, -2.8]], "cue_m": 8, "heeds_horn": heeds}
    with marked("hit_pedestrian", keys={"faults": faults}, pedestrians=[walker]) as rig:
        rig.drive(0.5, 10 * KMH, horn=horn)
        rig.drive(4 if struck else 8.5, 10 * KMH, horn=0)
    assert rig.rules == ["hit_pedestrian"] * struck
    assert (rig.sample.pose("pedestrian_picker").y < -1) != struck


def test_rocking_the_mast_is_not_cornering():
    lean = {"kind": "lean", "text": "Lean", "margin_m": 0.1}
    with marked("early_tip", [lean], loads=[{"name": "bricks", "mass_kg": 1500, "at_m": [0.95, 0]}]) as rig:
        rig.hold(1, lift=0.5)
        rig.hold(1, lift=0)
        assert min(sample["stability_margin_m"] for sample in rig.hold(1, lift=1)) < 0.1
        rig.hold(1, lift=0)
    assert not rig.rules
