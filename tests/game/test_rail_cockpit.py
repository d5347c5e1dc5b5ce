"""A train by keyboard, and what the screen tells its driver."""

import pytest

from cabtime_core.link import Verdict
from cabtime_core.measures import use
from cabtime_game.cockpit import Cockpit
from cabtime_game.hud.rail.line_ahead import LineAhead
from cabtime_game.hud.rail.timetable import Timetable
from cabtime_game.keyboard.fittings import fitted
from cabtime_game.keyboard.keys import KeyMap, Keys
from cabtime_game.keyboard.rail import PANEL, RailScheme
from cabtime_levels.catalogue import LIBRARY, load_level
from cabtime_levels.rail.stopping import Stopping
from tests.support.learner import Learner
from tests.support.watched_game import texts

RAIL_LEVELS = [name for name in LIBRARY.names("level") if 'kind = "rail"' in LIBRARY.find("level", name).read_text()]
AT_SPEED = "level.world.start_speed_kmh=60", "level.goals=[]", "level.cues=[]", "level.world.services=[]"


def on_screen(learner, gauge=None):
    cockpit = Cockpit(learner.run.level, learner.keys)
    cockpit.show(learner.run.sample, Verdict(learner.run.referee.progress, ()))
    shown = [each for each in cockpit.gauges if gauge is None or isinstance(each, gauge)]
    return [text for each in shown for text in texts(each.canvas.node)]


def test_every_press_moves_a_handle_one_of_its_own_notches_even_within_one_frame():
    with Learner("shunting") as learner:

        def after(keys):
            for key in keys:
                learner.press(key, frames=0)
            learner.press(frames=2)
            return learner["power"], learner["brake"], learner["emergency_brake"]

        assert after("ww") == (2 / 8, 0, 0)
        assert after("sss") == (0, 1 / 7, 0)
        assert after("s" * 20) == (0, 1, 0)
        assert after("c") == (0, 0, 0)
        assert after(["w", "arrow_right"]) == (0, 0, 0) and learner["dynamic_brake"] == 1 / 8


def test_a_cab_has_only_the_fittings_of_its_train_and_no_two_share_a_key():
    has = {name: {each.control for each in fitted(load_level(name))} for name in ("signals", "shunting")}
    assert has["signals"] == {"doors", "parking_brake", "sand", "call_signaller"}
    assert (
        has["shunting"] >= {"independent_brake", "couple", "uncouple", "throw_switch"}
        and "doors" not in has["shunting"]
    )
    keys, common = KeyMap().model_dump(), ["horn", "view", "look_left", "look_right", "look_back", "mark_moment"]
    for name in ("shunting", "brake-test", "signals"):
        scheme = RailScheme(Keys(KeyMap(), str), load_level(name))
        actions = [action for row, _ in scheme.HELP + scheme.own_help for action in row] + common + list(PANEL)
        assert len({keys[action] for action in actions}) == len(actions)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["shunting", "signals"])
def test_someone_who_only_presses_the_keys_that_the_prompts_name_passes(name):
    with Learner(name) as learner:
        learner.obey(until=lambda learner: learner.run.sample.time_s > 900)
        referee = learner.run.referee
        assert referee.completed, learner.told[-5:]
        assert not [event.text for event in referee.events if event.group == "safety"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "keys", "reason"),
    [
        ("signals", ["d"], "doors are open"),
        ("signals", ["space"], "emergency brake is on"),
        ("signals", ["p"], "parking brake is on"),
        ("signals", ["n"], "neutral"),
        ("brake-test", ["arrow_down"], "locomotive brake is on"),
        ("brake-test", ["arrow_right"], "dynamic brake cuts"),
    ],
)
def test_an_exam_says_what_holds_the_train_and_doing_as_it_says_moves_it(name, keys, reason):
    with Learner(name, settings=["level.exam=true", "level.cues=[]"]) as learner:
        assert learner.run.level.exam
        learner.press("f")
        learner.press(*keys)
        learner.press("w", frames=10)
        assert reason in learner.prompt
        learner.obey(until=lambda learner: learner["speed_m_s"] > 0.1 or learner.run.sample.time_s > 90)
        assert learner["speed_m_s"] > 0.1, learner.told


@pytest.mark.slow
def test_an_exam_names_the_alarm_that_sounds_but_not_its_key_and_explains_the_penalty():
    with Learner("signals", settings=[*AT_SPEED, "level.exam=true", "level.world.start_m=2600"]) as learner:
        learner.press("f")
        learner.obey(until=lambda learner: learner["protection"])
        assert learner.told[-1][2].endswith("sounds.")
        assert not [prompt for _, _, prompt, _ in learner.told if "<" in prompt]
        assert "went unanswered" in learner.prompt
        learner.obey(until=lambda learner: not learner["protection"] or learner.run.sample.time_s > 120)
        assert learner.told[-1][2].endswith("Reset it with <a>.")


