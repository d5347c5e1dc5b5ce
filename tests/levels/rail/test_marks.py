"""Whole drives by synthetic drivers who react: the habits, missed goals, setting back, and signals that go back."""

import pytest

from cabtime.run import Run
from cabtime.trial import habits_for, try_habit
from cabtime_levels.catalogue import LIBRARY, built_in_levels, load_level
from cabtime_levels.drivers import built_in_driver
from cabtime_levels.goals import progress_with
from cabtime_levels.kinds import KINDS
from cabtime_levels.rail.habits import HABITS
from cabtime_levels.referee import misses
from cabtime_levels.rubric import Rubric
from tests.support.railways import Cab, book, signals, small_level
from tests.support.whole import before_a_release

slow = pytest.mark.slow

RAIL_LEVELS = [level for level in built_in_levels() if level.kind == "rail"]
SAFETY = LIBRARY.load(Rubric, "rubric", "rail-safety")
ONWARD = {"kind": "reach", "distance_m": 4000}
LINE = {"stations": [{"name": name, "stop_m": at, "platform_length_m": 120} for name, at in (("A", 1300), ("B", 1900))]}
CALLS = [{"kind": "stop", "station": name, "doors": True} for name in "AB"]


def on_the_base(level):
    return level.model_copy(update={"rubric": SAFETY})


def driven(level, name):
    with Run(level) as run:
        run.driver = next(habit for habit in HABITS if habit.name == name).driver(run.level)
        run.advance(3_600_000)
    return run.referee


def test_every_fault_has_a_vice_and_every_habit_its_own_name():
    faults = {name for name, rule in KINDS["rail"].rules.items() if rule.group}
    assert faults == {habit.rule for habit in HABITS} - {None}
    assert len({habit.name for habit in HABITS}) == len(HABITS)


@pytest.mark.parametrize("level", RAIL_LEVELS, ids=lambda level: level.id)
def test_every_rubric_has_the_safety_rules_and_watches_each_vice_that_its_level_gives_a_chance(level):
    assert {*SAFETY.rules, *(habit.rule for habit in habits_for(level) if habit.rule)} <= level.rubric.rules.keys()


@slow
@pytest.mark.parametrize(
    ("level", "name"),
    [
        ("timetable", "overruns-and-backs"),
        ("rail-exam", "taps-acknowledge"),
        ("rail-exam", "line-speed-to-red"),
        ("rail-exam", "boards-first"),
        ("brake-test", "guesses"),
        ("emergency", "calm-stop"),
        ("emergency", "freezes"),
        ("emergency", "calls-at-once"),
        pytest.param("rail-exam", "guesses", marks=before_a_release),
        pytest.param("rail-exam", "overruns-and-backs", marks=before_a_release),
    ],
)
def test_a_habit_is_judged_rightly(level, name):
    trial = try_habit(load_level(level), name)
    assert trial.is_judged_rightly, trial


@slow
def test_the_vices_that_no_built_in_level_gives_a_chance_are_marked_where_one_does():
    train = small_level("freight").machine.model_dump(mode="json")
    train["consist"][0]["count"], train["consist"][1]["count"] = 4, 30
    gate = "level.world.gates=[{at_m = 90, outline_m = [[1.3, 0], [1.3, 5], [-1.3, 5], [-1.3, 0]]}]"
    levels = {
        "tears-apart": on_the_base(small_level(train, goals=[ONWARD])),
        "ignores-gauge": load_level("test-track", settings=[gate]),
    }
    for name, level in levels.items():
        assert name in [habit.name for habit in habits_for(level)] and try_habit(level, name).is_judged_rightly


@slow
@pytest.mark.parametrize("rule_book", [None, "harbour"])
def test_after_running_through_a_station_the_next_stop_counts_and_ends_the_run(rule_book):
    level = small_level(rules=["overshoot"], goals=CALLS, rule_book=rule_book, **LINE)
    referee = driven(level, "runs-through")
    assert [event.rule for event in referee.events] == ["failed_to_call", "stop"]
    assert (referee.outcome, referee.progress.met, referee.progress.missed) == ("failed", (False, True), (0,))
    assert progress_with(level.goals, [False, False], 0, misses(level, referee.events[:1])).current == 1


@slow
@pytest.mark.parametrize("name", ["stops-short", "hurries-off"])
def test_an_irregular_call_is_marked_and_the_duty_can_still_be_passed(name):
    referee = driven(on_the_base(small_level(goals=CALLS, **LINE)), name)
    assert ([event.rule for event in referee.events], referee.outcome) == (["irregular_call", "stop"], "passed")


@slow
def test_a_long_overrun_is_put_right_with_the_signallers_authority():
    referee = driven(on_the_base(small_level(goals=CALLS, rule_book="harbour", **LINE)), "overruns-and-asks")
    assert ([event.rule for event in referee.events], referee.outcome) == (["overrun", "stop", "stop"], "passed")


@slow
def test_a_duty_that_sends_the_train_back_needs_no_authority():
    level = on_the_base(small_level(goals=[{"kind": "stand", "from_m": 800, "to_m": 850}], rule_book="harbour"))
    with Run(level) as run:
        run.driver = built_in_driver("demo", run.level)
        run.advance(200_000)
    assert [event.rule for event in run.referee.events] == ["stand"]


@slow
@pytest.mark.parametrize(
    ("room", "speed", "brakes_after_s", "rules"),
    [
        (30, 80, 1.5, []),
        (150, 80, 1.5, []),
        (150, 80, 6, ["slow_reaction"]),
        (390, 80, 1.5, []),
        (390, 80, 4, ["slow_reaction"]),
        (390, 80, 9, ["slow_reaction", "signal_passed"]),
        (390, 30, 10, []),
    ],
)
def test_a_signal_that_goes_back_to_stop_is_an_emergency(room, speed, brakes_after_s, rules):
    watched = ["signal_passed", "slow_reaction", "emergency_brake", "fast_approach", "reckless_approach"]
    with Cab("emu", watched, speed=speed, rule_book=book(train_stop=True), signals=signals(1050 + room)) as cab:
        cab.to(1050)
        cab.hold(brakes_after_s, world_signal_a=1)
        assert cab.stop(emergency_brake=1)["signals_passed_at_stop"] == (room < 200 or "signal_passed" in rules)
    assert cab.rules == rules


@slow
def test_a_red_after_a_yellow_is_no_emergency():
    watched = ["signal_passed", "slow_reaction", "emergency_brake"]
    with Cab("emu", watched, speed=80, rule_book=book(), signals=signals(1150, 1600)) as cab:
        cab.to(1500, world_signal_b=1)
        cab.stop(emergency_brake=1)
    assert cab.rules == ["emergency_brake", "signal_passed"]
