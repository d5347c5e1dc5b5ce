"""How a load is taken up, and how the levers are worked."""

import math
from collections.abc import Callable

from cabtime_core.geometry import Pose
from cabtime_core.language import N_
from cabtime_core.sample import MACHINE, Sample
from cabtime_core.units import LITRE_PER_MIN
from cabtime_core.yard import Load
from cabtime_levels.forklift.handling import nose_up
from cabtime_levels.forklift.rules.accidents import TIPPING
from cabtime_levels.forklift.rules.watching import Examiner, Recent, Travelled, clearance, is_secured, onlooker, unless
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import Episode, Held, Watcher

RULES = Rules()

SAME_STOP = 0.3  # m
SAME_ENTRY = 10.0  # s
CARRIED_OFF = 2.5  # m, after which it is too late to take the load up better
RAISED = 1.0  # m
PUSHED_AGAIN = 1.0  # m after which pushing is marked again
SNATCH = 0.1  # s
LEVER_OPEN = 0.03
RELIEVING = 3 * LITRE_PER_MIN


@RULES.add("safety")
def not_secured(judging: Examiner, *, lift_m: float = 0.15, tilt_deg: float = 3) -> Watcher:
    """At a stack or at height, the mast is worked that far without the parking brake on and neutral selected.

    It is marked once at each visit to a stack.
    """
    see, before = onlooker(judging), None
    lifted = tilted = last_at_stack = 0.0

    def watch(sample: Sample) -> str | None:
        nonlocal before, lifted, tilted, last_at_stack
        now, earlier, before = see(sample), before or sample, sample
        if not now.at_stack and clearance(judging, sample) < RAISED:
            if now.odometer - last_at_stack > SAME_STOP:
                lifted = tilted = 0.0
            return None
        last_at_stack = now.odometer
        if not is_secured(sample):
            lifted += abs(sample["lift_m"] - earlier["lift_m"]) * bool(sample["lift"])
            tilted += abs(sample["tilt_rad"] - earlier["tilt_rad"]) * bool(sample["tilt"])
        if lifted <= lift_m and tilted <= math.radians(tilt_deg):
            return None
        lifted = tilted = -math.inf
        return N_("Worked the mast in gear") if sample["parking_brake"] else N_("Worked the mast with the brake off")

    return watch


def _carried_off(judging: Examiner, fault: Callable[[Load, float, float], str | None]) -> Watcher:
    """Judges once where a load sits on the forks: how far its middle is ahead of the heel, and to the left."""
    see = onlooker(judging)
    leaves = Travelled(judging, lambda sample: "laden" if see(sample).carried else None, CARRIED_OFF)

    def watch(sample: Sample) -> str | None:
        if not leaves(sample) or not (load := see(sample).carried):
            return None
        return fault(load, *sample.pose("carriage").to_local(sample.pose(load.part).position)[:2])

    return watch


@RULES.add("safety")
def load_not_heeled(judging: Examiner, *, gap_m: float = 0.15) -> Watcher:
    """A load is carried off further than that from the fork heels."""
    text = N_("The load is not at the fork heels")
    return _carried_off(judging, lambda load, ahead, _: text if ahead - load.size_m[0] / 2 > gap_m else None)


@RULES.add("precision")
def forks_off_centre(judging: Examiner, *, aside_m: float = 0.12) -> Watcher:
    """A load is carried off with its middle further than that from the middle of the forks."""
    text = N_("The load is off centre on the forks")
    return _carried_off(judging, lambda _, __, aside: text if abs(aside) > aside_m else None)


@RULES.add("precision")
def wheels_not_straight(judging: Examiner, *, steer_deg: float = 15, distance_m: float = 0.5) -> Watcher:
    """The truck moves that far, steered more than that, with its forks in a standing pallet or raised into a stack."""
    see = onlooker(judging)

    def steered(sample: Sample) -> str | None:
        now = see(sample)
        going_in = now.at_stack and sample["direction"] > 0 and sample["fork_height_m"] > RAISED
        stacking = going_in or (now.entered and not now.carried)
        is_so = stacking and abs(sample["steer_angle_rad"]) > math.radians(steer_deg)
        return N_("Stacked with the wheels turned") if is_so else None

    watch = Episode(Travelled(judging, steered, distance_m), SAME_ENTRY)
    return unless(judging, ("forks_high", "raised_travel"), SAME_ENTRY, watch, rank=2)


