"""Sets a rail machine on a track, and drives it by hand."""

import numpy as np

from cabtime.lab.bench import load_train
from cabtime.lab.machines import LIBRARY
from cabtime_core.rail.railway import Railway
from cabtime_core.sample import Sample
from cabtime_sim.rail.simulation import RailSimulation


def track(*segments, **keys):
    return {"format": 1, "segments": segments} | keys


def straight(length_m=3000, **keys):
    return {"kind": "straight", "length_m": length_m} | keys


def rail_machines():
    return [name for name in LIBRARY.names("machine") if 'kind = "rail"' in LIBRARY.find("machine", name).read_text()]


def free_of_resistance(*vehicles):
    keys = "rolling_resistance", "linear_drag_n_s_m", "drag_area_m2"
    return [f"vehicles.{vehicle}.{key}=0" for vehicle in vehicles for key in keys]


class Driven:
    def __init__(self, machine, on, settings=(), seed=0, **railway):
        self.train = load_train(machine, settings)
        self.simulation = RailSimulation(self.train, LIBRARY.check(Railway, {"track": on} | railway, "test"), seed)
        self.controls = self.simulation.declaration.initial_controls()

    def run(self, seconds, **controls):
        """The sample at the end, with the peaks and the contacts of the whole time."""
        self.controls |= controls
        self.simulation.set_controls(self.controls)
        self.simulation.advance(round(seconds * 1000))
        values = np.concatenate([list(self.controls.values()), self.simulation.observe()])
        return Sample(self.simulation.declaration, 0, values, self.simulation.take_contacts())
