"""Touches, blows, falling loads and tipping over."""

import math
from collections.abc import Callable

import numpy as np

from cabtime_core.ground import SKIN
from cabtime_core.language import N_
from cabtime_core.sample import FLOOR, MACHINE, Sample
from cabtime_core.units import KMH, MM, Floats
from cabtime_core.yard import Load
from cabtime_levels.forklift.goals import Place, is_in_place
from cabtime_levels.forklift.handling import Handling
from cabtime_levels.forklift.rules.watching import Examiner, Lasting, Recent, either, onlooker, unless
from cabtime_levels.forklift.tasks.goals import Overturn
from cabtime_levels.rules import Rules
from cabtime_levels.watcher import SCRAPE_GAP, Episode, Watcher

RULES = Rules()

# No truck rights itself from the first lean. Beyond the second, what it hits or drops is part of tipping over.
TIPPED, TIPPING = math.radians(45), math.radians(15)

BLOW = 0.1  # s in which a blow takes the truck's speed
SAME_ACCIDENT = 3.0  # s
SCRAPE_AGAIN = 10.0  # m after which one long scrape is marked again
EASING = 0.35  # m/s
FALL_TIME = 0.1  # s between looks at the loads

# What the driver would call a body, by the start of its name.
_OBSTACLES = {"load": N_("pallet"), "racking": N_("racking"), "stack": N_("pile of pallets")}


@RULES.add("safety")
def tip_over(judging: Examiner) -> Watcher:
    """The truck leans too far to right itself."""
    return Episode(lambda sample: N_("The truck tipped over") if sample.machine.lean > TIPPED else None, math.inf)


@RULES.add("safety")
def early_tip(judging: Examiner) -> Watcher:
    """The truck tips over before an `overturn` goal asks for it. Such a level lists this in place of `tip_over`."""

    def watch(sample: Sample) -> str | None:
        current = judging.progress.current
        asked = current is not None and isinstance(judging.level.goals[current], Overturn)
        return N_("The truck tipped over") if sample.machine.lean > TIPPED and not asked else None

    return Episode(watch, math.inf)


@RULES.add("safety")
def unbelted_tip(judging: Examiner) -> Watcher:
    """The truck goes over, and the driver is off the seat or has the belt open."""

    def watch(sample: Sample) -> str | None:
        loose = not (sample["seated"] and sample["seat_belt"]) and sample.machine.lean > TIPPED
        return N_("Not belted in as the truck went over") if loose else None

    return Episode(watch, math.inf)


@RULES.add("care")
def collision(judging: Examiner) -> Watcher:
    """The truck or its load touches anything but the pallet that the forks are at, or a surface to stand it on.

    A load may be eased up against its neighbour, or a trailer's wall, as it comes to its place.
    """
    graver = "violent_collision", "racking_damage", "dropped_load", "hit_pedestrian"
    touching = _touching(judging)
    touches = either(Episode(touching, SCRAPE_GAP), Lasting(judging, touching, SCRAPE_AGAIN, SCRAPE_AGAIN))
    return unless(judging, graver, SCRAPE_GAP, touches, rank=3)


@RULES.add("safety")
def violent_collision(judging: Examiner, *, speed_lost_kmh: float = 3) -> Watcher:
    """A blow takes that much of the truck's speed within a tenth of a second."""
    see, touching, recent = onlooker(judging), _touching(judging), Recent(BLOW)
    touched_at = -math.inf

    def violent(sample: Sample) -> str | None:
        nonlocal touched_at
        speeds = recent(sample, see(sample).speed)
        if touching(sample):
            touched_at = sample.time_s
        is_so = sample.time_s - touched_at <= BLOW and speeds[0] - speeds[-1] > speed_lost_kmh * KMH
        return N_("A violent collision") if is_so else None

    return unless(judging, ("racking_damage",), SCRAPE_GAP, Episode(violent, SCRAPE_GAP))


