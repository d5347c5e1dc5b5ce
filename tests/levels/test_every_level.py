"""One set of checks over all built-in levels."""

import math

import numpy as np
import pytest

from cabtime.headless import drive
from cabtime.run import Run
from cabtime_core.launcher import RunRequest
from cabtime_levels.catalogue import LIBRARY, adjusted, built_in_levels, chosen_option, load_level
from cabtime_levels.drivers import built_in_driver
from cabtime_levels.forklift.tasks.weights import is_too_heavy
from cabtime_levels.kinds import deal, has_goals
from cabtime_levels.level import Level
from cabtime_levels.referee import Referee
from cabtime_telemetry.records import Records
from tests.support.whole import WHOLE

every_level = pytest.mark.parametrize("name", LIBRARY.names("level"))
with_goals = pytest.mark.parametrize("name", [level.id for level in built_in_levels() if has_goals(level)])

IDLE_SECONDS = 10

# How far [s] each demo is driven a second time. To its end takes ten CPU minutes more.
REPEATED_S = math.inf if WHOLE else 20


@every_level
def test_it_stands_alone_once_loaded_and_once_dealt(name):
    for level in (loaded := load_level(name), dealt := deal(loaded, 7)):
        assert LIBRARY.check(Level, level.model_dump(mode="json"), "dump") == level
    assert deal(dealt, 7) == dealt == deal(loaded, 7)


@every_level
def test_each_option_can_be_chosen(name):
    level = load_level(name)
    for choice in level.choices:
        for option in range(len(choice.options)):
            assert chosen_option(adjusted(level, [choice.setting(option)]), choice) == option


def test_each_course_opens_level_by_level_and_tells_its_story():
    levels, passed = built_in_levels(), set()
    assert len(levels) >= 20
    for level in levels:
        assert passed.issuperset(level.requires), level.id
        passed.add(level.id)
        if has_goals(level) and not level.choices:
            assert level.story and level.ending and level.par_time_s < level.time_limit_s, level.id
            assert level.exam or 60 <= level.par_time_s <= 600, level.id
    assert [level.id for level in levels if level.exam] == ["forklift-exam", "rail-exam"]


@pytest.mark.slow
@with_goals
def test_the_demo_passes_alike_twice_and_its_stored_log_is_judged_alike(name):
    run = drive(RunRequest(load_level(name)), "demo")
    log = Records().log(run.run_id)
    level, faults = log.header.level, [event.text for event in run.events if event.group]
    assert (run.outcome, faults) == ("passed", [])
    assert len(log.goals_met) == len(level.goals)
    assert run.sim_seconds <= (level.par_time_s or level.time_limit_s)

    referee = Referee(level)
    with Run(load_level(name)) as again:
        again.driver = built_in_driver("demo", again.level)
        for stored in log.samples():
            referee.judge(stored)
            if stored.time_s <= REPEATED_S:
                again.advance(stored.step - again.step)
                assert np.array_equal(again.sample.values, stored.values)
    assert (referee.events, referee.outcome) == (run.events, "passed")
    assert again.referee.events == [event for event in run.events if event.time_s <= REPEATED_S]
    if name == "yard":
        check_that_two_tonnes_rode_the_lap_within_five_millimetres(log, run)


def check_that_two_tonnes_rode_the_lap_within_five_millimetres(log, run):
    assert run.score == 5 * 8 + 5 + 3
    aloft = [sample for sample in log.samples() if sample.pose("load_bricks").z > 0.02]
    places = np.array([sample.pose("carriage").to_local(sample.pose("load_bricks").position) for sample in aloft])
    assert aloft[-1].time_s - aloft[0].time_s > 50
    moved_mm = 1000 * np.linalg.norm(places - places[0], axis=1).max()
    print(f"The load moved {moved_mm:.2f} mm on the forks.")
    assert moved_mm < 5


@pytest.mark.slow
@with_goals
def test_idling_does_not_pass(name):
    """The limit is cut short, so this also shows that nothing is about to be met."""
    level = load_level(name, settings=[f"level.time_limit_s={IDLE_SECONDS}"])
    run = drive(RunRequest(level), "idle")
    assert (run.outcome, run.events[-1].fails) == ("failed", True)
    assert Records().log(run.run_id).goals_met == []


@pytest.mark.slow
@pytest.mark.parametrize("name", ["yard", "pedestrians", "first-stop", "test-track"])
def test_looking_between_samples_changes_nothing(name):
    ends = []
    for looking in (False, True):
        with Run(load_level(name)) as run:
            run.driver = built_in_driver("demo", run.level)
            for _ in range(600):
                run.advance(5)
                if looking:
                    run.observe()
        ends.append(run.sample.values.tolist())
    assert ends[0] == ends[1]


@with_goals
def test_no_lesson_asks_for_a_lift_that_the_data_plate_forbids(name):
    level = deal(load_level(name), 0)
    asked = [level.world.load(goal.load) for goal in level.goals if goal.kind in ("pick_up", "place")]
    assert [load.name for load in asked if is_too_heavy(level.machine, load)] == []
