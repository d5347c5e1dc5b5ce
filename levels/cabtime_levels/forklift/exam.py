"""Lays out a skills test like the UK's for the truck that takes it: a chicane, a stacking aisle, a face and a bay.

The course's own frame has x along the chicane's first lane, from its mouth. The seed may mirror it in y.
"""

import math
from random import Random
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from cabtime_core.forklift import Forklift
from cabtime_core.language import N_
from cabtime_core.placed import Placed
from cabtime_core.racking import POST
from cabtime_core.spec import Fraction, Point, Positive, Size
from cabtime_core.yard import PALLET_RUNNER, Yard
from cabtime_levels.forklift.driving.routes import stand_off, tail_swing, tightest_turn

Table = dict[str, Any]

PALLET, LOAD_HEIGHT = 1.2, 0.95  # m
FORK_PLAY = 0.12  # m to either side in a pallet, at least
WALL = 1.0, 0.72  # m thick and high: piles of spare pallets
BAYS, BAY_PLAY, OVERHANG = 4, 0.3, 0.15  # m beside a pallet, and by which it overhangs each beam
EYE_LEVEL, SPARE_LIFT = 1.5, 0.2  # m


class Sizes(NamedTuple):
    """Of the load, the chicane's lanes, the aisle between the pallets and the barrier, and the top beam [m]."""

    load: Size
    lane: float
    aisle: float
    high: float


class Course(Placed):
    """`margin_m` is added to the room that the truck needs. The loads weigh `load_share` of its capacity."""

    margin_m: Annotated[Positive, Field(ge=0.15, le=1)] = 0.15
    high_m: Annotated[Positive, Field(ge=2.7, le=8)] = 3.3  # or as high as the mast allows
    load_share: Annotated[Fraction, Field(ge=0.1)] = 0.4

    def sizes(self, truck: Forklift) -> Sizes:
        forks, bend = truck.forks, truck.chassis.wheelbase_m
        width = max(PALLET, forks.spacing_m + forks.blade_m[1] + 2 * (PALLET_RUNNER + FORK_PLAY))
        load = max(PALLET, forks.blade_m[0] + 0.05), width, LOAD_HEIGHT
        # From the middle of the lane, the load's outer corner swings furthest in a bend of a wheelbase's radius.
        corner = math.hypot(forks.heel_m[0] + load[0], bend + width / 2)
        lane = 2 * (max(corner, tail_swing(truck, bend)) - bend + self.margin_m)
        aisle = stand_off(truck, load) + tail_swing(truck, tightest_turn(truck)) + self.margin_m
        return Sizes(load, lane, aisle, min(self.high_m, truck.mast.lift_m - SPARE_LIFT))

    def lay_out(self, truck: Forklift, yard: Yard, random: Random) -> Table:
        """The keys of the level that this takes the place of. All that stands in the `yard` stays."""
        layout = _Layout(self, truck, random)
        world = yard.model_dump(mode="json")
        for key, things in layout.things().items():
            world[key] = [*world[key], *things]
        return {"world": world | {"start": layout.at(-4, 0)}, "goals": layout.goals(), "course": None}


