"""Reads a folder with the long-train benchmark's definition into a train, a railway and the driver's notches.

docs/trains.md lists the files.
"""

from bisect import bisect_right
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from cabtime.lab.machines import LIBRARY
from cabtime_core.errors import InputError, suggest
from cabtime_core.foreign import ForeignTable, check_foreign, read_foreign
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.track import MOST_SEGMENTS, TOP_SPEED_KMH
from cabtime_core.rail.train import MOST_VEHICLES, Train
from cabtime_core.rail.vehicle import AIR_DENSITY
from cabtime_core.spec import NonNegative, Number, Positive, require_known
from cabtime_core.tables import read_table
from cabtime_core.units import GRAVITY, KMH, KN, KW, MM

NOTCHES = 8
# The leading locomotive meets this many times the others' resistance.
LEADING = 3.2
# Between its loading and unloading curves. The benchmark's couplers neither break nor crush.
STIFFNESS_KN_M, UNBREAKABLE_KN = 7e5, 1e9
GAP_M, RUN_OFF_M = 0.5, 200.0

_Rake = tuple[str, Annotated[int, Field(ge=1, le=MOST_VEHICLES)]]


class _Vehicle(ForeignTable):
    mass_t: Annotated[Positive, Field(ge=20)]
    axle_load_t: Positive
    length_m: Annotated[Positive, Field(ge=6)]
    Te_max_N: NonNegative = 0.0
    P_max_W: NonNegative = 0.0
    DB_max_N: NonNegative = 0.0
    P_db_max_W: NonNegative = 0.0
    v_db_min_m_s: Positive = 1.0
    v_db_max_m_s: Positive = 1.0


