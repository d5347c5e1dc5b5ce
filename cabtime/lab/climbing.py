"""The rig for flange climbing: a wheelset is held at an angle of attack, and pushed ever harder against one rail."""

import numpy as np

from cabtime.lab import bench
from cabtime.lab.report import Chart, Report
from cabtime_core.rail.train import Train
from cabtime_core.units import GRAVITY, KMH, MM, STEP
from cabtime_sim.rail.contact_table import FLANGE, MOST_OFFSET, spot
from cabtime_sim.rail.simulation import RailSimulation

SPEED = 5.0  # m/s
# The yaw is turned on over the first time [s]. After it, the push grows by the wheelset's weight in the second.
TURNING_TIME, PUSHING_TIME = 3.0, 15.0
MOST_PUSH = 6.0  # weights
# The holder is a damped spring of this frequency [rad/s], about the stiffest that the step allows.
HOLDER_FREQUENCY = 400.0


def nadal(flange_slope: float, friction: float) -> float:
    return (flange_slope - friction) / (1 + friction * flange_slope)


def climb(train: Train, yaw_mrad: float, friction: float) -> Report:
    """The push acts at the level of the rails, so that it shifts no weight by itself.

    `l_over_v` is the highest that the wheel bears on its way up; `tread_lift_l_over_v` is where its tread lets go.
    """
    train = bench.alone(train)
    wheelset, steps, steepest = train.lineup[0].wheelset, 0, 0.0

    def hold(simulation: RailSimulation) -> None:
        nonlocal steps, steepest
        steps += 1
        assert simulation.spatial
        axle, time = simulation.spatial.model.axles[0], steps * STEP
        error = yaw_mrad * MM * min(time / TURNING_TIME, 1) - axle.yaw
        torque = wheelset.inertia_kg_m2 * HOLDER_FREQUENCY * (HOLDER_FREQUENCY * error - axle.spin[2])
        push = wheelset.mass_kg * GRAVITY * max(time - TURNING_TIME, 0) / PUSHING_TIME
        simulation.spatial.push("wheelset_1", (0, push, 0), (push * wheelset.radius_m, 0, torque))
        if steps == 1:
            table = simulation.spatial.model.tables[0]
            steepest = max(spot(table, FLANGE, offset, 0.0, 0.0).slope for offset in np.arange(0.03, MOST_OFFSET, 1e-4))

    length = SPEED * (TURNING_TIME + MOST_PUSH * PUSHING_TIME) + bench.RUN_OFF
    run = bench.run(
        train, bench.railway_for(train, [bench.straight(length)], SPEED / KMH, friction=friction), each_step=hold
    )
    shift, ratio = run["wheelset_shift_m"][:-1] / MM, run["left_l_over_v"][:-1]
    figures = {"l_over_v": None, "tread_lift_l_over_v": None, "nadal": nadal(steepest, friction)}
    if run["derailed"][-1]:
        peak = ratio.argmax()
        leaving = np.flatnonzero(run["left_tread_force_n"][: peak + 1])[-1]
        figures |= {"l_over_v": float(ratio[peak]), "tread_lift_l_over_v": float(ratio[leaving])}
    series = {"wheel": (shift, ratio), "Nadal": (shift[[0, -1]], [figures["nadal"]] * 2)}
    return Report(f"Flange climb at {yaw_mrad:g} mrad", figures, [Chart("Shift [mm]", "L/V", series)])
