"""Which key does what, and which are down."""

from collections.abc import Callable

from cabtime_game.keyboard.forklift_keys import ForkliftKeys
from cabtime_game.keyboard.key import Key
from cabtime_game.keyboard.rail_keys import RailKeys


class KeyMap(ForkliftKeys, RailKeys):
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
    mark_moment: Key = "m"
    help: Key = "f1"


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
