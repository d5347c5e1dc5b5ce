"""The train's instruments."""

from cabtime_game.hud.dials import Bar, DirectionLamps, Lamp, Speedometer, caption
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.ui import theme
from cabtime_levels.level import RailLevel
from cabtime_levels.rail.judging import limit_kmh


class RailInstruments(Gauge):
    def __init__(self, level: RailLevel) -> None:
        super().__init__(470, 128, (1, 1))
        canvas, self._level, world = self.canvas, level, level.world
        self._to_go = canvas.text("", 62, 46, 26, bold=True, align="centre")
        caption(canvas, "To go", 62, 63)
        self._emergency = Lamp(canvas, "Emergency", 14, 83, 96, theme.RED)
        fastest = max([limit.limit_kmh for limit in world.speed_limits] + [abs(world.start_speed_kmh), 60])
        self._speed = Speedometer(canvas, 180, 72, 1.2 * fastest)
        self._limit = canvas.layer(274, 52)
        self._limit.disc(0, 0, 24, theme.RED)
        self._limit.disc(0, 0, 19, theme.PAPER)
        self._limit_figure = self._limit.text("", 0, 7, 20, theme.INK, bold=True, align="centre")
        caption(self._limit, "Limit", 0, 63)
        self._brake = Bar(canvas, "Brake", 332, 98, 80, theme.RED)
        self._power = Bar(canvas, "Power", 378, 98, 80, theme.GREEN)
        self._direction = DirectionLamps(canvas, 412, 19)

    def show(self, situation: Situation) -> None:
        sample, current = situation.sample, situation.verdict.progress.current
        if current is None:
            self._to_go.set("–")
        else:
            to_go = self._level.mark_m(self._level.goals[current]) - sample["distance_m"]
            self._to_go.set(f"{to_go:.{1 if abs(to_go) < 20 else 0}f} m".replace("-", "−"))
        limit = limit_kmh(self._level, sample)
        self._speed.show(sample["speed_m_s"], limit)
        self._limit.show(limit is not None)
        self._limit_figure.set(f"{limit or 0:g}")
        self._brake.show(sample["brake"])
        self._power.show(sample["power"])
        self._direction.show(sample["direction"])
        self._emergency.show(bool(sample["emergency_brake"]))
