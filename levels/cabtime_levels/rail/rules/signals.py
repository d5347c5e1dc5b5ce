"""The rules of stopping in time: for a signal at stop, and in an emergency."""

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_levels.rail.hazards import Hazards
from cabtime_levels.rail.outlook import is_standing, obstruction_in_sight
from cabtime_levels.rail.rules.watching import LAPSE_GAP, Counted, Examiner, Halt
from cabtime_levels.rail.stopping import Stopping
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import Episode, Watcher

# There is no hurry while this share of the full service brake would stop the train this far [m] short of a danger.
CALM_BRAKING, CALM_MARGIN_M = 0.45, 10.0
# A train that has stood has gone on once it is this much further [m].
GONE_ON_M = 5.0

RULES = Rules()


@RULES.add("safety")
def signal_passed(judging: Examiner) -> Watcher:
    """The train passes a signal at stop without authority, unless it went back too late for any brake.

    Then it must stop, and go on only after a call to the signaller.
    """
    hazards = judging.shared(Hazards)
    passed = Counted("signals_passed_at_stop", lambda sample: N_("Passed a signal at stop"))
    halt: Halt | None = None

    def goes_on_unasked(sample: Sample) -> bool:
        nonlocal halt
        if halt is None or not halt.is_over(sample):
            return False
        goes_on = halt.stood_at is None or (hazards.owes_a_call and sample["distance_m"] > halt.stood_at + GONE_ON_M)
        if goes_on or not hazards.owes_a_call:
            halt = None
        return goes_on

    def avoidably(sample: Sample) -> str | None:
        nonlocal halt
        hazards.see(sample)
        if text := passed(sample):
            halt = Halt(judging, sample) if hazards.unavoidable else None
            return None if halt else text
        return N_("Went on from a signal at stop without the signaller's word") if goes_on_unasked(sample) else None

    return avoidably


def _approach(judging: Examiner, text: str, braking: float, speed_kmh: float) -> Watcher:
    """Speaks once for each signal."""
    hazards, stopping, marked = judging.shared(Hazards), judging.shared(Stopping), set()

    def too_fast(sample: Sample) -> str | None:
        red = hazards.see(sample).red_m
        if red is None or red in marked or sample["speed_m_s"] <= speed_kmh * KMH:
            return None
        if stopping.with_share(sample, braking) <= (room := red - sample["train_front_m"]):
            return None
        marked.add(red)
        return text.format(speed=f"{sample['speed_m_s'] / KMH:.0f}", distance=f"{room:.0f}")

    return too_fast


@RULES.add("safety")
def fast_approach(judging: Examiner, *, braking: float = 0.7, speed_kmh: float = 15) -> Watcher:
    """Above this speed, stopping at a red that was to be expected would take more than this share of the full brake."""
    return _approach(judging, N_("Too fast toward a red: {speed} km/h at {distance} m"), braking, speed_kmh)


@RULES.add("safety")
def reckless_approach(judging: Examiner, *, braking: float = 0.85, speed_kmh: float = 25) -> Watcher:
    """The same, with next to nothing in hand."""
    return _approach(judging, N_("Far too fast toward a red: {speed} km/h at {distance} m"), braking, speed_kmh)


@RULES.add("safety")
def slow_reaction(judging: Examiner, *, within_s: float = 2.5) -> Watcher:
    """For this long in all, a danger in sight has been too near for a calm stop, with too little brake on for it."""
    hazards, stopping = judging.shared(Hazards), judging.shared(Stopping)
    unheeded_s, last_s = 0.0, 0.0

    def is_unheeded(sample: Sample, room: float) -> bool:
        if sample["applied_emergency_brake"] or is_standing(sample) or sample["speed_m_s"] < 0:
            return False
        enough = stopping.is_braking(sample) and stopping.distance(sample) < room
        return not enough and stopping.with_share(sample, CALM_BRAKING) > room - CALM_MARGIN_M

    def slow(sample: Sample) -> str | None:
        nonlocal unheeded_s, last_s
        danger, before, elapsed = hazards.see(sample).emergency_m, unheeded_s, sample.time_s - last_s
        last_s = sample.time_s
        unheeded_s = 0.0 if danger is None else before + elapsed * is_unheeded(sample, danger - sample["train_front_m"])
        if not before <= within_s < unheeded_s:
            return None
        if danger == obstruction_in_sight(judging.level.world, sample):
            return N_("Slow to brake for an obstruction")
        return N_("Slow to brake for a signal that went back to stop")

    return slow


@RULES.add("care")
def emergency_brake(judging: Examiner) -> Watcher:
    """The driver has the emergency brake on while the train moves, though there has been no emergency in this stop."""
    hazards, needed = judging.shared(Hazards), False

    def needless(sample: Sample) -> str | None:
        nonlocal needed
        danger = hazards.see(sample).is_emergency or bool(sample["parted"])
        needed = not is_standing(sample) and (danger or (needed and bool(sample["emergency_brake"])))
        return N_("Emergency brake") if sample["emergency_brake"] and not (needed or is_standing(sample)) else None

    return Episode(needless, LAPSE_GAP)
