"""The coach, the fork sight and the referee agree."""

import re
from dataclasses import replace
from itertools import product

import pytest

from cabtime.run import Run
from cabtime_game.hud.forklift.fork_aim import readings
from cabtime_game.hud.forklift.prompts import ForkliftPrompts
from cabtime_game.hud.forklift.stalls import Stalls
from cabtime_levels.catalogue import load_level
from cabtime_levels.drivers import built_in_driver
from cabtime_levels.forklift.aiming import aim
from tests.support.reader import Reader
from tests.support.rigs import Rig, bricks, open_yard
from tests.support.whole import before_a_release

# What the sight must show while the coach says a thing, and what it must not.
AGREEMENT = {
    "<lift>": ("Raise", None),
    "<lower>": ("Lower", None),
    "<tilt_back>": ("Tilt back", None),
    "<tilt_forward>": ("Tilt forward", None),
    "<accelerate>|<forward>|Drive on|Line up|drive in": ("Forward", "Raise|Lower|Tilt (back|forward)"),
    "Back (straight|off)|Select reverse|backward": ("Back", "Raise|Lower|Tilt (back|forward)"),
    "are in line|Creep in|Nearly there": ("In line.*Square", None),
    "out of line|Line up": ("Left|Right|Turn", None),
}
LESSONS = (
    "controls",
    "yard",
    "chicane",
    "stacking",
    "trailer",
    "ramps",
    "pedestrians",
    "awkward-loads",
    "tip-over",
    "shift",
)


def check_agreement(level, sample, progress, prompt):
    """Returns the sight's task, if it shows one."""
    if not (now := aim(level, sample, progress.current)):
        return None
    sight = " ".join(text for text, _ in readings(now))
    for says, (shows, never) in AGREEMENT.items():
        if re.search(says, prompt):
            assert re.search(shows, sight) and not (never and re.search(never, sight)), (sample.time_s, prompt, sight)
    return now.task


def follow(level, driver):
    tasks = set()
    with Run(level, 1) as run:
        run.driver, coach = built_in_driver(driver, run.level, 1), ForkliftPrompts(run.level)
        stalls = Stalls(run.level.machine)
        while not run.referee.over:
            run.advance(50)
            prompt = coach(run.sample, run.referee.progress.met, "<{}>".format)
            if not stalls(run.sample):
                tasks.add(check_agreement(run.level, run.sample, run.referee.progress, prompt))
    return tasks


@pytest.mark.slow
def test_the_coach_and_the_sight_agree_throughout_a_learners_stacking():
    goals = [
        {"kind": "pick_up", "text": "Take", "load": "bricks"},
        {"kind": "place", "text": "Stack", "load": "bricks", "at_m": [10, 0], "size_m": [1.5, 1.8], "elevation_m": 1.3},
    ]
    racking = [{"name": "row", "at_m": [10, 0], "heading_deg": 90, "bays": 1, "beams_m": [1.3], "depth_m": 0.9}]
    level = open_yard(goals, rubric="forklift-lesson", loads=[bricks([4.5, 0], 500)], racking=racking, size_m=[30, 12])
    assert follow(level, "novice") >= {"approach", "enter", "lift", "place", "land"}


@before_a_release
@pytest.mark.parametrize(("name", "driver"), list(product(LESSONS, ("demo", "novice"))))
def test_the_coach_and_the_sight_agree_throughout_every_lesson(name, driver):
    follow(load_level(name), driver)


@pytest.mark.parametrize(("laden", "beam"), list(product((False, True), (None, 2.6))))
def test_they_agree_wherever_the_truck_stands_and_however_high_its_forks_are(laden, beam):
    place = {"at_m": [8, 0]} | ({"elevation_m": beam} if beam else {})
    goal = {"kind": "place", "size_m": [1.5, 1.8], **place} if laden else {"kind": "pick_up"}
    racking = [{"name": "row", "at_m": [8, 0], "heading_deg": 90, "bays": 1, "beams_m": [2.6], "depth_m": 0.9}]
    loads = [bricks(mass_kg=500) | ({} if laden else place)]
    with Rig(open_yard([goal | {"text": "Go", "load": "bricks"}], loads=loads, racking=racking)) as rig:
        rig.hold(0.8, lift=0.5)
        start = rig.drive(0.6, 0, lift=0)[-1]
    columns, tasks = start.declaration.columns, set()
    parts = ["carriage", *["load_bricks"] * laden]
    ways = product(
        (2, 4, 4.8, 5.4, 6, 6.8, 7.05), (0, 0.11, 0.5), (0.06, 0.08, 0.3, 1.2, 2.68, 2.85), (0, -0.07), (1, -1)
    )
    for x, y, height, tilt, direction in ways:
        sample = replace(start, values=start.values.copy())
        sample.values[[columns[f"{part}.x_m"] for part in ("chassis", *parts)]] += x
        sample.values[[columns[f"{part}.y_m"] for part in ("chassis", *parts)]] += y
        rising = ["fork_height_m", *(f"{part}.z_m" for part in parts)]
        sample.values[[columns[name] for name in rising]] += height - start["fork_height_m"]
        sample.values[[columns["tilt_rad"], columns["direction"]]] = tilt, direction
        prompt = ForkliftPrompts(rig.level)(sample, (False,), "<{}>".format)
        tasks.add(check_agreement(rig.level, sample, rig.referee.progress, prompt))
    assert tasks >= {"approach", "realign", *(("place", "land") if laden else ("enter", "lift"))}


