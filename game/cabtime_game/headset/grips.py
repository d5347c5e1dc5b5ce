"""The wheel, levers and buttons in a cab that a hand can take hold of."""

import math
from dataclasses import dataclass
from typing import Literal

from panda3d.core import NodePath, Point3

from cabtime_game.keyboard.fittings import notches as rail_notches
from cabtime_game.scene import Scene
from cabtime_game.scene.forklift.truck import STEERING_RATIO
from cabtime_game.scene.instruments import WORKS
from cabtime_levels.level import Level

WHEEL_RADIUS = 0.155  # m
LEVER_LENGTH = 0.165  # m

# Near its middle a sprung lever does nothing, so that a hand may rest on it.
FREE_PLAY = 0.1


@dataclass(frozen=True, eq=False)
class Grip:
    """`node` is the drawn handle: a lever swings along its parent's x, and a wheel turns about its parent's z.

    `travel` is how far the hand moves [m, or rad round a wheel] for one unit of the control.
    """

    control: str
    kind: Literal["wheel", "lever", "button"]
    node: NodePath
    travel: float = 1.0
    low: float = 0.0
    notches: int = 0
    sprung: bool = False

    def distance(self, room: NodePath, fist: Point3) -> float:
        """From the rim, the knob or the button [m]."""
        if self.kind == "wheel":
            x, y, z = self.node.get_relative_point(room, fist)
            return math.hypot(math.hypot(x, y) - WHEEL_RADIUS, z)
        return (room.get_relative_point(self.node, (0, 0, LEVER_LENGTH * (self.kind == "lever"))) - fist).length()

    def place(self, room: NodePath, fist: Point3) -> float:
        x, y, _ = self.node.get_parent().get_relative_point(room, fist)
        return math.atan2(y, x) if self.kind == "wheel" else x

    def settle(self, position: float) -> float:
        """The control's value with the handle drawn to a position."""
        position = min(max(position, self.low), 1.0)
        if self.notches:
            step = (1 - self.low) / (self.notches - 1)
            return self.low + round((position - self.low) / step) * step
        return 0.0 if self.sprung and abs(position) < FREE_PLAY else position


def grips(scene: Scene, level: Level) -> list[Grip]:
    """A user's own model of a cab has none, and neither has a vehicle without one."""

    def drawn(control: str) -> NodePath:
        return scene.root.find(f"**/={WORKS}={control}")

    def lever(control: str, travel: float, low: float = 0.0, notches: int = 0, sprung: bool = False) -> Grip:
        return Grip(control, "lever", drawn(control), travel, low, notches, sprung)

    if level.kind == "forklift":
        turns = STEERING_RATIO * math.radians(level.machine.steering.lock_deg)
        wanted = [
            Grip("steer", "wheel", drawn("steer"), turns, low=-1),
            Grip("horn", "button", drawn("steer"), sprung=True),
            lever("lift", -0.07, low=-1, sprung=True),
            lever("tilt", 0.07, low=-1, sprung=True),
            lever("side_shift", 0.07, low=-1, sprung=True),
            lever("direction", 0.06, low=-1, notches=3),
            lever("parking_brake", -0.12, notches=2),
        ]
    else:
        wanted = [
            *(
                lever(name, 0.17 if name in ("power", "brake") else 0.1, notches=steps + 1)
                for name, steps in rail_notches(level).items()
            ),
            lever("direction", 0.045, low=-1, notches=3),
            Grip("emergency_brake", "button", drawn("emergency_brake"), notches=2),
        ]
    return [grip for grip in wanted if not grip.node.is_empty()]
