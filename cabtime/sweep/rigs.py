"""What a case can do with a machine. A rig's fields are its `rig.` keys; it imports the physics only as it runs."""

import math
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field

from cabtime_core.ground import Roughness
from cabtime_core.rail.derailment import MODES
from cabtime_core.rail.track import TOP_SPEED_KMH
from cabtime_core.spec import NonNegative, Number, Spec
from cabtime_core.stability import TRAVEL_LIFT
from cabtime_core.units import KMH, MM

Figures = dict[str, float | str | bool | None]

TrainSpeed = Annotated[Number, Field(ge=5, le=TOP_SPEED_KMH)]
Radius = Annotated[Number, Field(ge=25, le=10_000)]
Cant = Annotated[Number, Field(ge=-300, le=300)]
RailFriction = Annotated[Number, Field(ge=0.01, le=1)]


class Rig(Spec):
    machine_kind: ClassVar[str] = "rail"

    @property
    def heeds_seed(self) -> bool:
        return False

    def check(self, machine: Any) -> tuple[str, str, str] | None:
        """The key, the cause and the remedy, if it asks what this machine cannot do."""
        return None

    def measure(self, machine: Any, seed: int) -> Figures:
        raise NotImplementedError


class Curve(Rig):
    """One run at a held speed, along a transition and an arc. The seed shapes the track's irregularities."""

    speed_kmh: TrainSpeed
    radius_m: Radius = 200.0
    cant_mm: Cant = 0.0
    transition_m: Annotated[Number, Field(ge=10, le=2000)] = 120.0
    arc_m: Annotated[Number, Field(ge=10, le=20_000)] = 200.0
    friction: RailFriction = 0.3
    quality: Literal["perfect", "good", "bad"] = "good"

    @property
    def heeds_seed(self) -> bool:
        return self.quality != "perfect"

    def measure(self, machine: Any, seed: int) -> Figures:
        from cabtime.lab import bench

        train = _in_3d(machine)
        arc = self.arc_m + train.length_m + bench.RUN_OFF
        segments = [
            {"kind": "transition", "length_m": self.transition_m},
            {"kind": "arc", "length_m": arc, "radius_m": self.radius_m, "cant_mm": self.cant_mm},
        ]
        track = {"irregularities": {"quality": self.quality, "seed": seed}}
        run = bench.run(train, bench.railway_for(train, segments, self.speed_kmh, track, friction=self.friction))
        derailed = bool(run["derailed"][-1])
        # What a wheel reads while it leaves the rail says nothing of the margin.
        return {
            "derailed": derailed,
            "mode": MODES[int(run["derailment_mode"][-1])],
            "distance_m": float(run["distance_m"][-1] - bench.start_of(train)),
            "max_l_over_v": None if derailed else float(run["l_over_v"].max()),
            "rms_shift_mm": None if derailed else math.sqrt((run["wheelset_shift_m"] ** 2).mean()) / MM,
        }


class Derailment(Rig):
    """As `cabtime lab derailment`."""

    radius_m: Radius = 200.0
    cant_mm: Cant = 0.0
    friction: RailFriction = 0.3

    def measure(self, machine: Any, seed: int) -> Figures:
        from cabtime.lab import curving

        return curving.derailment(_in_3d(machine), self.radius_m, self.cant_mm, self.friction).figures


class CriticalSpeed(Rig):
    """As `cabtime lab critical-speed`."""

    def measure(self, machine: Any, seed: int) -> Figures:
        from cabtime.lab import hunting

        return hunting.critical_speed(_in_3d(machine)).figures


class Ride(Rig):
    """As `cabtime lab ride`."""

    speed_kmh: TrainSpeed
    distance_km: Annotated[Number, Field(ge=0.1, le=100)] = 2.0
    quality: Literal["good", "bad"] = "good"

    def measure(self, machine: Any, seed: int) -> Figures:
        from cabtime.lab import hunting

        return hunting.ride(_in_3d(machine), self.speed_kmh, self.distance_km, self.quality).figures


class Datasheet(Rig):
    """As `cabtime lab datasheet`."""

    machine_kind = "forklift"

    def measure(self, machine: Any, seed: int) -> Figures:
        from cabtime.lab.forklift import datasheet

        return datasheet.measure(machine).figures


class Turn(Rig):
    """A truck lifts a load, gathers speed and steers into a turn. The seed shapes the ground's `roughness`."""

    machine_kind = "forklift"

    speed_kmh: Annotated[Number, Field(ge=0.5, le=60)]
    load_kg: Annotated[NonNegative, Field(le=100_000)] = 0.0
    lift_m: Annotated[NonNegative, Field(le=20)] = 0.3
    radius_m: Annotated[Number, Field(ge=0.5, le=100)] = 4.0
    roughness: Roughness | None = None

    @property
    def heeds_seed(self) -> bool:
        return self.roughness is not None

    def check(self, machine: Any) -> tuple[str, str, str] | None:
        if self.lift_m > (top := machine.mast.lift_m) + MM:
            return "lift_m", f"{self.lift_m:g} is above the top of the mast", f"Keep it to {top:g}."
        if self.speed_kmh > (top := machine.drive.top_speed_kmh):
            return "speed_kmh", f"{self.speed_kmh:g} is above the truck's top speed", f"Keep it to {top:g}."
        if self.radius_m < (least := machine.chassis.wheelbase_m / math.tan(math.radians(machine.steering.lock_deg))):
            return "radius_m", f"{self.radius_m:g} is tighter than the truck can steer", f"Give over {least:.2f}."
        return None

    def measure(self, machine: Any, seed: int) -> Figures:
        from cabtime.lab.forklift import bench, tipping

        loads = [bench.rated_load(machine, self.load_kg)] if self.load_kg else []
        with bench.Bench(machine, seed, loads=loads, roughness=self.roughness, size_m=(1000, 1000)) as truck:
            truck.lift_to(min(self.lift_m, TRAVEL_LIFT))
            truck.tilt_back()
            truck.lift_to(self.lift_m)
            entry, turning = tipping.take_turn(truck, self.radius_m, self.speed_kmh * KMH)
        tipped = turning[-1].machine.lean > tipping.OVERTURNED
        return {
            "tipped_over": tipped,
            "entry_speed_kmh": entry / KMH,
            "max_lean_deg": None if tipped else math.degrees(max(sample.machine.lean for sample in turning)),
            "min_stability_margin_m": None if tipped else min(sample["stability_margin_m"] for sample in turning),
        }


RIGS: dict[str, type[Rig]] = {
    "curve": Curve,
    "turn": Turn,
    "derailment": Derailment,
    "critical-speed": CriticalSpeed,
    "ride": Ride,
    "datasheet": Datasheet,
}


def _in_3d(train: Any) -> Any:
    """A 1D train stands for its leading vehicle, as in the lab."""
    from cabtime.lab import bench

    return train if train.is_3d[0] else bench.changed(train, model="3d", consist=[train.names[0]])
