"""Drives that an examiner would stop at once, and right ones that might be taken for wrong. All the drivers react.

benchmarks/habits.py drives every habit on every level; this is a sample.
"""

import math
from pathlib import Path

import pytest

from cabtime.trial import HABITS, habits_for, try_habit
from cabtime_core.units import KMH
from cabtime_levels.catalogue import LIBRARY, built_in_levels, load_level, unwatched
from cabtime_levels.drivers import built_in_driver
from cabtime_levels.forklift.habits import looking, right, travel
from cabtime_levels.kinds import KINDS
from cabtime_levels.level import Level
from tests.support.rigs import Rig, bricks, open_yard

LEVELS = [level for level in built_in_levels() if level.kind == "forklift"]
LESSON = load_level("stacking").rubric.model_dump(mode="json")


def driven(level, driver):
    with Rig(level) as rig:
        rig.driver = driver(rig.level)
        while not (rig.referee.outcome or rig.referee.over):
            rig.advance(1000)
    return rig


def faults(rig):
    return [event.rule for event in rig.events if event.group]


def test_every_rule_has_a_vice_that_some_level_watches_for():
    tried = {habit.rule for level in LEVELS for habit in habits_for(level) if habit.rule in level.rubric.rules}
    assert tried == KINDS["forklift"].rules.keys()
    assert len({habit.name for habit in HABITS["forklift"]}) == len(HABITS["forklift"])


def test_only_the_levels_that_explore_a_trucks_limits_go_without_any_safety_rule():
    spared = {level.id: unwatched(level.rubric).keys() for level in LEVELS if unwatched(level.rubric)}
    assert spared.keys() == {"tip-over", "proving-ground"}
    for rules in spared.values():
        assert not rules & {"seat_belt", "dismount", "looking_away", "blind_reverse", "near_pedestrian"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("level", "habit"),
    [
        ("forklift-exam", "unbelted"),
        ("forklift-exam", "carries_at_eye_level"),
        ("forklift-exam", "turns_with_the_load_up"),
        ("chicane", "stares_at_the_sky"),
        ("yard", "carries_high"),
        ("yard", "rides_off_the_seat"),
        ("yard", "lifts_on_the_tips"),
        ("controls", "hurries"),
        ("awkward-loads", "bulldozes"),
        ("awkward-loads", "drives_blind"),
        ("pedestrians", "faces_backward"),
        ("pedestrians", "holds_the_horn"),
        ("pedestrians", "passes_close"),
        ("stacking", "token_looks"),
    ],
)
def test_a_vice_is_marked_by_its_rule_and_a_dangerous_one_fails(level, habit):
    trial = try_habit(load_level(level), habit)
    assert trial.marked and trial.ending == ("failed" if trial.dangerous else "stopped"), trial


@pytest.mark.slow
def test_a_test_driven_unbelted_with_eyes_on_the_sky_and_the_load_at_eye_level_fails():
    class Candidate(looking.TokenLooks, travel.CarriesAtEyeLevel):
        def instead(self, intended):
            return {**super().instead(intended), "gaze_pitch_rad": 1.5, "seat_belt": 0.0}

    rig = driven(load_level("forklift-exam"), Candidate)
    assert rig.referee.outcome == "failed" and "seat_belt" in faults(rig)
    assert {"blind_start", "blind_reverse", "looking_away"} & set(faults(rig))


@pytest.mark.slow
def test_a_copy_of_an_older_sheet_also_fails_a_whole_drive_unbelted():
    sheet = {"format": 1, "kind": "forklift", "score_kind": "penalties", "pass_mark": 40}
    sheet["rules"] = {"seat_belt": {"title": "Belt", "points": 5, "most": 3}}
    level = open_yard([{"kind": "finish", "text": "Stop", "at_m": [25, 0]}], rubric=sheet)
    assert driven(level, looking.Unbelted).referee.outcome == "failed"


@pytest.mark.slow
def test_a_chicane_that_is_gone_round_is_not_met():
    with Rig(load_level("chicane")) as rig:
        rig.driver = travel.GoesRound(rig.level)
        while "off_course" not in rig.rules and not rig.referee.over:
            rig.advance(1000)
    assert rig.rules[-1] == "off_course" and rig.referee.progress.met[:2] == (True, False)


@pytest.mark.slow
def test_a_load_that_only_touches_down_holds_up_the_next_goal():
    goals = [
        {"kind": "pick_up", "text": "Up", "load": "bricks"},
        {"kind": "place", "text": "Down", "load": "bricks", "at_m": [8, 0], "size_m": [1.6, 1.6]},
        {"kind": "finish", "text": "Stop", "at_m": [-2, 0]},
    ]
    level = open_yard(goals, rubric=LESSON, loads=[bricks([4, 0], 800)])
    trial = try_habit(level, "only_touches_down")
    assert [fault.text for fault in trial.faults if fault.rule == "off_course"] == ["First put the bricks back"]


@pytest.mark.slow
@pytest.mark.parametrize(("someone", "marked"), [(True, []), (False, ["harsh_braking"])])
def test_an_emergency_stop_is_right_for_someone_who_steps_out(someone, marked):
    class Driver(right.Habitual):
        _braked_at = math.inf

        def instead(self, intended):
            if self.seen.machine.x > -7.5 and self._braked_at == math.inf:
                assert self.speed > 8 * KMH
                self._braked_at = self.seen.time_s
            return {"throttle": 0.0, "brake": 1.0} if 0 <= self.seen.time_s - self._braked_at < 1.5 else {}

    settings = [] if someone else ["level.world.pedestrians=[]"]
    rig = driven(load_level(str(Path(__file__).with_name("step_out.toml")), settings=settings), Driver)
    assert (rig.referee.outcome, faults(rig)) == ("passed", marked)


@pytest.mark.slow
def test_loading_tight_and_getting_off_a_secured_truck_cost_nothing():
    class Loader(right.LoadsTight, right.GetsOffToLook):
        pass

    rig = driven(load_level("trailer"), Loader)
    assert (rig.referee.outcome, faults(rig)) == ("passed", [])
    assert rig.sample.pose("load_bricks").x - rig.sample.pose("load_cartons").x - 1.2 < 0.07
    assert sum(not sample["seated"] for sample in rig.samples) > 800


@pytest.mark.slow
def test_a_load_that_hides_the_way_may_be_reversed_through_a_forward_gate():
    goals = [
        {"kind": "pick_up", "text": "Up", "load": "bricks"},
        {"kind": "gate", "text": "Gate", "at_m": [16, 0]},
        {"kind": "place", "text": "Down", "load": "bricks", "at_m": [30, 0]},
    ]
    table = open_yard(goals, rubric=LESSON, loads=[bricks([4, 0], 400) | {"size_m": [1.2, 1.2, 1.9]}]).model_dump()
    rig = driven(LIBRARY.check(Level, table, "test"), lambda level: built_in_driver("demo", level))
    assert (rig.referee.outcome, faults(rig)) == ("passed", [])
    assert next(sample for sample in rig.samples if sample.machine.x > 16)["speed_m_s"] < 0
