"""What the running rigs share: a machine with its settings, a made-up railway, and a recorded run."""

from collections.abc import Callable, Iterable
from contextlib import closing
from typing import Any

import numpy as np

from cabtime.lab import machines
from cabtime.lab.machines import LIBRARY
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.train import Train
from cabtime_core.units import Floats
from cabtime_sim.rail.simulation import RailSimulation

# A machine's track is this much [mm] wider than its flanges' backs, as 1435 is to 1360.
GAUGE_BEYOND_BACKS_MM = 75
# Straight track [m] behind the tail at the start, and ahead of the front at the end: far enough from the buffer stops.
RUN_OFF = 30.0

STEPS_PER_SAMPLE = 10

Channels = dict[str, float]


def load_train(reference: str, settings: Iterable[str] | None = None) -> Train:
    return machines.load(Train, reference, settings)


def load_in_3d(reference: str, settings: Iterable[str] | None = None) -> Train:
    """For the rigs that watch wheels. A 1D train stands for its leading vehicle, in 3D."""
    train = load_train(reference, settings)
    return train if train.is_3d[0] else changed(train, model="3d", consist=[train.names[0]])


def straight(length: float) -> dict[str, Any]:
    return {"kind": "straight", "length_m": max(length, 1.0)}


def start_of(train: Train) -> float:
    """The distance at which its front starts on `railway_for`, and at which the given segments begin."""
    return train.length_m + RUN_OFF


def railway_for(
    train: Train, segments: list[dict[str, Any]], speed_kmh: float, track: dict[str, Any] | None = None, **keys: Any
) -> Railway:
    """Perfect track of the machine's own gauge. `track` and `keys` change the track's and the railway's keys."""
    gauge = train.lineup[0].wheelset.back_to_back_mm + GAUGE_BEYOND_BACKS_MM
    layout = {"format": 1, "gauge_mm": gauge, "segments": [straight(start_of(train)), *segments]} | (track or {})
    table = {"track": layout, "start_m": start_of(train), "start_speed_kmh": speed_kmh, "hold_speed": True} | keys
    return LIBRARY.check(Railway, table, "the rig's track")


def run(
    train: Train,
    railway: Railway,
    shift: float = 0.0,
    until: Callable[[Channels], bool] = lambda _: False,
    each_step: Callable[[RailSimulation], None] | None = None,
) -> dict[str, Floats]:
    """Every channel, sampled until the track runs out, the machine derails or stalls, or `until` says so."""
    with closing(RailSimulation(train, railway, shifts=shift)) as simulation:
        names = [channel.name for channel in simulation.declaration.channels]
        end, rows = railway.track.length_m - RUN_OFF, []
        while True:
            for _ in range(STEPS_PER_SAMPLE):
                if each_step:
                    each_step(simulation)
                simulation.advance(1)
            rows.append(simulation.observe()[: len(names)].copy())
            simulation.take_contacts()
            now = dict(zip(names, rows[-1].tolist(), strict=True))
            stalled = now["speed_m_s"] < rows[0][0] / 4
            if now["derailed"] or now["distance_m"] > end or stalled or until(now):
                return dict(zip(names, np.transpose(rows), strict=True))


def alone(train: Train, **wheelset: Any) -> Train:
    """Its leading wheelset by itself, free of all resistance, with those of its keys changed."""
    table = train.lineup[0].wheelset.model_dump(mode="json") | wheelset
    vehicles = {"wheelset": {"wheelset": table, "brake": {"kind": "direct", "service_kn": 0, "emergency_kn": 0}}}
    return changed(train, model="3d", consist=["wheelset"], vehicles=vehicles)


def changed(train: Train, **keys: Any) -> Train:
    return LIBRARY.check(Train, train.model_dump(mode="json") | keys, train.id)
