"""Builds the railway round the train as it moves, and drops what it leaves behind."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from panda3d.core import LODNode, NodePath

from cabtime_core.units import Floats
from cabtime_game.scene import greenery
from cabtime_game.scene.mesh import NOTHING, Mesh, join
from cabtime_game.scene.rail import stations, structures
from cabtime_game.scene.rail.land import TILE_M, Land
from cabtime_game.scene.rail.route import Route, Stretch
from cabtime_game.scene.rail.track import Track
from cabtime_game.scene.shapes import about, patch
from cabtime_game.scene.stage import Stage
from cabtime_levels.level import RailLevel
from cabtime_levels.rail.goals import Stop

CHUNK_M = 48.0  # one span of the overhead line
NEAR_TRACK_SHARE = 0.1  # of the sight
REPLAN_M = 12.0
JUMP_M = 100.0  # after a move this long, everything is built at once instead of a piece a frame
STEPS_A_METRE = 0.5  # of building, beyond one a frame, so that it keeps up when frames are few
ORIGIN_STEP_M = 512.0
PLAIN_M, PLAIN_DEPTH_M = 5000.0, 22.0


class Key(NamedTuple):
    kind: str
    place: tuple[int, int]


class Scenery:
    """The scene's coordinates are the world's less `origin`, which follows the train: float32 is too coarse far out."""

    def __init__(self, stage: Stage, route: Route, level: RailLevel, seed: int) -> None:
        self._stage, self._route, self._seed = stage, route, seed
        trains = [level.machine, *(service.train for service in level.world.services)]
        self._wired = not all(train.is_diesel for train in trains)
        # The train is seen from its cab or beside its front, and may be shunted backward.
        self._behind_m = stage.preset.sight_m * (1.0 if level.world.cuts else 0.6)
        self._stops = {goal.station: goal for goal in level.goals if isinstance(goal, Stop)}
        self._track, self.land = Track(route, stage.preset.fine), Land(route, seed, stage.preset.greenery)
        self._chunks = math.ceil(route.line.length / CHUNK_M)
        self._line_root, self._land_root = stage.root.attach_new_node("line"), stage.root.attach_new_node("land")
        self._plain = stage.add(patch(about(PLAIN_M), about(PLAIN_M), 0, greenery.GRASS), "ground", name="plain")
        self._built: dict[Key, tuple[NodePath, Floats]] = {}
        self._waiting: list[Key] = []
        self._work = self._build()
        self._planned_at = self._distance = math.inf
        self.origin: Floats = np.zeros(3)

    def follow(self, distance: float) -> None:
        """Call every frame with the distance that the view is about."""
        moved = abs(distance - self._planned_at)
        if moved > REPLAN_M:
            self._plan(distance)
        steps = math.inf if moved > JUMP_M else 1 + abs(distance - self._distance) * STEPS_A_METRE
        self._distance = distance
        while steps >= 1 and next(self._work):
            steps -= 1

    def _plan(self, distance: float) -> None:
        self._planned_at, sight = distance, self._stage.preset.sight_m
        here = self._route.point(distance)
        if np.abs(here - self.origin).max() > ORIGIN_STEP_M:
            self.origin = np.round(here / ORIGIN_STEP_M) * ORIGIN_STEP_M
            for node, anchor in self._built.values():
                node.set_pos(*(anchor - self.origin))
        self._plain.set_pos(*(here - self.origin - (0, 0, PLAIN_DEPTH_M)))
        wanted = self._chunks_in_sight(distance, sight) + _tiles_in_sight(here, sight)
        for key in self._built.keys() - set(wanted):
            self._built.pop(key)[0].remove_node()
        self._waiting = [key for key in reversed(wanted) if key not in self._built]

    def _chunks_in_sight(self, distance: float, sight: float) -> list[Key]:
        line = self._route.line
        pitch = line.length / self._chunks
        first, last = (distance - self._behind_m) // pitch, (distance + sight) // pitch
        indices = sorted(range(int(first), int(last) + 1), key=lambda index: abs(index * pitch - distance))
        on_line = [index % self._chunks for index in indices if line.closed or 0 <= index < self._chunks]
        return [Key("line", (index, 0)) for index in dict.fromkeys(on_line)]

    def _build(self) -> Iterator[bool]:
        """Pauses after each small step, so that no frame bears a whole chunk. Tells whether it had one to take."""
        while True:
            while not self._waiting:
                yield False
            key = self._waiting.pop()
            if key.kind == "line":
                start, end = np.array((key.place[0], key.place[0] + 1)) / self._chunks * self._route.line.length
                anchor, parent = self._route.point((start + end) / 2), self._line_root
            else:
                anchor, parent = np.append(np.multiply(key.place, TILE_M), self.origin[2]), self._land_root
            node = parent.attach_new_node(f"{key.kind} {key.place}")
            node.set_pos(*(anchor - self.origin))
            self._built[key] = node, anchor
            content = node.attach_new_node("content")
            if key.kind == "line":
                yield from self._build_chunk((start, end), content, anchor)
            else:
                self._stage.add(self.land.ground(key.place).moved(*-anchor), "ground", content)
                yield True
                self._stage.add(self.land.cover(key.place).moved(*-anchor), "scenery", content)
                yield True

    def _build_chunk(self, chunk: Stretch, node: NodePath, anchor: Floats) -> Iterator[bool]:
        stage, route, railway = self._stage, self._route, self._route.railway
        random = np.random.default_rng((self._seed, round(chunk[0])))

        def laid(mesh: Mesh, canted: bool = False, lit: bool = True) -> Mesh:
            return route.bend(mesh, canted=canted, lit=lit).moved(*-anchor) if len(mesh.triangles) else mesh

        ballast = self._track.ballast(chunk)
        detail = node.attach_new_node(LODNode("track"))
        near_m = NEAR_TRACK_SHARE * stage.preset.sight_m + CHUNK_M / 4
        for make, reach in ((self._track.near, (near_m, 0)), (self._track.far, (math.inf, near_m))):
            stage.add((make(chunk) + ballast).moved(*-anchor), "ground", detail, name=make.__name__)
            detail.node().add_switch(*reach)
            yield True
        weeds = structures.weeds(route, chunk, random, stage.preset.greenery**2)
        wires = structures.overhead_line(route, chunk) if self._wired else NOTHING
        lineside = laid(wires + route.spread(structures.fences(route, chunk) + weeds))
        yield True

        def within(distance: float) -> bool:
            return chunk[0] <= distance < chunk[1]

        # On a loop, a station near the start reaches back over the end of the lap.
        laps = (0.0, route.line.length) if route.line.closed else (0.0,)
        near = [
            station.model_copy(update={"stop_m": station.stop_m + lap})
            for station, lap in product(railway.stations, laps)
            if station.platform[1] + lap > chunk[0] and station.platform[0] + lap < chunk[1]
        ]
        boards = [board for station in near for board in stations.name_boards(station, chunk)]
        for board in boards:
            stage.add(laid(board.face), "scenery", node, board.picture, "board")
        canted = [stations.platform(station, chunk, random) for station in near]
        canted += [
            stations.stop_mark(station, self._stops.get(station.name)) for station in near if within(station.stop_m)
        ]
        canted += [stations.gauging_gate(gate) for gate in railway.gates if within(gate.at_m)]
        canted += [structures.litter((each.from_m, each.to_m), chunk, each.rail, random) for each in railway.slippery]
        yield True
        upright = [board.stand for board in boards] + self._buffer_stops(chunk)
        upright += [route.spread(structures.tunnel_inside(tunnel, chunk)) for tunnel in route.tunnels]
        upright += [route.spread(structures.bridge(span, chunk)) for span in route.bridges]
        hills = [structures.tunnel_outside(tunnel, chunk, random, stage.preset.greenery) for tunnel in route.tunnels]
        works = (
            lineside,
            laid(join(canted), canted=True),
            laid(join(upright)),
            laid(route.spread(join(hills)), lit=False),
        )
        stage.add(join(works), "scenery", node, name="works")
        yield True

    def _buffer_stops(self, chunk: Stretch) -> list[Mesh]:
        network, ends = self._route.network, []
        for road in () if self._route.line.closed else range(len(network.roads)):
            for at, way in network.buffer_stops(road):
                if chunk[0] <= at - way * 0.01 < chunk[1]:
                    ends.append(structures.buffer_stop().turned(90 - 90 * way).moved(at, network.roads[road].left_m))
        return ends


def _tiles_in_sight(here: Floats, sight: float) -> list[Key]:
    x, y = here[:2] / TILE_M
    reach = sight / TILE_M
    tiles = product(*[range(math.floor(at - reach), math.floor(at + reach) + 1) for at in (x, y)])
    away = {tile: math.hypot(tile[0] + 0.5 - x, tile[1] + 0.5 - y) for tile in tiles}
    return [Key("land", (tile[0], tile[1])) for tile in sorted(away, key=away.__getitem__) if away[tile] < reach + 0.4]