@RULES.add("safety")
def racking_damage(judging: Examiner, *, dent_mm: float = 20) -> Watcher:
    """The racking's frames are dented by that much more."""
    channels = [f"{frame}_dent_m" for row in judging.level.world.racking for frame in row.frames]
    known = 0.0

    def dented(sample: Sample) -> str | None:
        nonlocal known
        if (dents := sum(sample[channel] for channel in channels)) - known <= dent_mm * MM:
            return None
        known = dents
        return N_("Dented the racking")

    return Episode(dented, SCRAPE_GAP)


@RULES.add("safety")
def dropped_load(judging: Examiner, *, fall_m_s: float = 1, lean_deg: float = 30, shift_m: float = 0.3) -> Watcher:
    """A load slides off the forks, falls that fast, or leans that far; or loose goods shift that far on it."""
    handling, loads = judging.shared(Handling), judging.level.world.loads
    goods = {number: load.pieces()[1:] for number, load in enumerate(loads) if load.loose}
    marked: set[str] = set()
    heights: Floats | None = None
    looked_at, carried = -math.inf, None

    def has_shifted(number: int, sample: Sample) -> bool:
        pallet = sample.pose(loads[number].part)
        return any(
            math.dist(pallet.to_world(each.place), sample.pose(each.part)[:3]) > shift_m for each in goods[number]
        )

    def look(sample: Sample) -> list[Load]:
        nonlocal heights, looked_at
        _, _, z, qx, qy, _, _ = handling.pallets(sample).T
        sinking = ((z if heights is None else heights) - z) / (sample.time_s - looked_at)
        heights, looked_at = z, sample.time_s
        falling = [number for number in np.flatnonzero(sinking > fall_m_s) if loads[number] is not carried]
        leaning = np.flatnonzero(1 - 2 * (qx**2 + qy**2) < math.cos(math.radians(lean_deg)))
        shifted = (number for number in goods if has_shifted(number, sample))
        return [loads[number] for number in sorted({*falling, *leaning, *shifted})]

    def dropped(sample: Sample) -> str | None:
        nonlocal carried
        now = handling.see(sample)
        found, carried = [carried] if carried and not now.entered else [], now.carried
        if sample.time_s - looked_at >= FALL_TIME:
            found += look(sample)
        fallen = [load.name for load in found if load.name not in marked]
        marked.update(fallen)
        return N_("Dropped the {load}").format(load=fallen[0]) if fallen and sample.machine.lean < TIPPING else None

    return unless(
        judging, ("racking_damage", "violent_collision"), SAME_ACCIDENT, Episode(dropped, SAME_ACCIDENT), rank=2
    )


def _touching(judging: Examiner) -> Callable[[Sample], str | None]:
    see, loads = onlooker(judging), {load.part: load for load in judging.level.world.loads}
    recent = Recent(BLOW)

    def is_loading_tight(sample: Sample, speed: float) -> bool:
        now, current = see(sample), judging.progress.current
        goal = None if current is None else judging.level.goals[current]
        if not (isinstance(goal, Place) and now.entered and now.entered.name == goal.load):
            return False
        return speed <= EASING and is_in_place(judging.level.world, goal, sample)

    def touching(sample: Sample) -> str | None:
        now = see(sample)
        own, speeds = now.entered.part if now.entered else None, recent(sample, now.speed)
        for body, other, _, _, _, height in sample.contacts:
            name = other.partition(":")[0]
            if name in (FLOOR, MACHINE, own) or body not in (MACHINE, own) or sample.machine.lean > TIPPING:
                continue
            # Like a beam's or a slab's, the top of a load is there to be stood on.
            if name in loads and now.at_stack:
                top = sample.pose(name).z + loads[name].size_m[2]
                if min(height, sample.pose("carriage").z) > top - SKIN:
                    continue
            if name in loads and loads[name] in now.pile:
                continue
            if body == own and (name in loads or name == "trailer") and is_loading_tight(sample, speeds[0]):
                continue
            thing = _OBSTACLES.get(other.partition("_")[0], other.replace("_", " "))
            return (N_("Hit the {thing}") if body == MACHINE else N_("The load hit the {thing}")).format(thing=thing)
        return None

    return touching
