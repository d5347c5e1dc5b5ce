"""The rules of handling a train: its couplers, its wheels and its brakes."""

import math

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_core.units import KMH, KN
from cabtime_levels.rail.hazards import Hazards
from cabtime_levels.rail.outlook import is_standing
from cabtime_levels.rail.rules.watching import LAPSE_GAP, Counted, Examiner
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import Episode, Held, Watcher

BAR = 1e5  # Pa

# Slack runs to and fro for a while, and heat and air take longer still to recover [s].
SLACK_GAP, RECOVERY_GAP = 15.0, 60.0

# Slip that comes back within this time [s] has not stopped.
SLIP_GAP = 1.0

RULES = Rules()


@RULES.add("care")
def rough_coupling(judging: Examiner, *, speed_kmh: float = 5) -> Watcher:
    """Vehicles meet at more than this speed."""

    def rough(sample: Sample) -> str | None:
        speed = sample["impact_speed_m_s"] / KMH
        return N_("Buffers met at {speed} km/h").format(speed=f"{speed:.1f}") if speed > speed_kmh else None

    return Episode(Counted("impacts", rough), LAPSE_GAP)


@RULES.add("care")
def coupler_force(judging: Examiner, *, tension_kn: float = 550, compression_kn: float = 500) -> Watcher:
    """A coupler is pulled or pushed harder than this."""

    def strained(sample: Sample) -> str | None:
        if sample["coupler_tension_n"] > tension_kn * KN:
            return N_("Snatched the couplers")
        return N_("The wagons ran in hard") if sample["coupler_compression_n"] > compression_kn * KN else None

    return Episode(strained, SLACK_GAP)


@RULES.add("safety")
def parted(judging: Examiner) -> Watcher:
    """A coupler breaks."""
    return Episode(lambda sample: N_("The train has parted") if sample["parted"] else None, math.inf)


def _slipping(text: str, sign: int, slip_m_s: float, for_s: float) -> Watcher:
    last = -math.inf

    def lately(sample: Sample) -> str | None:
        nonlocal last
        if sign * sample["wheel_slip_m_s"] > slip_m_s:
            last = sample.time_s
        return text if sample.time_s - last < SLIP_GAP else None

    return Episode(Held(lately, for_s + SLIP_GAP), LAPSE_GAP)


@RULES.add("care")
def wheel_spin(judging: Examiner, *, slip_m_s: float = 0.3, for_s: float = 3) -> Watcher:
    """Wheels spin for this long, steadily or in the bursts that their protection allows."""
    return _slipping(N_("Let the wheels spin"), 1, slip_m_s, for_s)


@RULES.add("care")
def wheel_slide(judging: Examiner, *, slip_m_s: float = 0.3, for_s: float = 3) -> Watcher:
    """Wheels slide for this long, steadily or in bursts, and not in an emergency."""
    sliding = _slipping(N_("Let the wheels slide"), -1, slip_m_s, for_s)
    hazards = judging.shared(Hazards)
    return lambda sample: (
        None if hazards.see(sample).is_emergency or sample["applied_emergency_brake"] else sliding(sample)
    )


@RULES.add("care")
def hot_brakes(judging: Examiner, *, temperature_c: float = 300) -> Watcher:
    """A brake shoe is hotter than this."""
    text = N_("Overheated the brakes")
    return Episode(lambda sample: text if sample["shoe_temperature_c"] > temperature_c else None, RECOVERY_GAP)


@RULES.add("safety")
def low_air(judging: Examiner, *, reservoir_bar: float = 4.5, speed_kmh: float = 15) -> Watcher:
    """Above this speed, the brake is applied again before every wagon's reservoir has refilled to this pressure."""
    was_applied = True

    def too_soon(sample: Sample) -> str | None:
        nonlocal was_applied
        anew, was_applied = sample["brake"] and not was_applied, bool(sample["brake"])
        low = anew and sample["least_auxiliary_pa"] < reservoir_bar * BAR and judging.level.machine.has_air_brake
        return N_("Braked again with too little air") if low and abs(sample["speed_m_s"]) > speed_kmh * KMH else None

    return Episode(too_soon, RECOVERY_GAP)


@RULES.add("care")
def dragging_brake(judging: Examiner, *, speed_kmh: float = 5) -> Watcher:
    """The train runs at more than this speed with its parking brake on."""

    def dragging(sample: Sample) -> str | None:
        drags = sample["parking_brake"] and abs(sample["speed_m_s"]) > speed_kmh * KMH
        return N_("Drove against the parking brake") if drags else None

    return Episode(dragging, LAPSE_GAP)


@RULES.add("safety")
def rolling_away(judging: Examiner, *, distance_m: float = 2) -> Watcher:
    """From a stand, the train rolls this far against its reverser, or in neutral."""
    stood_at: float | None = None

    def rolling(sample: Sample) -> str | None:
        nonlocal stood_at
        if is_standing(sample):
            stood_at = sample["distance_m"]
        elif sample["speed_m_s"] * sample["direction"] > 0:
            stood_at = None
        return N_("Rolled away") if stood_at is not None and abs(sample["distance_m"] - stood_at) > distance_m else None

    return Episode(rolling, LAPSE_GAP)
