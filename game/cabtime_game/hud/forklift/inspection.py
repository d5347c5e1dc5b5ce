"""Leads a driver through the check before use. It says what to look for, and never what is there."""

from collections import deque

from cabtime_core.forklift import Forklift
from cabtime_core.language import _
from cabtime_core.sample import Sample
from cabtime_core.units import GRAVITY
from cabtime_levels.forklift.tasks import inspection
from cabtime_levels.forklift.tasks.drills import TRAVEL_HEIGHTS
from cabtime_levels.forklift.tasks.goals import Item

BRAKE_METER_SPAN = 0.15  # s over which it takes the deceleration


class InspectionPrompts:
    """Each answer is a template for `Keyed`."""

    def __init__(self, item: Item, truck: Forklift) -> None:
        self._check = inspection.Check(item, truck)
        self._speeds: deque[tuple[float, float]] = deque()
        self._braking, self._left_at, self._left_since, self._sunk = 0.0, 0.0, 0.0, 0.0

    def __call__(self, sample: Sample, unready: str) -> str:
        check = self._check
        if not check.examined:
            self._measure(sample)
        check.see(sample)
        if check.examined:
            return self._question() + " " + _("Pass it with {approve}, or report it with {refuse}.")
        return self._on_foot(sample, check.spot) if check.spot else self._trying(sample, unready)

    def _measure(self, sample: Sample) -> None:
        now, speed = sample.time_s, abs(sample["speed_m_s"])
        if sample["lift"] or not self._left_since:
            self._left_since = now
        if now - self._left_since < 1:  # The forks take that long to come to rest.
            self._left_at = sample["lift_m"]
        self._sunk = max(self._left_at - sample["lift_m"], 0.0)
        self._speeds.append((now, speed))
        while len(self._speeds) > 2 and now - self._speeds[1][0] >= BRAKE_METER_SPAN:
            self._speeds.popleft()
        then, before = self._speeds[0]
        slowing = (before - speed) / max(now - then, BRAKE_METER_SPAN) / GRAVITY
        self._braking = 0.0 if sample["throttle"] else max(self._braking, slowing)

    def _on_foot(self, sample: Sample, spot: inspection.Spot) -> str:
        if sample["seated"]:
            return _("Get off the truck with {seated}.")
        seen = inspection.sight(spot, sample)
        if seen.is_clear:
            return _("Stop, and take a good look.")
        if seen.is_near:
            return _("Crouch with {lower} to see it.") if seen.above < 0 else _("Stand up with {lift} to see it.")
        if abs(sample["gaze_yaw_rad"]) > inspection.SIDEWAYS:
            return _("Turn to face the truck.")
        onward = seen.round_ > 0 if abs(seen.round_) > inspection.OBLIQUE else seen.aside > 0
        return _("Hold {accelerate} to walk on round the truck.") if onward else _("Hold {brake} to walk back to it.")

    def _trying(self, sample: Sample, unready: str) -> str:
        if not sample["seated"]:
            return _("The rest is done from the seat. Get on with {seated}.")
        if not sample["seat_belt"]:
            return _("Fasten the belt with {seat_belt}.")
        match self._check.item:
            case "horn":
                return _("Press {horn}, and listen.")
            case "steering":
                return _("Steer past 30° to the left with {steer_left}, and then to the right with {steer_right}.")
            case "lift" if sample["fork_height_m"] < inspection.TEST_HEIGHT or sample["lift"]:
                return _("Raise the forks above 0.5 m with {lift}, and let go.")
            case "lift":
                return _("Wait, and watch whether the forks hold their height.")
        if abs(sample["steer_angle_rad"]) > inspection.TEST_LOCK / 3:
            return _("Straighten the wheels with {centre}.")
        if sample["fork_height_m"] < TRAVEL_HEIGHTS[0] + 0.05:
            return _("Raise the forks clear of the ground, gently, with {creep} and {lift}.")
        return unready or _("Drive up to 6 km/h with {accelerate}. Then hold {brake} down until you stand.")

    def _question(self) -> str:
        sunk, braking = f"{self._sunk * 1000:.0f} mm", f"{self._braking:.0%}"
        return {
            "plate": _("Is the data plate in its place, on the hood beside the seat?"),
            "left_tyre": _("Is the tyre free of cuts?"),
            "right_tyre": _("Is the tyre free of cuts?"),
            "chains": _("Are both chains whole, and taut?"),
            "forks": _("Are the forks free of cracks, above all near the heel?"),
            "hoses": _("Are the hoses on the mast whole, and dry?"),
            "guard": _("Are the guard's legs free of rust and cracks?"),
            "leaks": _("Is the ground under the truck free of oil?"),
            "beacon": _("Does the amber beacon on the roof flash?"),
            "horn": _("Did it sound? The instruments show HORN while it does."),
            "steering": _("Did the wheels follow, both ways?"),
            "lift": _("The forks sank by {distance}. A sound truck holds them to 2 mm.").format(distance=sunk),
            "brakes": _("The brake meter read {share} of gravity. Sound brakes give over 20%.").format(share=braking),
        }[self._check.item]
