"""Turns a train's 3D vehicles into the records of their parts, and of what joins them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cabtime_core.rail.suspension import Springs
from cabtime_core.rail.train import Train
from cabtime_core.rail.vehicle import Vehicle
from cabtime_core.units import GRAVITY, KN, MM
from cabtime_sim.rail.cars import COUPLER_HEIGHT
from cabtime_sim.rail.leaf import leaf_at_rest
from cabtime_sim.rail.parts import FREE, ON_RAILS
from cabtime_sim.rail.springs import NO_LEAF

Rows = list[dict[str, Any]]


@dataclass
class Assembly:
    """Rows for `compiled.records`. Parts are in the order of `Train.parts_in_3d`.

    `rests` tells, in an order in which it can be done, how to lay each frame and body on the two parts under it.
    """

    cars: Rows = field(default_factory=list)
    parts: Rows = field(default_factory=list)
    axles: Rows = field(default_factory=list)
    springs: Rows = field(default_factory=list)
    leaves: Rows = field(default_factory=list)
    rests: list[tuple[int, int, int, float]] = field(default_factory=list)

    @classmethod
    def of(cls, train: Train) -> "Assembly":
        assembly = cls()
        for place, vehicle in enumerate(train.lineup):
            if train.is_3d[place]:
                assembly._add_vehicle(vehicle, place)
        return assembly

    def _add_vehicle(self, vehicle: Vehicle, place_in_train: int) -> None:
        body, bogie, wheelset = vehicle.body, vehicle.bogie, vehicle.wheelset
        place, first, radius = len(self.cars), len(self.parts), wheelset.radius_m
        self.cars.append({"vehicle": place_in_train, "part": first} | _car(vehicle))
        if body:
            self._add_part(body.mass_kg, body.inertias, body.centre_height_m, place)
        frames = [
            self._add_part(bogie.mass_kg, bogie.inertia_kg_m2, bogie.centre_height_m - radius, FREE)
            for _ in vehicle.bogie_positions
            if bogie
        ]
        inertia = wheelset.inertia_kg_m2, wheelset.spin_inertia_kg_m2, wheelset.inertia_kg_m2
        axles = [self._add_part(wheelset.mass_kg, inertia, 0.0, ON_RAILS) for _ in vehicle.axle_positions]

        wheel_load = vehicle.mass_kg * GRAVITY / (2 * len(axles))
        shared = {"car": place, "radius": radius, "half_spacing": wheelset.half_spacing, "wheel_load": wheel_load}
        self.axles += [
            shared | {"part": axle, "number": index, "frame": frames[index // 2] if frames else first}
            for index, axle in enumerate(axles)
        ]
        sprung = wheel_load - wheelset.mass_kg * GRAVITY / 2
        for frame, front, rear in zip(frames, axles[::2], axles[1::2], strict=False):
            assert bogie
            self._hang(vehicle, frame, (front, rear), bogie.wheelbase_m, bogie.centre_height_m - radius, sprung)
        if body and bogie:
            self._add_secondary(vehicle, first, frames)
            self.rests.append((first, frames[0], frames[1], body.centre_height_m - bogie.centre_height_m))
        elif body:
            self._hang(
                vehicle, first, (axles[0], axles[1]), body.support_spacing_m, body.centre_height_m - radius, sprung
            )

    def _add_part(self, mass: float, inertia: tuple[float, ...], above_origin: float, carrier: int) -> int:
        origin, turn = (0, 0, -above_origin), (0, 0, 0, 1)
        self.parts.append({"mass": mass, "inertia": inertia, "origin": origin, "carrier": carrier, "turn": turn})
        return len(self.parts) - 1

    def _hang(
        self, vehicle: Vehicle, frame: int, axles: tuple[int, int], wheelbase: float, height: float, weight: float
    ) -> None:
        """Springs a frame on two wheelsets. Its centre is `height` above them, and each spring carries `weight`."""
        self.rests.append((frame, *axles, height))
        springs = vehicle.primary or vehicle.leaf
        assert springs
        for axle, ahead in zip(axles, (wheelbase / 2, -wheelbase / 2), strict=True):
            for left in (springs.spacing_m / 2, -springs.spacing_m / 2):
                spring = {"frame": frame, "other": axle, "seat": (ahead, left, -height), "point": (0, left, 0)}
                if isinstance(springs, Springs):
                    self.springs.append(spring | _rates(springs, -weight))
                else:
                    self.springs.append(spring | {"leaf": len(self.leaves)})
                    self.leaves.append(leaf_at_rest(springs, weight))

    def _add_secondary(self, vehicle: Vehicle, carried: int, frames: list[int]) -> None:
        body, bogie, springs = vehicle.body, vehicle.bogie, vehicle.secondary
        assert body and bogie and springs
        rates = _rates(springs, body.mass_kg * GRAVITY / 4)
        link = {
            "stiffness": (springs.traction_link_kn_m * KN, 0, 0),
            "damping": (springs.traction_link_kn_s_m * KN, 0, 0),
            "leaf": NO_LEAF,
        }
        half, top = springs.spacing_m / 2, springs.height_m
        # The link pulls level with the frame's centre, so that traction and braking do not pitch the bogie over.
        for frame, ahead in zip(frames, vehicle.bogie_positions, strict=True):
            for left, height, kind in ((half, top, rates), (-half, top, rates), (0, bogie.centre_height_m, link)):
                seat, point = (0, left, height - bogie.centre_height_m), (ahead, left, height - body.centre_height_m)
                self.springs.append({"frame": frame, "other": carried, "seat": seat, "point": point} | kind)


def _rates(springs: Springs, preload: float) -> dict[str, Any]:
    return {
        "preload": (0, 0, preload),
        "stiffness": np.multiply(springs.stiffness_kn_m, KN),
        "damping": np.multiply(springs.damping_kn_s_m, KN),
        "clearance": np.multiply(springs.clearance_mm, MM),
        "stop_stiffness": springs.stop_stiffness_kn_m * KN,
        "leaf": NO_LEAF,
    }


def _car(vehicle: Vehicle) -> dict[str, Any]:
    car: dict[str, Any] = {}
    if body := vehicle.body:
        car |= {"size": body.size_m, "centre_height": body.solid.centre[2] - body.centre_height_m}
        car["hitch"] = 0, 0, COUPLER_HEIGHT - body.centre_height_m
    return car
