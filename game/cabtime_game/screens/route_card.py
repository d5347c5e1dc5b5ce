"""What a train driver learns of the line beforehand. It comes from the railway and the goals, never from a cue."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from cabtime_core.language import _, retold
from cabtime_core.measures import clock, measure
from cabtime_core.rail.limits import Limits
from cabtime_core.rail.network import MAIN
from cabtime_core.rail.rule_book import Aspect
from cabtime_game.scene.signs import STRIPE_M
from cabtime_game.screens.parts import Action, Show, footer, pager
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_game.ui.theme import Rgba
from cabtime_levels.level import RailLevel
from cabtime_levels.rail.goals import Reach, Stand, Stop

WIDTH, HEIGHT, GUTTER = 1200, 688, 40
ROW, ROWS, COLUMNS, TABLE_Y = 22, 13, 2, 312
ASPECTS_WIDTH, ASPECT_WIDTH = 820, 210
LONGEST_PAGE_M = 16_000.0  # on which the gradients can still be read
# The diagram: where its plot starts and how wide that is, and the heights of its bands.
PLOT_X, PLOT_WIDTH = MARGIN + 76, WIDTH - 2 * MARGIN - 86
LIMITS_Y, LIMITS_HEIGHT, LINE_Y, SLOPES_Y, SLOPES_HEIGHT, SCALE_Y = 176, 36, 206, 256, 20, 286


class Entry(NamedTuple):
    """A line of the card. A `mark` names it on the diagram."""

    at_m: float
    text: str
    colour: Rgba = theme.PAPER
    mark: str = ""


class Page(NamedTuple):
    from_m: float
    to_m: float
    entries: list[Entry]


def route_card(show: Show, level: RailLevel, buttons: Mapping[str, Action], page: int | None = None) -> None:
    """It opens where the train stands. Backing out presses the first button."""
    every, world = pages(level), level.world
    if page is None:
        page = max(bisect_right(every, world.start_m, key=lambda each: each.from_m) - 1, 0)
    panel = Panel("route", WIDTH, HEIGHT, next(iter(buttons.values())))
    panel.heading(_("Route card"), over=retold(level.title))
    canvas, width = panel.canvas.layer(), (WIDTH - 2 * MARGIN - GUTTER) / COLUMNS
    canvas.text(_facts(level), MARGIN, 110, 16, theme.MUTED, fit=WIDTH - 2 * MARGIN)
    if world.rule_book and world.signals:
        _aspects(canvas, world.rule_book.signalling.aspects)
    _Diagram(canvas, level, every[page])
    rows = max(math.ceil(len(every[page].entries) / COLUMNS), 1)
    for index, entry in enumerate(every[page].entries):
        x, y = MARGIN + index // rows * (width + GUTTER), TABLE_Y + 8 + index % rows * ROW
        canvas.text(_place(entry.at_m), x + 80, y, 17, theme.MUTED, align="right")
        canvas.text(entry.text, x + 94, y, 17, entry.colour, bold=entry.colour == theme.GREEN, fit=width - 94)
    canvas.freeze()

    def turn(to: int) -> None:
        """The focus stays on the arrow, so that one key goes through a long line."""
        arrow = panel.focus

        def show_turned(turned: Panel) -> None:
            if arrow:
                turned.point(*arrow.rect.centre)
            show(turned)

        route_card(show_turned, level, buttons, to)

    pager(panel, len(every), 1, page, turn)
    footer(panel, buttons)
    show(panel)


def pages(level: RailLevel) -> list[Page]:
    """They cover the whole line."""
    waiting, length = sorted(dict.fromkeys(_entries(level)), key=lambda entry: entry.at_m), level.world.track.length_m
    found: list[Page] = []
    start, taken = 0.0, 0
    while taken < len(waiting) or start < length:
        most = waiting[taken : taken + ROWS * COLUMNS + 1]
        end = min(start + LONGEST_PAGE_M, most.pop().at_m if len(most) > ROWS * COLUMNS else length)
        found.append(Page(start, end, [entry for entry in most if entry.at_m <= end or end == length]))
        start, taken = end, taken + len(found[-1].entries)
    return found


def _facts(level: RailLevel) -> str:
    train, book = level.machine, level.world.rule_book
    # In a blind trial, the weight might tell which train it is.
    size = f"{train.length_m:.0f} m" + ("" if level.blind else f", {train.mass_kg / 1000:.0f} t")
    facts = _("Your train: {size}. A limit holds until its tail is clear.").format(size=size)
    if book and level.world.signals:
        signals = _("Signals can be read from {distance}. Each stripe on a board before one is {step} to go.")
        facts += " " + signals.format(distance=f"{book.signalling.sighting_m:g} m", step=f"{STRIPE_M} m")
    return facts


def _aspects(canvas: Canvas, aspects: Sequence[Aspect]) -> None:
    pitch = min(ASPECTS_WIDTH / len(aspects), ASPECT_WIDTH)
    for number, aspect in enumerate(aspects):
        x, height = WIDTH - MARGIN - (len(aspects) - number) * pitch, 13 * len(aspect.lamps) + 7
        canvas.box(x, 72 - height / 2, 20, height, theme.WELL, 6)
        for lens, colour in enumerate(aspect.lamps):
            canvas.disc(x + 10, 82 - height / 2 + 13 * lens, 5.5, theme.rgba(colour))
        told = f"{aspect.limit_kmh:.0f} km/h" if aspect.limit_kmh else retold(aspect.meaning)
        canvas.text(retold(aspect.title), x + 27, 70 if told else 78, 16, bold=True, fit=pitch - 32)
        canvas.text(told, x + 27, 87, 14, theme.MUTED, fit=pitch - 32)


def _entries(level: RailLevel) -> Iterator[Entry]:
    world = level.world
    at_a_station = any(abs(station.stop_m - world.start_m) < 1 for station in world.stations)
    yield Entry(world.start_m, _("You start here"), theme.GREEN, "" if at_a_station else _("Start"))
    yield from _stops(level)
    for at, kind, kmh in Limits(world).posts():
        words = {
            "permanent": _("Limit {speed}"),
            "temporary": _("Temporary limit {speed}"),
            "warning": _("Warning board for {speed}"),
        }[kind]
        yield Entry(at, words.format(speed=f"{kmh:.0f} km/h"), theme.AMBER)
    for signal in world.signals:
        text = _("Signal {name}") if signal.road == MAIN else _("Signal {name}, on {road}")
        yield Entry(signal.at_m, text.format(name=signal.name.upper(), road=signal.road), mark=signal.name.upper())
    network = world.network()
    for switch in world.switches:
        text = _("Hand switch to {road}") if switch.hand else _("Switch to {road}")
        limit = network.road(switch.branch).limit_kmh
        yield Entry(switch.at_m, text.format(road=switch.branch) + (f", {limit:.0f} km/h" if limit else ""), theme.BLUE)
    for spans, text in (
        (world.tunnels, _("Tunnel, to {place}")),
        (world.bridges, _("Bridge, to {place}")),
        (world.slippery, _("Poor grip, to {place}")),
    ):
        yield from (Entry(span.from_m, text.format(place=_place(span.to_m)), theme.MUTED) for span in spans)
    if not world.track.closed:
        yield Entry(network.route(world.route, world.start_m, 1)[-1].end, _("Buffer stop"), theme.RED)


def _stops(level: RailLevel) -> Iterator[Entry]:
    stops = [goal for goal in level.goals if isinstance(goal, Stop)]
    for station in level.world.stations:
        calls = [stop for stop in stops if stop.station == station.name]
        if not calls:
            yield Entry(station.stop_m, _("{station}: no call").format(station=station.name), mark=station.name)
        for stop in calls:
            times = (_("arr."), stop.arrive_s), (_("dep."), stop.depart_s)
            words = [f"{word} {clock(time_s)}" for word, time_s in times if time_s is not None]
            words.append(_("stop within {distance}").format(distance=f"{stop.tolerance_m:g} m"))
            yield Entry(station.stop_m, f"{station.name}: {', '.join(words)}", theme.GREEN, station.name)
    for goal in level.goals:
        if isinstance(goal, Stand | Reach) and (mark := level.mark_m(goal)) is not None:
            yield Entry(mark, retold(goal.text), theme.GREEN)


def _place(at_m: float) -> str:
    value, unit = measure(at_m / 1000, "km")
    return f"{value:.2f} {unit}"


class _Diagram:
    """A page's limits, stations and signals, and gradients, over the distance. A name that has no room is left out."""

    def __init__(self, canvas: Canvas, level: RailLevel, page: Page) -> None:
        self._canvas, self._page = canvas, page
        self._written: dict[float, float] = {}
        for title, y in (
            (measure(1, "km/h").unit, LIMITS_Y - 12),
            (_("Line"), LINE_Y + 4),
            (_("Gradient"), SLOPES_Y - 6),
        ):
            canvas.text(title, MARGIN, y, 14, theme.MUTED, fit=PLOT_X - MARGIN - 6)
        self._limits(Limits(level.world))
        self._line()
        self._gradients(level)
        self._scale()

    def _limits(self, limits: Limits) -> None:
        start, end, _entries = self._page
        steps = [(start, limits.lowest(start, start)), *limits.between(start, end), (end, math.inf)]
        top = max((kmh for _at, kmh in steps if kmh < math.inf), default=1.0)
        for (at, kmh), (to, _next) in pairwise(steps):
            if kmh < math.inf and (width := self._x(to) - self._x(at)) > 1:
                height = LIMITS_HEIGHT * kmh / top
                self._canvas.box(self._x(at), LIMITS_Y - height, width, height, theme.WELL, 0)
                self._canvas.box(self._x(at), LIMITS_Y - height, width, 2, theme.AMBER, 0)
                figure = f"{measure(kmh, 'km/h').value:.0f}"
                self._write(figure, (at + to) / 2, LIMITS_Y - 4, theme.AMBER, width)

    def _line(self) -> None:
        self._canvas.line([(PLOT_X, LINE_Y), (PLOT_X + PLOT_WIDTH, LINE_Y)], 2, theme.LINE)
        for at, _text, colour, mark in self._page.entries:
            if mark and colour == theme.GREEN:
                self._canvas.box(self._x(at) - 8, LINE_Y - 8, 10, 8, colour, 1)
                self._write(mark, at, LINE_Y - 13, colour)
            elif mark:
                self._canvas.disc(self._x(at), LINE_Y + 3, 4, colour)
                self._write(mark, at, LINE_Y + 21, theme.MUTED)

    def _gradients(self, level: RailLevel) -> None:
        start, end, _entries = self._page
        places, heights, slopes = [0.0], [0.0], []
        for rise, run in groupby(level.world.track.segments, key=lambda each: round(each.gradient_permille)):
            length = sum(each.length_m for each in run)
            slopes.append((max(places[-1], start), min(places[-1] + length, end), rise))
            places.append(places[-1] + length)
            heights.append(heights[-1] + length * rise / 1000)
        shown = np.array([start, *(at for at in places if start < at < end), end])
        height = np.interp(shown, places, heights)
        y = SLOPES_Y - SLOPES_HEIGHT * (height - height.min()) / max(np.ptp(height), SLOPES_HEIGHT / 2)
        self._canvas.line([(self._x(at), each) for at, each in zip(shown, y, strict=True)], 2, theme.BLUE)
        for at, to, rise in slopes:
            if to > at:
                text = f"{'↑' if rise > 0 else '↓'}{abs(rise)}‰" if rise else _("level")
                self._write(text, (at + to) / 2, SLOPES_Y + 14, theme.BLUE, self._x(to) - self._x(at) + 8)

    def _scale(self) -> None:
        per_km, unit = measure(1, "km")
        for number in range(math.ceil(self._page.from_m / 1000 * per_km), int(self._page.to_m / 1000 * per_km) + 1):
            self._write(f"{number} {unit}", 1000 * number / per_km, SCALE_Y + 4, theme.MUTED)

    def _x(self, at_m: float) -> float:
        return PLOT_X + PLOT_WIDTH * (at_m - self._page.from_m) / max(self._page.to_m - self._page.from_m, 1.0)

    def _write(self, text: str, at_m: float, y: float, colour: Rgba, room: float = math.inf) -> None:
        label = self._canvas.text(text, 0, y, 14, colour, bold=True, align="centre", fit=160)
        x = min(self._x(at_m), WIDTH - 8 - label.width / 2)
        if label.width > room or x - label.width / 2 < self._written.get(y, 0.0):
            label.node.remove_node()
        else:
            label.node.set_x(x)
            self._written[y] = x + label.width / 2 + 4
