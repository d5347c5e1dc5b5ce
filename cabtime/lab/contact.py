"""The rig for a pair of profiles. Signs are the Manchester contact benchmark's: a positive shift is to the right."""

import math
import re
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import brentq

from cabtime.lab.report import Chart, Report
from cabtime_core.errors import InputError
from cabtime_core.notation import parse_number
from cabtime_core.rail.profiles import load_rail, load_wheel
from cabtime_core.rail.shapes import TAPE_CIRCLE_MM
from cabtime_core.units import MM, Floats
from cabtime_sim.compiled import Record, records
from cabtime_sim.rail.contact import Touch, load
from cabtime_sim.rail.contact_table import contact_table
from cabtime_sim.rail.creep_table import creep_table
from cabtime_sim.rail.seating import misfit, seat
from cabtime_sim.rail.track import Rail, Section
from cabtime_sim.rail.wheelset import AXLE, attitude_of
from cabtime_sim.vectors import ZERO, cross, rotate, unrotate

SHIFTS_MM = np.arange(-120, 121) / 10
CONICITY_AMPLITUDE = 3 * MM
ROLLING_SPEED = 2.0  # m/s; steady creep forces do not depend on it
STEEPEST_INCLINATION = 0.1


def parse_inclination(text: str) -> float:
    numbers = [parse_number(part) for part in re.split(r"[:/]|\bin\b", text)]
    match numbers:
        case [float(rise), float(run)] if run:
            slope = rise / run
        case [float(number)]:
            slope = 1 / number if number > 1 else number
        case _:
            slope = math.nan
    if not 0 <= slope <= STEEPEST_INCLINATION:
        raise InputError("--inclination", "", f"'{text}' is not a slope from 0 to 1:10", "Write it like 1:40 or 0.025.")
    return slope


class Pair(NamedTuple):
    """A wheelset on straight, level rails."""

    title: str
    table: Floats
    axle: Record
    section: Section

    @classmethod
    def of(
        cls, wheel: str, rail: str, gauge_mm: float, back_to_back_mm: float, radius_mm: float, inclination: float
    ) -> "Pair":
        wheels, rails = load_wheel(wheel), load_rail(rail)
        table = contact_table(wheels, radius_mm * MM, rails, inclination)
        half_spacing, half_gauge = (back_to_back_mm / 2 + TAPE_CIRCLE_MM) * MM, gauge_mm / 2 * MM
        if cause := misfit(table, half_spacing - half_gauge):
            remedy = f"Make it about {gauge_mm - 75:g}, or change --gauge-mm."
            raise InputError("--back-to-back-mm", "", f"{cause} at {gauge_mm:g} mm gauge", remedy)
        axle = records(AXLE, [{"radius": radius_mm * MM, "half_spacing": half_spacing}])[0]
        section = Section(ZERO, (0, 0, 0, 1), ZERO, Rail(half_gauge, 0, 0, 0), Rail(-half_gauge, 0, 0, 0))
        return cls(f"{wheels.source or wheels.shape} on {rails.source or rails.shape}", table, axle, section)

    def seated(self, shift: float, yaw: float = 0.0, wheel_load: float = 0.0) -> tuple[Touch, Touch]:
        self.axle.y, self.axle.yaw, self.axle.wheel_load = -shift, -yaw, wheel_load
        return seat(self.axle, self.table, self.section)


def sweep(pair: Pair, wheel_load: float, yaw_per_shift: float, friction: float) -> Report:
    rows: list[dict[str, Any]] = []
    for shift in SHIFTS_MM.tolist():
        left, right = touches = pair.seated(shift * MM, shift * MM * yaw_per_shift, wheel_load)
        row = {
            "shift_mm": shift,
            # A rolling radius is the depth below the axle: less than the wheel's own where yaw moves the contact.
            "delta_r_mm": (left.arm[2] - right.arm[2]) / MM,
            "angle_left_deg": math.degrees(math.atan(left.spot.slope)),
            "angle_right_deg": math.degrees(math.atan(right.spot.slope)),
            "roll_mrad": pair.axle.roll / MM,
        }
        rows.append(row | (_rolling_forces(pair.axle, touches, friction) if wheel_load else {}))

    def curves(*names: str) -> dict[str, tuple[Any, Any]]:
        return {name: (SHIFTS_MM, [row[name] for row in rows]) for name in names}

    charts = [
        Chart("Shift to the right [mm]", "Right radius less left [mm]", curves("delta_r_mm")),
        Chart("Shift to the right [mm]", "Contact angle [°]", curves("angle_left_deg", "angle_right_deg")),
    ]
    if wheel_load:
        charts.append(Chart("Shift to the right [mm]", "Force on the rail [N]", curves("fy_left_n", "fy_right_n")))
    return Report(pair.title, {"conicity_3mm": equivalent_conicity(pair, CONICITY_AMPLITUDE), "rows": rows}, charts)


def equivalent_conicity(pair: Pair, amplitude: float) -> float:
    """Of the cone with the same kinematic wavelength at this amplitude [m] (EN 15302).

    The path obeys y'' = −Δr(y) / (2br), so y'² = (S(ŷ) − S(y)) / (br), where S is the integral of Δr. With Klingel's
    formula, b and r cancel: the conicity is (2π / ∮ dy / √(S(ŷ) − S(y)))².
    """
    edges = np.linspace(-amplitude, amplitude, 121)
    touches = [pair.seated(shift) for shift in (edges[1:] + edges[:-1]) / 2]
    differences = np.array([right.spot.radius - left.spot.radius for left, right in touches])
    depths = -np.concatenate([[0], np.cumsum(differences * np.diff(edges))])[1:-1]
    if depths.min() <= 0:
        # A hollow wheel rests off centre, and does not swing through the middle at all.
        return 0.0
    roots = np.sqrt(np.pad(depths, 1))
    # Exact where S runs straight between the edges, and so also at the ends, where the integrand is infinite.
    return float((math.pi / np.sum(2 * np.diff(edges) / (roots[1:] + roots[:-1]))) ** 2)


def _rolling_forces(axle: Record, touches: tuple[Touch, Touch], friction: float) -> dict[str, float]:
    """On the rails, forwards and to the right, when each wheel bears its load and the axle takes no torque."""
    attitude, creep = attitude_of(axle), creep_table("fastsim")
    velocity = unrotate(attitude, (ROLLING_SPEED, 0.0, 0.0))

    def bearing(at: Touch, spin: float) -> tuple[Floats, float]:
        """The wheel's force in the line's frame, and its torque about the axle."""
        for _ in range(8):
            loaded = load(creep, at, velocity, (0.0, spin, 0.0), friction, 0.0)
            force = np.array(rotate(attitude, loaded.force))
            at = at._replace(approach=at.approach * (axle.wheel_load / max(force[2], axle.wheel_load / 8)) ** (2 / 3))
        return force, cross(at.arm, loaded.force)[1] + loaded.moment * at.normal[1]

    free = ROLLING_SPEED / axle.radius
    spin = brentq(lambda spin: sum(bearing(at, spin)[1] for at in touches), free / 2, 2 * free, xtol=1e-7)
    left, right = (bearing(at, spin)[0] for at in touches)
    return {"fx_left_n": -left[0], "fx_right_n": -right[0], "fy_left_n": left[1], "fy_right_n": right[1]}
