"""What PyBullet steps: the vehicles' bodies, their wrecks, and the ground that those slide on."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from cabtime_core.geometry import Box, Pose
from cabtime_core.rail.line import Line
from cabtime_core.rail.railway import GROUND_DEPTH
from cabtime_core.rail.train import Part, Train
from cabtime_core.sample import FLOOR, MACHINE
from cabtime_core.units import Floats
from cabtime_sim import urdf
from cabtime_sim.engine import Engine, bullet
from cabtime_sim.rail.parts import FORCE
from cabtime_sim.rail.step import Model

GROUND_FRICTION = 0.6  # steel ploughing through ballast

# Ground is laid when a wreck needs it, as far as the train could slide at this deceleration [m/s²].
LEAST_SLIDING = 1.5
TILE = Box.spanning((-5.5, 5.5), (-30, 30), (-GROUND_DEPTH - 2, -GROUND_DEPTH))
TILE_SPACING, MOST_TILES = 10.0, 100
PLAIN = Box.spanning((-5000, 5000), (-5000, 5000), (-GROUND_DEPTH - 20, -GROUND_DEPTH))

# Asking for contacts costs as much as a step. With nothing to hit but each other, bodies are asked this seldom [steps].
QUIET_WATCH = 10


class Bodies:
    """A vehicle's carrier is its body while it is on the rails, and the whole of it afterwards."""

    def __init__(self, train: Train, line: Line, model: Model) -> None:
        self.engine, self._line, self._model, self._parts = Engine(), line, model, train.parts_in_3d
        self._length, self._steps = train.length_m, 0
        self._carriers: dict[int, int] = {}
        self._has_ground = False
        for car, first in enumerate(model.cars["part"].tolist()):
            if self._parts[first].kind == "body":
                self._carry(car, [first])

    def step(self) -> None:
        """Applies the loads that the kernel has left, takes a step, and leaves the new motion for the kernel."""
        if not self._carriers:
            return
        self._steps += 1
        client, rows = self.engine.client, self._model.carriers
        motions = rows.tolist()
        for car, body in self._carriers.items():
            row = motions[car]
            bullet.applyExternalForce(body, -1, row[FORCE : FORCE + 3], row[:3], bullet.WORLD_FRAME, client)
            bullet.applyExternalTorque(body, -1, row[FORCE + 3 :], bullet.WORLD_FRAME, client)
        watching = self._has_ground or self._steps % QUIET_WATCH == 0
        self.engine.step(list(self._carriers.values()) if watching else ())
        for car, body in self._carriers.items():
            self._read(car, body)

    def wreck(self, car: int) -> None:
        """Freezes a derailed vehicle's parts into one rigid body, which keeps their momentum."""
        if car in self._carriers:
            self.engine.remove(self._carriers.pop(car))
        vehicle = self._model.cars[car].vehicle
        self._carry(car, [index for index, part in enumerate(self._parts) if part.place == vehicle])
        if not self._has_ground:
            self._lay_ground()

    def _read(self, car: int, body: int) -> None:
        position, orientation = bullet.getBasePositionAndOrientation(body, self.engine.client)
        velocity, spin = bullet.getBaseVelocity(body, self.engine.client)
        self._model.carriers[car, :FORCE] = position + orientation + velocity + spin

    def _carry(self, car: int, indices: list[int]) -> None:
        parts = self._model.parts[indices]
        axes, masses = Rotation.from_quat(parts["orientation"][0]), parts["mass"]
        centre, velocity = (np.average(parts[name], axis=0, weights=masses) for name in ("position", "velocity"))
        offsets = axes.inv().apply(parts["position"] - centre)
        inertia = parts["inertia"].sum(axis=0) + masses @ ((offsets**2).sum(axis=1, keepdims=True) - offsets**2)
        momentum = (parts["inertia"] * axes.inv().apply(parts["spin"])).sum(axis=0)
        momentum += masses @ np.cross(offsets, axes.inv().apply(parts["velocity"] - velocity))

        origins = offsets + parts["origin"]
        boxes = [_solid(self._parts[index], origin) for index, origin in zip(indices, origins, strict=True)]
        link = urdf.link("vehicle", masses.sum(), (0, 0, 0), inertia, boxes)
        body = self.engine.add_moving(MACHINE, Pose(*centre, *axes.as_quat()), urdf.robot(link), 1.0)
        bullet.resetBaseVelocity(body, velocity, axes.apply(momentum / inertia), self.engine.client)
        self._carriers[car] = body
        self._read(car, body)
        turns = (axes.inv() * Rotation.from_quat(parts["orientation"])).as_quat()
        for name, values in (("carrier", car), ("offset", offsets), ("turn", turns)):
            self._model.parts[name][indices] = values

    def _lay_ground(self) -> None:
        """A plain at the lowest level that the wreck can reach, and tiles where the line runs above it."""
        self._has_ground = True
        middle, speed = self._model.vehicles[0].distance, self._model.vehicles[0].speed
        slide = math.copysign(min(speed**2 / (2 * LEAST_SLIDING), MOST_TILES * TILE_SPACING), speed)
        reach = self._length + TILE_SPACING
        frames = self._line.frames(
            np.arange(middle + min(slide, 0) - reach, middle + max(slide, 0) + reach, TILE_SPACING)
        )
        lowest = frames.origin[frames.origin[:, 2].argmin()]
        self.engine.add_fixed(FLOOR, Pose(*lowest), PLAIN, GROUND_FRICTION)
        for origin, (x, y, z) in zip(frames.origin, frames.axes[:, :, 0], strict=True):
            if origin[2] > lowest[2] + 0.01:
                level = Rotation.from_euler("ZY", (math.atan2(y, x), -math.asin(z)))
                self.engine.add_fixed(FLOOR, Pose(*origin, *level.as_quat()), TILE, GROUND_FRICTION)


def _solid(part: Part, origin: Floats) -> Box:
    """What a part collides with, its origin being at `origin`."""
    vehicle = part.vehicle
    radius, width = vehicle.wheelset.radius_m, 2 * vehicle.wheelset.half_spacing
    box = Box((0, 0, 0), (1.4 * radius, width, 2 * radius))
    if part.kind == "body" and vehicle.body:
        box = vehicle.body.solid
    elif part.kind == "bogie" and vehicle.bogie:
        box = Box((0, 0, radius / 4), (vehicle.bogie.wheelbase_m, 1.3 * width, radius))
    return Box(tuple(origin + box.centre), box.size)
