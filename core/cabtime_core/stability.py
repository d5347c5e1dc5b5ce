"""The statics of a counterbalance truck: its centre of gravity, the slopes that tip it, and its load chart.

A truck tips about the line through two supports. On a slope s that falls square to that line, gravity through a centre
at height h, a distance d inside the line, crosses it when

    s = d / h

By then those two tyres carry everything, so they are squashed and the truck leans on them, which shortens d.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Pose, Triple
from cabtime_core.units import GRAVITY, KN

# The forks' rise [m] for travelling.
TRAVEL_LIFT = 0.3

# The lean and the tyres' loads depend on each other, and agree to a millionth after this many rounds.
ROUNDS = 8

CHART_STEP = 10  # kg


class Weight(NamedTuple):
    mass: float
    centre: Triple


class TiltTest(NamedTuple):
    """The truck must stand on `slope`, and on `per_kmh` more for each km/h of its top speed."""

    name: str
    sideways: bool
    laden: bool
    raised: bool
    tilted_back: bool
    slope: float
    per_kmh: float = 0.0

    def posture(self, truck: Forklift, height: float | None = None) -> tuple[float, float]:
        """The lift [m] and the tilt [rad]. A raised test is at `height`, or else at full lift."""
        top = truck.mast.lift_m if height is None else height
        return top if self.raised else min(TRAVEL_LIFT, top), -math.radians(truck.mast.tilt_back_deg) * self.tilted_back

    def required(self, truck: Forklift) -> float:
        return self.slope + self.per_kmh * truck.drive.top_speed_kmh


# The slopes are second-hand, and the last is unconfirmed: these are modelled on the standard tests, and are not them.
TILT_TESTS = (
    TiltTest("forward, laden, raised", sideways=False, laden=True, raised=True, tilted_back=False, slope=0.04),
    TiltTest("forward, laden, lowered", sideways=False, laden=True, raised=False, tilted_back=True, slope=0.18),
    TiltTest("sideways, laden, raised", sideways=True, laden=True, raised=True, tilted_back=True, slope=0.06),
    TiltTest("sideways, empty, lowered", True, laden=False, raised=False, tilted_back=True, slope=0.15, per_kmh=0.014),
)


def together(weights: Iterable[Weight]) -> Weight:
    total = x = y = z = 0.0
    for mass, centre in weights:
        total, x, y, z = total + mass, x + mass * centre[0], y + mass * centre[1], z + mass * centre[2]
    return Weight(total, (x / total, y / total, z / total))


def cube(mass: float, load_centre: float) -> Weight:
    """The load that capacities are stated for, in the carriage's frame: as far above the heel as it is ahead."""
    return Weight(mass, (load_centre, 0.0, load_centre))


def centre_of_gravity(truck: Forklift, lift: float = 0.0, tilt: float = 0.0, load: Weight | None = None) -> Weight:
    """In the chassis's frame, with the `load` given in the carriage's."""
    mast, forks = truck.mast, truck.forks
    outer = Pose(mast.pivot_m[0], 0.0, mast.pivot_m[1]).pitched(-tilt)
    stage = outer.shifted((0, 0, max(lift - mast.free_lift_m, 0)))
    carriage = outer.shifted((forks.heel_m[0] - mast.pivot_m[0], 0, forks.heel_m[1] - mast.pivot_m[1] + lift))
    lumps = [(Pose(), lump) for lump in truck.chassis.masses.values()]
    lumps += [(Pose(-truck.chassis.wheelbase_m, 0, truck.rear.tyre_radius_m), truck.steering.axle)]
    lumps += [(outer, mast.outer), (stage, mast.stage), *((carriage, lump) for lump in forks.lumps)]
    weights = [Weight(lump.mass_kg, frame.to_world(lump.centre_m)) for frame, lump in lumps]
    return together(weights + ([Weight(load.mass, carriage.to_world(load.centre))] if load else []))


def support_polygon(truck: Forklift) -> list[tuple[float, float]]:
    """Anticlockwise. A pivoting axle holds the chassis up at its middle alone, which makes it a triangle."""
    front, back = truck.front.track_m / 2, -truck.chassis.wheelbase_m
    rear = [(back, 0.0)] if truck.steering.pivots else [(back, side * truck.rear.track_m / 2) for side in (1, -1)]
    return [(0.0, -front), (0.0, front), *rear]


