"""Which input of which device does what, as the settings file keeps it."""

import re
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from cabtime_core.spec import Fault, Fraction, Name, Number, Spec, require_known
from cabtime_game.devices.actions import ACTIONS

# SDL's names for a gamepad's inputs, in SDL's order.
PAD_AXES = ("leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger")
PAD_BUTTONS = (
    "a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick", "leftshoulder", "rightshoulder",
    "dpup", "dpdown", "dpleft", "dpright",
)  # fmt: skip
_NUMBERED = re.compile(r"(axis|button) \d{1,3}|hat \d (up|down|left|right)")

SHORTEST_TRAVEL = 0.05
# A worn pedal still reaches its end: this share of the travel counts as full.
END_ZONE = 0.02
# A lever keeps its notch until it is this far [notches] past half way to the next.
HYSTERESIS = 0.2

Raw = Annotated[Number, Field(ge=-1, le=1)]


class Binding(Spec):
    """An input, and its raw values where the action is off (`rest`) and fully on (`full`).

    A `curve` above 1 makes small movements finer. With `notches`, the action has that many steps beyond off.
    A `long` press counts only once it has been held, so it can share a button with another action.
    """

    input: str
    rest: Raw = 0.0
    full: Raw = 1.0
    dead_zone: Annotated[Fraction, Field(le=0.5)] = 0.04
    curve: Annotated[Number, Field(ge=1, le=3)] = 1.0
    notches: Annotated[int, Field(strict=True, ge=0, le=20)] = 0
    long: Annotated[bool, Field(strict=True)] = False

    @field_validator("input")
    @classmethod
    def _is_an_input(cls, name: str) -> str:
        if not (_NUMBERED.fullmatch(name) or name in PAD_AXES + PAD_BUTTONS):
            raise Fault(f"there is no input '{name}'", "Write it like 'axis 2', 'button 0', 'hat 0 up' or 'leftx'.")
        return name

    @model_validator(mode="after")
    def _has_travel(self) -> Self:
        if abs(self.full - self.rest) < SHORTEST_TRAVEL:
            raise Fault("is the same as at rest", "Calibrate it again under Settings, Controllers.", "full")
        return self

    def position(self, raw: float, former: float = 0.0) -> float:
        """From 0 to 1. `former` is the position before, which a notch holds on to."""
        travel = (raw - self.rest) / (self.full - self.rest)
        position = min(max((travel - self.dead_zone) / (1 - self.dead_zone - END_ZONE), 0.0), 1.0) ** self.curve
        if not self.notches:
            return position
        notch = round(former * self.notches)
        if abs(position * self.notches - notch) > 0.5 + HYSTERESIS:
            notch = round(position * self.notches)
        return notch / self.notches


class Layout(Spec):
    """One device's bindings, by action. `controls` binds any other control of a machine, by its declared name."""

    forklift: dict[str, Binding] = Field(default_factory=dict)
    rail: dict[str, Binding] = Field(default_factory=dict)
    game: dict[str, Binding] = Field(default_factory=dict)
    controls: dict[Name, Binding] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _actions_exist(self) -> Self:
        for section, actions in ACTIONS.items():
            for action in self.section(section):
                require_known(action, actions, "action", section, action)
        return self

    def section(self, name: str) -> dict[str, Binding]:
        return getattr(self, name)


class Bindings(Spec):
    """`layouts` are by device name, and take the place of those devices' presets."""

    steering_force: Fraction = 0.5
    rumble: Fraction = 0.5
    layouts: Annotated[dict[str, Layout], Field(max_length=100)] = Field(default_factory=dict)


def is_axis(name: str) -> bool:
    return name.startswith("axis") or name in PAD_AXES
