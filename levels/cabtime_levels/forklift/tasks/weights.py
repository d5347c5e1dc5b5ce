"""Which load the driver has before them, and whether the data plate allows it."""

import math

from cabtime_core.forklift import Forklift
from cabtime_core.sample import Sample
from cabtime_core.stability import safe_load
from cabtime_core.yard import Load, Yard

# A load is in front of the truck when its middle is within this distance of the fork heel [m], ahead and to one side.
AHEAD, ASIDE = 6.0, 1.5


def load_centre(load: Load) -> float:
    """From the fork heel [m], with the pallet home on the forks and its heavy end, if it has one, away from them."""
    return load.size_m[0] / 2 + (abs(load.centre_m[0]) if load.centre_m else 0.0)


def allowed_kg(truck: Forklift, load: Load) -> float:
    """The data plate's figure for its load centre, at the lowest lift that the plate lists."""
    return safe_load(truck, max(load_centre(load), truck.load_centre_m), round(truck.mast.lift_m / 2, 1))


def is_too_heavy(truck: Forklift, load: Load) -> bool:
    return load.mass_kg > allowed_kg(truck, load)


def load_in_front(yard: Yard, sample: Sample) -> Load | None:
    heel, nearest, found = sample.pose("carriage"), math.inf, None
    for load in yard.loads:
        ahead, aside, _ = heel.to_local(sample.pose(load.part).position)
        if 0 < ahead < AHEAD and abs(aside) < ASIDE and (distance := math.hypot(ahead, 2 * aside)) < nearest:
            nearest, found = distance, load
    return found


def refused(yard: Yard, sample: Sample) -> Load | None:
    return load_in_front(yard, sample) if sample["refuse"] and sample["seated"] else None
