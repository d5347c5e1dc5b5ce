"""Layouts that work without any setting up, and what their inputs are called."""

import sys
from typing import Any, NamedTuple

from cabtime_game.devices.bindings import Binding, Layout
from cabtime_game.keyboard.fittings import BRAKE_NOTCHES, POWER_NOTCHES

LOGITECH = 0x046D

STICK_DEAD_ZONE = 0.18
# A stick that stands in for four buttons presses none of them on a diagonal.
FLICK_DEAD_ZONE = 0.5


class Preset(NamedTuple):
    """`names` are by input; half an axis has its sign after it."""

    layout: Layout
    names: dict[str, str]


def _buttons(**inputs: int | str) -> dict[str, Binding]:
    return {action: Binding(input=f"button {at}" if isinstance(at, int) else at) for action, at in inputs.items()}


def _axis(name: str, low: str, high: str, **feel: Any) -> dict[str, Binding]:
    return {low: Binding(input=name, full=-1.0, **feel), high: Binding(input=name, **feel)}


def _stick(name: str, low: str, high: str) -> dict[str, Binding]:
    return _axis(name, low, high, dead_zone=STICK_DEAD_ZONE, curve=2.0)


def _flick(name: str, low: str, high: str) -> dict[str, Binding]:
    return _axis(name, low, high, dead_zone=FLICK_DEAD_ZONE)


def _leaning(left: str, right: str) -> dict[str, Binding]:
    """There are no buttons to spare, so a long look to one side also leans that way."""
    return {"lean_left": Binding(input=left, long=True), "lean_right": Binding(input=right, long=True)}


def _pedal(axis: int) -> Binding:
    return Binding(input=f"axis {axis}", rest=1.0, full=-1.0)


_WAYS = {"up": "↑", "down": "↓", "left": "←", "right": "→"}
_HAT_MENU = _buttons(**{way: f"hat 0 {way}" for way in _WAYS}, accept=0, back=1)
_HAT_LOOK = _buttons(**{f"look_{way}": f"hat 0 {way}" for way in _WAYS})
_HAT_LEAN = _leaning("hat 0 left", "hat 0 right")

GAMEPAD = Preset(
    Layout(
        forklift=_stick("leftx", "steer_left", "steer_right")
        | _stick("righty", "lower", "lift")
        | _stick("rightx", "tilt_back", "tilt_forward")
        | {"accelerate": Binding(input="righttrigger", curve=1.5), "brake": Binding(input="lefttrigger")}
        | _buttons(forward="rightshoulder", reverse="leftshoulder", neutral="x", parking_brake="a", horn="b")
        | _buttons(shift_left="leftstick", shift_right="rightstick", seat_belt="back")
        | _flick("lefty", "approve", "refuse")
        | {"seated": Binding(input="x", long=True)},
        # A trigger springs back, so it steps through the notches: the brake holds by itself.
        rail=_buttons(accelerate="righttrigger", brake="lefttrigger", acknowledge="a", emergency_brake="back")
        | _buttons(forward="rightshoulder", reverse="leftshoulder", neutral="x", horn="b")
        | _buttons(centre="leftstick", sand="rightstick")
        | _flick("lefty", "independent_off", "independent_on")
        | _flick("leftx", "dynamic_off", "dynamic_on")
        | _flick("righty", "panel_up", "panel_down")
        | _flick("rightx", "panel_less", "panel_more"),
        game=_buttons(up="dpup", down="dpdown", left="dpleft", right="dpright", accept="a", back="b")
        | _buttons(look_left="dpleft", look_right="dpright", look_up="dpup", look_back="dpdown")
        | _leaning("dpleft", "dpright")
        | {"look_down": Binding(input="y", long=True)}
        | _buttons(view="y", pause="start", mark_moment="guide"),
    ),
    {"lefttrigger": "LT", "righttrigger": "RT", "leftshoulder": "LB", "rightshoulder": "RB"}
    | {"leftstick": "L3", "rightstick": "R3"}
    | {f"dp{way}": f"Pad {arrow}" for way, arrow in _WAYS.items()}
    | {
        f"{side}{half}": f"{side[0].upper()}S {arrow}"
        for side in ("left", "right")
        for half, arrow in (("x-", "←"), ("x+", "→"), ("y-", "↑"), ("y+", "↓"))
    },
)

