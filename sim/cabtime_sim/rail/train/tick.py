"""What changes slowly: the driver's orders, the air, and each vehicle's motors, brake, grip and resistance."""

from cabtime_core.rail.brakes import EP_SHARE, FULL_CYLINDER
from cabtime_core.rail.conditions import POWER_CUTS, RAIL_STATES
from cabtime_core.rail.derailment import OVERTURN
from cabtime_core.units import GRAVITY
from cabtime_sim.compiled import Record, subroutine
from cabtime_sim.rail.train.adhesion import grip, sanded
from cabtime_sim.rail.train.brakes import (
    LOW_PIPE,
    PARKING_LAG,
    STUCK_SHARE,
    heat,
    sense_pipe,
    shoe_force,
    work_cylinder,
)
from cabtime_sim.rail.train.model import TrainModel
from cabtime_sim.rail.train.motors import hold_speed, meter, pull, retard
from cabtime_sim.rail.train.pipe import (
    EMERGENCY_EXHAUST,
    accelerate_air,
    compress,
    equalising_pressure,
    lose_air,
    relay,
    vent,
)
from cabtime_sim.rail.train.profile import Profile, bend_at, rise_at
from cabtime_sim.rail.train.shunting import shunt
from cabtime_sim.rail.train.vehicles import STANDING, STEPS_PER_TICK, TICK, approach, overturning_factor

NO_CUT, NEUTRAL, TRAIN_BRAKE, EMERGENCY, DYNAMIC_BRAKE, PIPE_LOW = range(len(POWER_CUTS))
LEAVES = RAIL_STATES.index("leaves")

# Of a derailed 1D vehicle: steel ploughing through ballast.
PLOUGHING = 0.6
# The share of its motors that a vehicle keeps when some are cut out.
CUT_OUT = 0.5


@subroutine
def tick(model: TrainModel) -> None:
    cab, state = model.cab[0], model.state[0]
    faulty, now = int(cab.world_fault_vehicle) - 1, state.steps // STEPS_PER_TICK
    shunt(model)
    _give_orders(model, model.orders[now % len(model.orders)])
    _move_air(model, now, faulty)
    holding = _test_drive(cab, state, model.vehicles[0].speed)
    weak = _weak_motor(model, faulty) if cab.fault_motor_cut_out else -1
    least_rail = LEAVES if cab.fault_poor_adhesion else int(cab.world_rail)
    for at in range(len(model.vehicles)):
        vehicle, motor, brake, pipe = model.vehicles[at], model.motors[at], model.brakes[at], model.pipes[at]
        if not (vehicle.in_3d or vehicle.slip):
            vehicle.rim_speed = vehicle.speed
        blended = _work_brake(brake, pipe, vehicle, cab, state.emergency, at == faulty)
        if holding:
            vehicle.effort = holding * vehicle.mass * vehicle.attached
        elif motor.rows:
            order, health = model.orders[(now - motor.delay) % len(model.orders)], CUT_OUT if at == weak else 1.0
            obeys = vehicle.attached and pipe.pressure > LOW_PIPE
            pull(motor, vehicle, model.efforts, order.pull * obeys, health)
            if motor.dynamic_rows:
                health *= 1 - cab.fault_dynamic_brake_lost
                retard(motor, vehicle, model.efforts, order.dynamic * vehicle.attached, blended, health)
            meter(motor, vehicle)
        else:
            vehicle.effort = 0.0
        rail = max(vehicle.rail, least_rail)
        friction = min(state.dry_friction, model.rails[rail, 0])
        sanding = cab.sand and vehicle.sanders and vehicle.attached
        grip(vehicle, sanded(friction) if sanding else friction, model.rails[rail, 1])
        _resist(vehicle, state, model.profile)


@subroutine
def _give_orders(model: TrainModel, order: Record) -> None:
    cab, state, pipe = model.cab[0], model.state[0], model.pipes[0]
    state.tripped = pipe.venting > 0 or (state.tripped and abs(model.vehicles[0].speed) > STANDING)
    state.emergency = cab.emergency_brake > 0 or state.tripped > 0 or state.derailment > 0
    if state.emergency:
        state.equalising = min(state.equalising, pipe.pressure)
    else:
        state.equalising = equalising_pressure(state.equalising, cab.brake * state.needs_pipe)
    if state.emergency:
        state.power_cut = EMERGENCY
    elif cab.brake:
        state.power_cut = TRAIN_BRAKE
    elif pipe.pressure <= LOW_PIPE:
        state.power_cut = PIPE_LOW
    elif not cab.direction:
        state.power_cut = NEUTRAL
    else:
        state.power_cut = DYNAMIC_BRAKE if cab.dynamic_brake else NO_CUT
    order.pull = cab.direction * cab.power if state.power_cut == NO_CUT else 0.0
    order.dynamic, order.equalising = cab.dynamic_brake * abs(cab.direction), state.equalising


