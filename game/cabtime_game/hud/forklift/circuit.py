"""The machine file's hydraulic circuit as a ladder: a rail for each volume, and a rung for the pump and each valve."""

from cabtime_core.circuit import RELIEF, TANK, Circuit
from cabtime_core.language import _
from cabtime_core.units import LITRE_PER_MIN, MPA
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas

# Less than this [m³/s] is not shown as a flow.
TRICKLE = 0.2 * LITRE_PER_MIN

WIDTH, TOP, ROW = 410, 44, 21
RAILS = 146, 396  # from and to, in pixels
FLOWS_NAMED = 6


class CircuitDiagram(Gauge):
    def __init__(self, circuit: Circuit) -> None:
        self._rows = {name: TOP + ROW * row for row, name in enumerate([*circuit.volumes_l, TANK])}
        bottom = self._rows[TANK]
        super().__init__(WIDTH, bottom + 22 + ROW * FLOWS_NAMED / 2, (0.335, 1))
        canvas, (left, right) = self.canvas, RAILS
        relief = next(valve for valve in circuit.valves if valve.name == RELIEF)
        self._full_scale = ((relief.cracking_mpa or 0) + relief.drop_mpa) * MPA
        canvas.text(_("HYDRAULICS"), 14, 22, 11.5, theme.MUTED, bold=True)
        canvas.text("MPa", left - 10, 22, 11.5, theme.MUTED, bold=True, align="right")
        self._pressures = {}
        for name, y in self._rows.items():
            canvas.text(_spoken(name), 14, y + 5, 14, theme.MUTED, fit=84)
            canvas.line([(left, y), (right, y)], 5, theme.WELL if name != TANK else theme.LINE)
            if name != TANK:
                (bar := canvas.layer(left, y)).line([(0, 0), (right - left, 0)], 5, theme.AMBER)
                self._pressures[name] = bar, canvas.text("", left - 10, y + 5, 14, bold=True, align="right")

        rungs = [("pump", TANK, circuit.pump.outlet), *((v.name, v.inlet, v.outlet) for v in circuit.valves)]
        places = [left + (right - left) * (index + 0.5) / len(rungs) for index in range(len(rungs))]
        for x, (_name, inlet, outlet) in zip(places, rungs, strict=True):
            canvas.line([(x, self._rows[inlet]), (x, self._rows[outlet])], 1.2, theme.LINE)
        self._arrows = {
            name: (self._arrow(x, inlet, outlet, name), self._arrow(x, outlet, inlet, name))
            for x, (name, inlet, outlet) in zip(places, rungs, strict=True)
        }
        self._flows = [
            canvas.text("", 14 + index % 2 * 196, bottom + 28 + index // 2 * ROW, 14, fit=190)
            for index in range(FLOWS_NAMED)
        ]

    def show(self, situation: Situation) -> None:
        sample, flowing = situation.sample, []
        for name, (bar, label) in self._pressures.items():
            pressure = sample[f"{name}_pressure_pa"]
            bar.node.set_sx(min(max(pressure / self._full_scale, 0.002), 1))
            label.set(f"{pressure / MPA:.1f}")
        for name, (onward, back) in self._arrows.items():
            flow = sample[f"{name}_flow_m3_s"]
            onward.show(flow > TRICKLE)
            back.show(flow < -TRICKLE)
            if abs(flow) > TRICKLE:
                flowing.append((f"{_spoken(name)}  {abs(flow) / LITRE_PER_MIN:.0f} L/min", _colour(name)))
        lines = (flowing or [(_("No oil is flowing"), theme.MUTED)]) + [("", theme.MUTED)] * FLOWS_NAMED
        for label, line in zip(self._flows, lines, strict=False):
            label.set(*line)

    def _arrow(self, x: float, start: str, end: str, name: str) -> Canvas:
        arrow, tail, tip = self.canvas.layer(), self._rows[start], self._rows[end]
        way = 1 if tip > tail else -1
        arrow.line([(x, tail), (x, tip - 8 * way)], 3, _colour(name))
        arrow.polygon([(x, tip), (x - 5 * way, tip - 10 * way), (x + 5 * way, tip - 10 * way)], _colour(name))
        return arrow


def _spoken(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _colour(name: str) -> theme.Rgba:
    return theme.RED if name == RELIEF else theme.BLUE
