"""The controllers' screens, without a window."""

import pytest

from cabtime_game.screens import controls as screens
from tests.game.devices.virtual import CROSS, THROTTLE, Virtual, sdl2


class Screen:
    def __init__(self, devices):
        self.devices, self.saved, self.left = devices, [], []
        screens.controls(
            lambda panel: setattr(self, "panel", panel), devices, self.saved.append, lambda: self.left.append(1)
        )

    def frames(self, count=2):
        for _ in range(count):
            self.panel.tick()
            for signal in self.devices.poll():
                if signal != "unplugged":
                    self.panel.command(signal)
        return self.panel.name

    def click(self, label, across=0.5):
        x, y, width, height = next(widget.rect for widget in self.panel.widgets if widget.label == label)
        self.panel.click(x + across * width, y + height / 2)
        return self.frames()

    @property
    def bound(self):
        return next(iter(self.saved[-1].layouts.values())).forklift


@pytest.fixture
def screen(devices):
    return Screen(devices)


def test_a_wheel_rebinds_itself_with_no_keyboard(screen):
    wheel = Virtual("wheel")
    screen.frames()
    while screen.panel.focus.label != "Raise":
        wheel.hat(sdl2.SDL_HAT_DOWN)
        wheel.hat(0)
        screen.frames(1)
    wheel.tap(CROSS)
    assert screen.frames(4) == "listening"
    wheel.tap(CROSS)  # The answer, which must not also press Cancel.
    assert screen.frames(4) == "controls"
    assert screen.bound["lift"].input == "button 0" and "parking_brake" not in screen.bound


def test_a_pedal_is_adjusted_and_the_preset_can_be_taken_back(screen):
    Virtual("wheel")
    screen.frames()
    assert screen.click("Accelerate") == "binding"
    for label in ("Invert", "Dead zone", "Response", "Notches", "Combined"):
        screen.click(label, across=0.99)
    shared = {"input": f"axis {THROTTLE}", "rest": 0, "dead_zone": 0.5, "long": False, "curve": 3}
    assert screen.bound["accelerate"].model_dump() == shared | {"full": 1, "notches": 9}
    assert screen.bound["brake"].model_dump() == shared | {"full": -1, "notches": 0}
    screen.click("Done")
    mine = screen.saved[-1]
    screen.click("Use the preset")
    assert not screen.saved[-1].layouts
    screen.click("Use mine again")
    assert screen.saved[-1] == screen.devices.bindings == mine


def test_the_wait_for_a_control_ends_by_itself_or_when_the_device_goes(screen, monkeypatch):
    lever = Virtual("lever")
    screen.frames()
    with monkeypatch.context() as patch:
        patch.setattr(screens, "PATIENCE", 0)
        assert screen.click("Raise") == "controls"
    assert screen.click("Raise") == "listening"
    lever.unplug()
    assert screen.frames() == "controls"
    screen.click("Done")
    assert screen.left and not screen.saved
