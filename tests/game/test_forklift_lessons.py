"""A trainee who only obeys the prompts, by keys and with a person's delay, gets through."""

import pytest

from cabtime_levels.catalogue import load_level
from tests.support.reader import Reader
from tests.support.rigs import open_yard

pytestmark = pytest.mark.slow


def two_step(reader, prompt, actions):
    """Where one prompt names two things to do in turn, or leaves the pedal unsaid."""
    lately = reader.samples[-300:]
    if "look left" in prompt.lower():
        return ["look_left" if reader.sample.time_s % 1.6 < 0.8 else "look_right"]
    if "past 30" in prompt:
        return ["steer_right" if any(each["steer_angle_rad"] > 0.6 for each in reader.samples) else "steer_left"]
    if "Then hold" in prompt:
        return ["brake" if any(each["speed_m_s"] > 1.6 for each in lately) else "accelerate"]
    if "Let go of" in prompt:
        return ["brake"]
    if "and let go." in prompt:
        return actions * (reader.sample["fork_height_m"] < 0.5)
    if "turn right" in prompt or "tail swings" in prompt:
        return ["creep", "accelerate", actions[-1]]
    return actions or ["creep", "accelerate"] * any(words in prompt for words in ("Back", "Drive on,"))


def test_each_control_is_taught_in_turn():
    level = load_level("controls")
    drills = next(index for index, goal in enumerate(level.goals) if goal.kind != "practise")
    with Reader(level.model_copy(update={"goals": level.goals[:drills]}), choose=two_step) as reader:
        reader.play(90)
    assert reader.referee.outcome == "passed" and not reader.referee.score, reader.prompts[-5:]


def test_the_prompts_lead_to_every_item_and_the_meters_show_what_is_felt():
    faults = "level.faults=[{name='weak_brake'}, {name='leaking_cylinder'}]"
    with Reader(load_level("inspection", settings=[faults, "level.chance.defects=[0,0]"]), choose=two_step) as reader:
        reader.play(120)
    missed = [event.text for event in reader.events if event.group]
    assert all(reader.referee.progress.met)
    assert missed == ["Missed a defect: the brakes", "Missed a defect: the lift"]
    braking, sunk = (next(text for _, text in reader.prompts if words in text) for words in ("meter read", "sank by"))
    assert int(braking.split()[4].rstrip("%")) < 20 and int(sunk.split()[4]) > 2


def test_the_edge_can_be_felt_and_left_before_the_truck_is_tipped_over():
    level = load_level("tip-over", settings=["level.world.start.at_m=[5.05,0]"])  # with the forks in the bricks
    with Reader(level.model_copy(update={"goals": (level.goals[0], *level.goals[-2:])}), choose=two_step) as reader:
        reader.play(60)
    assert reader.rules == ["practise", "lean", "overturn"], reader.prompts[-5:]


def test_a_pallet_is_moved_to_a_higher_beam_without_a_fault():
    goals = [
        {"kind": "pick_up", "text": "Take", "load": "drums"},
        {"kind": "place", "text": "Stack", "load": "drums", "at_m": [5, 0], "size_m": [1.5, 1.8], "elevation_m": 2.6},
        {"kind": "gate", "text": "Leave", "at_m": [2.6, 0], "heading_deg": 180, "reverse": True},
    ]
    level = open_yard(
        goals,
        settings=["level.machine=three-wheel-20"],
        rubric="forklift-lesson",
        loads=[{"name": "drums", "mass_kg": 800, "at_m": [5, 0], "elevation_m": 1.3}],
        racking=[{"name": "row", "at_m": [5, 0], "heading_deg": 90, "bays": 1, "beams_m": [1.3, 2.6], "depth_m": 0.9}],
    )
    with Reader(level, choose=two_step) as reader:
        reader.play(100)
    assert reader.rules == ["pick_up", "place", "gate"]