def test_an_exam_does_not_urge_on_a_driver_who_is_testing_the_brake():
    with Learner("rail-exam") as learner:
        for key in "pis":
            learner.press(key, frames=2)
            assert learner.prompt == ""


def test_the_timetable_does_not_hold_a_train_at_one_station_for_the_next_ones_departure():
    with Learner("rail-exam") as learner:
        learner.press("d", frames=10)
        assert learner["doors_open"] and any("Due in" in text for text in on_screen(learner, Timetable))


def test_the_strip_names_a_station_that_is_close_by_its_signal():
    with Learner("rail-exam", settings=["level.world.start_m=3000", "level.exam=false"]) as learner:
        assert {"Valley Halt", "V5"} <= set(on_screen(learner, LineAhead))


@pytest.mark.slow
def test_a_slow_driver_who_keeps_the_power_on_until_told_to_brake_stops_short_of_a_red():
    """The signal at 1050 m protects a goods train."""
    with Learner("signals", settings=["level.world.start_m=400", "level.world.start_speed_kmh=55"]) as learner:
        learner.press(*"fwww")
        learner.obey(
            until=lambda learner: learner["speed_m_s"] < 3 or learner["distance_m"] > 1050,
            hesitation_s=1.2,
            heeds=lambda prompt: "soon" not in prompt and "Nearing" not in prompt,
        )
        assert learner["distance_m"] < 1050 and not learner["applied_emergency_brake"], learner.told


@pytest.mark.slow
def test_a_call_from_too_far_short_of_a_red_is_answered():
    with Learner("signals", settings=["level.exam=true", "level.world.start_m=800"]) as learner:
        learner.press("l", "s", "s")
        learner.obey(until=lambda learner: "Calling" not in learner.prompt)
        assert "Draw up to the signal" in learner.prompt


@pytest.mark.slow
@pytest.mark.parametrize("machine", ["emu", "intercity", "freight"])
def test_the_arrow_shows_where_the_train_then_stops(machine):
    """It is read three seconds after the handle is set."""
    line = "level.world.track.segments=[{kind='straight',length_m=20000,gradient_permille=-8}]"
    settings = [line, *AT_SPEED, "level.world.rule_book.vigilance.lamp_s=600", "level.world.signals=[]"]
    with Learner("heavy-freight", machine, settings) as learner:
        learner.press(*"ssss", frames=30)
        start, shown = learner["distance_m"], Stopping(learner.run.level).distance(learner.run.sample)
        while learner["speed_m_s"] > 0.05:
            learner.press(frames=10)
        assert shown == pytest.approx(learner["distance_m"] - start, rel=0.15)


@pytest.mark.parametrize(("start", "aspects"), [(500, []), (700, ["Stop"])])
def test_the_strip_shows_an_aspect_only_within_sight_of_it(start, aspects):
    """The signal at 1050 m protects a goods train, and can be read from 400 m."""
    with Learner("signals", settings=[f"level.world.start_m={start}"]) as learner:
        shown = on_screen(learner, LineAhead)
        assert [text for text in shown if text in ("Stop", "Caution", "Clear")] == aspects
        assert ("H2" in shown) != bool(aspects)


@pytest.mark.slow
@pytest.mark.parametrize("name", RAIL_LEVELS)
def test_no_gauge_covers_another(name):
    cockpit = Cockpit(load_level(name), Keys(KeyMap(), str))
    boxes = [
        (type(each).__name__, x, y, x + each.width, y + each.height)
        for each in cockpit.gauges
        for x, y in [(each.anchor[0] * (1248 - each.width), each.anchor[1] * (688 - each.height))]
        if type(each).__name__ != "Prompt"
    ]
    for index, (one, left, top, right, bottom) in enumerate(boxes):
        for other, *box in boxes[:index]:
            assert right <= box[0] or box[2] <= left or bottom <= box[1] or box[3] <= top, (one, other)


def test_gauges_read_in_the_players_units():
    with Learner("brake-test", settings=["level.cues=[]"]) as learner:
        assert {"5.0", "tail 5.0 bar"} <= set(on_screen(learner))
        use("imperial")
        try:
            assert {"73", "tail 72.5 psi"} <= set(on_screen(learner))
        finally:
            use("metric")
