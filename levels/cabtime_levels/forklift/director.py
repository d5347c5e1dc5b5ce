"""What happens in a forklift level without the driver."""

from collections import deque
from collections.abc import Mapping
from random import Random

from pydantic import ValidationError

from cabtime_core.complaints import complain
from cabtime_core.declaration import FAULT, WEATHER_CONTROL
from cabtime_core.faults import NO_FAULT
from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_core.weather import WEATHERS
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.tasks.pedestrians import Footprint, Walker


def deal(level: ForkliftLevel, seed: int) -> ForkliftLevel:
    if not (level.course or level.chance):
        return level
    table, random = level.model_dump(mode="json") | {"chance": None}, Random(seed)
    if level.course:
        table |= level.course.lay_out(level.machine, level.world, random)
    if level.chance:
        level.chance.settle(table, level.possible_defects, random)
    try:
        return ForkliftLevel.model_validate(table)
    except ValidationError as error:
        raise complain(error, table, f"{level.id}, as dealt with seed {seed}", "") from None


class Director:
    """Is shown each sample, and returns the faults and world controls to change."""

    def __init__(self, level: ForkliftLevel, seed: int) -> None:
        faults = [fault for fault in level.faults if fault.name != NO_FAULT]
        changes = [(fault.at_s, FAULT + fault.name, 1.0) for fault in faults]
        changes += [(fault.until_s, FAULT + fault.name, 0.0) for fault in faults if fault.until_s]
        if level.rain_at_s is not None:
            changes.append((level.rain_at_s, WEATHER_CONTROL.name, WEATHERS.index("rain") + 1))
        self._changes = deque(sorted(changes))
        footprint = Footprint(level.machine, level.world)
        self._walkers = [Walker(person, footprint) for person in level.world.pedestrians]

    def __call__(self, sample: Sample, progress: Progress) -> Mapping[str, float]:
        due: dict[str, float] = {}
        while self._changes and self._changes[0][0] <= sample.time_s:
            _, control, due[control] = self._changes.popleft()
        for walker in self._walkers:
            due |= walker(sample)
        return due
