"""The driver's desk, whose handles, gauges and lamps work."""

import math
from functools import partial
from operator import itemgetter

from panda3d.core import NodePath

from cabtime_core.language import N_, _
from cabtime_core.measures import measure
from cabtime_core.rail.brakes import BAR
from cabtime_core.rail.train import Train
from cabtime_core.sample import Sample
from cabtime_core.units import KMH, KN
from cabtime_game.hud.rail.instruments import lamps_of
from cabtime_game.keyboard.fittings import fitted, notches
from cabtime_game.scene import signs
from cabtime_game.scene.instruments import WORKS, Dial
from cabtime_game.scene.mesh import Finish
from cabtime_game.scene.parts import part
from cabtime_game.scene.rail.display import FOCAL_PX, Figures, Lamps, Reading
from cabtime_game.scene.rail.stock import CAB_LIGHT
from cabtime_game.scene.shapes import about, box, panel
from cabtime_game.scene.stage import ANY_SHADOW, Stage
from cabtime_game.ui import theme
from cabtime_levels.level import RailLevel

HANDLE_THROW_DEG = 60.0
PLUNGER_HEIGHT_M, PLUNGER_TRAVEL_M = -0.495, 0.02
PANEL_X_M, PANEL_Z_M, PANEL_LEAN_DEG = 0.72, -0.42, 25.0
USUAL_TOP_KMH = 120.0
DIVISIONS = 6
# The upper edges of the lamps and of the figures, ahead of the eye and up. They lean as far as the view looks down.
LAMPS_M, FIGURES_M, DISPLAY_LEAN_DEG = (0.74, -0.296), (0.56, -0.404), 10.0
HOUSING = box((0.556, 0.62), about(0.57), (-0.56, -0.46), Finish("#1c1e22", roughness=0.5))
DIRECTIONS = {1: "F", 0: "N", -1: "R"}

# Each handle's name, its place to the left, its size and its colour.
HANDLES = {
    "power": (N_("Power"), 0.47, 1.0, "#1c1e22"),
    "brake": (N_("Brake"), -0.47, 1.0, "#c62a22"),
    "direction": (N_("Reverser"), 0.78, 0.5, signs.AMBER),
    "dynamic_brake": (N_("Dynamic"), 0.63, 0.75, "#2f6fb0"),
    "independent_brake": (N_("Loco"), -0.63, 0.75, "#e6e8ea"),
}


