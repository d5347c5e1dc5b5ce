"""The rules of the cab: staying alert, and leaving the train fit to be stopped."""

import math
from collections import deque

from cabtime_core.language import N_
from cabtime_core.rail.rule_book import PROTECTIONS
from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_levels.rail.outlook import is_standing
from cabtime_levels.rail.rules.watching import LAPSE_GAP, Counted, Examiner
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import SCRAPE_GAP, Episode, Held, Watcher

INTERVENTIONS = {
    "vigilance": N_("Braked by the vigilance device"),
    "signal_warning": N_("Braked for a warning that was not acknowledged"),
    "overspeed_service": N_("Braked by the speed supervision"),
    "overspeed_emergency": N_("Braked by the speed supervision"),
}
ALARMS = "vigilance", "overspeed_warning", "protection"

# A press this soon [s] after an alarm has stopped was still meant for it.
SECOND_PRESS_S = 1.5
# A look ahead that is shorter than this [s] does not break a spell of looking away.
GLIMPSE_S = 0.5

RULES = Rules()


@RULES.add("safety")
def intervention(judging: Examiner) -> Watcher:
    """The vigilance device, the signal warning or the speed supervision has to brake the train."""
    acted = Episode(lambda sample: INTERVENTIONS.get(PROTECTIONS[int(sample["protection"])]), SCRAPE_GAP)

    def in_the_drivers_place(sample: Sample) -> str | None:
        text = acted(sample)
        return None if text and sample["emergency_brake"] else text

    return in_the_drivers_place


@RULES.add("safety")
def idle_acknowledge(judging: Examiner, *, presses: float = 4, within_s: float = 120) -> Watcher:
    """On the move, acknowledge is pressed so often within this time with nothing to acknowledge."""
    idle: deque[float] = deque()
    pressed, alarm_s = Counted("acknowledge", lambda sample: N_("Acknowledged by habit, with no alarm")), -math.inf

    def by_habit(sample: Sample) -> str | None:
        nonlocal alarm_s
        if sample["signal_warning"] == 1 or any(sample[alarm] for alarm in ALARMS):
            alarm_s = sample.time_s
        if not (text := pressed(sample)) or sample.time_s - alarm_s < SECOND_PRESS_S or is_standing(sample):
            return None
        idle.append(sample.time_s)
        while idle[0] < sample.time_s - within_s:
            idle.popleft()
        if len(idle) < presses:
            return None
        idle.clear()
        return text

    return by_habit if judging.level.world.rule_book else lambda sample: None


@RULES.add("safety")
def looking_away(
    judging: Examiner,
    *,
    aside_deg: float = 50,
    pitch_deg: float = 40,
    for_s: float = 10,
    speed_kmh: float = 15,
    spell_s: float = 5,
    spell_kmh: float = 40,
) -> Watcher:
    """Going forward above this speed, the driver has lately looked away for this much longer than ahead.

    Above the spell's speed, one spell of its length is enough.
    """
    away_s = last_s = unbroken_s = blind_at_s = 0.0

    def away(sample: Sample) -> str | None:
        nonlocal away_s, last_s, unbroken_s, blind_at_s
        elapsed, last_s = sample.time_s - last_s, sample.time_s
        yaw, pitch = (abs(math.degrees(sample[name])) for name in ("gaze_yaw_rad", "gaze_pitch_rad"))
        blind = (yaw > aside_deg or pitch > pitch_deg) and sample["speed_m_s"] > speed_kmh * KMH
        away_s = max(away_s + (elapsed if blind else -elapsed), 0.0)
        if blind and sample["speed_m_s"] > spell_kmh * KMH:
            unbroken_s, blind_at_s = unbroken_s + elapsed, sample.time_s
        elif sample.time_s - blind_at_s > GLIMPSE_S:
            unbroken_s = 0.0
        if away_s < max(for_s, 1) and unbroken_s < max(spell_s, 1):
            return None
        away_s = unbroken_s = 0.0
        return N_("Not watching the line")

    return away


@RULES.add("care")
def horn(judging: Examiner, *, for_s: float = 10) -> Watcher:
    """The horn is held for this long."""
    return Episode(Held(lambda sample: N_("Held the horn down") if sample["horn"] else None, for_s), LAPSE_GAP)


@RULES.add("safety")
def valve_cut_off(judging: Examiner, *, speed_kmh: float = 5) -> Watcher:
    """The train runs at more than this speed with the driver's brake valve cut off."""

    def brakeless(sample: Sample) -> str | None:
        runs = sample["brake_cut_off"] and abs(sample["speed_m_s"]) > speed_kmh * KMH
        return N_("Drove with the brake valve cut off") if runs else None

    return Episode(brakeless, LAPSE_GAP)


@RULES.add("care")
def reverser(judging: Examiner, *, speed_kmh: float = 5) -> Watcher:
    """Above this speed, the reverser is moved to point against the way that the train goes."""
    before = 0.0

    def thrown(sample: Sample) -> str | None:
        nonlocal before
        moved, before = sample["direction"] != before, sample["direction"]
        against = moved and before * sample["speed_m_s"] < -speed_kmh * KMH
        return N_("Reversed on the move") if against else None

    return Episode(thrown, LAPSE_GAP)


@RULES.add("safety")
def test_drive(judging: Examiner) -> Watcher:
    """The test drive, which no real train has, holds the speed in a level that does not ask for it."""
    text = None if judging.level.world.hold_speed else N_("Let the test drive hold the speed")
    return Episode(lambda sample: text if sample["hold_speed_m_s"] else None, LAPSE_GAP)
