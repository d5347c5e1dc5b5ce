"""The test track's readout: the leading wheelset's path between the rails, and the forces on its wheels."""

from collections import deque
from itertools import groupby

from cabtime_core.language import N_, _
from cabtime_core.units import KN, MM
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Label

PATH_LENGTH = 120.0  # m of track shown
PATH_SPACING = 0.5  # m between its points
FULL_SHIFT = 12 * MM

WIDTH, MIDDLE, HALF_PLOT, TOP, BOTTOM = 280, 150, 112, 50, 200
COLUMNS = {"left": 190, "right": 262}

# Heading, channel, the unit's size, and decimals.
_ROWS = (
    (N_("Vertical, kN"), "vertical_force_n", KN, 1),
    (N_("Lateral, kN"), "lateral_force_n", KN, 1),
    (N_("On the flange, kN"), "flange_force_n", KN, 1),
    (N_("Contact at, mm"), "tread_contact_m", MM, 0),
    (N_("L/V"), "l_over_v", 1, 2),
)
_REFRESH = 0.1  # s: figures that change faster cannot be read


class WheelsetReadout(Gauge):
    """The path runs down the plot from now, and is thick and red where a flange bore on the rail."""

    def __init__(self) -> None:
        super().__init__(WIDTH, 424, (1, 0))
        canvas = self.canvas
        fixed = canvas.layer()
        fixed.text(_("Leading wheelset").upper(), 16, 24, 12, theme.AMBER, bold=True)
        for shift, name in ((10 * MM, _("10 left")), (0, "0 mm"), (-10 * MM, _("10 right"))):
            fixed.line([(_across(shift), TOP), (_across(shift), BOTTOM)], 1, theme.LINE)
            fixed.text(name, _across(shift), 43, 12, theme.MUTED, align="centre")
        fixed.text(_("now"), 12, TOP + 10, 12, theme.MUTED)
        fixed.text(f"−{PATH_LENGTH:g} m", 12, BOTTOM, 12, theme.MUTED)
        for side, x in COLUMNS.items():
            fixed.text(
                (_("Left") if side == "left" else _("Right")).upper(), x, 226, 12, theme.MUTED, bold=True, align="right"
            )
        self._figures: list[tuple[Label, str, float, int]] = []
        for row, (heading, channel, unit, decimals) in enumerate(_ROWS):
            fixed.text(_(heading), 16, 248 + 22 * row, 15, theme.MUTED)
            for side, x in COLUMNS.items():
                self._add_figure(f"{side}_{channel}", unit, decimals, x, 248 + 22 * row)
        fixed.line([(16, 348), (WIDTH - 16, 348)], 1, theme.LINE)
        for y, heading, channel, unit, decimals in (
            (368, _("Worst L/V, any wheel"), "l_over_v", 1, 2),
            (390, _("Worst unloading, %"), "wheel_unloading", 0.01, 0),
        ):
            fixed.text(heading, 16, y, 15, theme.MUTED)
            self._add_figure(channel, unit, decimals, COLUMNS["right"], y)
        fixed.text(_("Last gate's clearance, mm"), 16, 412, 15, theme.MUTED)
        fixed.freeze()
        self._clearance = canvas.text("–", COLUMNS["right"], 412, 16, bold=True, align="right")
        self._plot = canvas.layer()
        self._path: deque[tuple[float, float, bool]] = deque(maxlen=int(PATH_LENGTH / PATH_SPACING))
        self._least: float | None = None
        self._drawn_at = -_REFRESH

    def show(self, situation: Situation) -> None:
        sample = situation.sample
        if not self._path or abs(sample["distance_m"] - self._path[-1][0]) >= PATH_SPACING:
            flanging = sample["left_flange_force_n"] + sample["right_flange_force_n"] > 0
            self._path.append((sample["distance_m"], sample["wheelset_shift_m"], flanging))
        if (clearance := sample["gauge_clearance_m"]) < 1:
            self._least = clearance if self._least is None else min(self._least, clearance)
            self._clearance.set(_figure(self._least / MM, 0))
        else:
            self._least = None
        if abs(sample.time_s - self._drawn_at) >= _REFRESH:
            self._drawn_at = sample.time_s
            for label, channel, unit, decimals in self._figures:
                label.set(_figure(sample[channel] / unit, decimals))
            self._draw_path()

    def _add_figure(self, channel: str, unit: float, decimals: int, x: float, y: float) -> None:
        self._figures.append((self.canvas.text("", x, y, 16, bold=True, align="right"), channel, unit, decimals))

    def _draw_path(self) -> None:
        now = self._path[-1][0]
        points = [
            ((_across(shift), TOP + (BOTTOM - TOP) * abs(now - distance) / PATH_LENGTH), flanging)
            for distance, shift, flanging in self._path
            if abs(now - distance) <= PATH_LENGTH
        ]
        self._plot.clear()
        if len(points) > 1:
            self._plot.line([point for point, _flanging in points], 1.8, theme.BLUE)
        for flanging, stretch in groupby(points, key=lambda point: point[1]):
            if flanging:
                (x, y), *rest = (point for point, _flanging in stretch)
                self._plot.line([(x, y + 1), (x, y), *rest], 5, theme.RED)


def _across(shift: float) -> float:
    return MIDDLE - HALF_PLOT * max(-1, min(shift / FULL_SHIFT, 1))


def _figure(value: float, decimals: int) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")
