"""The truck from above: its centre of gravity over the support polygon, and where acceleration throws that."""

import math

from cabtime_core.forklift import WHEELS, Forklift
from cabtime_core.language import _
from cabtime_core.stability import support_polygon
from cabtime_core.units import GRAVITY
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import arc

# Inside these distances [m] of the polygon's edge, it warns and then says that the truck is tipping.
WARNING_MARGIN, TIPPING_MARGIN = 0.1, 0.02

FRONT_AXLE_AT, WHEELBASE_DRAWN = 74, 128  # pixels


class StabilityView(Gauge):
    def __init__(self, truck: Forklift) -> None:
        super().__init__(236, 296, (1, 0.56))
        canvas, wheelbase, forks = self.canvas, truck.chassis.wheelbase_m, truck.forks
        self._scale = min(WHEELBASE_DRAWN / wheelbase, 150 / truck.chassis.width_m)
        canvas.text(_("STABILITY"), 14, 22, 11.5, theme.MUTED, bold=True)
        self._verdict = canvas.text("", 222, 23, 16, bold=True, align="right")
        for side in (-1, 1):
            x, y = self._spot(0, side * forks.spacing_m / 2)
            canvas.line([(x, y - 16), (x, y - 40)], 5, theme.LINE)
        outline = [self._spot(*corner) for corner in reversed(support_polygon(truck))]
        canvas.polygon(outline, theme.WELL)
        canvas.line(outline, 1.5, theme.MUTED, closed=True)

        self._loads = {}
        for wheel in WHEELS:
            axle, along = (truck.front, 0.0) if "front" in wheel else (truck.rear, -wheelbase)
            side = -1 if "left" in wheel else 1
            x, y = self._spot(along, -side * axle.track_m / 2)
            width, length = axle.tyre_width_m * self._scale, 2 * axle.tyre_radius_m * self._scale
            canvas.box(x - width / 2, y - length / 2, width, length, theme.rgba("#7c8a97", 0.55), 4)
            label = canvas.text("", x + side * (width / 2 + 5), y + 5, 14, align="right" if side < 0 else "left")
            self._loads[f"{wheel}_load_n"] = label

        self._throw = canvas.layer()
        self._throw.line([(0, 0), (0, -100)], 2.5, theme.AMBER)
        self._centre, self._balance = canvas.layer(), canvas.layer()
        key_centre, key_balance = canvas.layer(20, 255), canvas.layer(20, 277)
        for layer in (self._centre, key_centre):
            layer.line(arc(0, 0, 7, 0, math.tau)[:-1], 2, theme.PAPER, closed=True)
        for layer in (self._balance, key_balance):
            layer.disc(0, 0, 5, theme.AMBER)
        self._height = canvas.text("", 36, 260, 14)
        canvas.text(_("With slope and acceleration"), 36, 282, 14)

    def show(self, situation: Situation) -> None:
        sample = situation.sample
        centre, balance = (self._spot(sample[f"{name}_x_m"], sample[f"{name}_y_m"]) for name in ("centre", "balance"))
        self._centre.move(*centre)
        self._balance.move(*balance)
        self._throw.move(*centre)
        self._throw.turn(math.atan2(balance[0] - centre[0], centre[1] - balance[1]))
        self._throw.node.set_sz(max(math.dist(centre, balance), 0.1) / 100)
        self._height.set(_("Centre of gravity, {height} up").format(height=f"{sample['centre_z_m']:.1f} m"))
        for channel, label in self._loads.items():
            label.set(f"{sample[channel] / GRAVITY / 1000:.1f} t", theme.PAPER if sample[channel] > 0 else theme.RED)
        if (margin := sample["stability_margin_m"]) < TIPPING_MARGIN:
            self._verdict.set(_("Tipping!"), theme.RED)
        else:
            verdict = _("{margin} in hand").format(margin=f"{margin * 100:.0f} cm")
            self._verdict.set(verdict, theme.AMBER if margin < WARNING_MARGIN else theme.GREEN)

    def _spot(self, x: float, y: float) -> tuple[float, float]:
        across, down = self.width / 2 - y * self._scale, FRONT_AXLE_AT - x * self._scale
        return min(max(across, 8), self.width - 8), min(max(down, 34), 238)