def downhill(truck: Forklift, sideways: bool) -> tuple[float, float]:
    """Which way a tilt table falls: forward, or to the left and square to the side of the stability triangle."""
    angle = math.atan2(truck.chassis.wheelbase_m, -truck.front.track_m / 2) if sideways else 0.0
    return math.cos(angle), math.sin(angle)


def tipping_slope(truck: Forklift, weight: Weight, sideways: bool, rigid: bool = False) -> float:
    """The steepest tilt table that it stands on. With `rigid`, the tyres do not give."""
    front, rear = (0.0 if rigid else 1 / (KN * axle.stiffness_kn_m) for axle in (truck.front, truck.rear))
    if not sideways:
        x, _, height = weight.centre
        squash = weight.mass * GRAVITY / 2 * front
        return -x / (height - squash) - squash / truck.chassis.wheelbase_m
    # It leaves the triangle first, but may then be caught by the rear axle's outer wheel.
    return max(_sideways_slope(truck, weight, front, rear, caught) for caught in (False, True))


def _sideways_slope(truck: Forklift, weight: Weight, front_give: float, rear_give: float, caught: bool) -> float:
    """The tyres' give is in m/N."""
    wheelbase, track, steering = truck.chassis.wheelbase_m, truck.front.track_m, truck.steering
    pivot_height = truck.rear.tyre_radius_m if steering.pivots else 0.0
    start = np.array([0.0, track / 2])
    line = np.array([-wheelbase, truck.rear.track_m / 2 if caught else 0.0]) - start
    outward, fall = np.array([line[1], -line[0]]), np.array(downhill(truck, True))
    centre, height = np.array(weight.centre[:2]), weight.centre[2]
    slope, rear_share = 0.0, -centre[0] / wheelbase
    for _ in range(ROUNDS):
        pressing = weight.mass * GRAVITY / math.hypot(1, slope)
        front_squash = pressing * (1 - rear_share) * front_give
        rear_squash = pressing * rear_share * rear_give * (1.0 if caught else 0.5)
        roll = front_squash / track
        if caught:
            roll = max(roll, math.radians(steering.pivot_stop_deg or 0) + rear_squash / truck.rear.track_m)
        pitch = (front_squash - rear_squash + roll * line[1]) / wheelbase
        above = height - (0.0 if caught else rear_share * pivot_height)
        leaning = centre + above * np.array([pitch, roll])
        above -= front_squash * (1 - rear_share) + rear_squash * rear_share + roll * (centre[1] - track / 2)
        slope = float((start - leaning) @ outward / (above * fall @ outward))
        rear_share = min(max(-(leaning + above * slope * fall)[0] / wheelbase, 0.0), 1.0)
    return slope


def safe_load(truck: Forklift, load_centre: float, height: float) -> float:
    """The most [kg] with which it passes the laden tilt tests up to `height`, within its rated mass and moment."""

    def passes(mass: float) -> bool:
        load = cube(mass, load_centre)
        return all(
            tipping_slope(truck, centre_of_gravity(truck, *test.posture(truck, height), load), test.sideways)
            >= test.required(truck)
            for test in TILT_TESTS
            if test.laden
        )

    heel = truck.forks.heel_m[0]
    rated = truck.capacity_kg * min((heel + truck.load_centre_m) / (heel + load_centre), 1.0)
    low, high = 0, math.floor(rated / CHART_STEP)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if passes(middle * CHART_STEP) else (low, middle - 1)
    return low * CHART_STEP


def load_chart(truck: Forklift) -> dict[float, dict[float, float]]:
    """The safe load [kg] by lift height and then by load centre [m], as the data plate shows it."""
    centres = [truck.load_centre_m + step for step in (0.0, 0.1, 0.2)]
    heights = truck.mast.lift_m, round(truck.mast.lift_m * 0.75, 1), round(truck.mast.lift_m / 2, 1)
    return {height: {centre: safe_load(truck, centre, height) for centre in centres} for height in heights}
