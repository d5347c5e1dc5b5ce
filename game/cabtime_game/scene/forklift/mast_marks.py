"""What a site sticks on a mast so that its drivers can judge the forks from the seat: height marks and a tilt gauge.

Each height has a mark on an upright, and an arrow of the same colour that rides on the carriage or the inner stage.
"""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

import numpy as np
from panda3d.core import NodePath, Texture

from cabtime_core.language import _
from cabtime_core.measures import converted
from cabtime_game.scene import signs
from cabtime_game.scene.instruments import Dial
from cabtime_game.scene.mesh import Finish
from cabtime_game.scene.shapes import about, box, panel
from cabtime_game.scene.stage import Stage
from cabtime_levels.forklift.aiming import OVER_A_BEAM, in_the_pocket, travel_heights
from cabtime_levels.forklift.handling import POCKET
from cabtime_levels.forklift.level import ForkliftLevel

MARK_M, ARROW_M = (0.075, 0.3), (0.06, 0.04)  # wide and high
FOOT_M = 0.03  # of a mark, below its line
PIXELS_PER_M = 1280
BEHIND_THE_RAMS_M = 0.07
COLOURS = signs.AMBER, signs.BLUE, "#ff8ad8", signs.PAPER
STICKER, BRACKET = Finish(roughness=0.8, glow=0.35), Finish("#2b2e33")

GAUGE_M, GAUGE_BELOW_EYE_M, GAUGE_RANGE_DEG = 0.12, 0.42, 8.0
LEFT, RIGHT = 1, -1


class Height(NamedTuple):
    """The fork heel's height [m] at a mark's line, and how far above that [m] its band begins and ends."""

    text: str
    colour: str
    line: float
    band: tuple[float, float]


class MastMarks:
    def __init__(self, stage: Stage, level: ForkliftLevel, parts: dict[str, NodePath]) -> None:
        self._stage, self._truck, self._parts = stage, level.machine, parts
        mast = level.machine.mast
        # Heights in these are above the ground, with the mast upright and the forks right down.
        self._outer = parts["mast"].attach_new_node("marks")
        self._outer.set_pos(-mast.depth_m / 2 - BEHIND_THE_RAMS_M, 0, -mast.pivot_m[1])
        self._inner, self._carriage = (
            self._outer.attach_new_node("on stage"),
            self._outer.attach_new_node("on carriage"),
        )
        gauge = level.machine.chassis.eye_m[2] - GAUGE_BELOW_EYE_M
        place = -0.01, LEFT * (mast.width_m - MARK_M[0]) / 2, gauge
        self._gauge = Dial(stage, self._outer, place, 0, GAUGE_M, ("B", "4", "0", "4", "F"), "tilt")
        self._taken = [(LEFT, gauge - MARK_M[1] + GAUGE_M / 2 + FOOT_M)]
        for height in heights(level):
            self._add(height)

    def follow(self) -> None:
        mast, parts = self._truck.mast, self._parts
        self._inner.set_z(parts["stage"].get_z(parts["mast"]))
        self._carriage.set_z(parts["carriage"].get_z(parts["mast"]) + mast.pivot_m[1] - self._truck.forks.heel_m[1])
        # It hangs by gravity, so it tells whether the forks are level on any ground.
        self._gauge.show(0.5 + parts["mast"].get_r() / GAUGE_RANGE_DEG / 2)

    def _add(self, height: Height) -> None:
        """As near eye level as there is room. Of a great many beams, the highest go without."""
        truck = self._truck
        lift, top = height.line - truck.forks.heel_m[1], truck.mast.height_m + FOOT_M - MARK_M[1]
        if lift + height.band[0] < truck.mast.free_lift_m or not truck.mast.stage_lift_m:
            rider, risen, span = self._carriage, lift, (height.line, height.line + truck.forks.backrest_height_m)
        else:
            risen = lift - truck.mast.free_lift_m
            rider, span = self._inner, (risen + truck.chassis.clearance_m, top)
        free = [
            (side, float(z))
            for side in (RIGHT, LEFT)
            for z in np.linspace(span[0], max(min(span[1], top), span[0]), 41)
            if all(side != other or abs(z - at) >= MARK_M[1] for other, at in self._taken)
        ]
        if not free:
            return
        side, z = min(free, key=lambda spot: abs(spot[1] - truck.chassis.eye_m[2]))
        self._taken.append((side, z))
        y = side * (truck.mast.width_m - MARK_M[0]) / 2
        mark = panel(*MARK_M, STICKER).turned(180).moved(y=y, z=z - FOOT_M + MARK_M[1] / 2)
        self._stage.add(mark, "machine", self._outer, _mark(height), f"mark {height.text}")
        arrow = self._stage.add(
            panel(*ARROW_M, STICKER).turned(180), "machine", rider, _arrow(height, side), f"arrow {height.text}"
        )
        arrow.set_pos(0, y - side * (MARK_M[0] + ARROW_M[0]) / 2, z - risen)
        reach = truck.forks.heel_m[0] - truck.mast.pivot_m[0] if rider is self._carriage else 0.0
        self._stage.add(box((0.002, reach - self._outer.get_x()), about(0.01), about(0.01), BRACKET), "machine", arrow)


def heights(level: ForkliftLevel) -> Iterator[Height]:
    """For travel, and for each beam that the forks reach: the line enters a pallet on it, and the band clears it."""
    truck = level.machine
    low, high = travel_heights(level, laden=True)[0], travel_heights(level, laden=False)[1]
    high = min(max(high, low + ARROW_M[1]), low + MARK_M[1] - FOOT_M)
    yield Height(_("travel"), signs.GREEN, low, (0, high - low))
    entry = in_the_pocket(truck)
    beams = sorted({beam for row in level.world.racking for beam in row.beams_m})
    for beam, colour in zip(beams, cycle(COLOURS), strict=False):
        if beam + entry <= truck.forks.heel_m[1] + truck.mast.lift_m:
            low, high = (POCKET + clear - entry for clear in OVER_A_BEAM)
            yield Height(converted(f"{beam:g} m"), colour, beam + entry, (low, high))


def _mark(height: Height) -> Texture:
    width, tall = (round(side * PIXELS_PER_M) for side in MARK_M)
    canvas, line = signs.Canvas(width, tall, signs.INK), tall - FOOT_M * PIXELS_PER_M
    bottom, top = (line - edge * PIXELS_PER_M for edge in height.band)
    canvas.pen.rectangle((0, top, width, bottom), height.colour)
    canvas.pen.line((0, line, width, line), height.colour, 10)
    canvas.write(height.text, width / 2, (top + bottom) / 2, 40, signs.INK)
    return canvas.texture()


def _arrow(height: Height, side: int) -> Texture:
    width, tall = (round(each * PIXELS_PER_M) for each in ARROW_M)
    canvas, tip = signs.Canvas(width, tall, signs.INK), 0 if side == LEFT else width
    canvas.pen.polygon(((tip, tall / 2), (width - tip, 0), (width - tip, tall)), height.colour)
    return canvas.texture()
