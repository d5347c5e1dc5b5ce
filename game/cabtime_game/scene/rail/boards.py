"""The boards beside the line: speed limits and their warnings, countdowns to stops and signals, and distance posts."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import pairwise, product

import numpy as np
from panda3d.core import NodePath

from cabtime_core.language import _
from cabtime_core.measures import measure
from cabtime_core.rail.limits import Limits
from cabtime_core.rail.railway import Station
from cabtime_core.rail.rule_book import Board, Boards
from cabtime_core.units import KMH
from cabtime_game.scene import signs
from cabtime_game.scene.mesh import Mesh
from cabtime_game.scene.rail.lineside import TRUE_AGAIN, Face, Sign
from cabtime_game.scene.rail.route import Route
from cabtime_game.scene.rail.structures import GALVANISED
from cabtime_game.scene.shapes import about, box
from cabtime_game.scene.signs import STRIPE_M
from cabtime_game.scene.stage import Stage
from cabtime_levels.level import RailLevel
from cabtime_levels.rail.goals import Stand
from cabtime_levels.rail.stopping import COMFORTABLE_BRAKING, WEAKEST

# A board's figures keep this height [rad]: ten pixels at 1280 × 720.
LEAST_FIGURES_RAD = 0.0174
WORD_SHARE = 0.8  # of that is enough for a word, which is known by its shape
OFFSET_M = 2.5
SPEED_M, COUNTDOWN_SIZE_M, STOP_M, DISTANCE_POST_M = 1.15, 1.0, 0.8, 0.55
# A station has the first four, and as many more as its train needs to stop from the line's speed.
COUNTDOWN_M, LEAST_COUNTDOWN = (50, 100, 200, 300, 500, 1000, 1500, 2000, 3000), 4
DISTANCE_POST_SEEN_M = 80.0
MOST_STRIPES, STRIPED_SIZE_M, STRIPED_TRUE_M = 3, 0.8, 30.0
PICTURE = 256  # pixels each way
RIM = 0.16  # of the way from a board's edge to its middle
# Corners in a unit square, anticlockwise.
SHAPES = {
    "square": ((0, 0), (1, 0), (1, 1), (0, 1)),
    "triangle": ((0.5, 0), (1, 1), (0, 1)),
    "disc": tuple(
        (0.5 + 0.5 * np.cos(a), 0.5 + 0.5 * np.sin(a)) for a in np.linspace(0, 2 * np.pi, 32, endpoint=False)
    ),
}


def boards(route: Route, level: RailLevel) -> Iterator[Sign]:
    world, limits = level.world, Limits(level.world)
    for post in limits.posts():
        look = getattr(world.rule_book.boards if world.rule_book else Boards(), post.kind)
        figure = f"{measure(post.limit_kmh, 'km/h').value / look.divisor:.0f}"
        # A warning stands above a board for the limit here, in case they share a post.
        foot = 2.9 if post.kind == "warning" else 1.6
        place = post.at_m, route.beside(0, post.at_m, OFFSET_M), foot
        yield _board(post.kind, place, SPEED_M, route.sighting_m, partial(_speed, look, figure), look.shape)
    stop = partial(_worded, "", _("Stop").upper(), _("here").upper(), "#c62a22", signs.PAPER, STOP_M)
    before = -math.inf if route.line.closed else 0.0
    for station in world.stations:
        left = (1 if station.side == "left" else -1) * (station.platform_edge_m + 0.62)
        yield _board("stop", (station.stop_m, left, station.platform_height_m + 1.3), STOP_M, route.sighting_m, stop)
        yield from _countdown(route, station, _stopping_m(level, limits, station), before)
        before = station.stop_m
    for signal, stripes in product(world.signals, range(1, MOST_STRIPES + 1)):
        at, road = signal.at_m - stripes * STRIPE_M, route.network.numbers[signal.road]
        passes_another = any(other.road == signal.road and at <= other.at_m < signal.at_m for other in world.signals)
        on_a_platform = route.depth_in(route.platforms, at)[0] > 0
        if at > route.network.roads[road].from_m and not (passes_another or on_a_platform):
            yield _beside(route, road, "stripes", at, 0.7, STRIPED_SIZE_M, STRIPE_M, partial(_striped, stripes))
    # In a lesson, a label floats over the place.
    for goal in level.goals if level.exam else ():
        if isinstance(goal, Stand):
            at, road = (goal.from_m + goal.to_m) / 2, route.network.numbers[goal.road]
            yield _beside(route, road, "stop", at, 2.0, STOP_M, route.sighting_m, stop)
    per_km, unit = measure(1, "km")
    for number in range(1, math.ceil(route.line.length / 1000 * per_km)):
        at, face = (
            1000 * number / per_km,
            partial(_worded, "", str(number), unit, signs.PAPER, signs.INK, DISTANCE_POST_M),
        )
        place = at, route.beside(0, at, OFFSET_M + 0.3, -1), 0.4
        yield _board("distance", place, DISTANCE_POST_M, DISTANCE_POST_SEEN_M, face)


def _stopping_m(level: RailLevel, limits: Limits, station: Station) -> float:
    """With a comfortable brake on the level, from the highest speed that is allowed on the way to a station."""
    train, start = level.machine, max(station.stop_m - COUNTDOWN_M[-1], 0)
    allowed = [limits.lowest(start, start), *(kmh for _at, kmh in limits.between(start, station.stop_m))]
    speed = KMH * min(max(allowed), train.top_speed_kmh)
    return speed * train.brake_delay_s + speed**2 / (2 * max(COMFORTABLE_BRAKING * train.service_deceleration, WEAKEST))


def _countdown(route: Route, station: Station, stopping_m: float, after_m: float) -> Iterator[Sign]:
    """Each can be read from the one before it, but not until the train has left the station at `after_m`."""
    needed = max(sum(distance < stopping_m for distance in COUNTDOWN_M) + 1, LEAST_COUNTDOWN)
    distances = [each for each in COUNTDOWN_M[:needed] if station.stop_m - each > after_m and each < route.line.length]
    for distance, further in pairwise([*distances, math.inf]):
        at, (figure, unit) = station.stop_m - distance, measure(distance, "m")
        face = partial(_worded, station.name, f"{figure:.0f}", unit, "#1b4f8f", signs.PAPER, COUNTDOWN_SIZE_M)
        place = at, route.beside(0, at, OFFSET_M, -1), 1.5
        seen = min(further - distance, route.sighting_m, (at - after_m) / TRUE_AGAIN)
        yield _board("countdown", place, COUNTDOWN_SIZE_M, seen, face)


def _beside(
    route: Route,
    road: int,
    kind: str,
    at: float,
    foot_m: float,
    size_m: float,
    seen_m: float,
    faces: Callable[[], list[Face]],
) -> Sign:
    """A board for one road."""
    left = route.beside(road, at, OFFSET_M)
    board = _board(kind, (at, left, foot_m), size_m, seen_m, faces)
    return board._replace(outward=1 if left > route.network.left(road, at) else -1)


def _board(
    kind: str,
    place: tuple[float, float, float],
    size_m: float,
    seen_m: float,
    faces: Callable[[], list[Face]],
    shape: str = "square",
) -> Sign:
    """`place` is its distance, how far it stands to the left, and the height of its lower edge."""
    at, left, foot = place
    stand = partial(_stand, shape, size_m, foot)
    return Sign(f"board {kind}", at, left, foot, (size_m, size_m), seen_m, faces, stand, outward=1 if left > 0 else -1)


def _stand(shape: str, size_m: float, foot_m: float, stage: Stage, node: NodePath) -> NodePath:
    """Its post and its back."""
    corners = np.array(SHAPES[shape])
    points = np.column_stack((np.full(len(corners), 0.03), (corners - (0.5, 0)) * size_m + (0, foot_m)))
    back = Mesh.of(points, (1, 0, 0), [(0, index, index + 1) for index in range(1, len(corners) - 1)], GALVANISED)
    return stage.add(back + box((0.04, 0.12), about(0.08), (-1.2, foot_m + size_m / 2), GALVANISED), "machine", node)


def _face(title: str, canvas: signs.Canvas, figures: float, size_m: float) -> list[Face]:
    """`figures` is their height in the picture's pixels."""
    return [Face(title, canvas.texture(), figures / PICTURE * size_m / LEAST_FIGURES_RAD)]


