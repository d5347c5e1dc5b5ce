"""How near the truck is to people, and how they behave around it."""

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Pose
from cabtime_core.outline import Outline
from cabtime_core.people import BODY_RADIUS, Pedestrian
from cabtime_core.sample import Sample
from cabtime_core.units import Floats
from cabtime_core.yard import Yard
from cabtime_levels.forklift.tasks.drills import is_still
from cabtime_levels.forklift.tasks.weights import load_in_front

EARSHOT = 20.0  # m
# Nobody walks nearer to a truck than this [m]. One who is already within this of its line hurries on across it.
KEEPS_OFF, IN_ITS_WAY = 1.3, 1.6
WAITS_AT = 2.6  # m from its line
# One who stands aside goes on when the truck is this far [m] past them, or has waited this long [s] for them.
GONE_BY, WAVED_ON = 3.0, 4.0
HEAD_HEIGHT = 1.9  # m
KNEE_HEIGHT = 0.5  # m; what is solid there stands between a person and a truck
# Someone is a reason to stop within this distance [m] ahead, and this far to the side if they walk or if they stand.
AHEAD, WALKING_ASIDE, STANDING_ASIDE = 12.0, 5.0, 2.5
STRIDE = 0.1  # m, by which they judge where they are heading


class Footprint:
    """The truck, its forks and its load, as seen from above."""

    def __init__(self, truck: Forklift, yard: Yard) -> None:
        self._truck, self._yard = truck, yard
        tail, heel = -truck.chassis.wheelbase_m - truck.chassis.rear_overhang_m, truck.forks.heel_m[0]
        self._middle, self._body = (tail + heel) / 2, (heel - tail, truck.chassis.width_m)
        self._forks = truck.forks.blade_m[0], truck.forks.spacing_m + truck.forks.blade_m[1]

    def outlines(self, sample: Sample) -> list[Outline]:
        chassis, carriage = sample.machine, sample.pose("carriage")
        outlines = [Outline.of(chassis.shifted((self._middle, 0, 0)), self._body)]
        if carriage.z - chassis.z < HEAD_HEIGHT:
            outlines.append(Outline.of(carriage.shifted((self._forks[0] / 2, 0, 0)), self._forks))
        if sample["carried_mass_kg"] and (load := load_in_front(self._yard, sample)):
            outlines.append(Outline.of(sample.pose(load.part), load.size_m))
        return outlines

    def gap(self, sample: Sample, person: Pose) -> float:
        """The clear space [m] to someone who stands there."""
        return min(outline.distance(person.x, person.y) for outline in self.outlines(sample)) - BODY_RADIUS

    def nearest(self, sample: Sample, within: float, walkers: bool = True) -> float:
        """The gap to the nearest pedestrian who stands or, with `walkers`, walks; infinite unless under `within`.

        Someone behind a wall, a barrier or a railing does not count.
        """
        truck, reach = sample.machine, within + sum(self._body) + 2 * self._forks[0]
        people = (person for person in self._yard.pedestrians if walkers or not sample[person.walking])
        places = (sample.pose(person.part) for person in people if not sample[person.struck])
        gaps = ((self.gap(sample, at), at) for at in places if math.dist(at[:2], truck[:2]) < reach)
        return min((gap for gap, at in gaps if gap < within and not self._is_guarded(sample, at)), default=math.inf)

    def _is_guarded(self, sample: Sample, person: Pose) -> bool:
        outline = min(self.outlines(sample), key=lambda each: each.distance(person.x, person.y))
        height = self._yard.height_at(person.x, person.y) + KNEE_HEIGHT
        ends = (person.x, person.y, height), (*outline.nearest(person.x, person.y), height)
        apart = np.hypot(*(self._solids[:, :2] - person[:2]).T) - self._solids[:, 2]
        near = (self._yard.fixed_solids[row] for row in np.flatnonzero(apart < math.dist(*ends)))
        return any(box.crosses(*map(pose.to_local, ends)) for pose, box in near)

    @cached_property
    def _solids(self) -> Floats:
        """The x, y and radius of a circle round each."""
        solids = self._yard.fixed_solids
        circles = [(*pose.to_world(box.centre)[:2], math.hypot(*box.size[:2]) / 2) for pose, box in solids]
        return np.reshape(circles, (-1, 3))


def someone_in_the_way(yard: Yard, sample: Sample, way: int) -> bool:
    """Of a truck that goes forward (1) or backward (-1)."""
    for person in yard.pedestrians:
        ahead, aside, _ = sample.machine.to_local(sample.pose(person.part).position)
        berth = WALKING_ASIDE if sample[person.walking] else STANDING_ASIDE
        if -GONE_BY < way * ahead < AHEAD and abs(aside) < berth:
            return True
    return False


def is_moving(sample: Sample) -> bool:
    """A truck that pivots on the spot swings its tail."""
    return not is_still(sample) or abs(sample["yaw_rate_rad_s"]) > 0.05


class Walker:
    """Works one pedestrian's controls."""

    def __init__(self, person: Pedestrian, footprint: Footprint) -> None:
        self._person, self._footprint = person, footprint
        self._middle = person.pose_at(person.length_m / 2)[:2]
        self._sets_off = person.delay_s if person.cue_m is None else math.inf
        self._warned = self._waved_on = False
        self._truck_moved_at = 0.0

    def __call__(self, sample: Sample) -> Mapping[str, float]:
        person, truck = self._person, sample.machine
        here = sample.pose(person.part)
        if self._sets_off == math.inf and math.dist(truck[:2], self._middle) <= (person.cue_m or 0):
            self._sets_off = sample.time_s + person.delay_s
        walks = sample.time_s >= self._sets_off and sample[person.walked] < person.length_m
        if math.dist(here[:2], truck[:2]) > EARSHOT:
            self._warned = self._waved_on = False
            return {person.walking: walks}
        gap = self._footprint.gap(sample, here)
        if gap <= 0 and is_moving(sample):
            return {person.struck: 1.0, person.walking: 0.0}
        self._listen(sample, here)
        onward = here.shifted((STRIDE, 0, 0))
        blocked = self._footprint.gap(sample, onward) < min(gap - STRIDE / 2, KEEPS_OFF)
        off_its_line, next_off = (abs(truck.to_local(place.position)[1]) for place in (here, onward))
        waits = self._warned and IN_ITS_WAY < next_off < min(off_its_line - STRIDE / 2, WAITS_AT)
        return {person.walking: walks and not waits and not blocked}

    def _listen(self, sample: Sample, here: Pose) -> None:
        ahead = sample.machine.to_local(here.position)[0] * (-1 if sample["direction"] < 0 else 1)
        if is_moving(sample) or not self._warned:
            self._truck_moved_at = sample.time_s
        if self._warned:
            self._waved_on = sample.time_s - self._truck_moved_at > WAVED_ON
            self._warned = not self._waved_on and ahead > -GONE_BY
        elif sample["horn_sounding"] and self._person.heeds_horn and not self._waved_on:
            self._warned = ahead > 0
