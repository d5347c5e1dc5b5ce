"""A level that asks nothing and marks nothing, for a machine by itself."""

from typing import Annotated, Any

from pydantic import Field

from cabtime_core.documents import Library
from cabtime_core.foreign import is_foreign
from cabtime_core.forklift import Forklift
from cabtime_core.rail.train import Train
from cabtime_levels.catalogue import LIBRARY
from cabtime_levels.exercise import LONGEST_RUN
from cabtime_levels.level import Level

GROUND_M = 1000
# Track [m] ahead of the train and behind it.
AHEAD_M, BEHIND_M = 20_000, 100


def load_machine(reference: str, library: Library = LIBRARY) -> Forklift | Train:
    either: Any = Annotated[Forklift | Train, Field(discriminator="kind")]
    machine: Forklift | Train = library.load(Train if is_foreign(reference) else either, "machine", reference)
    return machine


def bare_level(machine: Forklift | Train) -> Level:
    """A truck stands at the origin of flat ground, and a train on perfect straight track of its own gauge."""
    world: dict[str, Any] = {"size_m": (GROUND_M, GROUND_M), "start": {"at_m": (0, 0)}}
    if machine.kind == "rail":
        from cabtime.lab.bench import GAUGE_BEYOND_BACKS_MM

        start, gauge = machine.length_m + BEHIND_M, machine.lineup[0].wheelset.back_to_back_mm + GAUGE_BEYOND_BACKS_MM
        straight = {"kind": "straight", "name": "straight", "length_m": start + AHEAD_M}
        world = {"start_m": start, "track": {"format": 1, "gauge_mm": gauge, "segments": [straight]}}
    table = {
        "format": 1,
        "id": "bare",
        "kind": machine.kind,
        "title": machine.title,
        "briefing": "",
        "time_limit_s": LONGEST_RUN,
        "rubric": {"format": 1, "id": "bare", "kind": machine.kind, "rules": {}},
        "machine": machine.model_dump(mode="json"),
        "world": world,
    }
    level: Level = LIBRARY.check(Level, table, machine.id)
    return level
