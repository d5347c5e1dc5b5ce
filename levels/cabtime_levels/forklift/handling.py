"""What the truck is doing, and to which load, as an onlooker would tell from the samples."""

import math
from itertools import chain

import numpy as np

from cabtime_core.geometry import Pose
from cabtime_core.outline import Outline
from cabtime_core.sample import MACHINE, Sample
from cabtime_core.units import Floats
from cabtime_core.yard import PALLET_DECK, PALLET_HEIGHT, Load
from cabtime_levels.forklift.goals import Place
from cabtime_levels.forklift.level import ForkliftLevel

POCKET = PALLET_HEIGHT - PALLET_DECK  # m from a pallet's underside to its deck, which the forks bear

# The forks count as at a pallet from this far [m] short of it, and this far above or below its pocket.
TIPS_NEAR, POCKET_NEAR = 0.05, 0.3

# The truck is at a stack while the middle of one lies this near [m] ahead of the fork tips, and to their line.
STACK_AHEAD, STACK_ASIDE = 2.1, 0.9
USUAL_SPARE = 1.4  # m by which a place is larger than its load

# A pallet is carried once it is this far [m] from the height at which it stood, until the forks drop this far from it.
LIFTED, RELEASED = 0.05, 0.008
RESTING = 0.3  # s for which a pallet lies still with no weight on the forks, and so is set down all the same
JUST_CLEAR = 0.012  # m, which is enough for one that has moved off without touching its seat

MOVING = 0.05  # m/s
CREPT = 0.05  # m one way, which is travel however slowly it is done

STACKED = 0.05  # m from the top of one load to the underside of another that stands on it

# Only loads near the forks are watched. They are sought this often [s], in which the forks go no further than this [m].
LOOK_ROUND, FORKS_SWEEP = 0.1, 0.8


