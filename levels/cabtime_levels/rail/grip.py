"""The grip of the rail ahead of a train, as a driver who knows the slippery stretches would reckon it."""

import math
from collections.abc import Iterator

from cabtime_core.rail.conditions import ADHESION, RAIL_STATES
from cabtime_core.rail.railway import Railway
from cabtime_core.sample import Sample
from cabtime_core.units import GRAVITY
from cabtime_core.weather import weather_now


def grips_ahead(railway: Railway, sample: Sample, way: int) -> Iterator[tuple[float, float]]:
    """Stretches from the train's middle on: the length [m] of each, and the deceleration [m/s²] that it would bear.

    The last has no end. What the wheels feel, with their sand or their slide, holds for the stretch that they are on.
    """
    rear, front, felt = sample["train_rear_m"], sample["train_front_m"], sample["adhesion"] or math.inf
    under = [patch for patch in railway.slippery if patch.from_m < front and rear < patch.to_m]
    usual = max(felt, _between_patches(railway, sample)) if under else felt
    at = way * (rear + front) / 2
    for patch in railway.slippery[::way]:
        start, end = sorted((way * patch.from_m, way * patch.to_m))
        if end > at:
            if start > at:
                yield start - at, usual * GRAVITY
            friction = felt if patch in under and felt < usual else min(usual, ADHESION[patch.rail].friction)
            yield end - max(start, at), friction * GRAVITY
            at = end
    yield math.inf, usual * GRAVITY


def _between_patches(railway: Railway, sample: Sample) -> float:
    states = [
        RAIL_STATES[round(sample["world_rail"])],
        "wet" if weather_now(railway.weather, sample["world_weather"]) == "rain" else "dry",
        "leaves" if sample["fault_poor_adhesion"] else "dry",
    ]
    return min(railway.friction, *(ADHESION[state].friction for state in states))
