"""Works a machine by the hand controllers: by taking hold of its wheel and levers, or by sticks and buttons."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from panda3d.core import NodePath, Point3

from cabtime_core.geometry import wrap_angle
from cabtime_game.headset.controllers import Controllers, Hand
from cabtime_game.headset.grips import Grip
from cabtime_game.keyboard.rail import Repeater
from cabtime_game.keyboard.scheme import Press, toward

REACH = 0.11  # m from the fist to a handle
DEAD_ZONE, FLICK_RETURN, FULL_PULL = 0.15, 0.4, 0.9  # of a stick's travel
STEERING_RATE = 0.7  # of full lock a second, at full stick
CLICK = 0.45, 0.02  # the strength and length [s] of the pulse at a notch

ANSWERING = {"primary": "approve", "secondary": "refuse"}
PANEL_WAYS = {"up": "panel_up", "down": "panel_down", "left": "panel_less", "right": "panel_more"}


@dataclass
class _Hold:
    """`position` is the control's, before notches and stops; `place` is where the hand last was."""

    grip: Grip
    place: float
    position: float


class Handling:
    """A control is written only while a hand works it, so that a real wheel and pedals can be used as well."""

    def __init__(self, kind: str, grips: Sequence[Grip], controllers: Controllers, room: NodePath) -> None:
        self._kind, self.grips, self._controllers, self._room = kind, grips, controllers, room
        self._holds: dict[str, _Hold] = {}
        self._controls: dict[str, float] = {}
        self._sprung: set[str] = set()
        self._repeater = Repeater()
        self._centring, self._flicked = False, ""

    def update(self, controls: dict[str, float], seconds: float, press: Press) -> None:
        self._controls = controls
        left, right = self._controllers.hands
        pressed: dict[str, float] = {}
        for hand in (left, right):
            self._reach(hand, controls, pressed)
        by_stick: dict[str, float] = {"horn": "primary" in left.down and not self.is_fist(left)}
        buttons = {"primary": "reverse" if controls["direction"] > 0 else "forward"}
        if self._kind == "forklift":
            by_stick |= {"throttle": self._pedal(right), "brake": self._pedal(left)}
            by_stick |= {"lift": -_live(right.stick[1]), "tilt": _live(right.stick[0])}
            self._steer(controls, left, seconds)
            buttons |= ANSWERING if self.is_fist(right) else {"secondary": "parking_brake"}
            by_left, by_right = self._flick(left, {"down": "seat_belt", "up": "seated"}), []
        else:
            buttons |= {"secondary": "emergency_brake", "trigger": "acknowledge"}
            by_left = self._flick(left, PANEL_WAYS) + self._struck(left, {"stick_click": "centre", "trigger": "sand"})
            ways = ("accelerate", right.stick[1] > 0.5), ("brake", right.stick[1] < -0.5)
            by_right = [action for action, held in ways if self._repeater.presses(action, held, seconds)]
        for hand, actions in ((left, by_left), (right, by_right + self._struck(right, buttons))):
            for action in actions:
                press(controls, action)
                self._controllers.pulse(hand, *CLICK)
        pressed |= {name: float(value) for name, value in by_stick.items() if value}
        self.let_go()
        controls |= pressed
        self._sprung = set(pressed)

    def let_go(self) -> None:
        """Pedals and sprung levers return."""
        self._controls |= dict.fromkeys(self._sprung, 0.0)

    def is_fist(self, hand: Hand) -> bool:
        """Closed on nothing, which gives its buttons their second meaning."""
        return "squeeze" in hand.down and hand.side not in self._holds and not hand.one_button

    def _struck(self, hand: Hand, buttons: dict[str, str]) -> list[str]:
        taking_hold = hand.one_button and hand.side in self._holds
        return [action for button, action in buttons.items() if button in hand.struck and not taking_hold]

    def _flick(self, hand: Hand, ways: dict[str, str]) -> list[str]:
        """A stick that is pushed right over is one press, until it has come back."""
        across, up = hand.stick
        if max(abs(across), abs(up)) < FLICK_RETURN:
            self._flicked = ""
        elif not self._flicked and max(abs(across), abs(up)) > FULL_PULL:
            self._flicked = ("up" if up > 0 else "down") if abs(up) > abs(across) else "right" if across > 0 else "left"
            return [ways[self._flicked]] if self._flicked in ways else []
        return []

    def _pedal(self, hand: Hand) -> float:
        """A trigger that is also the squeeze, as on the simple controller, is no pedal while it holds a handle."""
        return 0.0 if hand.side in self._holds and hand.one_button else _live(hand.trigger)

    def _steer(self, controls: dict[str, float], hand: Hand, seconds: float) -> None:
        rate = -_live(hand.stick[0])
        self._centring = "stick_click" in hand.down or (self._centring and not rate and controls["steer"] != 0)
        if rate or self._centring:
            target, pace = (0.0, 1.0) if self._centring else (math.copysign(1, rate), rate**2)
            controls["steer"] = toward(controls["steer"], target, STEERING_RATE * pace * seconds)

    def _reach(self, hand: Hand, controls: dict[str, float], pressed: dict[str, float]) -> None:
        if not hand.grip or "squeeze" not in hand.down:
            self._holds.pop(hand.side, None)
            return
        fist = Point3(hand.grip.get_pos())
        if "squeeze" in hand.struck:
            self._take_hold(hand, fist, controls)
        if not (hold := self._holds.get(hand.side)):
            return
        grip = hold.grip
        place = grip.place(self._room, fist)
        if grip.kind == "wheel":
            # Two hands on the wheel each turn it half their way.
            hands = sum(other.grip is grip for other in self._holds.values())
            hold.position = controls[grip.control] + wrap_angle(place - hold.place) / grip.travel / hands
        elif grip.kind == "lever":
            hold.position += (place - hold.place) / grip.travel
        hold.place = place
        position = grip.settle(hold.position)
        if grip.sprung:
            pressed[grip.control] = position
        elif position != controls[grip.control]:
            controls[grip.control] = position
            if grip.notches:
                self._controllers.pulse(hand, *CLICK)

    def _take_hold(self, hand: Hand, fist: Point3, controls: dict[str, float]) -> None:
        grip = min(self.grips, key=lambda grip: grip.distance(self._room, fist), default=None)
        if grip and grip.distance(self._room, fist) < REACH:
            position = 1 - controls[grip.control] if grip.kind == "button" else controls[grip.control]
            self._holds[hand.side] = _Hold(grip, grip.place(self._room, fist), position)
            self._controllers.pulse(hand, *CLICK)


def _live(travel: float) -> float:
    return math.copysign(max(abs(travel) - DEAD_ZONE, 0) / (1 - DEAD_ZONE), travel)