class _Layout:
    def __init__(self, course: Course, truck: Forklift, random: Random) -> None:
        self._pose, self._side = course.pose, random.choice((1, -1))
        self._high_bay, self._eye_bay, self._low_bay = random.sample(range(BAYS), 3)
        self._mass = round(course.load_share * truck.capacity_kg)
        self._sizes = sizes = course.sizes(truck)
        self._eye = min(EYE_LEVEL, sizes.high / 2 + 0.1)
        self._length = length = truck.chassis.wheelbase_m + truck.chassis.rear_overhang_m + 2.0
        # The chicane turns at x = `bend`, runs across to y = `aisle`, and ends at x = `exit`.
        self._bend = length + sizes.lane / 4
        self._aisle = max(sizes.lane + WALL[0], 2.2 * truck.chassis.wheelbase_m)
        self._exit = self._bend + sizes.lane / 2 + 2 * PALLET
        self._pitch = sizes.load[1] + 2 * BAY_PLAY + POST
        self._first_bay = self._exit + tail_swing(truck, tightest_turn(truck)) + tightest_turn(truck) + 0.4
        self._faces = self._aisle + stand_off(truck, sizes.load) + tightest_turn(truck)
        self._set_down = -1.5, -length - 1.5

    def at(self, x: float, y: float, heading: float = 0) -> Table:
        turned = math.degrees(self._pose.heading) + self._side * heading
        return {"at_m": self._point(x, y), "heading_deg": round(turned, 6)}

    def _point(self, x: float, y: float) -> Point:
        east, north, _ = self._pose.to_world((x, self._side * y, 0))
        return round(east, 3), round(north, 3)

    def _bay(self, bay: float, heading: float = 90) -> Table:
        return self.at(self._first_bay + bay * self._pitch, self._faces + self._sizes.load[0] / 2, heading)

    def things(self) -> dict[str, list[Table]]:
        size, (x, y) = self._sizes.load, self._set_down
        load = {"mass_kg": self._mass, "size_m": size}
        racking = {"name": "test", "bays": BAYS, "bay_width_m": self._pitch - POST, "depth_m": size[0] - 2 * OVERHANG}
        return {
            "loads": [
                {"name": "bricks", "goods": "bricks", **load, **self.at(1.5, 0)},
                {"name": "drums", "goods": "drums", **load, **self._bay(self._eye_bay), "elevation_m": self._eye},
            ],
            "racking": [{**racking, **self._bay((BAYS - 1) / 2, 0), "beams_m": [self._eye, self._sizes.high]}],
            "props": [
                *self._chicane(),
                *self._aisle_barriers(),
                {"kind": "wall", "size_m": [4, 0.3, 1.6], **self.at(x, y - size[0] / 2 - 0.3 - 0.15)},
            ],
        }

    def _chicane(self) -> list[Table]:
        bend, aisle, half, thick = self._bend, self._aisle, self._sizes.lane / 2, WALL[0]
        out = half + thick / 2
        walls = [
            ((0, -out), (bend + half + thick, -out)),
            ((bend + out, -half), (bend + out, aisle - half - thick)),
            ((bend + half, aisle - out), (self._exit, aisle - out)),
            ((0, out), (bend - half, out)),
            ((bend - out, half + thick), (bend - out, aisle + half)),
            ((bend - half - thick, aisle + out), (self._exit, aisle + out)),
        ]
        return [pile for start, end in walls for pile in self._row("stack", start, end, PALLET, WALL)]

    def _aisle_barriers(self) -> list[Table]:
        section = thick, _ = 0.6, 0.8
        back = self._faces - self._sizes.aisle - thick / 2
        racking, end = self._first_bay - self._pitch / 2, self._first_bay + (BAYS - 1) * self._pitch + self._length
        lines = [
            ((self._exit, back), (end, back)),
            ((end + thick / 2, back), (end + thick / 2, self._faces)),
            ((self._exit, self._faces + thick / 2), (racking - 0.2, self._faces + thick / 2)),
            ((racking + BAYS * self._pitch + 0.2, self._faces + thick / 2), (end, self._faces + thick / 2)),
        ]
        return [block for start, stop in lines for block in self._row("barrier", start, stop, 2.5, section)]

    def _row(self, kind: str, start: Point, end: Point, each: float, section: tuple[float, float]) -> list[Table]:
        """Props about `each` long, end to end."""
        length, x, y = math.dist(start, end), end[0] - start[0], end[1] - start[1]
        count, heading = max(round(length / each), 1), math.degrees(math.atan2(y, x))
        size = [round(length / count - 0.03, 3), *section]
        shares = ((n + 0.5) / count for n in range(count))
        row = [{"kind": kind, "size_m": size, **self.at(start[0] + s * x, start[1] + s * y, heading)} for s in shares]
        return row if length > 0.3 else []

    def goals(self) -> list[Table]:
        (length, width, _), (x, y) = self._sizes.load, self._set_down
        corners = [self._point(self._bend, 0), self._point(self._bend, self._aisle)]
        gate = {"kind": "gate", "width_m": round(self._sizes.lane, 3)}
        forward = gate | {"via_m": corners, **self.at(self._exit - 0.3, self._aisle)}
        back = gate | {"via_m": [self._point(self._exit + 2, self._aisle), *corners[::-1]], **self.at(0.5, 0, 180)}
        back |= {"reverse": True, "text": N_("Reverse through the chicane")}
        face = {"size_m": [length + 0.6, width + 0.6], "against_face": True, **self.at(x, y, -90)}

        def take(load: str, text: str) -> Table:
            return {"kind": "pick_up", "text": text, "load": load}

        def stack(load: str, text: str, bay: int, height: float | None) -> Table:
            size = [length + 2 * OVERHANG, width + 2 * BAY_PLAY]
            return {
                "kind": "place",
                "text": text,
                "load": load,
                "size_m": size,
                "elevation_m": height,
                **self._bay(bay),
            }

        return [
            take("bricks", N_("Pick up the bricks in the chicane")),
            forward | {"text": N_("Drive through the chicane")},
            stack("bricks", N_("Stack the bricks at high level"), self._high_bay, self._sizes.high),
            take("drums", N_("Take the drums from eye level")),
            stack("drums", N_("Stack the drums at low level"), self._low_bay, None),
            take("bricks", N_("Take the bricks from high level")),
            back,
            forward | {"text": N_("Drive forward through the chicane again")},
            stack("bricks", N_("Stack the bricks at eye level"), self._eye_bay, self._eye),
            take("drums", N_("Take the drums from low level")),
            back,
            {
                "kind": "place",
                "text": N_("Set the drums down square, within 150 mm of the wall"),
                "load": "drums",
                **face,
            },
            {"kind": "park", "text": N_("Park in the bay"), "size_m": [self._length + 1, 3], **self.at(-8.5, -3, 180)},
        ]