class Desk:
    def __init__(self, stage: Stage, body: NodePath, level: RailLevel) -> None:
        self._stage, self._root = stage, body.attach_new_node("desk")
        self._root.set_pos(*level.machine.eye_m)
        self._root.hide(ANY_SHADOW)  # It stands in the cab's own shadow.
        self._add("desk")
        has = {"power", "brake", "direction"} | {fitting.control for fitting in fitted(level)}
        self._handles = {control: self._handle(control) for control in HANDLES if control in has}
        self._plunger = self._add("plunger", 0.74, -0.8, PLUNGER_HEIGHT_M)
        self._plunger.set_tag(WORKS, "emergency_brake")
        self._dials: list[tuple[Dial, str, float]] = []
        readings = []
        for channel, y, size, name, unit, scale, top in _dials(level.machine):
            per, unit = (1.0, unit) if unit == "A" else measure(1, unit)
            step = next(step for step in (1, 2, 5, *range(10, 10_000, 10)) if DIVISIONS * step >= top * per)
            marks = [str(step * index) for index in range(DIVISIONS + 1)]
            title = f"{_(name)} {unit}".strip()
            dial = Dial(stage, self._root, (PANEL_X_M, y, PANEL_Z_M), PANEL_LEAN_DEG, size, marks, title)
            self._dials.append((dial, channel, DIVISIONS * step * scale / per))
            figure = partial(_figure, channel, per / scale, decimals=int(step < 5))
            readings.append(Reading(title, y / _depth(PANEL_X_M, PANEL_Z_M), figure))
        steps = notches(level)
        positions = [
            Reading(_(name), y, partial(_position, control, steps.get(control, 0)))
            for control, (name, y, *_look) in HANDLES.items()
            if control in has
        ]
        emergency = N_("Emergency"), theme.RED, itemgetter("applied_emergency_brake")
        self._lamps = Lamps(self._mount(*LAMPS_M), [*lamps_of(level), emergency])
        self._figures = None
        if level.exam:  # A lesson has them on a panel.
            stage.add(HOUSING.sheltered(*CAB_LIGHT), "machine", self._root)
            self._figures = Figures(self._mount(*FIGURES_M), readings, positions)

    def show(self, sample: Sample) -> None:
        for control, handle in self._handles.items():
            handle.set_r(HANDLE_THROW_DEG * (sample[control] / 2 if control == "direction" else sample[control] - 0.5))
        self._plunger.set_z(PLUNGER_HEIGHT_M - PLUNGER_TRAVEL_M * sample["emergency_brake"])
        for dial, channel, full_scale in self._dials:
            dial.show(abs(sample[channel]) / full_scale)
        self._lamps.show(sample)
        if self._figures:
            self._figures.show(sample)

    def _mount(self, x: float, z: float) -> NodePath:
        mount = self._root.attach_new_node("display")
        mount.set_pos_hpr_scale((x, 0, z), (0, 0, DISPLAY_LEAN_DEG), _depth(x, z) / FOCAL_PX)
        return mount

    def _add(self, name: str, x: float = 0, y: float = 0, z: float = 0, paint: str = "#1c1e22") -> NodePath:
        node = self._stage.add(part("train", name, paint).sheltered(*CAB_LIGHT), "machine", self._root, name=name)
        node.set_pos(x, y, z)
        return node

    def _handle(self, control: str) -> NodePath:
        name, y, size, colour = HANDLES[control]
        handle = self._add("handle", 0.7, y, -0.52, colour)
        handle.set_scale(size)
        handle.set_tag(WORKS, control)
        label = panel(0.12, 0.035, Finish(glow=0.1)).turned(-12, "y").turned(180).moved(0.812, 1.04 * y, -0.452)
        self._stage.add(label.sheltered(*CAB_LIGHT), "machine", self._root, signs.notice(_(name).upper(), 3.4))
        return handle


def _depth(x: float, z: float) -> float:
    """How far [m] a place on the desk is along the view."""
    return x * math.cos(math.radians(DISPLAY_LEAN_DEG)) - z * math.sin(math.radians(DISPLAY_LEAN_DEG))


def _figure(channel: str, per_unit: float, sample: Sample, decimals: int) -> str:
    return f"{abs(sample[channel]) * per_unit:.{decimals}f}"


def _position(control: str, steps: int, sample: Sample) -> str:
    """A handle that is just off its rest is in its first notch."""
    value = sample[control]
    return str(max(round(value * steps), 1) if value else 0) if steps else DIRECTIONS[round(value)]


def _dials(train: Train) -> list[tuple[str, float, float, str, str, float, float]]:
    """Each one's channel, its place to the left, its size, its name, its unit and the size of that, and its top."""
    top_kmh = max((motor.top_speed_kmh for motor in train.motors), default=USUAL_TOP_KMH)
    speed = "speed_m_s", 0.0, 0.17, "", "km/h", KMH, math.ceil(top_kmh)
    if not train.has_air_brake:
        pull = "tractive_effort_n", 0.18, 0.14, N_("pull"), "kN", KN, train.starting_effort_kn
        return [speed, pull, ("brake_effort_n", -0.18, 0.14, N_("brake"), "kN", KN, train.emergency_kn)]
    return [
        speed,
        *(("motor_current_a", 0.3, 0.135, N_("motor"), "A", 1.0, motor.current_a) for motor in train.motors[:1]),
        ("main_reservoir_pa", 0.158, 0.135, N_("main"), "bar", BAR, 12),
        ("brake_pipe_pa", -0.158, 0.135, N_("pipe"), "bar", BAR, 6),
        ("brake_cylinder_pa", -0.3, 0.135, N_("cylinder"), "bar", BAR, 6),
    ]
