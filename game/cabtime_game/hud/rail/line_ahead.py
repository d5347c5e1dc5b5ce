"""The strip of what lies ahead of the leading end: gradients, limits, signals, stations, switches and wagons."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from cabtime_core.language import _, retold
from cabtime_core.measures import measure
from cabtime_core.rail.network import Leg
from cabtime_core.rail.rule_book import Aspect
from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.hud.rail.tasks import cut_ends
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_levels.level import RailLevel
from cabtime_levels.rail.outlook import Outlook, obstruction_in_sight
from cabtime_levels.rail.stopping import Stopping, heading, leading_end

SIGHTS = 400, 800, 1600, 3200, 6400  # m: the least is taken that holds twice the train's longest stop
WIDTH, HEIGHT = 224, 304
RAIL_X, TOP, BOTTOM = 76, 22, 276
SURVEY_S = 0.2  # between two looks at what there is

# The column of each kind of mark, and the room that one needs in it.
SLOPES, LIMITS, THINGS = "slopes", "limits", "things"
ROOM = {SLOPES: 17, LIMITS: 22, THINGS: 17}


class Mark(NamedTuple):
    """`draw` is called with a canvas whose origin is on the rail, and with the `details`."""

    at_m: float
    column: str
    draw: Callable[..., None]
    details: tuple[object, ...]


class LineAhead(Gauge):
    """Distance runs upward as its square root, so that the last metres to a mark are large.

    A signal shows its aspect only once it can be seen from the cab.
    """

    def __init__(self, level: RailLevel) -> None:
        super().__init__(WIDTH, HEIGHT, (1, 0))
        canvas, world, train = self.canvas, level.world, level.machine
        self._level, self._outlook, self._stopping = level, Outlook(world), Stopping(level)
        fastest = KMH * min(max((each.limit_kmh for each in world.speed_limits), default=80), train.top_speed_kmh)
        stop = fastest**2 / max(train.service_deceleration, 0.1) + fastest * train.brake_delay_s
        self._sight = next((sight for sight in SIGHTS if sight > 2 * stop), SIGHTS[-1])
        rounded = ((at, round(rise)) for at, rise in self._stopping.gradients)
        self._slopes = [next(same) for _rise, same in groupby(rounded, key=lambda slope: slope[1])]
        scale = canvas.layer()
        ticks = [self._sight / share for share in (80, 16, 4, 2, 1)]
        for distance in ticks:
            scale.line([(RAIL_X, self._height(distance)), (WIDTH - 8, self._height(distance))], 1, theme.WELL)
        scale.line([(RAIL_X, TOP - 8), (RAIL_X, BOTTOM)], 4, theme.LINE)
        scale.box(RAIL_X - 6, BOTTOM, 12, 20, theme.PAPER, 4)
        for distance in ticks:
            scale.text(f"{distance:g} m", WIDTH - 8, self._height(distance) - 3, 11, theme.MUTED, align="right")
        scale.freeze()
        self._backward = canvas.text(_("Behind you").upper(), RAIL_X + 16, BOTTOM + 19, 12, theme.RED, bold=True)
        self._reach = canvas.layer(RAIL_X, BOTTOM)
        self._reach.polygon([(-2, -100), (2, -100), (2, 0), (-2, 0)], theme.AMBER)
        self._posts, self._marks = canvas.layer(), dict[Mark, Canvas]()
        self._stop = canvas.layer()
        self._stop.polygon([(-19, -7), (-4, 0), (-19, 7)], theme.AMBER)
        self._surveyed_s = -math.inf

    def show(self, situation: Situation) -> None:
        sample = situation.sample
        way, end = heading(sample), leading_end(sample)
        if abs(sample.time_s - self._surveyed_s) >= SURVEY_S:
            self._surveyed_s = sample.time_s
            self._post(self._legible(self._survey(situation, way, end), way, end))
        for mark, post in self._marks.items():
            post.move(RAIL_X, self._height(way * (mark.at_m - end)))
        self._backward.node.show() if way < 0 else self._backward.node.hide()
        stop = self._height(self._stopping.distance(sample))
        self._stop.move(RAIL_X, stop)
        self._reach.node.set_sz(max((BOTTOM - stop) / 100, 1e-3))

    def _height(self, distance: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * math.sqrt(min(max(distance, 0), self._sight) / self._sight)

    def _survey(self, situation: Situation, way: int, end: float) -> Iterator[Mark]:
        """What matters most comes first."""
        sample, world, legs = situation.sample, self._level.world, self._outlook.path(situation.sample, way)
        if (obstruction := obstruction_in_sight(world, sample)) is not None:
            yield Mark(obstruction, THINGS, _thing, (_("Obstruction"), theme.RED))
        if way > 0:
            yield from self._signals(sample, legs)
        current = situation.verdict.progress.current
        goal = None if current is None else self._level.goals[current]
        if goal and goal.kind == "stand":
            behind = round(sample["train_length_m"]) * (way < 0)
            yield Mark((goal.from_m + goal.to_m) / 2 - behind, THINGS, _thing, (_("Stop here"), theme.GREEN))
        if goal and goal.kind == "reach":
            yield Mark(goal.distance_m, THINGS, _thing, (_("Goal"), theme.GREEN))
        for station in world.stations if way > 0 else ():
            if -1 < station.stop_m - end < self._sight:
                yield Mark(station.stop_m, THINGS, _thing, (station.name, theme.GREEN))
        for road, rear, front in cut_ends(self._level, sample).values():
            if any(leg.road == road and min(leg[1:3]) < front and rear < max(leg[1:3]) for leg in legs):
                yield Mark(round(rear if way > 0 else front, 1), THINGS, _thing, (_("Wagons"), theme.PAPER))
        yield from self._switches(sample, legs, way)
        for each in self._outlook.restrictions(sample, self._sight, way):
            if each.what == "buffer_stop":
                yield Mark(each.at_m, THINGS, _thing, (_("Buffer stop"), theme.RED))
            elif each.what in ("limit", "road"):
                works = any(limit.from_m <= each.at_m < limit.to_m for limit in world.temporary_limits)
                yield Mark(each.at_m, LIMITS, _limit, (each.limit_kmh, works))
        yield from self._gradients(way, end)

    def _signals(self, sample: Sample, legs: list[Leg]) -> Iterator[Mark]:
        world, front, numbers = self._level.world, sample["train_front_m"], self._outlook.network.numbers
        for signal in world.signals:
            ours = (leg.road == numbers[signal.road] and leg.start <= signal.at_m <= leg.end for leg in legs)
            if world.rule_book and 0 <= signal.at_m - front < self._sight and any(ours):
                book = world.rule_book.signalling
                seen = signal.at_m - front <= book.sighting_m
                aspect = book.aspects[round(sample[f"aspect_{signal.name}"])] if seen else None
                yield Mark(signal.at_m, THINGS, _signal, (signal.name.upper(), aspect))

    def _switches(self, sample: Sample, legs: list[Leg], way: int) -> Iterator[Mark]:
        network = self._outlook.network
        lies = [sample[f"blades_{switch.name}"] > 0.5 for switch in network.switches]
        for leg, after in pairwise(legs):
            if network.is_against(leg, way, lies):
                yield Mark(leg.end, THINGS, _thing, (_("Switch against you"), theme.RED))
            elif leg.switch is not None and network.ways[leg.switch] == way:
                turning = _("To {road}").format(road=network.roads[after.road].name)
                text = _("Straight on") if after.road == leg.road else turning
                yield Mark(leg.end, THINGS, _thing, (text, theme.BLUE))

    def _gradients(self, way: int, end: float) -> Iterator[Mark]:
        """The one under the train stays at the foot of the strip."""
        track, slopes, start = self._level.world.track, self._slopes, lambda slope: slope[0]
        lap = end // track.length_m * track.length_m if track.closed else 0.0
        low, high = sorted((end - lap, end - lap + way * self._sight))
        first, last = max(bisect_right(slopes, low, key=start) - 1, 0), bisect_left(slopes, high, key=start)
        for index in range(first, max(last, 1))[::way]:
            onset = slopes[index][0] if way > 0 else slopes[index + 1][0] if index + 1 < len(slopes) else math.inf
            yield Mark(lap + onset, SLOPES, _slope, (way * slopes[index][1],))

    def _legible(self, marks: Iterator[Mark], way: int, end: float) -> list[Mark]:
        """Those in sight that cover no other. A name makes way, since a station's signal is close by its mark."""
        kept: dict[Mark, float] = {}
        for mark in marks:
            distance = way * (mark.at_m - end)
            if distance > self._sight or (distance <= -1 and mark.column != SLOPES):
                continue
            height, room = self._height(distance), ROOM[mark.column]
            taken = [at for other, at in kept.items() if other.column == mark.column]
            for shift in (0, room, -room) if mark.draw is _thing else (0,):
                if all(abs(height + shift - at) >= room for at in taken):
                    kept[mark._replace(details=(*mark.details, shift)) if shift else mark] = height + shift
                    break
        return list(kept)

    def _post(self, marks: list[Mark]) -> None:
        for gone in self._marks.keys() - set(marks):
            self._marks.pop(gone).node.remove_node()
        for mark in marks:
            if mark not in self._marks:
                self._marks[mark] = self._posts.layer()
                mark.draw(self._marks[mark], *mark.details)


