"""What a driver cannot see from the cab: the couplers' forces and the brakes' pressures along the train."""

import math

import numpy as np

from cabtime_core.language import _
from cabtime_core.measures import measure
from cabtime_core.rail.brakes import BAR, RUNNING
from cabtime_core.rail.train import sections
from cabtime_core.sample import Sample
from cabtime_core.units import KN, Floats
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.ui import theme
from cabtime_levels.level import RailLevel

WIDTH, HEIGHT = 420, 96
PLOT, FORCES_X, PRESSURES_X = 188, 12, 220  # the width of each plot, and where it starts
FORCE_ZERO, FORCE_SPAN = 54, 22  # the line of no force, and the height of half the couplers' strength
PRESSURE_ZERO, PRESSURE_SPAN = 79, 50  # likewise, to the running pressure
REFRESH = 0.15  # s


class AlongTrain(Gauge):
    """The front is on the left. Tension is drawn upward, and compression downward."""

    def __init__(self, level: RailLevel) -> None:
        super().__init__(WIDTH, HEIGHT, (0.505, 1))
        trains = [level.machine, *(cut.train for cut in level.world.cuts)]
        self._sections = sections(sum(len(train.lineup) for train in trains))
        self._strength = KN * min(coupler.breaking_kn for train in trains for coupler in train.couplers)
        fixed = self.canvas.layer()
        for x, y in (FORCES_X, FORCE_ZERO), (PRESSURES_X, PRESSURE_ZERO), (PRESSURES_X, PRESSURE_ZERO - PRESSURE_SPAN):
            fixed.line([(x, y), (x + PLOT, y)], 1, theme.LINE)
        fixed.text(_("Couplers").upper(), FORCES_X, 19, 12, theme.BLUE, bold=True)
        pipe = fixed.text(_("Pipe").upper(), PRESSURES_X, 19, 12, theme.AMBER, bold=True)
        fixed.text(_("Cylinders").upper(), PRESSURES_X + pipe.width + 6, 19, 12, theme.RED, bold=True)
        for x in (FORCES_X, PRESSURES_X):
            fixed.text(_("front"), x, 92, 11, theme.MUTED)
            fixed.text(_("tail"), x + PLOT, 92, 11, theme.MUTED, align="right")
        fixed.freeze()
        self._force = self.canvas.text("", FORCES_X + PLOT, 20, 14, bold=True, align="right", fit=120)
        self._tail = self.canvas.text("", PRESSURES_X + PLOT, 20, 14, bold=True, align="right", fit=90)
        self._plot, self._drawn_s = self.canvas.layer(), -math.inf

    def show(self, situation: Situation) -> None:
        sample = situation.sample
        if abs(sample.time_s - self._drawn_s) < REFRESH:
            return
        self._drawn_s, numbers = sample.time_s, coupled_sections(sample, self._sections)
        forces, pipe, cylinders = (
            np.array([sample[f"section_{number}_{channel}"] for number in numbers])
            for channel in ("coupler_n", "pipe_pa", "cylinder_pa")
        )
        self._plot.clear()
        self._steps(FORCES_X, FORCE_ZERO - FORCE_SPAN * (2 * forces / self._strength).clip(-1.2, 1.2), theme.BLUE)
        self._steps(PRESSURES_X, PRESSURE_ZERO - PRESSURE_SPAN * cylinders / RUNNING, theme.RED)
        self._steps(PRESSURES_X, PRESSURE_ZERO - PRESSURE_SPAN * pipe / RUNNING, theme.AMBER)
        worst = forces[np.abs(forces).argmax()]
        text = _("pull {force}") if worst >= 0 else _("push {force}")
        colour = theme.RED if abs(worst) > self._strength / 2 else theme.PAPER
        self._force.set(text.format(force=f"{abs(worst) / KN:.0f} kN"), colour)
        value, unit = measure(sample["tail_pipe_pa"] / BAR, "bar")
        self._tail.set(_("tail {pressure}").format(pressure=f"{value:z.1f} {unit}"))

    def _steps(self, left: float, heights: Floats, colour: theme.Rgba) -> None:
        edges = np.linspace(left, left + PLOT, len(heights) + 1)
        across = np.column_stack((edges[:-1] + 0.8, edges[1:] - 0.8)).ravel()
        self._plot.line(np.column_stack((across, np.repeat(heights, 2))), 2.2, colour)


def coupled_sections(sample: Sample, spans: list[range]) -> list[int]:
    """The numbers of those that are of the driver's train, from its front."""
    front, rear, here = sample["train_front_m"], sample["train_rear_m"], sample["distance_m"]
    roads = "vehicle_1_road" in sample.declaration.columns
    places = {1: here}
    for number, span in enumerate(spans[1:], 2):
        at = here - sample[f"vehicle_{span.start + 1}_behind_m"]
        ours = not roads or sample[f"vehicle_{span.start + 1}_road"] in (
            sample[name] for name in ("front_road", "rear_road", "vehicle_1_road")
        )
        if sample["vehicles_coupled"] == spans[-1].stop or (rear < at < front and ours):
            places[number] = at
    return sorted(places, key=lambda number: -places[number])
