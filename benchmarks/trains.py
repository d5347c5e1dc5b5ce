"""What a long train costs in the whole run loop, with referee and recorder, and whether an hour's drive stays level.

    python benchmarks/trains.py          loop_ratio by the number of vehicles
    python benchmarks/trains.py hour     memory and the log's size through an hour with 243 vehicles

Three diesels haul hoppers over hills. The driver stops three times an hour.
"""

import os
import resource
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from cabtime.recording import record
from cabtime.run import Run
from cabtime_core.launcher import RunRequest
from cabtime_core.progress import Progress
from cabtime_core.rail.train import Train
from cabtime_core.sample import Sample
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_levels.catalogue import LIBRARY
from cabtime_levels.level import Level
from cabtime_telemetry.records import Records

VEHICLES, BENCHMARK_TRAIN = (30, 60, 120, 243, 300), 243
# In each cycle [s] the driver brakes, and then waits for the release to reach the tail before taking power again.
CYCLE_S, BRAKING_S, COASTING_S = 1200, (20, 120), (20, 300)
TIMED_S = 60
MEGABYTE = 2**20

HILLS = [{"kind": "straight", "length_m": 2500, "gradient_permille": slope} for slope in (-5, 1) * 20]


def driver(sample: Sample, _: Progress) -> Mapping[str, float]:
    braking, coasting = (start <= sample.time_s % CYCLE_S < end for start, end in (BRAKING_S, COASTING_S))
    return {"brake": 0.1 * braking, "power": float(sample["speed_m_s"] < 15 and not coasting)}


def request_for(vehicles: int, locomotive: str) -> RunRequest:
    leader, hoppers = {"vehicle": "diesel", "model": locomotive}, {"vehicle": "hopper", "count": vehicles - 3}
    train = LIBRARY.load(Train, "machine", "heavy-freight", consist=[leader, "diesel", "diesel", hoppers])
    world = {"track": {"format": 1, "segments": HILLS}, "start_m": 5000, "start_speed_kmh": 50}
    replaced = {"machine": train.model_dump(), "world": world, "goals": [], "choices": [], "time_limit_s": 7200}
    return RunRequest(LIBRARY.load(Level, "level", "test-track", **replaced))


def loop_ratio(vehicles: int, locomotive: str) -> float:
    request, records = request_for(vehicles, locomotive), Records()
    with Run(request.level) as run:
        run.driver = driver
        with record(run, records, "inputs", request) as recording:
            run.advance(TIMED_S * STEPS_PER_SECOND)
    return records.run(recording.run_id).loop_ratio


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (MEGABYTE if sys.platform == "darwin" else 1024)


def an_hour(home: Path) -> None:
    def stored() -> float:
        return sum(path.stat().st_size for path in home.rglob("*") if path.is_file()) / MEGABYTE

    request = request_for(BENCHMARK_TRAIN, "1d")
    print("minutes  km  peak memory, MB  on disk, MB")
    with Run(request.level) as run:
        run.driver = driver
        with record(run, Records(), "inputs", request):
            for _ in range(6):
                run.advance(600 * STEPS_PER_SECOND)
                minutes, km = run.sample.time_s / 60, run.sample["distance_m"] / 1000
                print(f"{minutes:7.0f} {km:3.0f}  {peak_megabytes():15.0f}  {stored():11.0f}", flush=True)
    print(f"once stored  {peak_megabytes():15.0f}  {stored():11.0f}")


def main() -> None:
    with TemporaryDirectory() as home:
        os.environ["CABTIME_HOME"] = home
        if sys.argv[1:] == ["hour"]:
            return an_hour(Path(home))
        print("vehicles  all 1D  3D locomotive")
        for vehicles in VEHICLES:
            print(f"{vehicles:8}  {loop_ratio(vehicles, '1d'):6.3f}  {loop_ratio(vehicles, '3d'):13.3f}", flush=True)


if __name__ == "__main__":
    main()