def _thing(post: Canvas, name: str, colour: theme.Rgba, name_below: float = 0) -> None:
    post.box(-9, -2, 24, 4, colour, 1)
    post.text(name, 20, 5 + name_below, 15, colour if colour == theme.RED else theme.PAPER, bold=True, fit=122)


def _signal(post: Canvas, name: str, aspect: Aspect | None) -> None:
    lamps = [theme.rgba(lamp) for lamp in aspect.lamps] if aspect else [theme.LINE]
    post.box(-2, -1, 18, 2, theme.MUTED, 0)
    post.box(14, -9, 4 + 14 * len(lamps), 18, (0, 0, 0, 1), 9)
    for number, colour in enumerate(lamps):
        post.disc(23 + 14 * number, 0, 6.5, colour)
    write = partial(post.text, x=23 + 14 * len(lamps), y=5, size=15, fit=118 - 14 * len(lamps))
    write(retold(aspect.title), bold=True) if aspect else write(name, colour=theme.MUTED)


def _limit(post: Canvas, kmh: float, temporary: bool) -> None:
    if temporary:
        post.box(-13, -11, 26, 22, theme.AMBER, 2)
    else:
        post.disc(0, 0, 13, theme.RED)
        post.disc(0, 0, 10.5, theme.PAPER)
    post.text(f"{measure(kmh, 'km/h').value:.0f}", 0, 4.5, 13, theme.INK, bold=True, align="centre")


def _slope(post: Canvas, rise: int) -> None:
    colour = theme.MUTED if not rise else theme.PAPER if rise > 0 else theme.BLUE
    post.box(-68, -0.5, 62, 1, theme.LINE, 0)
    post.text(f"{'↑' if rise > 0 else '↓'}{abs(rise)}‰" if rise else _("level"), -68, -4, 14, colour, fit=52)
