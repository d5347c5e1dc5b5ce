"""Rigs on the move: accelerating and coasting, turning and braking on every heading, and parking on a slope."""

import math
from itertools import product

import numpy as np

from cabtime.lab.forklift.bench import PATIENCE, SAMPLE, Bench, series, times
from cabtime.lab.report import Chart, Report
from cabtime_core.forklift import Forklift
from cabtime_core.geometry import wrap_angle
from cabtime_core.sample import Sample
from cabtime_core.units import KMH, KN, MM

STANDSTILL = 0.02  # m/s
MANOEUVRING = 0.5  # m/s
HEADINGS = 16


def _stopped(sample: Sample) -> bool:
    return sample["speed_m_s"] < STANDSTILL


def drive(truck: Forklift) -> Report:
    """Full throttle to top speed, and then the pedal is let go. A diesel goes on to creep."""
    rows, speeds, accelerations, energies = [], {}, {}, {}
    for mass in (0.0, truck.capacity_kg):
        with Bench.carrying(truck, mass) as bench:
            start = bench.hold(1)[-1]
            run_up = bench.flat_out()
            coasting = bench.hold(15, _stopped, throttle=0)
            whole = run_up + coasting + bench.hold(1)
        time, speed, name = times(whole), series(whole, "speed_m_s"), f"{mass:g} kg"
        top, drawn = run_up[-1]["speed_m_s"], series(whole, "energy_drawn_j") - start["energy_drawn_j"]
        work = np.cumsum(series(whole, "drive_power_w")) * SAMPLE
        rows.append(
            {
                "load_kg": mass,
                "top_speed_kmh": top / KMH,
                "to_95_percent_s": float(time[np.argmax(speed >= 0.95 * top)]),
                "coasting_m_s2": (top - coasting[-1]["speed_m_s"]) / (len(coasting) * SAMPLE),
                "drawn_kj": float(drawn.max()) / KN,
                "work_kj": float(work.max()) / KN,
                "regenerated_kj": float(drawn.max() - drawn[np.argmax(drawn) :].min()) / KN,
            }
        )
        speeds[name], accelerations[name] = (time, speed / KMH), (time, np.gradient(speed, time))
        energies[f"drawn, {name}"], energies[f"work at the wheels, {name}"] = (time, drawn / KN), (time, work / KN)
    panels = {"Speed [km/h]": speeds, "Acceleration [m/s²]": accelerations, "Energy [kJ]": energies}
    return Report(f"Drive: {truck.title}", {"rows": rows}, [Chart("Time [s]", *panel) for panel in panels.items()])


def turning_radius(truck: Forklift, heading_deg: float = 0.0) -> float:
    """The circle [m] that the body sweeps in a slow quarter turn at full lock."""
    with Bench(truck, start={"at_m": (0, 0), "heading_deg": heading_deg}) as bench:
        bench.hold(truck.steering.lock_deg / truck.steering.rate_deg_s + 0.2, steer=1)
        # An electric truck's pedal sets the steered wheels' speed, and a diesel's driver watches the front axle's.
        speed = MANOEUVRING * (1 if truck.drive.kind == "electric" else math.cos(math.radians(truck.steering.lock_deg)))
        start = bench.cruise(speed, 1.5)[-1].machine.heading
        turn = bench.cruise(speed, PATIENCE, lambda sample: wrap_angle(sample.machine.heading - start) > math.pi / 2)
    path = np.array([sample.machine.to_world((-truck.chassis.wheelbase_m, 0, 0))[:2] for sample in turn])
    # A circle's equation, 2 a x + 2 b y + c = x² + y², is linear in its centre (a, b).
    centre = np.linalg.lstsq(np.column_stack([2 * path, np.ones(len(path))]), (path**2).sum(axis=1), rcond=None)[0][:2]
    corners = [
        np.add(box.centre, np.multiply(box.size, (x, y, 0))).tolist()
        for box, x, y in product(truck.solids()["chassis"], (-0.5, 0.5), (-0.5, 0.5))
    ]
    return max(math.dist(sample.machine.to_world(corner)[:2], centre) for sample in turn[::10] for corner in corners)


def braking_distance(truck: Forklift, heading_deg: float = 0.0) -> float:
    """Empty, from top speed, on the service brake [m]."""
    with Bench(truck, start={"at_m": (0, 0), "heading_deg": heading_deg}) as bench:
        bench.lift_to(0.15)
        start = bench.flat_out()[-1]
        return math.dist(start.machine[:2], bench.hold(PATIENCE, _stopped, throttle=0, brake=1)[-1].machine[:2])


def headings(truck: Forklift) -> Report:
    angles = [360 * index / HEADINGS for index in range(HEADINGS)]
    radii, stops = ([rig(truck, angle) for angle in angles] for rig in (turning_radius, braking_distance))
    figures = {
        "turning_spread_percent": 100 * float(np.ptp(radii) / np.mean(radii)),
        "braking_spread_percent": 100 * float(np.ptp(stops) / np.mean(stops)),
        "rows": [
            {"heading_deg": angle, "turning_radius_mm": radius / MM, "braking_distance_m": stop}
            for angle, radius, stop in zip(angles, radii, stops, strict=True)
        ],
    }
    traces = {"turning radius": (angles, radii), "braking distance": (angles, stops)}
    return Report(f"Headings: {truck.title}", figures, [Chart("Heading [°]", "[m]", traces, dots=True)])


def parking(truck: Forklift, slope: float, seconds: float = 60.0) -> Report:
    """Drives the rated load up a ramp, parks there, and watches the truck once it has stopped rocking."""
    foot, length = 4.0, 20.0
    ramp = {"kind": "ramp", "at_m": (foot + length / 2, 0), "size_m": (length, 6), "height_m": (0, slope * length)}
    with Bench.carrying(truck, truck.capacity_kg, slabs=[ramp]) as bench:
        bench.cruise(1.5, 30, lambda sample: sample.machine.x > foot + truck.chassis.wheelbase_m + 1)
        on_ramp = (
            bench.hold(6, throttle=0, parking_brake=1, direction=0)[-1].machine.x > foot + truck.chassis.wheelbase_m
        )
        parked = bench.hold(seconds)
    moved = np.array([math.dist(sample.machine.position, parked[0].machine.position) for sample in parked]) / MM
    figures = {"stands_on_ramp": on_ramp, "creep_mm_per_min": float(moved.max()) * 60 / seconds}
    return Report(
        f"Parked on {slope:.0%}: {truck.title}",
        figures,
        [Chart("Time [s]", "Moved [mm]", {"": (times(parked), moved)})],
    )