@lru_cache(maxsize=32)
def _worded(over: str, large: str, under: str, ground: str, colour: str, size_m: float) -> list[Face]:
    canvas = signs.Canvas(PICTURE, PICTURE, ground)
    canvas.pen.rectangle((3, 3, 252, 252), outline=colour, width=7)
    canvas.write(over, 128, 42, 46, colour, room=216)
    figures = canvas.write(large, 128, 124 if over else 92, 140, colour, room=224)
    canvas.write(under, 128, 206 if over else 192, 62, colour, room=216)
    return _face(large, canvas, figures if large.isdigit() else figures / WORD_SHARE, size_m)


@lru_cache(maxsize=MOST_STRIPES)
def _striped(stripes: int) -> list[Face]:
    canvas = signs.Canvas(PICTURE, PICTURE, signs.PAPER)
    for stripe in range(stripes):
        y = 128 + 72 * (stripe - (stripes - 1) / 2)
        canvas.pen.line(((20, y + 24), (236, y - 24)), signs.INK, 34)
    return [Face(f"{stripes} stripes", canvas.texture(), STRIPED_TRUE_M)]


@lru_cache(maxsize=16)
def _speed(look: Board, figure: str) -> list[Face]:
    canvas = signs.Canvas(PICTURE, PICTURE, f"{look.rim}00")
    corners = np.array(SHAPES[look.shape]) * (PICTURE, -PICTURE) + (0, PICTURE)
    middle = corners.mean(axis=0)
    canvas.pen.polygon(corners.ravel().tolist(), look.rim)
    canvas.pen.polygon((middle + (1 - RIM) * (corners - middle)).ravel().tolist(), look.face)
    if look.shape == "triangle":
        y, size, room = (66, 116, 124) if len(figure) < 3 else (56, 116, 142)
    else:
        y, size, room = 124, 160, 190
    return _face(figure, canvas, canvas.write(figure, 128, y, size, look.figures, room=room), SPEED_M)
