"""The forklift by its keys, with the prompts that explain why it will not move."""

from dataclasses import replace

import pytest
from pytest import approx

from cabtime.run import Run
from cabtime_game.hud.forklift.prompts import ForkliftPrompts
from cabtime_game.keyboard.forklift import TORTOISE, ForkliftScheme
from cabtime_game.keyboard.keys import KeyMap, Keys
from cabtime_levels.catalogue import load_level
from tests.support.rigs import Rig, bricks, open_yard

FRAME = 0.02  # s


class Typist(Rig):
    """In an exam, so that the prompts are only those that say why the truck will not move."""

    def __init__(self, machine, **world):
        super().__init__(open_yard(settings=[f"level.machine={machine}", "level.exam=true"], **world))
        self.prompter = ForkliftPrompts(self.level)
        self.keys = Keys(KeyMap(), str.upper)
        self.scheme, self.held = ForkliftScheme(self.keys, self.level), self.declaration.initial_controls()

    def press(self, *keys, seconds=FRAME):
        """Holds the keys down for that time, and returns the prompt."""
        for key in keys:
            self.keys.change(key, True)
        for _ in range(round(seconds / FRAME)):
            self.scheme.update(self.held, self.sample, FRAME)
            self.keys.end_frame()
            self.hold(FRAME, **{control.name: self.held[control.name] for control in self.declaration.driver_controls})
            prompt = self.prompter(self.sample, (), self.keys.label)
        self.keys.release_all()
        return prompt


@pytest.mark.parametrize(("key", "advice"), [("g", "Fasten it with G"), ("o", "Sit down with O")])
def test_an_interlock_names_the_key_that_clears_it(key, advice):
    with Typist("three-wheel-20") as typist:
        typist.press("space", "f", key)
        assert advice in typist.press("w", seconds=0.6)
        assert abs(typist.sample["speed_m_s"]) < 0.01
        assert typist.press(key, "w", seconds=0.6) == ""
        assert typist.sample["speed_m_s"] > 0.1


def test_an_overload_a_burst_hose_and_a_flat_battery_are_explained():
    with Typist("three-wheel-20", loads=[bricks(mass_kg=2700)]) as typist:
        typist.press("space", "f")
        assert "too heavy" in typist.press("arrow_up", seconds=1.5)
        typist.set_controls({"fault_burst_hose": 1})
        assert "burst hose" in typist.press("arrow_up", seconds=0.2)
        typist.set_controls({"fault_flat_battery": 1})
        assert "will not lift" in typist.press("arrow_up", seconds=0.2)


def test_creep_holds_a_diesel_still_and_then_at_a_slow_walk():
    with Typist("diesel-30") as typist:
        typist.press("x")
        typist.press(seconds=0.4)
        typist.press("space", "f", seconds=1)
        assert abs(typist.sample["speed_m_s"]) < 0.01
        typist.press("w", seconds=3)
        assert typist.sample["speed_m_s"] == approx(0.45, abs=0.08)
        typist.press(seconds=1.2)
        assert abs(typist.sample["speed_m_s"]) < 0.01


def test_keys_shift_the_forks_and_show_the_gauges():
    with Typist("four-wheel-20") as typist:
        typist.press(",", "2", seconds=1)
        assert typist.sample["side_shift_m"] > 0.02
        assert typist.scheme.gauges == {"hydraulics"}


def test_an_exam_is_silent_until_the_driver_tries_to_move():
    with Typist("three-wheel-20") as typist:
        assert typist.press() == ""
        assert typist.press("w", seconds=0.1) == "The parking brake is on. Release it with SPACE."
        assert typist.press("space", "w", seconds=0.1).startswith("In neutral. Select forward with F")


@pytest.mark.slow
def test_a_truck_that_is_up_against_a_wall_is_told_to_back_off():
    with Typist("three-wheel-20", props=[{"kind": "wall", "at_m": [1.7, 0], "heading_deg": 90}]) as typist:
        assert "Select reverse with R" in typist.press("space", "f", "lshift", "w", seconds=3.5)


@pytest.mark.slow
def test_the_tortoise_switch_holds_a_walk():
    with Typist("three-wheel-20") as typist:
        typist.press("space", "f", "t", "w", seconds=2.5)
        assert typist.sample["speed_m_s"] * 3.6 == approx(5, abs=0.3)


@pytest.mark.parametrize(("y", "prompt"), [(8, ""), (12, "The arrows are 12 m to your right.")])
def test_a_driver_far_from_the_route_is_pointed_back_to_it(y, prompt):
    gates = [{"kind": "gate", "text": "Gate", "at_m": [x, 0], "via_m": [[-20, 0]]} for x in (20, 30)]
    with Rig(open_yard(gates, start={"at_m": [-30, 0]})) as rig:
        rig.drive(0.1, 0)
    rig.sample.values[[rig.declaration.columns[name] for name in ("chassis.x_m", "chassis.y_m", "fork_height_m")]] = (
        0,
        y,
        0.3,
    )
    assert ForkliftPrompts(rig.level)(replace(rig.sample), (False, False), str.upper) == prompt


def test_a_driver_who_must_corner_fast_is_told_to_switch_off_the_walking_pace():
    level = load_level("tip-over")
    met = tuple(goal.kind != "overturn" for goal in level.goals)
    with Run(level) as run:
        run.set_controls({"parking_brake": 0, "direction": 1, "seat_belt": 1})
        run.advance(50)
        assert ForkliftPrompts(level, lambda: TORTOISE)(run.sample, met, str).endswith("Switch it off with tortoise.")
