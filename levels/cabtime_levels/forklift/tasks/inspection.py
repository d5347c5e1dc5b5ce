"""The check before use: where each item is, when it has been examined, and whether the verdict on it was right."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from cabtime_core.declaration import FAULT
from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Triple, wrap_angle
from cabtime_core.language import N_
from cabtime_core.people import DRIVER
from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_levels.forklift.tasks.drills import BothWays, is_still
from cabtime_levels.forklift.tasks.goals import Inspect, Item
from cabtime_levels.rules import Judging
from cabtime_levels.watcher import Watcher

if TYPE_CHECKING:
    from cabtime_levels.forklift.level import ForkliftLevel

# An item is in sight within these angles of the gaze, and from no further round than this from the side that shows it.
SIDEWAYS, BELOW, ABOVE = math.radians(22), math.radians(31), math.radians(17)
OBLIQUE = math.radians(50)
GLANCE = 0.5  # s

TEST_HEIGHT, TEST_HOLD = 0.5, 4.0  # m, s
TEST_LOCK = math.radians(30)
TEST_SPEED, TEST_PEDAL = 5 * KMH, 0.5


class Entry(NamedTuple):
    """A line of the checklist, and the fault that is its defect."""

    title: str
    defect: str | None


CHECKLIST: dict[Item, Entry] = {
    "plate": Entry(N_("data plate"), "missing_plate"),
    "left_tyre": Entry(N_("left tyre"), "cut_left_tyre"),
    "chains": Entry(N_("lift chains"), "broken_chain"),
    "forks": Entry(N_("forks"), "cracked_fork"),
    "hoses": Entry(N_("hoses"), "chafed_hose"),
    "right_tyre": Entry(N_("right tyre"), "cut_right_tyre"),
    "guard": Entry(N_("overhead guard"), "rusted_guard"),
    "leaks": Entry(N_("ground beneath"), "oil_leak"),
    "beacon": Entry(N_("beacon"), "dead_lamp"),
    "horn": Entry(N_("horn"), "dead_horn"),
    "lift": Entry(N_("lift"), "leaking_cylinder"),
    "steering": Entry(N_("steering"), None),
    "brakes": Entry(N_("brakes"), "weak_brake"),
}


class Spot(NamedTuple):
    """Where an item is on a recorded part, and the `side` [rad from the truck's nose] from which it shows."""

    part: str
    at: Triple
    side: float

    def place(self, sample: Sample) -> Triple:
        return sample.pose(self.part).to_world(self.at)


def spots(truck: Forklift) -> dict[Item, Spot]:
    """Of the items that are checked on foot."""
    body, mast, front, left = truck.chassis, truck.mast, truck.front, math.pi / 2
    wall, back = (front.track_m + front.tyre_width_m) / 2, -body.wheelbase_m
    return {
        "plate": Spot("chassis", (0.5 * back, body.width_m / 3, body.hood_height_m), left),
        "left_tyre": Spot("chassis", (0, wall, front.tyre_radius_m), left),
        "chains": Spot("mast", (0, 0, 0.35 * mast.height_m), 0.0),
        "forks": Spot("carriage", (0.2, -truck.forks.spacing_m / 2, 0), -left / 1.5),
        "hoses": Spot("mast", (-0.06, -mast.width_m / 2 - 0.03, 0.5 * mast.height_m), -left / 1.2),
        "right_tyre": Spot("chassis", (0, -wall, front.tyre_radius_m), -left),
        "guard": Spot("chassis", (0.83 * back, -0.44 * body.width_m, 0.7 * body.guard_height_m), -left),
        "leaks": Spot("chassis", (back, -0.3 * body.width_m, 0), -1.5 * left),
        "beacon": Spot("chassis", (0.75 * back, 0.32 * body.width_m, body.guard_height_m + 0.08), math.pi),
    }


class Sight(NamedTuple):
    """Angles [rad] of an item from the driver's gaze, and of the driver from the side that shows it: left and up."""

    aside: float
    above: float
    round_: float

    @property
    def is_near(self) -> bool:
        return abs(self.aside) <= SIDEWAYS and abs(self.round_) <= OBLIQUE

    @property
    def is_clear(self) -> bool:
        return self.is_near and -BELOW <= self.above <= ABOVE


def sight(spot: Spot, sample: Sample) -> Sight:
    eye, place = sample.pose(DRIVER), spot.place(sample)
    x, y, z = eye.to_local(place)
    side = math.atan2(eye.y - place[1], eye.x - place[0]) - sample.machine.heading
    aside, above = math.atan2(y, x) - sample["gaze_yaw_rad"], math.atan2(z, math.hypot(x, y)) - sample["gaze_pitch_rad"]
    return Sight(wrap_angle(aside), above, wrap_angle(side - spot.side))


class Check:
    """One item's check. An answer counts once the item has been `examined`."""

    def __init__(self, item: Item, truck: Forklift) -> None:
        self.item, self.spot = item, spots(truck).get(item)
        self.examined = False
        self._since: float | None = None
        self._was_answering = True  # so that a key still held from the item before does not answer
        self._locks, self._was_fast = BothWays("steer_angle_rad", TEST_LOCK), False

    def see(self, sample: Sample) -> bool | None:
        """At the driver's answer, whether they reported a defect."""
        answering = sample["approve"] != sample["refuse"]
        answered, self._was_answering = self.examined and answering and not self._was_answering, answering
        self.examined = self.examined or self._is_examined(sample)
        return bool(sample["refuse"]) if answered else None

    def is_defective(self, sample: Sample) -> bool:
        defect = CHECKLIST[self.item].defect
        return defect in sample.declaration.faults and bool(sample[f"{FAULT}{defect}"])

    def _is_examined(self, sample: Sample) -> bool:
        if self.spot:
            return self._lasts(not sample["seated"] and sight(self.spot, sample).is_clear, GLANCE, sample)
        if not sample["seated"]:
            return False
        match self.item:
            case "horn":
                return bool(sample["horn"])
            case "lift":
                return self._lasts(sample["fork_height_m"] >= TEST_HEIGHT and not sample["lift"], TEST_HOLD, sample)
            case "steering":
                return self._locks(sample)
        stopped = self._was_fast and is_still(sample)
        self._was_fast = (self._was_fast and not stopped) or abs(sample["speed_m_s"]) >= TEST_SPEED
        return stopped and sample["brake"] >= TEST_PEDAL

    def _lasts(self, holds: bool, seconds: float, sample: Sample) -> bool:
        self._since = None if not holds else sample.time_s if self._since is None else self._since
        return self._since is not None and sample.time_s - self._since >= seconds


def answered(goal: Inspect, truck: Forklift) -> Watcher:
    check, title = Check(goal.item, truck), CHECKLIST[goal.item].title

    def watch(sample: Sample) -> str | None:
        if (reported := check.see(sample)) is None:
            return None
        return (N_("Reported the {item}") if reported else N_("Passed the {item}")).format(item=title)

    return watch


def misjudged(judging: "Judging[ForkliftLevel]", defective: bool, text: str) -> Callable[[Sample], str | None]:
    """Speaks when an item that is `defective`, or one that is not, gets the wrong answer."""
    level = judging.level
    checks = {n: Check(goal.item, level.machine) for n, goal in enumerate(level.goals) if isinstance(goal, Inspect)}

    def watch(sample: Sample) -> str | None:
        check = None if judging.progress.current is None else checks.get(judging.progress.current)
        if check and check.see(sample) is (not defective) and check.is_defective(sample) == defective:
            return text.format(item=CHECKLIST[check.item].title)
        return None

    return watch
