"""Reads railtoolkit's rolling stock, of schema 2022.05 or 2024.07, as the table of a `Train`.

The coefficients mean what they do to TrainRuns.jl, the schema's own program. With v in km/h, in ‰ of the weight:

    traction unit    base × driven + rolling × carrying + air × ((v + 15) / 100)², all of its empty weight
    coaches          base + rolling × v / 100 + air × ((v + 15) / 100)²
    wagons           base + air × (v / 100)²

Coaches or wagons share the mean of their coefficients, and all vehicles the mean of their rotating-mass factors.
"""

from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from cabtime_core.errors import InputError
from cabtime_core.foreign import KEYWORD, ForeignTable, check_foreign, plain_key, read_foreign
from cabtime_core.rail.track import TOP_SPEED_KMH
from cabtime_core.rail.traction import GOVERNOR_BAND_KMH, MOST_CURVE_POINTS
from cabtime_core.rail.train import MOST_VEHICLES
from cabtime_core.rail.vehicle import AIR_DENSITY
from cabtime_core.spec import Fault, Fraction, NonNegative, Number, Positive, require_known
from cabtime_core.units import GRAVITY, KMH, KN

TONNE = 1000.0
MOST_TYPES = 1000  # of vehicle in a file

# TrainRuns.jl's defaults: the wind [km/h], adhesion, rotating-mass factors, and braking [m/s²].
HEAD_WIND_KMH, ADHESION = 15.0, 0.2
POWERED_ROTATION, HAULED_ROTATION = 1.09, 1.06
FREIGHT_BRAKING, PASSENGER_BRAKING = 0.225, 0.375

# The format says nothing of these. A timetable's braking rate leaves a reserve [m/s²], and an emergency has more.
SERVICE_RESERVE, EMERGENCY_RESERVE, BRAKE_LAG_S = 0.45, 0.7, 1.0
GAP_M, WHEEL_RADIUS_M, SHORTEST_ON_BOGIES_M = 0.5, 0.46, 11.0
WHEELSET_SHARE, BOGIE_SHARE = 0.02, 0.05  # of the mass
UNLIMITED_KW = 1e9

Permille = Annotated[NonNegative, Field(le=30)]
Tonnes = Annotated[Positive, Field(ge=1, le=2500)]
Metres = Annotated[Positive, Field(ge=2, le=1000)]
Kmh = Annotated[Positive, Field(ge=1)]


def _point(point: Any) -> Any:
    """2022.05 has [km/h, N], and 2024.07 a speed and a force in kN."""
    keys = {plain_key(key): value for key, value in point.items()} if isinstance(point, dict) else {}
    if isinstance(force := keys.get("force"), int | float):
        return [keys.get("speed"), force * KN]
    return point


_Point = Annotated[tuple[NonNegative, NonNegative], BeforeValidator(_point)]


class _Resistance(ForeignTable):
    rotation_mass: Annotated[Number, Field(ge=1, le=2)] | None = None
    base_resistance: Permille = 0.0
    rolling_resistance: Permille = 0.0
    air_resistance: Annotated[NonNegative, Field(le=100)] = 0.0


class _Traction(ForeignTable):
    tractive_effort: Annotated[tuple[_Point, ...], Field(max_length=MOST_CURVE_POINTS)] = ()
    initial_tractive_force: Positive | None = None
    rated_power: Positive = UNLIMITED_KW


class _Brakes(ForeignTable):
    deceleration: Annotated[Number, Field(ge=-3, le=3)] = 0.0


class _Vehicle(_Resistance, _Traction):
    """2024.07 keeps in the tables `resistance`, `traction` and `brakes` what 2022.05 has in the vehicle itself."""

    id: str
    vehicle_type: Annotated[Literal["traction unit", "multiple unit", "passenger", "freight", "non-revenue"], KEYWORD]
    power_type: Annotated[str, KEYWORD] = "electric"
    length: Metres
    mass: Tonnes
    load_limit: Annotated[NonNegative, Field(le=2500)] = 0.0
    mass_traction: Positive | None = None
    speed_limit: Kmh = TOP_SPEED_KMH
    a_braking: Annotated[Number, Field(ge=-3, le=3)] = 0.0
    resistance: _Resistance | None = None
    traction: _Traction | None = None
    brakes: _Brakes = _Brakes()

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.driven_t > self.mass + self.load_limit:
            raise Fault("is more than the vehicle weighs", "Give it in tonnes.", "mass_traction")
        curve = (self.traction or self).tractive_effort
        if curve and not any(force for _, force in curve):
            raise Fault("has no force at any speed", "Give the forces.", "tractive_effort")
        return self

    @property
    def powered(self) -> bool:
        return self.vehicle_type.endswith("unit")

    @property
    def driven_t(self) -> float:
        return self.mass_traction or self.mass

    @property
    def coefficients(self) -> _Resistance:
        return self.resistance or self