@subroutine
def _move_air(model: TrainModel, now: int, faulty: int) -> None:
    cab, state, pipes = model.cab[0], model.state[0], model.pipes
    for at in range(len(pipes)):
        if model.joints[at].coupled and not (at == faulty and cab.fault_blocked_pipe):
            accelerate_air(pipes[at], pipes[model.joints[at].other])
        else:
            pipes[at].flow = 0.0
    for at in range(len(pipes)):
        pipe = pipes[at]
        if pipe.flow:
            behind = pipes[model.joints[at].other]
            pipe.pressure -= pipe.flow * TICK / pipe.volume
            behind.pressure += pipe.flow * TICK / behind.volume
    for at in range(len(pipes)):
        lose_air(pipes[at], at == faulty and cab.fault_pipe_leak > 0)
    for each in range(len(model.valves)):
        valve = model.valves[each]
        at, valve.feed = valve.vehicle, 0.0
        compress(valve, cab.fault_failed_compressor > 0)
        if at == 0 and state.emergency:
            vent(pipes[at], EMERGENCY_EXHAUST, 0.0)
        elif model.vehicles[at].attached and not (cab.brake_cut_off or pipes[at].venting):
            relay(valve, pipes[at], model.orders[(now - model.motors[at].delay) % len(model.orders)].equalising)


@subroutine
def _test_drive(cab: Record, state: Record, speed: float) -> float:
    """What every axle must give [m/s²] to keep the set speed."""
    if not cab.hold_speed_m_s or cab.brake or state.emergency:
        state.held_acceleration = 0.0
        return 0.0
    state.held_acceleration, wanted = hold_speed(
        state.held_acceleration, cab.hold_speed_m_s - speed, state.dry_friction
    )
    return wanted


@subroutine
def _weak_motor(model: TrainModel, faulty: int) -> int:
    if not model.motors[faulty].rows:
        for at in range(len(model.motors)):
            if model.motors[at].rows:
                return at
    return faulty


@subroutine
def _work_brake(brake: Record, pipe: Record, vehicle: Record, cab: Record, emergency: int, faulty: bool) -> float:
    """Sets its `braking`, and gives the force [N] that it would leave to a blended dynamic brake."""
    sound = 0.0 if faulty and cab.fault_isolated_brake else 1.0
    stuck = STUCK_SHARE if faulty and cab.fault_stuck_brake else 0.0
    blended = 0.0
    if brake.air:
        by_pipe, by_wire = sense_pipe(brake, pipe) if sound else 0.0, 0.0
        if brake.wired and vehicle.attached:
            by_wire = FULL_CYLINDER * (1.0 if emergency else EP_SHARE * cab.brake)
        if brake.blended and not emergency:
            blended = shoe_force(brake, max(by_pipe, by_wire), vehicle.rim_speed)
        if blended:
            # The shoes stay at the wheels, ready to take over.
            left = max(1 - vehicle.retarding / blended, 0.0)
            by_pipe = min(by_pipe, brake.spring + (by_pipe - brake.spring) * left)
            by_wire = min(by_wire, brake.spring + (by_wire - brake.spring) * left)
        held = brake.holding if abs(vehicle.speed) < STANDING and not (cab.power or cab.hold_speed_m_s) else 0.0
        local = FULL_CYLINDER * max(held, brake.independent * cab.independent_brake) * vehicle.attached
        work_cylinder(brake, by_pipe, max(sound * max(by_wire, local), stuck * FULL_CYLINDER))
        brake.force = shoe_force(brake, brake.cylinder, vehicle.rim_speed)
        heat(brake, vehicle.braking * (1 - vehicle.relief) * abs(vehicle.rim_speed), vehicle.speed)
    else:
        hard = pipe.pressure <= LOW_PIPE or (emergency and vehicle.attached)
        wanted = sound * max(cab.brake * vehicle.attached * brake.service, brake.emergency if hard else 0.0)
        brake.force = approach(brake.force, max(wanted, stuck * brake.service), brake.lag)
    parking = brake.parking * (cab.parking_brake if vehicle.attached else brake.hand_brake)
    brake.parked = approach(brake.parked, parking, PARKING_LAG)
    vehicle.braking = max(brake.force, brake.parked)
    return blended


@subroutine
def _resist(vehicle: Record, state: Record, profile: Profile) -> None:
    """A 3D vehicle meets gradients and curves by itself."""
    curvature, roll = bend_at(profile, vehicle.distance)
    vehicle.outside = -vehicle.speed * (vehicle.linear_drag + vehicle.square_drag * abs(vehicle.speed))
    vehicle.friction += vehicle.rolling_resistance
    overturning = overturning_factor(vehicle, curvature, roll, profile.half_spacing) if curvature else 0.0
    state.overturning = max(state.overturning, overturning)
    if not vehicle.in_3d:
        vehicle.slope = rise_at(profile, vehicle.distance + vehicle.slope_ahead)
        vehicle.outside -= (vehicle.mass - vehicle.liquid) * GRAVITY * vehicle.slope
        vehicle.friction += vehicle.curve_resistance * abs(curvature)
        if overturning >= 1 and not vehicle.derailed:
            vehicle.derailed = OVERTURN
        if vehicle.derailed:
            vehicle.drive, vehicle.friction = 0.0, PLOUGHING * vehicle.mass * GRAVITY
    state.derailment = state.derailment or vehicle.derailed
