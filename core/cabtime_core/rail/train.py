"""Any rail machine, from a lone wheelset to a coupled train, as its machine file describes it.

`Train.parts` lists its parts. Each has x forward, y left and z up when at rest:

    body_1, body_2, …            origin at rail level, below the middle of the body
    bogie_1, bogie_2, …          the frame; origin midway between its axles, at their height
    wheelset_1, wheelset_2, …    origin at the middle of the axle, which is its y axis; the pose includes its spin

Each kind is numbered from the front of the train. All vehicles face forwards.
"""

from functools import cached_property
from itertools import accumulate
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from cabtime_core.documents import include
from cabtime_core.rail.brakes import AirBrake, AirSupply
from cabtime_core.rail.coupler import Coupler, NamedCoupler
from cabtime_core.rail.track import TOP_SPEED_KMH
from cabtime_core.rail.traction import Traction
from cabtime_core.rail.vehicle import Vehicle
from cabtime_core.spec import Colour, Document, Fault, Name, NonNegative, Number, Spec, Text, between, require_known
from cabtime_core.units import KN

MOST_VEHICLES, MOST_IN_3D = 300, 64
MOST_SECTIONS = 24
LONGEST_DELAY_S = 10

# The least speed [m/s] that the UIC asks of an application along the train.
NOMINAL_PROPAGATION = 250.0

Offset = Annotated[Number, between(-1000, 1000)]
Model = Literal["1d", "3d"]
PartKind = Literal["body", "bogie", "wheelset"]


class Part(NamedTuple):
    """Its description is `vehicle.body`, `vehicle.bogie` or `vehicle.wheelset`, by `kind`.

    `place` is its vehicle's index in the consist. At rest, its origin is `behind_m` behind the train's front and
    `height_m` above the rails.
    """

    name: str
    kind: PartKind
    vehicle: Vehicle
    place: int
    behind_m: float
    height_m: float


class Rake(Spec):
    """`count` of one vehicle in a row. `model` stands in for its train's."""

    vehicle: Name
    count: Annotated[int, Field(strict=True, ge=1, le=MOST_VEHICLES)] = 1
    model: Model | None = None


def _rake(value: Any) -> Any:
    return {"vehicle": value} if isinstance(value, str) else value


