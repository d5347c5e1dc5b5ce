"""The train's map: the stations and limits ahead, and where it would stop if braked now."""

from cabtime_core.units import KN
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_levels.level import RailLevel

SIGHT = 800  # m
RAIL_X, TOP, BOTTOM = 62, 26, 330

# The stopping point is shown for this share of the full service brake, which leaves some in hand.
COMFORTABLE_BRAKING = 0.6


def stopping_distance(level: RailLevel, speed: float) -> float:
    """On the level, with a comfortable brake, allowing for its lag."""
    lineup = level.machine.lineup
    braking = COMFORTABLE_BRAKING * sum(vehicle.brake.service_kn for vehicle in lineup) * KN / level.machine.mass_kg
    return speed**2 / (2 * max(braking, 0.01)) + abs(speed) * lineup[0].brake.lag_s


class LineAhead(Gauge):
    """Distance runs upward as its square root, so that the last metres to a mark are large."""

    def __init__(self, level: RailLevel) -> None:
        super().__init__(190, 360, (1, 0))
        canvas, self._level = self.canvas, level
        canvas.line([(RAIL_X, TOP - 8), (RAIL_X, BOTTOM)], 4, theme.LINE)
        for distance in (10, 50, 200, 400, SIGHT):
            canvas.text(str(distance), 34, _height(distance) + 4, 12, theme.MUTED, align="right")
        self._reach = canvas.layer(RAIL_X, BOTTOM)
        self._reach.polygon([(-2, -100), (2, -100), (2, 0), (-2, 0)], theme.AMBER)
        self._stop = canvas.layer()
        self._stop.polygon([(-16, -6), (-5, 0), (-16, 6)], theme.AMBER)
        canvas.box(RAIL_X - 6, BOTTOM, 12, 20, theme.PAPER, 4)
        self._posts: list[tuple[float, Canvas]] = []
        for station in level.world.stations:
            post = self._post(station.stop_m)
            post.box(-8, -2, 16, 4, theme.GREEN, 1)
            post.text(station.name, 16, 5, 16, bold=True, fit=104)
        for limit in level.world.speed_limits:
            post = self._post(limit.from_m)
            post.disc(0, 0, 13, theme.RED)
            post.disc(0, 0, 10.5, theme.PAPER)
            post.text(f"{limit.limit_kmh:g}", 0, 4.5, 13, theme.INK, bold=True, align="centre")

    def show(self, situation: Situation) -> None:
        front = situation.sample["distance_m"]
        for place, post in self._posts:
            post.show(shown := -1 < place - front < SIGHT)
            if shown:
                post.move(RAIL_X, _height(place - front))
        stop = _height(stopping_distance(self._level, max(situation.sample["speed_m_s"], 0)))
        self._stop.move(RAIL_X, stop)
        self._reach.node.set_sz(max((BOTTOM - stop) / 100, 1e-3))

    def _post(self, place: float) -> Canvas:
        self._posts.append((place, self.canvas.layer()))
        return self._posts[-1][1]


def _height(distance: float) -> float:
    return BOTTOM - (BOTTOM - TOP) * (min(max(distance, 0), SIGHT) / SIGHT) ** 0.5