class _Simplified(ForeignTable):
    speed_limit: Kmh
    length: Metres
    acceleration: Annotated[Positive, Field(le=3)]
    deceleration: Annotated[Number, Field(ge=-3, lt=0)]

    def vehicle(self) -> _Vehicle:
        """Without resistance, and of the usual two tonnes a metre."""
        mass = 2 * self.length
        same: dict[str, Any] = {"length": self.length, "speed_limit": self.speed_limit, "a_braking": self.deceleration}
        force = self.acceleration * mass * POWERED_ROTATION
        return _Vehicle(id="unit", vehicle_type="multiple unit", mass=mass, initial_tractive_force=force, **same)


class _Formation(ForeignTable):
    id: str = ""
    name: str = ""
    formation: Annotated[tuple[str, ...], Field(max_length=MOST_VEHICLES)] = ()
    loading_factor: tuple[Fraction, ...] = ()
    simplified_characteristics: _Simplified | None = None


class RollingStock(ForeignTable):
    """The first of its trains is the machine."""

    trains: Annotated[list[_Formation], Field(min_length=1)]
    vehicles: Annotated[tuple[_Vehicle, ...], Field(max_length=MOST_TYPES)] = ()

    @model_validator(mode="after")
    def _can_be_made_up(self) -> Self:
        train, ids = self.trains[0], [vehicle.id for vehicle in self.vehicles]
        for index, name in enumerate(ids):
            if name in train.formation and ids.index(name) < index:
                raise Fault(f"two vehicles are called '{name}'", "Rename one.", "vehicles", index, "id")
        for index, name in enumerate(train.formation):
            require_known(name, ids, "vehicle", "trains", 0, "formation", index)
        if len(train.loading_factor) not in (0, len(train.formation)):
            raise Fault("has not one for each vehicle", f"List {len(train.formation)}.", "trains", 0, "loading_factor")
        if not any(vehicle.powered for vehicle in self.lineup):
            raise Fault("nothing drives the train", "Add a traction unit or a multiple unit.", "trains", 0, "formation")
        return self

    @property
    def lineup(self) -> list[_Vehicle]:
        train, by_id = self.trains[0], {vehicle.id: vehicle for vehicle in self.vehicles}
        if train.simplified_characteristics and not train.formation:
            return [train.simplified_characteristics.vehicle()]
        return [by_id[name] for name in train.formation]

    @property
    def carries_passengers(self) -> bool:
        return any(vehicle.vehicle_type in ("passenger", "multiple unit") for vehicle in self.lineup)

    @property
    def braking(self) -> float:
        """The rate [m/s²] that its timetable is planned with."""
        first = next(vehicle for vehicle in self.lineup if vehicle.powered)
        usual = PASSENGER_BRAKING if self.carries_passengers else FREIGHT_BRAKING
        return abs(first.a_braking or first.brakes.deceleration) or usual

    def table(self) -> dict[str, Any]:
        """Fully laden, unless the train has loading factors."""
        train, lineup = self.trains[0], self.lineup
        rotations = [
            each.coefficients.rotation_mass or (POWERED_ROTATION if each.powered else HAULED_ROTATION)
            for each in lineup
        ]
        rotation = fmean(rotations, [each.mass for each in lineup])
        hauled = [each.coefficients for each in lineup if not each.powered]
        names: dict[tuple[str, float], str] = {}
        vehicles, consist = {}, []
        for each, loading in zip(lineup, train.loading_factor or [1.0] * len(lineup), strict=True):
            name = names.setdefault((each.id, loading), f"vehicle-{len(names) + 1}")
            consist.append(name)
            mass = (each.mass + loading * each.load_limit) * TONNE
            vehicles[name] = _build(each, mass, rotation, self.braking, leads=name == consist[0])
            vehicles[name] |= _unit_resistance(each, mass) if each.powered else self._hauled_resistance(hauled, mass)
        return {
            "format": 1,
            "kind": "rail",
            "title": (train.name or train.id)[:200],
            "eye_m": [(lineup[0].length - GAP_M) / 2 - 1.1, 0, 2.75],
            "model": "1d",
            "coupler": {"gap_m": GAP_M},
            "consist": consist,
            "vehicles": vehicles,
        }

    def _hauled_resistance(self, hauled: list[_Resistance], mass: float) -> dict[str, float]:
        base, air = fmean(each.base_resistance for each in hauled), fmean(each.air_resistance for each in hauled)
        if self.carries_passengers:
            rolling = fmean(each.rolling_resistance for each in hauled)
            return _resistance(mass, base * mass, rolling * mass, air * mass, HEAD_WIND_KMH)
        return _resistance(mass, base * mass, 0.0, air * mass, 0.0)


