"""Three ways to tip a truck: too much load, a tilt table, and a turn with the load raised."""

import math
from collections.abc import Sequence

from cabtime.lab.forklift.bench import LOAD, SAMPLE, UNASSISTED, Bench, rated_load, series, times
from cabtime.lab.machines import adjusted
from cabtime.lab.report import Chart, Report
from cabtime_core.forklift import WHEELS, Forklift
from cabtime_core.sample import Sample
from cabtime_core.stability import (
    TILT_TESTS,
    TRAVEL_LIFT,
    TiltTest,
    centre_of_gravity,
    cube,
    downhill,
    tipping_slope,
)
from cabtime_core.units import KMH, KN

# To save time, a rig goes in EASING [s] to this share of what statics expects, and only then creeps on.
HEAD_START, EASING = 0.85, 4.0
CREEP = 0.015  # of that a second
GIVING_UP = 2.0  # times that

# A truck that leans this far [rad] on the table is on its way over, and at the second it lies on the ground.
FALLING, OVERTURNED = math.radians(15), math.radians(45)

# On the table the wheels are chocked and the load is lashed: these stand in for that.
CHOCKED = "drive.parking_brake_n_m=1e7"
GRIP = 2.0


def _approach(start: float, expected: float) -> list[float]:
    """A value for each sample, from `start` to well past what is expected."""
    easing, middle = round(EASING / SAMPLE), HEAD_START * expected
    eased = [start + (middle - start) * (1 - math.cos(math.pi * step / easing)) / 2 for step in range(easing)]
    return eased + [middle + expected * CREEP * SAMPLE * step for step in range(round(GIVING_UP / CREEP / SAMPLE))]


def static_tipping_load(truck: Forklift) -> float:
    """The lever rule about the front axle, for a rigid truck."""
    mass, (x, _, _) = centre_of_gravity(truck, TRAVEL_LIFT)
    return -mass * x / (truck.forks.heel_m[0] + truck.load_centre_m)


def tipping_load(truck: Forklift) -> float | None:
    """The mass [kg] on the low forks, added slowly, at which the rear wheels leave the ground."""
    expected = static_tipping_load(truck)
    first = min(truck.capacity_kg, expected) / 2
    with Bench.carrying(truck, first, tilt_back=False) as bench:
        for mass in _approach(first, expected):
            bench.simulation.reweigh(bench.yard.load(LOAD), mass)
            if not _carried_by(bench.step(), WHEELS[2:]):
                return mass
    return None


def tilt_table(truck: Forklift) -> Report:
    rows, traces = [], {}
    for test in TILT_TESTS:
        load = cube(truck.capacity_kg, truck.load_centre_m) if test.laden else None
        weight = centre_of_gravity(truck, *test.posture(truck), load)
        statics = tipping_slope(truck, weight, test.sideways)
        slopes, loads = _tilt(truck, test, max(statics, 0.01))
        slope = max((slope for slope, load in zip(slopes, loads, strict=True) if load > 0), default=0.0)
        rows.append(
            {
                "test": test.name,
                "slope_percent": 100 * slope,
                "statics_percent": 100 * statics,
                "rigid_percent": 100 * tipping_slope(truck, weight, test.sideways, rigid=True),
                "required_percent": 100 * test.required(truck),
                "passes": slope >= test.required(truck),
            }
        )
        traces[test.name] = [100 * slope for slope in slopes], [load / KN for load in loads]
    return Report(f"Tilt table: {truck.title}", {"rows": rows}, [Chart("Slope [%]", "Uphill wheels [kN]", traces)])


def _tilt(truck: Forklift, test: TiltTest, expected: float) -> tuple[list[float], list[float]]:
    """Each slope until the truck falls, and the load on the uphill wheels there."""
    loads = [rated_load(truck, truck.capacity_kg) | {"friction": GRIP}] if test.laden else []
    uphill = WHEELS[1::2] if test.sideways else WHEELS[2:]
    slopes, carried = [], []
    with Bench.carrying(adjusted(truck, CHOCKED), 0, test.tilted_back, loads=loads, friction=GRIP) as bench:
        bench.lift_to(test.posture(truck)[0])
        for slope in _approach(0.0, expected):
            bench.simulation.incline(slope, downhill(truck, test.sideways))
            slopes.append(slope)
            carried.append(_carried_by(bench.step(), uphill))
            # Going forward, it does not fall far: it comes down on its load.
            if bench.now.machine.lean > FALLING or not any(carried[-round(1 / SAMPLE) :]):
                break
    return slopes, carried


def _carried_by(sample: Sample, wheels: Sequence[str]) -> float:
    return sum(sample[f"{wheel}_load_n"] for wheel in wheels)


def turn(truck: Forklift, radius: float, speeds_kmh: Sequence[float]) -> Report:
    """The rated load at full height, tilted back, with the speed reductions off."""
    truck = adjusted(truck, *UNASSISTED)
    rows, traces = [], {}
    for speed in speeds_kmh:
        with Bench.carrying(truck, truck.capacity_kg) as bench:
            bench.lift_to(truck.mast.lift_m)
            entry, turning = take_turn(bench, radius, speed * KMH)
        tips, margins = turning[-1].machine.lean > OVERTURNED, series(turning, "stability_margin_m")
        rows.append({"speed_kmh": entry / KMH, "tips": tips, "least_margin_m": float(margins.min())})
        traces[f"{speed:g} km/h"] = times(turning), [math.degrees(sample.machine.lean) for sample in turning]
    return Report(f"A {radius:g} m turn: {truck.title}", {"rows": rows}, [Chart("Time [s]", "Lean [°]", traces)])


def take_turn(bench: Bench, radius: float, speed: float) -> tuple[float, list[Sample]]:
    """The speed [m/s] at which the truck enters the turn, and the samples until it has been round or has fallen."""
    truck = bench.truck
    steer = min(math.atan(truck.chassis.wheelbase_m / radius) / math.radians(truck.steering.lock_deg), 1.0)
    # It gathers speed gently, so that only the turn can tip it.
    for share in range(1, 11):
        bench.cruise(speed * share / 10, 0.25 * speed)
    entry = bench.cruise(speed, 3)[-1]["speed_m_s"]
    return entry, bench.cruise(speed, 8, lambda sample: sample.machine.lean > OVERTURNED, steer=steer)
