"""The rules of the line: limits, direction, switches, and what goes wrong when they are broken."""

import math

from cabtime_core.language import N_
from cabtime_core.rail.rule_book import AUTHORITIES
from cabtime_core.sample import FLOOR, MACHINE, Sample
from cabtime_core.units import KMH
from cabtime_levels.rail.duty import Duty
from cabtime_levels.rail.outlook import STANDSTILL, limit_in_force
from cabtime_levels.rail.rules.watching import LAPSE_GAP, Counted, Examiner
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import SCRAPE_GAP, Episode, Watcher

RULES = Rules()


@RULES.add("safety")
def overspeed(judging: Examiner, *, margin_kmh: float = 3) -> Watcher:
    """The train is over the limit by more than the margin."""

    def speeding(sample: Sample) -> str | None:
        if not 0 < sample["limit_m_s"] < abs(sample["speed_m_s"]) - margin_kmh * KMH:
            return None
        return N_("Over the {limit} km/h limit").format(limit=f"{limit_in_force(sample):g}")

    return Episode(speeding, LAPSE_GAP)


@RULES.add("safety")
def reckless_speed(judging: Examiner, *, margin_kmh: float = 16, over_kmh: float = 3, for_s: float = 30) -> Watcher:
    """The train is over the limit by more than the margin, or has been a little over it for this long in all."""
    over_s, last_s = 0.0, 0.0

    def reckless(sample: Sample) -> str | None:
        nonlocal over_s, last_s
        over = (abs(sample["speed_m_s"]) - sample["limit_m_s"]) / KMH if sample["limit_m_s"] else 0.0
        over_s, last_s = over_s + (sample.time_s - last_s) * (over > over_kmh), sample.time_s
        if over > margin_kmh:
            return N_("Far over the {limit} km/h limit").format(limit=f"{limit_in_force(sample):g}")
        return N_("Kept on over the limit") if over > over_kmh and over_s > for_s else None

    return Episode(reckless, LAPSE_GAP)


@RULES.add("safety")
def wrong_direction(judging: Examiner, *, distance_m: float = 5, every_m: float = 20) -> Watcher:
    """The train goes back this far without the signaller's authority, and again at each further interval.

    Shunting is lawful, and so is a short set-back at a platform. A roll of under one interval is `rolling_away`.
    """
    duty = judging.shared(Duty)
    furthest, marked_at, goal = -math.inf, math.inf, judging.progress.current

    def backward(sample: Sample) -> str | None:
        nonlocal furthest, marked_at, goal
        here = sample["distance_m"]
        if goal != judging.progress.current:
            furthest, goal = here, judging.progress.current
        if (
            here >= furthest
            or AUTHORITIES[round(sample["authority"])] == "set_back"
            or duty.goes_either_way(goal, sample)
        ):
            furthest, marked_at = here, math.inf
        elif sample["speed_m_s"] < -STANDSTILL and not duty.is_short_set_back(goal, furthest, here):
            allowed = distance_m if sample["direction"] < 0 else distance_m + every_m
            if here < min(furthest - allowed, marked_at - max(every_m, 1)):
                marked_at = here
                return N_("Went backward without authority")
        return None

    return backward


@RULES.add("safety")
def run_through(judging: Examiner) -> Watcher:
    """The train forces a switch that is set against it."""
    return Counted("switches_run_through", lambda sample: N_("Ran through a switch"))


@RULES.add("safety")
def collision(judging: Examiner) -> Watcher:
    """The train hits a buffer stop, another train or an obstruction."""

    def hit(sample: Sample) -> str | None:
        for contact in sample.contacts:
            if contact.other not in (FLOOR, MACHINE):
                return N_("Hit the {thing}").format(thing=contact.other.replace("_", " "))
        return None

    return Episode(hit, SCRAPE_GAP)


@RULES.add("safety")
def gauging(judging: Examiner) -> Watcher:
    """A body fouls a gauging gate."""
    return Episode(lambda sample: N_("Fouled a gauging gate") if sample["gauge_clearance_m"] < 0 else None, SCRAPE_GAP)


@RULES.add("safety")
def derailment(judging: Examiner) -> Watcher:
    """A wheel leaves the rails."""

    def derailed(sample: Sample) -> str | None:
        if not sample["derailed"]:
            return None
        return N_("Derailed at {speed} km/h").format(speed=f"{abs(sample['speed_m_s']) / KMH:.0f}")

    return Episode(derailed, math.inf)