def read_rolling_stock(path: Path) -> RollingStock:
    table = read_foreign(path)
    if not {"trains", "vehicles"} & set(map(plain_key, table)):
        raise InputError(path, "", "does not describe a train", "Name a railtoolkit rolling-stock file.")
    stock: RollingStock = check_foreign(RollingStock, table, path)
    return stock


def machine_table(path: Path) -> dict[str, Any]:
    return read_rolling_stock(path).table()


def _unit_resistance(unit: _Vehicle, mass: float) -> dict[str, float]:
    own, carrying = unit.coefficients, max(unit.mass - unit.driven_t, 0.0)
    steady = (own.base_resistance * unit.driven_t + own.rolling_resistance * carrying) * TONNE
    return _resistance(mass, steady, 0.0, own.air_resistance * unit.mass * TONNE, HEAD_WIND_KMH)


def _resistance(mass: float, steady: float, linear: float, square: float, wind_kmh: float) -> dict[str, float]:
    """From steady + linear × v/100 + square × ((v + wind)/100)², each in ‰ of the weight of a kilogram."""
    wind, scale = wind_kmh / 100, 100 * KMH
    return {
        "rolling_resistance": (steady + square * wind**2) / 1000 / mass,
        "linear_drag_n_s_m": (linear + 2 * square * wind) * GRAVITY / 1000 / scale,
        "drag_area_m2": square * GRAVITY / 1000 / scale**2 * 2 / AIR_DENSITY,
    }


def _build(vehicle: _Vehicle, mass: float, rotation: float, braking: float, leads: bool) -> dict[str, Any]:
    """The format has no shapes, so it gets the usual ones."""
    length, bogies = vehicle.length - GAP_M, 2 * (vehicle.length >= SHORTEST_ON_BOGIES_M)
    axles, inertia_t = 2 + bogies, mass * rotation / KN
    spin = max((rotation - 1) * mass * WHEEL_RADIUS_M**2 / axles, 0.1)
    efforts = {"service_kn": SERVICE_RESERVE, "emergency_kn": EMERGENCY_RESERVE}
    brake = {key: (braking + reserve) * inertia_t for key, reserve in efforts.items()}
    diesel = vehicle.power_type not in ("electric", "misc")
    styles = {"traction unit": "diesel" if diesel else "locomotive", "multiple unit": "cab"}
    styles["passenger"] = "cab" if leads else "coach"
    return {
        "wheelset": {"mass_kg": WHEELSET_SHARE * mass, "spin_inertia_kg_m2": spin, "radius_m": WHEEL_RADIUS_M},
        "bogie": {"mass_kg": BOGIE_SHARE * mass} if bogies else None,
        "body": {
            "style": styles.get(vehicle.vehicle_type, "wagon"),
            "mass_kg": mass * (1 - axles * WHEELSET_SHARE - bogies * BOGIE_SHARE),
            "centre_height_m": 1.7,
            "size_m": [length, 2.8, 2.98],
            "underside_m": 1.06,
            "support_spacing_m": 0.65 * length,
        },
        "traction": _motors(vehicle) | {"engine": {} if diesel else None} if vehicle.powered else None,
        "brake": brake | {"kind": "direct", "lag_s": BRAKE_LAG_S, "parking_kn": brake["service_kn"]},
        "slip_protection": True,
        "speed_limit_kmh": vehicle.speed_limit,
    }


def _motors(unit: _Vehicle) -> dict[str, Any]:
    given = unit.traction or unit
    curve = [(kmh, force / KN) for kmh, force in sorted(dict(given.tractive_effort).items())]
    starting = given.initial_tractive_force or ADHESION * unit.driven_t * GRAVITY
    return {
        "effort_kn": max((force for _, force in curve), default=starting),
        "power_kw": UNLIMITED_KW if curve else given.rated_power,
        "curves": [curve] if len(curve) > 1 else [],
        "top_speed_kmh": unit.speed_limit + GOVERNOR_BAND_KMH,
        "driven_share": min(unit.driven_t / unit.mass, 1.0),
    }
