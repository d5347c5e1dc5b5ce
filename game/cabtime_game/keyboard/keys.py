"""Which key does what, and which are down."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from pydantic import Field, model_validator

from cabtime_core.spec import Spec

Key = Annotated[str, Field(pattern=r"^[!-@\[-~]+$", max_length=20)]

# A settings file need not know of these actions. If it gives one's key to another action, that one takes a spare key.
GIVING_WAY = "look_down", "lean_left", "lean_right"
SPARE_KEYS = (*"34567890;'/", *(f"f{number}" for number in range(2, 13)))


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
    look_down: Key = "page_down"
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
    lean_left: Key = "["
    lean_right: Key = "]"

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

    @model_validator(mode="before")
    @classmethod
    def _give_way(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        taken = [key for action, key in table.items() if key != getattr(cls.model_fields.get(action), "default", key)]
        displaced = [action for action in GIVING_WAY if cls.model_fields[action].default in taken]
        return dict(zip(displaced, (key for key in SPARE_KEYS if key not in taken), strict=False)) | table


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

    def pressed(self, actions: Sequence[str]) -> list[str]:
        """Those that went down in this frame, in that order."""
        return [action for key in self._struck for action in actions if self._bindings[action] == key]

    def toggled(self, action: str) -> bool:
        return self.presses(action) % 2 == 1

    def way(self, positive: str, negative: str) -> int:
        return self.held(positive) - self.held(negative)
