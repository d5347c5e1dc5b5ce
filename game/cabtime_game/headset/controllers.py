"""The two hand controllers, as OpenXR actions."""

import ctypes
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import xr
from panda3d.core import TransformState

from cabtime_game.headset.runtime import NANOSECOND, Runtime
from cabtime_game.headset.session import Frame, Session

SIDES = ("left", "right")

_ACTIONS = {
    "grip": xr.ActionType.POSE_INPUT,
    "aim": xr.ActionType.POSE_INPUT,
    "stick": xr.ActionType.VECTOR2F_INPUT,
    "pulse": xr.ActionType.VIBRATION_OUTPUT,
    # Buttons are read as travel too, which any runtime converts them to.
    **dict.fromkeys(("trigger", "squeeze", "primary", "secondary", "stick_click"), xr.ActionType.FLOAT_INPUT),
}
_EVERY_CONTROLLER = {"grip": "input/grip/pose", "aim": "input/aim/pose", "pulse": "output/haptic"}
_THUMBSTICK = {"stick": "input/thumbstick", "stick_click": "input/thumbstick/click", "trigger": "input/trigger/value"}
_TRACKPAD_AND_MENU = {
    "squeeze": "input/squeeze/click",
    "primary": "input/trackpad/click",
    "secondary": "input/menu/click",
}

# Where each action lies on each make of controller. A pair is for the left and the right hand.
PROFILES: dict[str, dict[str, str | tuple[str, str]]] = {
    "oculus/touch_controller": {
        **_THUMBSTICK,
        "squeeze": "input/squeeze/value",
        "primary": ("input/x/click", "input/a/click"),
        "secondary": ("input/y/click", "input/b/click"),
    },
    "valve/index_controller": {
        **_THUMBSTICK,
        "squeeze": "input/squeeze/value",
        "primary": "input/a/click",
        "secondary": "input/b/click",
    },
    "htc/vive_controller": {**_TRACKPAD_AND_MENU, "stick": "input/trackpad", "trigger": "input/trigger/value"},
    "microsoft/motion_controller": {**_THUMBSTICK, **_TRACKPAD_AND_MENU},
    # Its one button takes hold of a handle within reach, and is otherwise the pedal.
    "khr/simple_controller": {
        "trigger": "input/select/click",
        "squeeze": "input/select/click",
        "secondary": "input/menu/click",
    },
}

# A button counts as down above the first travel, and stays so until below the second.
PRESSED, RELEASED = 0.6, 0.4


@dataclass
class Hand:
    """`grip` and `aim` are None while it is not tracked. `struck` holds the buttons that went down in this frame."""

    side: str
    grip: TransformState | None = None
    aim: TransformState | None = None
    trigger: float = 0.0
    stick: tuple[float, float] = (0.0, 0.0)
    one_button: bool = False
    down: set[str] = field(default_factory=set)
    struck: set[str] = field(default_factory=set)


class Controllers:
    def __init__(self, runtime: Runtime, session: Session) -> None:
        self._session = session
        self._paths = {side: runtime.path(f"/user/hand/{side}") for side in SIDES}
        self._simple = runtime.path("/interaction_profiles/khr/simple_controller").value
        self._set = xr.create_action_set(runtime.instance, xr.ActionSetCreateInfo("cab", "Cab"))
        self._actions = {
            name: xr.create_action(
                self._set,
                xr.ActionCreateInfo(
                    name,
                    kind,
                    subaction_paths=list(self._paths.values()),
                    localized_action_name=name.replace("_", " ").capitalize(),
                ),
            )
            for name, kind in _ACTIONS.items()
        }
        for profile, places in PROFILES.items():
            bindings = [
                xr.ActionSuggestedBinding(
                    self._actions[name],
                    runtime.path(f"/user/hand/{side}/{place if isinstance(place, str) else place[hand]}"),
                )
                for name, place in {**_EVERY_CONTROLLER, **places}.items()
                for hand, side in enumerate(SIDES)
            ]
            suggestion = xr.InteractionProfileSuggestedBinding(
                runtime.path(f"/interaction_profiles/{profile}"), suggested_bindings=bindings
            )
            xr.suggest_interaction_profile_bindings(runtime.instance, suggestion)
        xr.attach_session_action_sets(session.handle, xr.SessionActionSetsAttachInfo(action_sets=[self._set]))
        self._spaces = {
            (side, pose): xr.create_action_space(session.handle, xr.ActionSpaceCreateInfo(self._actions[pose], path))
            for side, path in self._paths.items()
            for pose in ("grip", "aim")
        }
        self.left, self.right = self.hands = Hand("left"), Hand("right")

    def read(self, frame: Frame) -> None:
        """Without the focus, every control reads as let go."""
        session = self._session.handle
        with suppress(xr.SessionNotFocused):
            xr.sync_actions(session, xr.ActionsSyncInfo(active_action_sets=[xr.ActiveActionSet(self._set)]))
        for hand in self.hands:
            hand.grip, hand.aim = (
                self._session.locate(self._spaces[hand.side, pose], frame) for pose in ("grip", "aim")
            )
            stick = xr.get_action_state_vector2f(session, self._asking("stick", hand)).current_state
            travel = {
                name: xr.get_action_state_float(session, self._asking(name, hand)).current_state
                for name, kind in _ACTIONS.items()
                if kind == xr.ActionType.FLOAT_INPUT
            }
            hand.one_button = travel["trigger"] == travel["squeeze"] == 1 and self._is_simple(hand)
            down = {name for name, share in travel.items() if share > (RELEASED if name in hand.down else PRESSED)}
            hand.stick, hand.trigger = (stick.x, stick.y), travel["trigger"]
            hand.struck, hand.down = down - hand.down, down

    def pulse(self, hand: Hand, strength: float, seconds: float) -> None:
        vibration = xr.HapticVibration(round(seconds / NANOSECOND), xr.FREQUENCY_UNSPECIFIED, min(strength, 1.0))
        header = ctypes.cast(ctypes.pointer(vibration), ctypes.POINTER(xr.HapticBaseHeader)).contents
        with suppress(xr.SessionNotFocused):
            xr.apply_haptic_feedback(
                self._session.handle, xr.HapticActionInfo(self._actions["pulse"], self._paths[hand.side]), header
            )

    def _is_simple(self, hand: Hand) -> bool:
        in_use = xr.get_current_interaction_profile(self._session.handle, self._paths[hand.side])
        return in_use.interaction_profile == self._simple

    def _asking(self, action: str, hand: Hand) -> Any:
        return xr.ActionStateGetInfo(self._actions[action], self._paths[hand.side])
