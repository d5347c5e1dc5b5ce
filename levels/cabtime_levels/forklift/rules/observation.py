"""Where the driver looks, as the gaze controls tell it, and whether the way can be seen."""

import math

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_core.yard import Yard
from cabtime_levels.forklift.handling import Handling, nose_up
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.looking import AHEAD_DEG, ASIDE_DEG, BEHIND_DEG, Look, view_is_blocked
from cabtime_levels.forklift.rules.watching import Examiner, Lasting, onlooker, unless
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import Watcher

RULES = Rules()

# A look is still in time within the first of these distances [m]. A move is more than inching after the second.
UNDER_WAY, MOVED_OFF = 0.15, 2.0
SAME_MOVE = 20.0  # s
AWAY_AGAIN, BLOCKED_AGAIN = 2.0, 3.0  # m after which each is marked again
TURNING, INTO_THE_TURN_DEG = math.radians(15), 75  # A driver who steers that far may look that far round.
TURNING_ROUND = math.radians(45)  # of the steering, as it must be to face a place after reversing up to it
UPHILL = math.radians(2)


class Move:
    """Travel in one direction, up to a change of direction or a stop with the parking brake on."""

    def __init__(self, level: ForkliftLevel) -> None:
        self.number = self.way = 0
        self.from_rest, self._braked = False, True
        self.gone = self._began = 0.0

    def follow(self, sample: Sample, now: Handling) -> "Move":
        if sample["parking_brake"]:
            self._braked = True
        elif now.way and (self._braked or now.way != self.way):
            self.number, self.way, self._began = self.number + 1, now.way, now.odometer
            # A twitch the other way is no start of its own.
            self.from_rest, self._braked = self._braked or (self.from_rest and self.gone < UNDER_WAY), False
        self.gone = now.odometer - self._began
        return self


@RULES.add("safety")
def blind_reverse(judging: Examiner, *, behind_deg: float = BEHIND_DEG, look_s: float = 5) -> Watcher:
    """The truck moves off backward, and the driver has not just looked that way.

    After a halt that outlasts a look, it moves off anew.
    """
    see, move, behind, judged = onlooker(judging), judging.shared(Move), Look.behind(behind_deg), 0
    moved_at = halt = 0.0

    def watch(sample: Sample) -> str | None:
        nonlocal judged, moved_at, halt
        behind(sample)
        if (now := see(sample)).way:
            moved_at = sample.time_s
        elif sample.time_s - moved_at > look_s:
            judged, halt = 0, now.odometer
        gone = min(move.follow(sample, now).gone, now.odometer - halt)
        if move.way >= 0 or gone < UNDER_WAY or judged == move.number:
            return None
        judged = move.number
        return N_("Reversed without looking") if sample.time_s - behind.last_s > look_s else None

    return watch


@RULES.add("safety")
def blind_start(judging: Examiner, *, aside_deg: float = ASIDE_DEG, look_s: float = 10) -> Watcher:
    """The truck drives off forward after standing with its parking brake on, without a look to both sides.

    Creeping up to a stack needs none.
    """
    see, move = onlooker(judging), judging.shared(Move)
    (left, right), judged, looked = Look.to_each_side(aside_deg), 0, False

    def watch(sample: Sample) -> str | None:
        nonlocal judged, looked
        now = see(sample)
        left(sample)
        right(sample)
        if move.follow(sample, now).gone < UNDER_WAY:
            looked = sample.time_s - min(left.last_s, right.last_s) <= look_s
        if move.way <= 0 or not move.from_rest or move.gone < MOVED_OFF or now.at_stack or judged == move.number:
            return None
        judged = move.number
        return None if looked else N_("Moved off without looking both ways")

    return watch


@RULES.add("safety")
def looking_away(judging: Examiner, *, behind_deg: float = BEHIND_DEG, distance_m: float = 4) -> Watcher:
    """The truck travels that far, forward or backward, without a look in the direction of travel.

    Going into a stack, to watch the forks is such a look.
    """
    see, ahead, behind = onlooker(judging), Look.ahead(), Look.behind(behind_deg)
    around = Look(lambda yaw: abs(yaw) <= INTO_THE_TURN_DEG)

    def away(sample: Sample) -> str | None:
        now, sees_ahead, sees_behind = see(sample), ahead(sample), behind(sample)
        steer = sample["steer_angle_rad"]
        sees_ahead |= around(sample) and abs(steer) > TURNING and steer * sample["gaze_yaw_rad"] > 0
        if now.rolling < 0:
            return None if sees_behind else N_("Reversed without watching the way")
        if sees_ahead or (abs(math.degrees(sample["gaze_yaw_rad"])) <= AHEAD_DEG and now.at_stack):
            return None
        if ahead.has_begun:
            return ""
        return N_("Drove forward while looking behind") if sees_behind else N_("Drove on without watching the way")

    return unless(judging, ("blind_reverse",), SAME_MOVE, Lasting(judging, away, distance_m, AWAY_AGAIN))


def must_go_forward(yard: Yard, sample: Sample) -> bool:
    """Whether or not the way can be seen: up a ramp, and into a trailer."""
    truck, inlets = sample.machine, (slab for slab in yard.raised if slab.kind in ("deck", "dock_plate"))
    return nose_up(truck) > UPHILL or any(slab.height_at(truck.x, truck.y) for slab in inlets)


@RULES.add("safety")
def blocked_view(judging: Examiner, *, distance_m: float = 5) -> Watcher:
    """Away from a stack, the truck goes that far forward behind a load that hides the way.

    Up a ramp and into a trailer there is no other way to go.
    """
    see, level = onlooker(judging), judging.level

    def blind(sample: Sample) -> str | None:
        now = see(sample)
        goes_ahead = now.rolling > 0 and abs(sample["steer_angle_rad"]) < TURNING_ROUND
        is_so = now.carried and goes_ahead and view_is_blocked(level.machine, sample, now.cargo)
        return N_("Drove forward with the view blocked") if is_so and not must_go_forward(level.world, sample) else None

    watch = Lasting(judging, blind, distance_m, BLOCKED_AGAIN, spares_stacks=True)
    return unless(judging, ("forks_high", "raised_travel"), SAME_MOVE, watch, rank=2)