class Handling:
    """`entered` is the load that the forks are in or at, and `carried` the same while they bear it.

    `speed` [m/s] and the `odometer` [m] are those of the steered wheels. `rolling` is 1 or -1 as they last rolled
    forward or backward, and `way` is that while the truck moves in that gear.
    """

    def __init__(self, level: ForkliftLevel) -> None:
        self._loads, self._truck = level.world.loads, level.machine
        self._tips = level.machine.forks.heel_m[0] + level.machine.forks.blade_m[0]
        self._all_seats = [_middles(level, goal) for goal in level.goals if isinstance(goal, Place)]
        longest = max((load.size_m[0] for load in self._loads), default=0)
        self._reach = level.machine.forks.blade_m[0] + max(STACK_AHEAD, longest / 2) + STACK_ASIDE + FORKS_SWEEP
        self._rows = np.zeros(0, int)
        self._seats: list[Pose] = []
        self._nearby: list[Load] = []
        self._in_line: list[Load] = []
        self._seen: Sample | None = None
        self._at_stack: bool | None = None
        self._sought_at = -math.inf
        self._stood = self._taken_from = self._rested = Pose(math.inf)
        self._rested_at = 0.0
        self.entered: Load | None = None
        self.carried: Load | None = None
        self.speed = self.odometer = self._crept = 0.0
        self.rolling, self.way = 1, 0

    def see(self, sample: Sample) -> "Handling":
        """Takes the samples in order, each as often as it is given."""
        before, self._seen = self._seen, sample
        if sample is before:
            return self
        forks, self._at_stack = sample.pose("carriage"), None
        speed = wheel_speed(sample, self._truck.chassis.wheelbase_m)
        self.speed, self.way = abs(speed), int(sample["direction"]) if speed * sample["direction"] > MOVING else 0
        self._crept += speed * (sample.time_s - before.time_s) if before else 0.0
        if self.speed > MOVING or abs(self._crept) > CREPT:
            self.odometer, self.rolling = self.odometer + abs(self._crept), 1 if self._crept >= 0 else -1
            self._crept = 0.0
        if sample.time_s - self._sought_at >= LOOK_ROUND:
            self._sought_at = sample.time_s
            apart = np.hypot(*(self.pallets(sample)[:, :2] - forks[:2]).T)
            self._nearby = [self._loads[number] for number in np.flatnonzero(apart < self._reach)]
            seats = (each.nearest(forks.x, forks.y) for each in self._all_seats)
            self._seats = [Pose(*seat) for seat in seats if math.dist(seat, forks[:2]) < self._reach]
            self._in_line = [
                load
                for load in self._nearby
                if abs(forks.to_local(sample.pose(load.part))[1]) < load.size_m[1] / 2 + FORKS_SWEEP
            ]
        pallets = ((load, sample.pose(load.part)) for load in self._in_line)
        self._grasp(sample, forks, [each for each in pallets if self._is_at(forks, *each)])
        return self

    @property
    def at_stack(self) -> bool:
        """Whether the truck faces a standing load or a place for one, from close by."""
        if self._at_stack is None and (sample := self._seen):  # Many rules ask.
            cargo = self.cargo
            standing = (sample.pose(load.part) for load in self._nearby if not any(load is each for each in cargo))
            stacks = chain(standing, self._seats, [self._taken_from])
            self._at_stack = any(self._faces(sample.machine, stack) for stack in stacks)
        return bool(self._at_stack)

    @property
    def cargo(self) -> list[Load]:
        """The load that is carried, and any that stand on it."""
        return self.pile if self.carried else []

    @property
    def pile(self) -> list[Load]:
        """The load that the forks are in, and any that stand on it."""
        pile = [self.entered] if self.entered else []
        if (sample := self._seen) and len(self._in_line) > 1:
            for lower in pile:  # It grows as each storey is found.
                pile += [upper for upper in self._in_line if _stands_on(sample, upper, lower)]
        return pile

    def pallets(self, sample: Sample) -> Floats:
        """A row for the pose of each of the level's loads."""
        if len(self._rows) != len(self._loads):
            rows = {part: row for row, part in enumerate(sample.declaration.parts)}
            self._rows = np.array([rows[load.part] for load in self._loads])
        return sample.poses[self._rows]

    def _is_at(self, forks: Pose, load: Load, pallet: Pose) -> bool:
        x, y, z = forks.to_local(pallet.position)
        reach = self._truck.forks.blade_m[0] + load.size_m[0] / 2 + TIPS_NEAR
        return 0 < x < reach and abs(y) < load.size_m[1] / 2 and abs(z + POCKET / 2) < POCKET_NEAR

    def _grasp(self, sample: Sample, forks: Pose, pallets: list[tuple[Load, Pose]]) -> None:
        if not pallets:
            self.entered = self.carried = None
            return
        load, pallet = min(pallets, key=lambda each: math.dist(each[1].position, forks.position))
        drop = forks.to_local(pallet.position)[2] + POCKET
        if sample["carried_mass_kg"] or math.dist(pallet.position, self._rested.position) > RELEASED:
            self._rested, self._rested_at = pallet, sample.time_s
        is_free = not sample["carried_mass_kg"] and (drop > RELEASED or sample.time_s - self._rested_at > RESTING)
        if load is not self.entered or (self.carried and is_free):
            self.entered, self.carried, self._stood = load, None, pallet
        elif not self.carried and sample["carried_mass_kg"] and self._has_left_its_seat(sample, load, pallet):
            self.carried, self._taken_from = load, self._stood

    def _has_left_its_seat(self, sample: Sample, load: Load, pallet: Pose) -> bool:
        if abs(rise := pallet.z - self._stood.z) > LIFTED:
            return True
        if rise < JUST_CLEAR or math.dist(pallet[:2], self._stood[:2]) < LIFTED:
            return False
        touches = (contact for contact in sample.contacts if load.part in contact[:2] and MACHINE not in contact[:2])
        return all(contact.z_m > pallet.z + POCKET for contact in touches)

    def _faces(self, truck: Pose, stack: Pose) -> bool:
        ahead, aside, _ = truck.to_local((stack.x, stack.y, truck.z))
        return 0 < ahead < self._tips + STACK_AHEAD and abs(aside) < STACK_ASIDE


def _middles(level: ForkliftLevel, goal: Place) -> Outline:
    """Where to take the middle of a place to be: one point, unless it has room for its load in many spots."""
    spare = (zone - side for zone, side in zip(goal.size_m, level.world.load(goal.load).size_m, strict=False))
    return Outline.of(goal.pose, [max(each - USUAL_SPARE, 0.0) for each in spare])


def _stands_on(sample: Sample, upper: Load, lower: Load) -> bool:
    x, y, z = sample.pose(lower.part).to_local(sample.pose(upper.part).position)
    length, width, height = lower.size_m
    return abs(x) < length / 2 and abs(y) < width / 2 and abs(z - height) < STACKED


def wheel_speed(sample: Sample, wheelbase: float) -> float:
    """Of the steered wheels [m/s], which move even while the truck pivots about its front axle."""
    steer = sample["steer_angle_rad"]
    return sample["speed_m_s"] * math.cos(steer) + sample["yaw_rate_rad_s"] * wheelbase * math.sin(steer)


def nose_up(pose: Pose) -> float:
    """The angle [rad] of a frame's x axis above the horizontal."""
    return math.asin(max(-1.0, min(pose.to_world((1, 0, 0))[2] - pose.z, 1.0)))


def askew(one: Pose, other: Pose) -> float:
    """The angle [rad] between two pallets' or places' lengths, whichever way round they are."""
    return abs(math.remainder(one.heading - other.heading, math.pi))