def sections(vehicles: int) -> list[range]:
    """The places of the vehicles that each of the channels `section_K_…` speaks for."""
    count = min(vehicles, MOST_SECTIONS)
    return [range(vehicles * section // count, vehicles * (section + 1) // count) for section in range(count)]


def _borrow(value: Any, info: ValidationInfo) -> Any:
    """A machine's name or path stands for its leading vehicle."""
    return include(Train, "machine", value, info).lineup[0] if isinstance(value, str) else value


class Train(Document):
    """`consist` names `vehicles` from the front. `eye_m` is the driver's eye, from the first part's origin.

    On a lone wheelset the eye keeps upright, and does not spin with the part. With `remote_delay_s`, a powered vehicle
    behind an unpowered one is a remote locomotive: it obeys that much later, and has a brake valve of its own.
    """

    kind: Literal["rail"]
    title: Text
    colour: Colour = "#c8102e"
    eye_m: tuple[Offset, Offset, Offset]
    model: Model = "3d"
    creep: Literal["fastsim", "kalker"] = "fastsim"
    consist: Annotated[tuple[Annotated[Rake, BeforeValidator(_rake)], ...], Field(min_length=1)]
    coupler: NamedCoupler = Coupler()
    air_supply: AirSupply = AirSupply()
    remote_delay_s: Annotated[NonNegative, Field(le=LONGEST_DELAY_S)] | None = None
    vehicles: Annotated[dict[Name, Annotated[Vehicle, BeforeValidator(_borrow)]], Field(max_length=MOST_VEHICLES)]

    @model_validator(mode="after")
    def _can_be_made_up(self) -> Self:
        if (count := sum(rake.count for rake in self.consist)) > MOST_VEHICLES:
            raise Fault(f"the train has {count} vehicles", f"Make it {MOST_VEHICLES} or fewer.", "consist")
        for index, rake in enumerate(self.consist):
            require_known(name := rake.vehicle, self.vehicles, "vehicle", "consist", index)
            in_3d = (rake.model or self.model) == "3d"
            if (count > 1 or not in_3d) and not self.vehicles[name].body:
                remedy = "Run it alone and in 3D, or give it a body."
                raise Fault(f"'{name}' has no body to couple", remedy, "consist", index)
            if in_3d and (table := self.vehicles[name].lacks_for_3d):
                raise Fault(f"a 3D vehicle needs {table} springs", 'Add them, or set model = "1d".', "vehicles", name)
        if sum(self.is_3d) > MOST_IN_3D:
            raise Fault(f"more than {MOST_IN_3D} vehicles are 3D", 'Set model = "1d" for the others.', "consist")
        return self

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Like each tuple here, it has an entry for every vehicle, from the front."""
        return tuple(rake.vehicle for rake in self.consist for _ in range(rake.count))

    @cached_property
    def lineup(self) -> tuple[Vehicle, ...]:
        return tuple(self.vehicles[name] for name in self.names)

    @cached_property
    def is_3d(self) -> tuple[bool, ...]:
        return tuple((rake.model or self.model) == "3d" for rake in self.consist for _ in range(rake.count))

    @cached_property
    def couplers(self) -> tuple[Coupler, ...]:
        """The one behind each vehicle."""
        return tuple(vehicle.coupler or self.coupler for vehicle in self.lineup)

    @cached_property
    def middles_m(self) -> tuple[float, ...]:
        """Behind the train's front, at rest."""
        pairs = zip(self.lineup, self.couplers, strict=True)
        fronts = accumulate((vehicle.length_m + coupler.gap_m for vehicle, coupler in pairs), initial=0.0)
        return tuple(front + vehicle.length_m / 2 for front, vehicle in zip(fronts, self.lineup, strict=False))

    @cached_property
    def length_m(self) -> float:
        return self.middles_m[-1] + self.lineup[-1].length_m / 2

    @cached_property
    def mass_kg(self) -> float:
        return sum(vehicle.mass_kg for vehicle in self.lineup)

    @cached_property
    def motors(self) -> tuple[Traction, ...]:
        """Those of the vehicles that have any."""
        return tuple(vehicle.traction for vehicle in self.lineup if vehicle.traction)

    @cached_property
    def air_brakes(self) -> tuple[AirBrake, ...]:
        return tuple(vehicle.brake for vehicle in self.lineup if vehicle.brake.kind == "air")

    @cached_property
    def top_speed_kmh(self) -> float:
        """The lowest that any vehicle allows or can reach."""
        limits = [vehicle.speed_limit_kmh for vehicle in self.lineup if vehicle.speed_limit_kmh]
        return min(limits + [motor.top_speed_kmh for motor in self.motors] + [TOP_SPEED_KMH])

    @property
    def starting_effort_kn(self) -> float:
        return sum(motor.effort_kn for motor in self.motors)

    @cached_property
    def service_kn(self) -> float:
        return sum(vehicle.brake.service_kn for vehicle in self.lineup)

    @cached_property
    def emergency_kn(self) -> float:
        return sum(vehicle.brake.emergency_kn for vehicle in self.lineup)

    @cached_property
    def service_deceleration(self) -> float:
        """Nominal [m/s²], for planning a stop on the level: shoes grip harder as the train slows."""
        return self.service_kn * KN / (self.mass_kg + sum(vehicle.rotating_mass_kg for vehicle in self.lineup))

    @cached_property
    def brake_delay_s(self) -> float:
        """About how long it runs on, as if unbraked, after a full service application."""
        travel = 0.0 if self.electro_pneumatic else self.length_m / 2 / NOMINAL_PROPAGATION
        return travel + sum(vehicle.brake.lag_s for vehicle in self.lineup) / len(self.lineup)

    @property
    def notches(self) -> int:
        """Of the power handle, beyond off; 0 if it has none."""
        return self.motors[0].notches if self.motors else 0

    @property
    def dynamic_notches(self) -> int:
        return next((motor.dynamic.notches for motor in self.motors if motor.dynamic), 0)

    @property
    def has_air_brake(self) -> bool:
        return bool(self.air_brakes)

    @property
    def has_dynamic_brake(self) -> bool:
        return any(motor.dynamic for motor in self.motors)

    @property
    def has_independent_brake(self) -> bool:
        return any(brake.independent for brake in self.air_brakes)

    @property
    def electro_pneumatic(self) -> bool:
        """Whether every brake obeys the handle by wire, so that the pipe is only for an emergency."""
        return all(brake.electro_pneumatic for brake in self.air_brakes)

    @cached_property
    def holds_itself(self) -> bool:
        """Whether a brake goes on by itself at a stand."""
        return any(brake.holding for brake in self.air_brakes)

    @property
    def graduated_release(self) -> bool:
        return all(brake.release == "graduated" for brake in self.air_brakes)

    @property
    def is_diesel(self) -> bool:
        return any(motor.engine for motor in self.motors)

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        """Vehicle by vehicle: its body, then its bogie frames, then its wheelsets."""
        parts: list[Part] = []
        counts = {"body": 0, "bogie": 0, "wheelset": 0}
        for place, (vehicle, middle) in enumerate(zip(self.lineup, self.middles_m, strict=True)):
            radius = vehicle.wheelset.radius_m
            layout: tuple[tuple[PartKind, tuple[float, ...], float], ...] = (
                ("body", (0.0,) if vehicle.body else (), 0.0),
                ("bogie", vehicle.bogie_positions, radius),
                ("wheelset", vehicle.axle_positions, radius),
            )
            for kind, positions, height in layout:
                for ahead in positions:
                    counts[kind] += 1
                    parts.append(Part(f"{kind}_{counts[kind]}", kind, vehicle, place, middle - ahead, height))
        return tuple(parts)

    @cached_property
    def parts_in_3d(self) -> tuple[Part, ...]:
        return tuple(part for part in self.parts if self.is_3d[part.place])

    @cached_property
    def recorded_parts(self) -> tuple[Part, ...]:
        """Those whose poses a sample holds: the first, and all of the 3D vehicles'."""
        return self.parts_in_3d if self.is_3d[0] else (self.parts[0], *self.parts_in_3d)
