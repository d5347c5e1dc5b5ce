"""Rails, sleepers and ballast. The rails are the simulated ones: their profile, on their spline."""

import numpy as np

from cabtime_core.rail.outlines import lengths_along
from cabtime_core.rail.railway import GROUND_DEPTH
from cabtime_core.units import Floats
from cabtime_game.scene.mesh import COLOUR, NOTHING, POSITION, SURFACE, Finish, Mesh, join, rgb
from cabtime_game.scene.rail.route import LAND_DEPTH_M, Route, Stretch, multiples, overlap
from cabtime_game.scene.shapes import about, box, extrusion, patch

RAIL_HEIGHT_M = 0.172
SLEEPER_PITCH_M = 0.6
OVERLAP_M = 0.007
POLISHED_DEPTH_M = 0.009  # wheels keep the head bright down to here

RUST = Finish("#5e4536", "grime", 0.8)
POLISHED = Finish("#d5d7d9", roughness=0.3, metalness=0.85)
SLEEPER = Finish("#cfc9bd", "concrete", 0.9)
CLIP = Finish("#33302e", roughness=0.6)
BALLAST = Finish("#ffffff", "ballast", 0.98)


def simplified(outline: Floats, count: int) -> Floats:
    """`count` of an outline's own points, closest together where it bends most."""
    steps = np.diff(outline, axis=0)
    turns = np.abs(np.diff(np.unwrap(np.arctan2(steps[:, 1], steps[:, 0]))))
    bent, along = np.pad(np.cumsum(np.sqrt(turns)), 1, mode="edge"), lengths_along(outline)
    bent[0] = 0
    measure = bent / max(bent[-1], 1e-9) + 0.3 * along / along[-1]
    return outline[np.unique(np.searchsorted(measure, np.linspace(0, measure[-1], count)))]


class Track:
    """`near` is for close by, and `far` for where a sleeper is a few pixels."""

    def __init__(self, route: Route, fine: bool) -> None:
        self._route, self._step = route, 0.5 if fine else 1.5
        head = route.line.head()
        self._head, self._rough_head = simplified(head, 15 if fine else 11), simplified(head, 5)
        self._middle = (head[:, 0].min() + head[:, 0].max()) / 2
        rail, self._reach = route.line.half_gauge + self._middle, route.line.half_gauge + 0.55
        top = -RAIL_HEIGHT_M
        self._flat_sleeper = patch(about(0.26), about(2 * self._reach), top, SLEEPER)
        clips = box(about(0.1), about(0.25, rail), (top, top + 0.03), CLIP).both_sides()
        self._sleeper = box(about(0.26), about(2 * self._reach), (top - 0.1, top), SLEEPER) + (
            clips if fine else NOTHING
        )

    def near(self, chunk: Stretch) -> Mesh:
        return self._roads(chunk, self._step, self._head, self._sleeper)

    def far(self, chunk: Stretch) -> Mesh:
        return self._roads(chunk, 8.0, self._rough_head, self._flat_sleeper)

    def ballast(self, chunk: Stretch) -> Mesh:
        beds = [self._on_road(self._bed(stations), road) for road, stations in self._branches(chunk, 4.0)]
        return self._route.bend(join((self._bed(overlap(chunk, chunk, 4.0)), *beds)))

    def _roads(self, chunk: Stretch, step: float, head: Floats, sleeper: Mesh) -> Mesh:
        """Only the main line has irregularities."""
        route, main = self._route, overlap(chunk, chunk, step)
        straight = [self._sleepers(sleeper, main)]
        for road, stations in self._branches(chunk, min(4 * step, 4.0)):
            rails = self._rail(stations, self._rough_head).moved(y=route.line.half_gauge).both_sides()
            straight += [route.on_road(rails, road), self._on_road(self._sleepers(self._flat_sleeper, stations), road)]
        return self._simulated_rails(main, head) + route.bend(join(straight))

    def _branches(self, chunk: Stretch, step: float) -> list[tuple[int, Floats]]:
        roads = enumerate(self._route.railway.roads, 1)
        return [(number, at) for number, road in roads if len(at := overlap((road.from_m, road.to_m), chunk, step))]

    def _on_road(self, mesh: Mesh, road: int) -> Mesh:
        """Where roads overlap in a switch, each lies a little lower than the last."""
        return self._route.on_road(mesh, road).moved(z=-OVERLAP_M * (1 + (road - 1) % 3))

    def _bed(self, stations: Floats) -> Mesh:
        shoulder, foot = self._reach + 0.5, self._reach + 2.6
        half = np.array(
            (
                (foot, -LAND_DEPTH_M - 0.55),
                (shoulder, -GROUND_DEPTH),
                (self._reach - 0.2, -GROUND_DEPTH),
                (0.25, -GROUND_DEPTH),
            )
        )
        bed = extrusion(stations, np.vstack((half * (-1, 1), half[::-1])), BALLAST, smooth=True)
        # Brake dust and oil darken the middle.
        stain = np.clip(1 - np.abs(bed.points[:, 1:2]) / shoulder, 0, 1) ** 0.7
        bed = bed.with_columns(COLOUR, 1 - stain * (0.24, 0.3, 0.35))
        # On a bridge the deck holds the ballast in.
        held = self._route.depth_in(self._route.bridges, bed.points[:, 0]) > 0
        bed.vertices[held, 1] = bed.vertices[held, 1].clip(-shoulder - 0.4, shoulder + 0.4)
        return bed

    def _rail(self, stations: Floats, head: Floats) -> Mesh:
        neck = head[:, 1].min() - 0.012
        web = np.array(
            ((0.075, -RAIL_HEIGHT_M), (0.075, 0.011 - RAIL_HEIGHT_M), (0.009, 0.03 - RAIL_HEIGHT_M), (0.009, neck))
        )
        inner, outer = web * (-1, 1) + (self._middle, 0), web[::-1] + np.array((self._middle, 0))
        crown = extrusion(stations, head, RUST, smooth=True)
        bright = crown.points[:, 2] > -POLISHED_DEPTH_M
        crown.vertices[bright, COLOUR] = rgb(POLISHED.colour)
        crown.vertices[:, SURFACE] = POLISHED.roughness, POLISHED.metalness, 0, 0
        sides = np.vstack((inner, head[:1])), np.vstack((head[-1:], outer))
        return crown + join(extrusion(stations, side, RUST) for side in sides)

    def _simulated_rails(self, stations: Floats, head: Floats) -> Mesh:
        route, rail = self._route, self._rail(stations, head)
        index, centre = np.searchsorted(stations, rail.points[:, 0]), route.line.frames(stations).origin
        pair = []
        for side, places in zip((1, -1), route.line.rails(stations), strict=True):
            bent = route.bend(rail.scaled(1, side, 1))
            pair.append(bent.with_columns(POSITION, bent.points + (places - centre)[index]))
        return join(pair)

    def _sleepers(self, sleeper: Mesh, stations: Floats) -> Mesh:
        places = multiples(SLEEPER_PITCH_M, stations)
        row = sleeper.repeated(places)
        weathering = 0.88 + 0.07 * np.sin(places[:, :1] ** 2)
        row.vertices[:, COLOUR] *= np.repeat(weathering, len(sleeper.vertices), axis=0)
        return row
