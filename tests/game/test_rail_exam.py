"""A train's exam: what its screen shows and hides, the guard's part in the brake test, and the route card."""

import pytest

from cabtime_core.link import Verdict
from cabtime_core.rail.rule_book import REPORTS
from cabtime_game.cockpit import Cockpit
from cabtime_game.hud.gauge import Situation
from cabtime_game.hud.rail.crew import APPLIED, RELEASED, Crew, Guard
from cabtime_game.hud.rail.gauges import rail_gauges
from cabtime_game.keyboard.keys import KeyMap, Keys
from cabtime_game.keyboard.rail import RailScheme
from cabtime_game.screens import briefing, route_card
from cabtime_levels.catalogue import load_level
from cabtime_levels.kinds import deal
from tests.game.test_rail_cockpit import RAIL_LEVELS, on_screen
from tests.support.candidate import diagnosis
from tests.support.learner import Learner
from tests.support.railways import Cab, book, small_level
from tests.support.watched_game import texts

# Where the lamps, the dials and the figures are at 1280 × 720: left, top, right, bottom.
DESK = 365, 478, 915, 720


def kinds(level, replay=False):
    return {type(gauge).__name__ for gauge in rail_gauges(level, RailScheme(Keys(KeyMap(), str), level), replay)}


@pytest.mark.slow
@pytest.mark.parametrize("name", RAIL_LEVELS)
def test_any_level_set_as_an_exam_has_no_aid_and_nothing_over_its_desk(name):
    level = load_level(name, settings=["level.exam=true"])
    assert kinds(level) <= {"Crew", "SwitchPanel", "Timetable"}
    assert "RailInstruments" in kinds(level, replay=True)
    for gauge in Cockpit(level, Keys(KeyMap(), str)).gauges:
        x, y = 16 + gauge.anchor[0] * (1248 - gauge.width), 16 + gauge.anchor[1] * (688 - gauge.height)
        assert x + gauge.width <= DESK[0] or x >= DESK[2] or y + gauge.height <= DESK[1], type(gauge).__name__


@pytest.mark.slow
def test_a_vehicle_with_no_desk_has_its_speed_on_a_panel_but_no_limit_or_distance():
    with Learner("first-stop", "box-wagon", ["level.exam=true"]) as learner:
        shown = on_screen(learner)
        assert "0" in shown and not [text for text in shown if text.endswith((" m", " km")) and text[0].isdigit()]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("machine", "vehicle", "defect"),
    [(*place, defect) for place in (("intercity", 2), ("intercity", 7), ("freight", 18)) for defect in REPORTS[1:]]
    + [("heavy-freight", 30, defect) for defect in ("sound", "isolated_brake", "stuck_brake")],
)
def test_the_desk_and_the_guard_tell_every_defect_apart(machine, vehicle, defect):
    """The heavy freight is so long that the channels have only the mean of two or three wagons."""
    cues = [{"kind": "fault", "name": defect.replace("sound", "none"), "vehicle": vehicle}]
    with Cab(machine, cues=cues, start_m=2000) as cab:
        guard = Guard(cab.level)

        def pipe_bar():
            return round(cab.sample["brake_pipe_pa"] / 1e5, 1)

        def first_word(step, **controls):
            while not guard.reports.get(step):
                cab.hold(0.5, **controls)
                guard.watch(cab.sample)
                assert cab.sample.time_s < 400

        before = pipe_bar()
        cab.hold(20, parking_brake=1, brake_cut_off=1)
        fall = round(before - pipe_bar(), 1)
        first_word(APPLIED, brake_cut_off=0, brake=1)
        applied = pipe_bar()
        first_word(RELEASED, brake=0)
        assert diagnosis(fall, applied, guard.reports) == defect, (fall, guard.reports)
        if machine == "intercity" and defect.endswith("brake"):
            assert f"vehicle {vehicle}." in " ".join(guard.reports.values())


@pytest.mark.slow
def test_the_shunter_calls_the_distance_to_wagons_behind():
    cuts = [{"name": "vans", "train": "box-wagon", "front_m": 900}]
    with Cab("diesel", goals=[{"kind": "couple", "cut": "vans"}], cuts=cuts) as cab:
        cab.hold(0.1, direction=-1)
        crew = Crew(cab.level)
        crew.show(Situation(cab.sample, Verdict(cab.referee.progress, ())))
        assert 75 < cab.sample["train_rear_m"] - 900 < 100
        assert set(texts(crew.canvas.node)) == {"SHUNTER", "100 m to go."}


def card(level):
    return [(entry.at_m, entry.text) for page in route_card.pages(level) for entry in page.entries]


def test_the_route_card_has_the_line_and_the_timetable_and_nothing_that_the_seed_decides():
    level = load_level("rail-exam")
    lines = card(deal(level, 0))
    assert {(8100, "Signal V8"), (5500, "Warning board for 60 km/h"), (6100, "Temporary limit 60 km/h")} <= set(lines)
    assert (4750, "Valley Halt: arr. 8:00, dep. 8:20, stop within 10 m") in lines
    assert lines == card(level.model_copy(update={"cues": ()}))
    assert not [text for _, text in card(load_level("emergency")) if "tree" in text.lower()]


@pytest.mark.slow
@pytest.mark.parametrize("name", RAIL_LEVELS)
def test_any_level_has_a_card_that_names_its_stations(name):
    level, shown = load_level(name), []
    route_card.route_card(shown.append, level, {"Back": print})
    assert shown[0].height <= 688
    assert all(any(station.name in text for _, text in card(level)) for station in level.world.stations)


def test_a_long_lines_card_loses_nothing_and_one_key_turns_all_its_pages():
    places = [*range(1500, 1560, 2), *range(2000, 190_000, 1200)]
    line = {"format": 1, "segments": [{"kind": "straight", "length_m": 200_000}]}
    level = small_level(track=line, rule_book=book(), signals=[{"name": f"s{at}", "at_m": at} for at in places])
    pages, shown, seen = route_card.pages(level), [], []
    assert [page.from_m for page in pages] == [0, *(page.to_m for page in pages[:-1])] and pages[-1].to_m == 200_000
    route_card.route_card(shown.append, level, {"Back": print})
    shown[-1].command("left")
    for _ in pages:
        seen += [entry.text for entry in pages[len(shown) - 1].entries]
        assert f"{len(shown)} / {len(pages)}" in texts(shown[-1].canvas.node)
        shown[-1].command("accept")
    assert [text for text in seen if text.startswith("Signal")] == [f"Signal S{at}" for at in places]
    assert max(len(page.entries) for page in pages) <= route_card.ROWS * route_card.COLUMNS


def test_the_card_comes_between_the_marking_sheet_and_the_briefing_and_can_be_seen_again():
    shown = []
    briefing.brief(shown.append, load_level("rail-exam"), str, print, print, None)
    for command in "accept", "accept", "left", "accept", "back":
        shown[-1].command(command)
    assert [panel.name for panel in shown] == ["marking", "route", "briefing", "route", "briefing"]