@RULES.add("precision")
def forks_not_level(judging: Examiner, *, tilt_deg: float = 2.5, distance_m: float = 0.4) -> Watcher:
    """The forks move that far into or out of a standing pallet, tilted more than that to it."""
    see = onlooker(judging)

    def tilted(sample: Sample) -> str | None:
        now = see(sample)
        if not now.entered or now.carried:
            return None
        forks, pallet = sample.pose("carriage"), sample.pose(now.entered.part)
        slope = nose_up(pallet) * math.cos(pallet.heading - forks.heading)
        return N_("The forks were not level") if abs(nose_up(forks) - slope) > math.radians(tilt_deg) else None

    return Episode(Travelled(judging, tilted, distance_m), SAME_ENTRY)


@RULES.add("precision")
def load_pushed(judging: Examiner, *, distance_m: float = 0.1) -> Watcher:
    """The forks, the truck or its load push or drag a standing pallet that far, in one go or in many."""
    see, loads = onlooker(judging), {load.part: load for load in judging.level.world.loads}
    stood: dict[str, Pose] = {}  # where each pallet was first touched, or last marked
    marked: set[str] = set()

    def pushed(sample: Sample) -> str | None:
        now = see(sample)
        if sample.machine.lean > TIPPING:
            return None
        own = {MACHINE, *(load.part for load in now.cargo)}
        touched = {now.entered.part} if now.entered else set()
        for contact in sample.contacts:
            if not own.isdisjoint(contact[:2]):
                touched.update(contact[:2])
        for part in own:
            stood.pop(part, None)
            marked.discard(part)
        for part in sorted((touched - own) & loads.keys()):
            pallet = sample.pose(part)
            if math.dist(stood.setdefault(part, pallet)[:2], pallet[:2]) > distance_m + PUSHED_AGAIN * (part in marked):
                stood[part] = pallet
                marked.add(part)
                return N_("Pushed or dragged the pallet")
        return None

    graver = "forks_not_level", "wheels_not_straight", "collision", "dropped_load", "tip_over"
    return unless(judging, graver, SAME_ENTRY, pushed, rank=4)


@RULES.add("care")
def rough_hydraulics(judging: Examiner, *, snatch: float = 0.8, relief_s: float = 2) -> Watcher:
    """Under a load, a lever is thrown open by that share within a tenth of a second; or the relief valve blows."""
    see, recent = onlooker(judging), {lever: Recent(SNATCH) for lever in ("lift", "tilt")}
    text = N_("Held a lever against its stop")
    blowing = Held(
        lambda sample: text if sample["relief_flow_m3_s"] > RELIEVING and _at_a_stop(sample) else None, relief_s
    )
    mast = judging.level.machine.mast

    def _at_a_stop(sample: Sample) -> bool:
        tilt = math.degrees(sample["tilt_rad"])
        at_full_tilt = tilt > mast.tilt_forward_deg - 0.2 or tilt < 0.2 - mast.tilt_back_deg
        return bool(sample["tilt"] and at_full_tilt) or sample["lift_m"] > mast.lift_m - 0.01

    def rough(sample: Sample) -> str | None:
        moves = [values(sample, sample[lever]) for lever, values in recent.items()]
        snatched = any(abs(move[-1] - move[0]) > snatch and abs(move[-1]) > snatch for move in moves)
        return blowing(sample) or (N_("Snatched at a lever") if snatched and see(sample).carried else None)

    return Episode(rough, SAME_ENTRY / 2)


@RULES.add("efficiency")
def adjustment(judging: Examiner, *, reversals: float = 2) -> Watcher:
    """At one stop, the lift lever changes between raising and lowering more often than that."""
    see, way, count, stopped_at = onlooker(judging), 0.0, 0.0, 0.0

    def watch(sample: Sample) -> str | None:
        nonlocal way, count, stopped_at
        if (odometer := see(sample).odometer) - stopped_at > SAME_STOP:
            way, count, stopped_at = 0.0, 0.0, odometer
        if abs(sample["lift"]) > LEVER_OPEN:
            count, way = count + (way * sample["lift"] < 0), sample["lift"]
        if count <= reversals:
            return None
        count = -math.inf
        return N_("Hunted for the height")

    return watch