class _Setup(ForeignTable):
    vehicles: dict[str, _Vehicle]
    trains: dict[str, Annotated[list[_Rake], Field(min_length=1, max_length=MOST_VEHICLES)]]
    curves_start_m_radius_m: list[tuple[NonNegative, Number]]
    curve_transition_m: Positive
    curve_arc_m: Positive
    lead_front_start_m: Positive
    duration_s: Annotated[Positive, Field(ge=1, le=20_000)]
    remote_loco_delay_s: NonNegative
    coupler_total_slack_m: NonNegative
    drawbar_slack_m: NonNegative
    control_repeat_start_s_period_s: dict[str, tuple[NonNegative, Positive]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _knows_its_vehicles(self) -> Self:
        for train, rakes in self.trains.items():
            for index, (name, _) in enumerate(rakes):
                require_known(name, self.vehicles, "vehicle", "trains", train, index, 0)
        return self


class Benchmark:
    def __init__(self, folder: Path, name: str) -> None:
        path = folder / "setup.json"
        self._setup: _Setup = check_foreign(_Setup, read_foreign(path), path)
        if name not in self._setup.trains:
            raise InputError(path, "trains", f"there is no train '{name}'", suggest(name, self._setup.trains))
        self.duration_s, self._repeat = self._setup.duration_s, self._setup.control_repeat_start_s_period_s.get(name)
        controls = read_table(folder / f"controls_train{name}.csv", ("t_s", "notch"))
        self._times = controls.rising("t_s", strictly=False).tolist()
        self._notches = controls.numbers("notch", within=(-NOTCHES, NOTCHES))
        gradients = read_table(folder / "gradient.csv", ("location_m", "gradient_pct"), MOST_SEGMENTS)
        places = gradients.rising("location_m", strictly=False).tolist()
        self.end_m = max(places)
        track = {"format": 1, "segments": self._segments(places, 10 * gradients.numbers("gradient_pct"))}
        # The locomotives' efforts are given, whatever the rail.
        world = {"track": track, "start_m": self._setup.lead_front_start_m, "friction": 1.0}
        self.railway: Railway = LIBRARY.check(Railway, world, gradients.path)
        self.train: Train = LIBRARY.check(Train, self._train(name, folder / "draft_gear.csv"), path)

    def handle(self, time: float) -> float:
        """From −1, full dynamic brake, to 1."""
        if self._repeat and time > self._repeat[0]:
            time = self._repeat[0] + (time - self._repeat[0]) % self._repeat[1]
        row = bisect_right(self._times, time) - 1
        return float(self._notches[row]) / NOTCHES if row >= 0 else 0.0

    def _segments(self, places: list[float], permille: Any) -> list[dict[str, Any]]:
        easing, arc = self._setup.curve_transition_m, self._setup.curve_arc_m
        corners = [
            (start + along, bent / radius if radius else 0.0)
            for start, radius in sorted(self._setup.curves_start_m_radius_m)
            for along, bent in ((0, 0), (easing, 1), (easing + arc, 1), (2 * easing + arc, 0))
        ] or [(0.0, 0.0)]
        bends, curvatures = np.transpose(corners)
        return [
            {
                "kind": "surveyed",
                "length_m": end - start,
                "gradient_permille": float(permille[max(bisect_right(places, start) - 1, 0)]),
                "curvature_per_m": np.interp((start, end), bends, curvatures).tolist(),
            }
            for start, end in pairwise(sorted({0.0, *places, *bends.tolist(), self.end_m + RUN_OFF_M}))
        ]

    def _train(self, name: str, gear_path: Path) -> dict[str, Any]:
        """Wagons run in pairs, joined by a drawbar."""
        setup, columns = self._setup, ("deflection_mm", "loading_kn", "unloading_kn")
        curves = read_table(gear_path, columns)
        coupler = {"gap_m": GAP_M, "gear": {column: curves.numbers(column).tolist() for column in columns}}
        coupler |= {"stiffness_kn_m": STIFFNESS_KN_M, "breaking_kn": UNBREAKABLE_KN, "crushing_kn": UNBREAKABLE_KN}
        vehicles: dict[str, Any] = {}
        consist: list[str] = []
        for number, (kind, count) in enumerate(setup.trains[name], 1):
            given = setup.vehicles[kind]
            for place in range(count):
                paired = not given.Te_max_N and place % 2 == 0 and place + 1 < count
                key = f"rake-{number}{'-paired' * paired}" if consist else "leader"
                slack = setup.drawbar_slack_m if paired else setup.coupler_total_slack_m
                behind = {"coupler": coupler | {"slack_mm": slack / MM}}
                vehicles.setdefault(key, _vehicle(given, 1.0 if consist else LEADING) | behind)
                consist.append(key)
        table = {"format": 1, "kind": "rail", "title": name, "eye_m": [0, 0, 3], "model": "1d"}
        return table | {"consist": consist, "vehicles": vehicles, "remote_delay_s": setup.remote_loco_delay_s}


def _vehicle(given: _Vehicle, factor: float) -> dict[str, Any]:
    """It resists with factor × m (2.943 + 89.2 / axle load + 0.0306 V + 0.122 V² / m) newtons, in t and km/h."""
    length, axles = given.length_m - GAP_M, {"mass_kg": 1000.0, "spin_inertia_kg_m2": 0.1}
    body = {"mass_kg": 1000 * given.mass_t - 2 * axles["mass_kg"], "centre_height_m": 1.7, "underside_m": 1.0}
    return {
        "wheelset": axles,
        "body": body | {"size_m": [length, 3, 3], "support_spacing_m": 0.7 * length},
        "brake": {"kind": "direct", "service_kn": 0, "emergency_kn": 0},
        "traction": _traction(given) if given.Te_max_N else None,
        "rolling_resistance": factor * (2.943 + 89.2 / given.axle_load_t) / 1000 / GRAVITY,
        "linear_drag_n_s_m": factor * 0.0306 * given.mass_t / KMH,
        "drag_area_m2": factor * 0.122 / KMH**2 * 2 / AIR_DENSITY,
    }


def _traction(given: _Vehicle) -> dict[str, Any]:
    """A diesel's own law of notches is the benchmark's. The dynamic brake has a curve for each notch."""
    speeds, most = np.arange(0.01, 60, 0.1), given.DB_max_N
    curves = []
    for notch in range(1, NOTCHES + 1):
        force = np.where(speeds <= given.v_db_max_m_s, most - 10 * speeds, given.P_db_max_W / speeds)
        if notch <= 6:
            force = most * notch / (8.7 if notch <= 3 else 7.5) - 10 * speeds
        curves.append(np.column_stack([speeds / KMH, force.clip(0) / KN]).tolist())
    dynamic = {"effort_kn": most / KN, "power_kw": given.P_db_max_W / KW, "notches": NOTCHES, "curves": curves}
    return {
        "effort_kn": given.Te_max_N / KN,
        "power_kw": given.P_max_W / KW,
        "notches": NOTCHES,
        "top_speed_kmh": TOP_SPEED_KMH,
        "engine": {},
        "dynamic": dynamic | {"full_from_kmh": given.v_db_min_m_s / KMH} if most else None,
    }
