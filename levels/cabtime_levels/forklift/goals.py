"""What a forklift level asks for. Required goals count in their order."""

import math
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from cabtime_core.geometry import Pose, Triple
from cabtime_core.ground import Height
from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_core.spec import Extent, Flag, Name
from cabtime_core.yard import Load, Placed, Yard
from cabtime_levels.forklift.guided import Guided
from cabtime_levels.forklift.tasks.goals import Task
from cabtime_levels.goals import Goal

# A pallet that is pushed up to a face may be this far [m] over its zone's edge.
OVER_THE_LINE = 0.005

# Of a parked truck, at most.
PARKED_HEIGHT = 0.12  # m, to the top of the forks
PARKED_TILT = math.radians(1.5)  # back
PARKED_STEERING = math.radians(15)
RAISED_FORKS = 0.6  # m, above which to get off is more than an omission

# A load that stands within this distance [m] of a place's far edge may be loaded tight against.
NEIGHBOURING = 0.6


class Gate(Guided, Placed):
    """Travel between two markers, along the gate's heading: forward, or with `reverse` backward.

    Its `via_m` are binding: whatever stands beside them must be passed on the same side.
    """

    kind: Literal["gate"]
    width_m: Extent = 5.0


class PickUp(Guided):
    """Lift a load clear of whatever it stands on, wherever that is by now."""

    kind: Literal["pick_up"]
    load: Name


class Zone(Placed):
    size_m: tuple[Extent, Extent]

    def covers(self, point: Triple) -> bool:
        x, y, _ = self.pose.to_local(point)
        return abs(x) <= self.size_m[0] / 2 + OVER_THE_LINE and abs(y) <= self.size_m[1] / 2 + OVER_THE_LINE


class Place(Guided, Zone):
    """Leave a load standing wholly inside a zone, which the truck faces along its heading.

    `elevation_m` is the top of the beam or the load that it goes on; without it, it goes on the ground there.
    With `against_face`, the zone's far edge is a wall or another load, and the gap to it is judged.
    """

    kind: Literal["place"]
    load: Name
    size_m: tuple[Extent, Extent] = (2.4, 2.4)
    elevation_m: Height | None = None
    against_face: Flag = False

    def seat(self, yard: Yard) -> Pose:
        """The middle of the zone, at its height."""
        return self.pose._replace(z=yard.height_at(*self.at_m) if self.elevation_m is None else self.elevation_m)

    def holds(self, load: Load, pose: Pose) -> bool:
        """Seen from above."""
        return all(map(self.covers, corners(load, pose)))

    def gap_m(self, load: Load, pose: Pose) -> float:
        """Between the load and the far edge."""
        return self.size_m[0] / 2 - max(self.pose.to_local(corner)[0] for corner in corners(load, pose))

    def as_found(self, yard: Yard, sample: Sample) -> "Place":
        """With its far edge at the load that stands next to it by now, if one does. To load tight is right."""
        seat, edge, faces = self.seat(yard), self.size_m[0] / 2, []
        for other in yard.loads:
            pose = sample.pose(other.part)
            is_near = math.dist(pose[:2], self.at_m) < edge + NEIGHBOURING + sum(other.size_m[:2])
            if is_near and other.name != self.load and abs(pose.z - seat.z) < other.size_m[2] / 2:
                along, across, _ = zip(*map(seat.to_local, corners(other, pose)), strict=True)
                if min(across) < 0 < max(across) and abs(min(along) - edge) < NEIGHBOURING:
                    faces.append(min(along))
        further = min(faces, default=edge) - edge
        if further <= 0 and not (faces and self.against_face):
            return self
        size = self.size_m[0] + further, self.size_m[1]
        return self.model_copy(update={"at_m": seat.to_world((further / 2, 0, 0))[:2], "size_m": size})


class FullLift(Guided):
    """Raise the forks to the top of the mast."""

    kind: Literal["full_lift"]


class Finish(Guided, Zone):
    """Stop in a bay."""

    kind: Literal["finish"]
    size_m: tuple[Extent, Extent] = (5.0, 3.5)

    def holds(self, sample: Sample) -> bool:
        """Whether the point between the truck's axles is in it."""
        front, rear = sample.machine, sample.pose("steering")
        return self.covers(((front.x + rear.x) / 2, (front.y + rear.y) / 2, 0))


class Park(Finish):
    """Stop in a bay and make the truck safe to leave. Getting off ends it too, with the brake on and forks low."""

    kind: Literal["park"]  # type: ignore[assignment]


YardGoal = Annotated[Gate | PickUp | Place | FullLift | Finish | Park | Task, Field(discriminator="kind")]


def corners(load: Load, pose: Pose) -> list[Triple]:
    length, width, _ = load.size_m
    return [pose.to_world((x * length, y * width, 0)) for x in (-0.5, 0.5) for y in (-0.5, 0.5)]


def is_in_place(yard: Yard, goal: Place, sample: Sample) -> bool:
    """Whether the goal's load is within its zone, seen from above."""
    load = yard.load(goal.load)
    pose = sample.pose(load.part)
    return math.dist(pose[:2], goal.at_m) < sum(goal.size_m) and goal.as_found(yard, sample).holds(load, pose)


def whereabouts(yard: Yard, goals: Sequence[Goal], index: int) -> Pose:
    """Where the load of the pick-up at `index` should stand by then."""
    goal = goals[index]
    assert isinstance(goal, PickUp)
    places = [each for each in goals[:index] if isinstance(each, Place) and each.load == goal.load]
    return places[-1].seat(yard) if places else yard.load(goal.load).pose


def parking_omissions(sample: Sample) -> list[str]:
    """What is still to be done before the truck can be left."""
    undone = {
        N_("The parking brake is off"): not sample["parking_brake"],
        N_("The truck is in gear"): sample["direction"] != 0,
        N_("The mast is tilted back"): sample["tilt_rad"] < -PARKED_TILT,
        N_("The forks are off the ground"): sample["fork_height_m"] > PARKED_HEIGHT,
        N_("The wheels are not straight"): abs(sample["steer_angle_rad"]) > PARKED_STEERING,
    }
    return [text for text, is_so in undone.items() if is_so]
