"""How the cost of a train grows with its cars: CPU time over simulated time, in the run loop's rhythm.

    python benchmarks/rail.py

Metro cars run round the test loop at 70 km/h, through a curve on which their flanges touch. The machine is observed
every 10 ms, as for the recorder. The sizes take turns, so that a busy computer slows them alike.
"""

import time
from statistics import median

import cabtime_assets
from cabtime_core.documents import Library
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.train import Train
from cabtime_sim.rail.simulation import RailSimulation

CARS = (1, 2, 4, 8, 16)
ROUNDS, SAMPLES_A_SECOND, STEPS_A_SAMPLE = 20, 100, 10


def one_second(simulation: RailSimulation) -> float:
    start = time.process_time()
    for _ in range(SAMPLES_A_SECOND):
        simulation.advance(STEPS_A_SAMPLE)
        simulation.observe()
        simulation.take_contacts()
    return time.process_time() - start


def main() -> None:
    library = Library(cabtime_assets.SHELVES)
    world = {"track": "test-loop", "start_m": 800, "start_speed_kmh": 70, "hold_speed": True}
    railway = library.check(Railway, world, "the benchmark")
    trains = [library.load(Train, "machine", "metro-car", consist=["motor"] * cars) for cars in CARS]
    simulations = [RailSimulation(train, railway) for train in trains]
    rounds = [[one_second(simulation) for simulation in simulations] for _ in range(ROUNDS)]
    print("cars  ratio  for each car")
    for cars, ratios in zip(CARS, zip(*rounds, strict=True), strict=True):
        print(f"{cars:4}  {median(ratios):.3f}  {median(ratios) / cars:.4f}")


if __name__ == "__main__":
    main()