# Linux's driver lists the clutch first; Logitech's own lists it last.
_CLUTCH, _THROTTLE, _BRAKE = (1, 2, 3) if sys.platform == "linux" else (3, 1, 2)
_G29_BUTTONS = "Cross", "Square", "Circle", "Triangle", "R paddle", "L paddle", "R2", "L2", "Share", "Options"
_G29_MORE = {10: "R3", 11: "L3", 19: "+", 20: "−", 21: "Dial →", 22: "Dial ←", 23: "Enter", 24: "PS"}

G29 = Preset(
    Layout(
        forklift=_axis("axis 0", "steer_left", "steer_right", dead_zone=0.0)
        | {"accelerate": _pedal(_THROTTLE), "brake": _pedal(_BRAKE), "inching": _pedal(_CLUTCH)}
        | _buttons(forward=4, reverse=5, neutral=1, parking_brake=0, horn=2, seat_belt=6, seated=7)
        | _buttons(approve=10, refuse=11),
        rail=_buttons(accelerate=4, brake=5, acknowledge=0, emergency_brake=8, horn=2, forward=6, reverse=7, neutral=1)
        | _buttons(centre=11, sand=10, panel_up=22, panel_down=21, panel_less=20, panel_more=19),
        game=_HAT_MENU
        | _HAT_LEAN
        | {"look_down": Binding(input="button 3", long=True)}
        | _buttons(back=2, view=3, pause=9, mark_moment=24)
        | _buttons(look_left="hat 0 left", look_right="hat 0 right", look_up="hat 0 up", look_back="hat 0 down"),
    ),
    {f"button {index}": name for index, name in (*enumerate(_G29_BUTTONS), *_G29_MORE.items())}
    | {f"hat 0 {way}": f"Pad {arrow}" for way, arrow in _WAYS.items()}
    | {"axis 0-": "Wheel ←", "axis 0+": "Wheel →"}
    | {f"axis {_CLUTCH}": "Clutch", f"axis {_THROTTLE}": "R pedal", f"axis {_BRAKE}": "Brake pedal"},
)

EXTREME_3D = Preset(
    Layout(
        # As on a real truck's lever, pulling raises.
        forklift=_axis("axis 1", "lower", "lift", dead_zone=0.12, curve=1.5)
        | _axis("axis 0", "tilt_back", "tilt_forward", dead_zone=0.18, curve=1.5)
        | _axis("axis 2", "shift_left", "shift_right", dead_zone=0.35)
        | _buttons(horn=0, approve=4, refuse=2),
        rail={
            "power_lever": Binding(input="axis 3", full=-1.0, dead_zone=0.12, notches=POWER_NOTCHES),
            "brake_lever": Binding(input="axis 3", dead_zone=0.12, notches=BRAKE_NOTCHES),
        }
        | _buttons(acknowledge=0, horn=7, forward=4, reverse=2, neutral=3, emergency_brake=10, sand=8)
        | _flick("axis 1", "panel_up", "panel_down")
        | _flick("axis 0", "panel_less", "panel_more"),
        game=_HAT_MENU | _HAT_LOOK | _HAT_LEAN | _buttons(look_back=1, view=5, pause=6, mark_moment=11),
    ),
    {f"button {index}": f"Button {index + 1}" for index in range(1, 12)}
    | {"button 0": "Trigger", "axis 2-": "Twist ←", "axis 2+": "Twist →", "axis 3-": "Slider +", "axis 3+": "Slider −"}
    | {"axis 0-": "Stick ←", "axis 0+": "Stick →", "axis 1-": "Stick ↑", "axis 1+": "Stick ↓"}
    | {f"hat 0 {way}": f"Hat {arrow}" for way, arrow in _WAYS.items()},
)

# Nothing is guessed about a stranger's axes: a pedal taken for a lever would drive off by itself.
UNKNOWN = Preset(Layout(game=_HAT_MENU), {})

# By USB vendor and product.
BY_PRODUCT = {(LOGITECH, 0xC24F): G29, (LOGITECH, 0xC215): EXTREME_3D}