def drives_on(reader, prompt, actions):
    """Holds the accelerator down unless told anything, and lets everything go if told to ease off."""
    if "left and right" in prompt:
        return ["look_left" if reader.sample.time_s % 1 < 0.5 else "look_right"]
    if "Ease off" in prompt or "roll to a walk" in prompt:
        return []
    if "Drive on" in prompt:
        return ["accelerate"]
    return actions or ["accelerate"] * (not prompt and reader.sample.time_s > 1)


def errand(distance_m, *first, **world):
    gate = {"kind": "gate", "text": "Gate", "at_m": [distance_m, 0], "heading_deg": 180 * (distance_m < 0)}
    return open_yard([*first, gate], rubric="forklift-lesson", belt_fastened=False, **world)


@pytest.mark.slow
def test_a_beginner_who_holds_the_accelerator_down_is_told_in_time_to_keep_within_the_limit():
    with Reader(errand(40), choose=drives_on) as reader:
        reader.play(60)
    assert reader.rules == ["gate"], reader.prompts
    assert any("Ease off" in prompt for _, prompt in reader.prompts)


@pytest.mark.slow
def test_one_who_dawdles_is_told_to_look_again_to_level_their_head_and_to_let_the_horn_go():
    def dawdles(reader, prompt, actions):
        now = reader.sample
        if "Release" in prompt and now.time_s < 18:
            return []
        if now.machine.x > 1 and not any("sky" in told for _, told in reader.prompts):
            return ["look_up", "accelerate"]
        if now.machine.x > 6 and not any("horn go" in told for _, told in reader.prompts):
            return ["horn"]
        return drives_on(reader, prompt, actions)

    with Reader(errand(16), choose=dawdles) as reader:
        reader.play(60)
    assert reader.rules == ["gate"], reader.prompts
    assert all(any(words in prompt for _, prompt in reader.prompts) for words in ("sky", "horn go"))


@pytest.mark.slow
def test_the_driver_of_a_load_that_hides_the_way_is_sent_backward():
    tall = bricks(mass_kg=500) | {"size_m": [1.2, 1.2, 1.95]}
    with Reader(
        errand(-6, {"kind": "pick_up", "text": "Take", "load": "bricks"}, loads=[tall]), choose=drives_on
    ) as reader:
        reader.play(40)
    assert reader.rules == ["pick_up", "gate"], reader.prompts


@pytest.mark.slow
def test_the_coach_keeps_within_a_schools_stricter_limits():
    limits = {
        "forks_high": {"height_m": 0.14, "distance_m": 1},
        "travel_tilt": {"back_deg": 4, "distance_m": 1},
        "load_not_heeled": {"gap_m": 0.06},
        "far_from_face": {"gap_mm": 80},
    }
    rules = {rule: {"thresholds": thresholds} for rule, thresholds in limits.items()}
    goals = [
        {"kind": "pick_up", "text": "Take", "load": "bricks"},
        {"kind": "place", "text": "Set", "load": "bricks", "at_m": [10, 0], "size_m": [1.8, 1.8], "against_face": True},
    ]
    wall = {"kind": "wall", "at_m": [11.05, 0], "size_m": [4, 0.3, 1.6], "heading_deg": 90}
    rubric = {"format": 1, "extends": "forklift-exam", "rules": rules}
    with Reader(open_yard(goals, rubric=rubric, loads=[bricks([3, 0], 500)], props=[wall]), choose=drives_on) as reader:
        reader.play(90)
    assert reader.rules == ["pick_up", "place"], reader.prompts


@pytest.mark.slow
def test_one_who_never_lets_the_accelerator_up_is_still_told_to_belt_up_and_look_first():
    class Eager(Reader):
        def frame(self, down):
            super().frame({*down, "w"})

    with Eager(errand(4), choose=drives_on) as reader:
        reader.play(20)
    assert reader.rules == ["gate"], reader.prompts
