"""The coach and the referee agree about braking, and about setting back."""

import pytest

from cabtime.run import Run
from cabtime_game.hud.rail.prompts import RailPrompts
from cabtime_levels.catalogue import load_level
from cabtime_levels.drivers import built_in_driver
from tests.support.learner import Learner
from tests.support.railways import Cab, book, signals, small_level

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["timetable", "long-descent"])
def test_the_demo_is_never_told_to_brake_more(name):
    with Run(load_level(name)) as run:
        run.driver, prompts = built_in_driver("demo", run.level), RailPrompts(run.level)
        while not run.referee.over:
            run.advance(200)
            assert "more brake" not in prompts(run.sample, run.referee.progress.settled, str), run.sample.time_s


@pytest.mark.parametrize("machine", ["emu", "intercity", "freight"])
def test_more_brake_is_asked_for_only_if_the_train_would_run_past(machine):
    with Cab(machine, speed=60) as cab:
        end = cab.stop(brake=5 / 7)["distance_m"]

    def asks_for_more(mark):
        prompts = RailPrompts(
            small_level(machine, goals=[{"kind": "stop", "station": "A"}], stations=[{"name": "A", "stop_m": mark}])
        )
        return any("more brake" in prompts(sample, (False,), str) for sample in cab.samples[::20])

    assert not asks_for_more(end) and asks_for_more(end - 15)


def test_after_a_long_overrun_the_prompts_lead_back_to_the_mark_with_authority():
    with Learner("wet-leaves", settings=["level.world.start_m=3950", "level.world.slippery=[]"]) as learner:
        learner.press("f", "w", "w", frames=1)
        while learner["distance_m"] < 4000:
            learner.press(frames=1)
        learner.obey(until=lambda learner: learner.run.referee.progress.current != 0 or learner.run.sample.time_s > 300)
        rules = [event.rule for event in learner.run.referee.events]
        assert "overrun" in rules and "stop" in rules and "wrong_direction" not in rules, learner.told


def test_the_coach_has_the_signaller_called_after_a_red_that_no_brake_could_stop_for():
    with Cab(speed=40, rule_book=book(), signals=signals(1030)) as cab:
        cab.to(1020)
        cab.stop(world_signal_a=1, brake=1)
        cab.hold(1)
    prompts = RailPrompts(cab.level)
    assert [prompts(sample, (), str) for sample in cab.samples][-1] == "Call the signaller with call_signaller."


def test_the_coach_calls_for_the_emergency_brake_when_a_signal_goes_back():
    cues = "level.cues=[{kind='signal', name='h5', order='held', before_m=150}]"
    start = ["level.world.start_m=3050", "level.world.start_speed_kmh=45", "level.world.services=[]"]
    with Learner("signals", settings=[cues, *start, "level.goals=[]"]) as learner:
        learner.obey(until=lambda learner: learner["emergency_brake"] or learner["distance_m"] > 3300)
        assert "gone back" in learner.told[-1][2]
