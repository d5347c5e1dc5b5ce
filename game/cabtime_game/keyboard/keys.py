"""Which key does what, and which are down."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from cabtime_core.spec import Spec

Key = Annotated[str, Field(pattern=r"^[!-@\[-~]+$", max_length=20)]


class KeyMap(Spec):
    """A key is named by its place on a US keyboard, so a layout holds on any other and with Shift down."""

    accelerate: Key = "w"
    brake: Key = "s"
    forward: Key = "f"
    neutral: Key = "n"
    reverse: Key = "r"
    parking_brake: Key = "space"
    horn: Key = "h"
    view: Key = "v"
    look_left: Key = "q"
    look_right: Key = "e"
    look_back: Key = "b"
    look_up: Key = "page_up"
    mark_moment: Key = "m"
    help: Key = "f1"
    centre: Key = "c"

    # Only on a forklift.
    steer_left: Key = "a"
    steer_right: Key = "d"
    lift: Key = "arrow_up"
    lower: Key = "arrow_down"
    tilt_back: Key = "arrow_left"
    tilt_forward: Key = "arrow_right"
    shift_left: Key = ","
    shift_right: Key = "."
    inching: Key = "z"
    seat_belt: Key = "g"
    seated: Key = "o"
    approve: Key = "y"
    refuse: Key = "u"
    stability: Key = "1"
    hydraulics: Key = "2"
    creep: Key = "lshift"
    tortoise: Key = "t"
    creep_lock: Key = "x"

    # Only on a train.
    emergency_brake: Key = "space"
    acknowledge: Key = "a"
    independent_off: Key = "arrow_up"
    independent_on: Key = "arrow_down"
    dynamic_off: Key = "arrow_left"
    dynamic_on: Key = "arrow_right"
    hand_brake: Key = "p"
    sand: Key = "x"
    doors: Key = "d"
    couple: Key = "k"
    uncouple: Key = "u"
    uncouple_nearer: Key = ","
    uncouple_further: Key = "."
    throw_switch: Key = "t"
    brake_cut_off: Key = "i"
    previous_report: Key = "1"
    next_report: Key = "2"
    call_signaller: Key = "l"
    panel_up: Key = "["
    panel_down: Key = "]"
    panel_less: Key = "-"
    panel_more: Key = "="


class Keys:
    """The keyboard by what its keys do. A press that is over within one frame still counts for that frame."""

    def __init__(
        self,
        bindings: KeyMap,
        label: Callable[[str], str],
        device_label: Callable[[str], str | None] = lambda action: None,
    ) -> None:
        self._device_label = device_label
        self._bindings: dict[str, str] = bindings.model_dump()
        self._labels = {action: label(key) for action, key in self._bindings.items()}
        self._down: set[str] = set()
        self._struck: list[str] = []

    def label(self, action: str) -> str:
        """What does it on the device that the player is using."""
        return self._device_label(action) or self._labels[action]

    def key_label(self, action: str) -> str | None:
        """None if no key has that action."""
        return self._labels.get(action)

    def change(self, key: str, down: bool) -> None:
        if not down:
            self._down.discard(key)
        elif key not in self._down:
            self._down.add(key)
            self._struck.append(key)

    def release_all(self) -> None:
        self._down.clear()

    def end_frame(self) -> None:
        self._struck.clear()

    def held(self, action: str) -> bool:
        return self._bindings[action] in self._down or self.presses(action) > 0

    def presses(self, action: str) -> int:
        """How often it went down in this frame."""
        return self._struck.count(self._bindings[action])

    def toggled(self, action: str) -> bool:
        return self.presses(action) % 2 == 1

    def way(self, positive: str, negative: str) -> int:
        return self.held(positive) - self.held(negative)
