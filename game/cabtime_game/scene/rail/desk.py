"""The driver's desk, whose handles and gauges move."""

import math

from panda3d.core import NodePath

from cabtime_core.rail.train import Train
from cabtime_core.sample import Sample
from cabtime_core.units import KMH, KN
from cabtime_game.scene import signs
from cabtime_game.scene.instruments import WORKS, Dial
from cabtime_game.scene.mesh import Finish
from cabtime_game.scene.parts import part
from cabtime_game.scene.rail.vehicles import CAB_LIGHT
from cabtime_game.scene.shapes import panel
from cabtime_game.scene.stage import Stage

HANDLE_THROW_DEG = 60.0
PLUNGER_TRAVEL_M = 0.02
PANEL_X_M, PANEL_Z_M, PANEL_LEAN_DEG = 0.72, -0.42, 25.0
USUAL_TOP_KMH = 120.0


class Desk:
    def __init__(self, stage: Stage, body: NodePath, train: Train) -> None:
        root = body.attach_new_node("desk")
        root.set_pos(*train.eye_m)

        def add(name: str, x: float = 0, y: float = 0, z: float = 0, paint: str = "#1c1e22") -> NodePath:
            node = stage.add(part("train", name, paint).sheltered(*CAB_LIGHT), "machine", root, name=name)
            node.set_pos(x, y, z)
            return node

        add("desk")
        self.power, self.brake = add("handle", 0.7, 0.47, -0.52), add("handle", 0.7, -0.47, -0.52, "#c62a22")
        self._reverser, self._plunger = (
            add("handle", 0.66, 0.345, -0.52, signs.AMBER),
            add("plunger", 0.74, -0.66, -0.495),
        )
        self._reverser.set_scale(0.5)
        handles = {
            "power": self.power,
            "brake": self.brake,
            "direction": self._reverser,
            "emergency_brake": self._plunger,
        }
        for control, handle in handles.items():
            handle.set_tag(WORKS, control)
        for y, word in ((0.47, "POWER"), (-0.47, "BRAKE")):
            label = panel(0.12, 0.035, Finish(glow=0.1)).turned(-12, "y").turned(180).moved(0.812, 0.85 * y, -0.452)
            stage.add(label.sheltered(*CAB_LIGHT), "machine", root, signs.notice(word, 3.4))

        motors = [vehicle.traction for vehicle in train.lineup if vehicle.traction]
        self._dials: list[tuple[Dial, str, float]] = []
        for channel, y, size, unit, scale, top in (
            (
                "speed_m_s",
                0.0,
                0.18,
                "km/h",
                KMH,
                max((motor.top_speed_kmh for motor in motors), default=USUAL_TOP_KMH),
            ),
            ("tractive_effort_n", 0.18, 0.14, "pull kN", KN, sum(motor.effort_kn for motor in motors)),
            (
                "brake_effort_n",
                -0.18,
                0.14,
                "brake kN",
                KN,
                sum(vehicle.brake.emergency_kn for vehicle in train.lineup),
            ),
        ):
            step = 10 * max(math.ceil(top / 60), 1)
            marks = [str(step * index) for index in range(7)]
            dial = Dial(stage, root, (PANEL_X_M, y, PANEL_Z_M), PANEL_LEAN_DEG, size, marks, unit)
            self._dials.append((dial, channel, 6 * step * scale))

    def show(self, sample: Sample) -> None:
        self.power.set_r(HANDLE_THROW_DEG * (sample["power"] - 0.5))
        self.brake.set_r(HANDLE_THROW_DEG * (sample["brake"] - 0.5))
        self._reverser.set_r(HANDLE_THROW_DEG / 2 * sample["direction"])
        self._plunger.set_z(-0.495 - PLUNGER_TRAVEL_M * sample["emergency_brake"])
        for dial, channel, full_scale in self._dials:
            dial.show(abs(sample[channel]) / full_scale)
