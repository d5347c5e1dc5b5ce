"""Any rail machine, from a lone wheelset to a coupled train, as its machine file describes it.

`Train.parts` lists the recorded parts. Each has x forward, y left and z up when at rest:

    body_1, body_2, …            origin at rail level, below the middle of the body
    bogie_1, bogie_2, …          the frame; origin midway between its axles, at their height
    wheelset_1, wheelset_2, …    origin at the middle of the axle, which is its y axis; the pose includes its spin

Each kind is numbered from the front of the train. All vehicles face forwards.
"""

from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from cabtime_core.documents import included
from cabtime_core.rail.vehicle import Vehicle
from cabtime_core.spec import Colour, Document, Fault, Name, NonNegative, Positive, Spec, Text, Vector, require_known

MOST_VEHICLES = 64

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


class Coupler(Spec):
    """A sprung bar across the `gap_m` between two bodies, pinned `inset_m` inside each, `height_m` above the rails."""

    gap_m: Annotated[Positive, Field(ge=0.1, le=5)] = 0.52
    inset_m: Annotated[NonNegative, Field(le=5)] = 1.0
    height_m: Annotated[Positive, Field(le=5)] = 1.0
    stiffness_kn_m: Positive = 5000.0
    damping_kn_s_m: NonNegative = 150.0


def _borrow(value: Any, info: ValidationInfo) -> Any:
    """A machine's name or path stands for its leading vehicle."""
    if not isinstance(value, str):
        return value
    try:
        resolve: Any = included(Train, "machine").func
        return resolve(value, info).lineup[0]
    except RecursionError:
        raise Fault("the machine is made of itself", "Spell the vehicle out as a table.") from None


class Train(Document):
    """`consist` names `vehicles` from the front. `eye_m` is the driver's eye, from the first part's origin.

    On a lone wheelset the eye keeps upright, and does not spin with the part.
    """

    kind: Literal["rail"]
    title: Text
    colour: Colour = "#c8102e"
    eye_m: Vector
    creep: Literal["fastsim", "kalker"] = "fastsim"
    consist: Annotated[tuple[Name, ...], Field(min_length=1, max_length=MOST_VEHICLES)]
    coupler: Coupler = Coupler()
    vehicles: dict[Name, Annotated[Vehicle, BeforeValidator(_borrow)]]

    @model_validator(mode="after")
    def _can_be_coupled(self) -> Self:
        for index, name in enumerate(self.consist):
            require_known(name, self.vehicles, "vehicle", "consist", index)
            if len(self.consist) > 1 and not self.vehicles[name].body:
                raise Fault(f"'{name}' has no body to couple", "Run it alone, or give it a body.", "consist", index)
        return self

    @property
    def lineup(self) -> tuple[Vehicle, ...]:
        """The vehicles, from the front."""
        return tuple(self.vehicles[name] for name in self.consist)

    @property
    def length_m(self) -> float:
        return sum(vehicle.length_m + self.coupler.gap_m for vehicle in self.lineup) - self.coupler.gap_m

    @property
    def mass_kg(self) -> float:
        return sum(vehicle.mass_kg for vehicle in self.lineup)

    @property
    def parts(self) -> tuple[Part, ...]:
        """In recorded order: vehicle by vehicle, its body, then its bogie frames, then its wheelsets."""
        parts: list[Part] = []
        counts = {"body": 0, "bogie": 0, "wheelset": 0}
        front = 0.0
        for place, vehicle in enumerate(self.lineup):
            middle, radius = front + vehicle.length_m / 2, vehicle.wheelset.radius_m
            layout: tuple[tuple[PartKind, tuple[float, ...], float], ...] = (
                ("body", (0.0,) if vehicle.body else (), 0.0),
                ("bogie", vehicle.bogie_positions, radius),
                ("wheelset", vehicle.axle_positions, radius),
            )
            for kind, positions, height in layout:
                for ahead in positions:
                    counts[kind] += 1
                    parts.append(Part(f"{kind}_{counts[kind]}", kind, vehicle, place, middle - ahead, height))
            front += vehicle.length_m + self.coupler.gap_m
        return tuple(parts)
