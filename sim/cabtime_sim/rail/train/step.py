"""Steps the vehicles along the line."""

from cabtime_core.units import STEP
from cabtime_sim.compiled import Record, subroutine
from cabtime_sim.kernel import kernel
from cabtime_sim.rail.train.couplers import load_joint
from cabtime_sim.rail.train.model import TrainModel
from cabtime_sim.rail.train.pipe import VENTING_TIME
from cabtime_sim.rail.train.tick import tick
from cabtime_sim.rail.train.vehicles import NOBODY, STANDING, STEPS_PER_TICK, meet_stops, move

# The acceleration is smoothed over this time [s], about as a passenger feels it.
ACCELERATION_LAG = 0.1

# Striking a buffer stop faster than this [m/s] trips the brake.
TRIPPING_SPEED = 1.0


@kernel
def advance(model: TrainModel, steps: int) -> None:
    """The 3D vehicles are only loaded: with any of those, take one step at a time, and move them in between."""
    state, vehicles, joints, gears = model.state[0], model.vehicles, model.joints, model.gears
    for _ in range(steps):
        if state.steps % STEPS_PER_TICK == 0:
            tick(model)
        state.steps += 1
        for at in range(len(vehicles)):
            vehicles[at].front_pull = 0.0
        for at in range(len(vehicles)):
            joint, vehicle = joints[at], vehicles[at]
            if joint.other != NOBODY:
                behind = vehicles[joint.other]
                if load_joint(joint, vehicle, behind, gears):
                    _note_impact(state, behind.speed - vehicle.speed)
                behind.front_pull += joint.force
                joint.highest, joint.lowest = max(joint.highest, joint.force), min(joint.lowest, joint.force)
                state.tension, state.compression = max(state.tension, joint.force), max(state.compression, -joint.force)
            vehicle.rear_pull = joint.force
        for at in range(len(vehicles)):
            vehicle = vehicles[at]
            if meet_stops(vehicle):
                _note_impact(state, abs(vehicle.speed))
                if abs(vehicle.speed) > TRIPPING_SPEED:
                    model.pipes[at].venting = VENTING_TIME
            if abs(vehicle.stop_force) > state.stop_force:
                state.stop_force = abs(vehicle.stop_force)
                state.stop_distance = vehicle.stop_ahead if vehicle.stop_force < 0 else vehicle.stop_behind
            if not vehicle.in_3d:
                move(vehicle)
        gained, state.last_speed = vehicles[0].speed - state.last_speed, vehicles[0].speed
        state.acceleration += (gained - state.acceleration * STEP) / ACCELERATION_LAG


@subroutine
def _note_impact(state: Record, speed: float) -> None:
    if speed > STANDING:
        state.impacts, state.impact_speed = state.impacts + 1, speed
