"""The rules of the line: limits, signals, switches, emergencies, and what goes wrong when they are broken."""

import math

from cabtime_core.language import N_
from cabtime_core.rail.rule_book import PROTECTIONS, REPORTS
from cabtime_core.sample import FLOOR, MACHINE, Sample
from cabtime_core.units import KMH
from cabtime_levels.rail.goals import BrakeStep, Report
from cabtime_levels.rail.outlook import is_standing, limit_in_force, obstruction_in_sight
from cabtime_levels.rail.rules.watching import LAPSE_GAP, Counted, Examiner, brake_findings
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import SCRAPE_GAP, Episode, Held, Watcher

INTERVENTIONS = {
    "vigilance": N_("Braked by the vigilance device"),
    "signal_warning": N_("Braked for a warning that was not acknowledged"),
    "overspeed_service": N_("Braked by the speed supervision"),
    "overspeed_emergency": N_("Braked by the speed supervision"),
}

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
def signal_passed(judging: Examiner) -> Watcher:
    """The train passes a signal at stop without authority."""
    return Counted("signals_passed_at_stop", lambda sample: N_("Passed a signal at stop"))


@RULES.add("safety")
def intervention(judging: Examiner) -> Watcher:
    """The vigilance device, the signal warning or the speed supervision has to brake the train."""
    return Episode(lambda sample: INTERVENTIONS.get(PROTECTIONS[int(sample["protection"])]), SCRAPE_GAP)


@RULES.add("safety")
def run_through(judging: Examiner) -> Watcher:
    """The train forces a switch that is set against it."""
    return Counted("switches_run_through", lambda sample: N_("Ran through a switch"))


@RULES.add("safety")
def slow_reaction(judging: Examiner, *, within_s: float = 2.5) -> Watcher:
    """An obstruction has been in sight of the moving train for this long, and the emergency brake is not on."""

    def unheeded(sample: Sample) -> str | None:
        seen = obstruction_in_sight(judging.level.world, sample) is not None
        late = seen and not sample["applied_emergency_brake"] and not is_standing(sample)
        return N_("Slow to brake for an obstruction") if late else None

    return Episode(Held(unheeded, within_s), LAPSE_GAP)


@RULES.add("care")
def emergency_brake(judging: Examiner) -> Watcher:
    """The driver has the emergency brake on while the train moves, though there is no emergency."""

    def needless(sample: Sample) -> str | None:
        if not sample["emergency_brake"] or is_standing(sample) or sample["parted"]:
            return None
        return N_("Emergency brake") if obstruction_in_sight(judging.level.world, sample) is None else None

    return Episode(needless, LAPSE_GAP)


@RULES.add("safety")
def untested_brake(judging: Examiner, *, speed_kmh: float = 3) -> Watcher:
    """The train moves off before its brake test is finished and reported."""

    def moving(sample: Sample) -> str | None:
        current = judging.progress.current
        testing = current is not None and isinstance(judging.level.goals[current], BrakeStep | Report)
        moves = testing and abs(sample["speed_m_s"]) > speed_kmh * KMH
        return N_("Moved before the brake test was done") if moves else None

    return Episode(moving, LAPSE_GAP)


@RULES.add("safety")
def wrong_report(judging: Examiner) -> Watcher:
    """While a report on the brakes is due, the signaller is told something that is not so."""

    def wrong(sample: Sample) -> str | None:
        current = judging.progress.current
        due = current is not None and isinstance(judging.level.goals[current], Report)
        untrue = due and sample["report"] and REPORTS[round(sample["report"])] not in brake_findings(sample)
        return N_("The report was wrong") if untrue else None

    return Counted("calls_answered", wrong)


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
