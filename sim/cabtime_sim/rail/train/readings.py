"""What is measured on the train as a whole, and along it."""

from cabtime_core.declaration import Channel
from cabtime_core.rail.conditions import POWER_CUTS
from cabtime_core.rail.derailment import MODES
from cabtime_core.rail.train import sections
from cabtime_core.units import Floats
from cabtime_sim.compiled import REAL, Record, Records, record, subroutine
from cabtime_sim.kernel import kernel
from cabtime_sim.rail.train.brakes import AMBIENT_C
from cabtime_sim.rail.train.model import TrainModel
from cabtime_sim.rail.train.profile import stand


def _numbered(names: tuple[str, ...]) -> str:
    return ", ".join(f"{number} {name}" for number, name in enumerate(names))


CHANNELS = (
    Channel("speed_m_s", "m/s", "Speed of the driver's vehicle along the line"),
    Channel("distance_m", "m", "Distance of its front along the line; it counts on round a loop"),
    Channel("acceleration_m_s2", "m/s²", "Its acceleration along the line"),
    Channel("derailed", "", "1 once any vehicle has left the rails"),
    Channel("derailment_mode", "", f"How the first did: {_numbered(MODES)}"),
    Channel("tractive_effort_n", "N", "Force of all motors at the wheels' rims"),
    Channel("brake_effort_n", "N", "Force that all friction brakes can hold at the wheels' rims"),
    Channel("dynamic_brake_effort_n", "N", "Force of all dynamic brakes at the wheels' rims"),
    Channel("power_cut", "", f"Why the motors may give nothing: {_numbered(POWER_CUTS)}"),
    Channel("train_front_m", "m", "Distance of the front of all that is coupled to the driver's vehicle"),
    Channel("train_rear_m", "m", "Distance of its rear"),
    Channel("train_length_m", "m", "Its length"),
    Channel("vehicles_coupled", "", "Its vehicles, with the driver's"),
    Channel("parted", "", "1 while a coupler is broken"),
    Channel("impacts", "", "How often loose vehicles have met each other or a buffer stop"),
    Channel("impact_speed_m_s", "m/s", "The speed at which they last did"),
    Channel("coupler_tension_n", "N", "Highest tension in any coupler since the last sample"),
    Channel("coupler_compression_n", "N", "Highest compression in any coupler since the last sample"),
    Channel("overturning_factor", "", "Highest speed over overturning speed of any vehicle since the last sample"),
    Channel("wheel_slip_m_s", "m/s", "Worst slip of any vehicle's wheels: positive in spin, negative in slide"),
    Channel("adhesion", "", "Friction between the driver's vehicle and the rails"),
    Channel("brake_pipe_pa", "Pa", "Brake pipe at the driver's vehicle"),
    Channel("tail_pipe_pa", "Pa", "Brake pipe at the last vehicle"),
    Channel("equalising_reservoir_pa", "Pa", "Equalising reservoir"),
    Channel("main_reservoir_pa", "Pa", "Main reservoir"),
    Channel("brake_cylinder_pa", "Pa", "Brake cylinder of the driver's vehicle"),
    Channel("tail_cylinder_pa", "Pa", "Brake cylinder of the last vehicle"),
    Channel("highest_cylinder_pa", "Pa", "Fullest brake cylinder of the train"),
    Channel("least_auxiliary_pa", "Pa", "Emptiest auxiliary reservoir of the train"),
    Channel("pipe_flow_m3_s", "m³/s", "Free air that the driver's valve feeds into the pipe"),
    Channel("compressor", "", "1 while it runs"),
    Channel("shoe_temperature_c", "°C", "Hottest brake shoes of the train"),
    Channel("motor_current_a", "A", "In a motor of the first powered vehicle; negative in braking"),
    Channel("engine_speed_rad_s", "rad/s", "Of its diesel engine"),
    Channel("energy_drawn_j", "J", "From the wire, or from the engines' shafts, for traction"),
    Channel("energy_recovered_j", "J", "Fed back into the wire"),
    Channel("fuel_used_kg", "kg", "By all engines"),
    Channel("surge_m", "m", "Largest shift of a tank's liquid, forwards"),
)
READINGS = record(**dict.fromkeys((channel.name for channel in CHANNELS), REAL))

SECTION_CHANNELS = (
    Channel("coupler_n", "N", "largest force in a coupler behind; tension is positive"),
    Channel("pipe_pa", "Pa", "mean pressure in the brake pipe"),
    Channel("cylinder_pa", "Pa", "mean pressure in the brake cylinders"),
)
PER_SECTION = len(SECTION_CHANNELS)


def channels_along(vehicles: int) -> list[Channel]:
    """In the order of `measure`'s `along`."""
    return [
        Channel(f"section_{number}_{item.name}", item.unit, f"Vehicles {span.start + 1} to {span.stop}: {item.meaning}")
        for number, span in enumerate(sections(vehicles), 1)
        for item in SECTION_CHANNELS
    ] + [
        Channel(f"vehicle_{number}_behind_m", "m", f"How far the middle of vehicle {number} is behind distance_m")
        for number in range(2, vehicles + 1)
    ]


@kernel
def measure(model: TrainModel, readings: Records, along: Floats, pose: Floats) -> None:
    """Fills in the channels, and the pose of the driver's vehicle if that is 1D."""
    read, state, first = readings[0], model.state[0], model.vehicles[0]
    head, tail, valve = model.vehicles[state.head], model.vehicles[state.tail], model.valves[0]
    read.speed_m_s, read.distance_m = first.speed, first.distance + first.length / 2
    read.acceleration_m_s2, read.adhesion, read.power_cut = state.acceleration, first.adhesion, state.power_cut
    read.derailed, read.derailment_mode = state.derailment > 0, state.derailment
    read.train_front_m, read.train_rear_m = head.distance + head.length / 2, tail.distance - tail.length / 2
    read.train_length_m, read.vehicles_coupled = read.train_front_m - read.train_rear_m, state.count
    read.parted, read.impacts, read.impact_speed_m_s = state.parted, state.impacts, state.impact_speed
    read.coupler_tension_n, read.coupler_compression_n = state.tension, state.compression
    read.overturning_factor, read.equalising_reservoir_pa = state.overturning, state.equalising
    read.brake_pipe_pa, read.tail_pipe_pa = model.pipes[0].pressure, model.pipes[state.tail].pressure
    read.brake_cylinder_pa, read.tail_cylinder_pa = model.brakes[0].cylinder, model.brakes[state.tail].cylinder
    read.main_reservoir_pa, read.pipe_flow_m3_s, read.compressor = valve.main, valve.feed, valve.running
    _sum_up(model, read)
    _measure_along(model, read.distance_m, along)
    if not first.in_3d:
        stand(pose, first, state.supports, model.profile)


@subroutine
def _sum_up(model: TrainModel, read: Record) -> None:
    read.tractive_effort_n = read.brake_effort_n = read.dynamic_brake_effort_n = read.highest_cylinder_pa = 0.0
    read.energy_drawn_j = read.energy_recovered_j = read.fuel_used_kg = read.wheel_slip_m_s = read.surge_m = 0.0
    read.least_auxiliary_pa, read.shoe_temperature_c = model.brakes[0].auxiliary, AMBIENT_C
    for at in range(len(model.vehicles) - 1, -1, -1):
        vehicle, brake, motor = model.vehicles[at], model.brakes[at], model.motors[at]
        read.energy_drawn_j += motor.drawn
        read.energy_recovered_j += motor.recovered
        read.fuel_used_kg += motor.fuel
        if not vehicle.attached:
            continue
        given = 1 - vehicle.relief
        read.tractive_effort_n += vehicle.effort * given
        read.brake_effort_n += vehicle.braking * given
        read.dynamic_brake_effort_n += vehicle.retarding * given
        read.highest_cylinder_pa = max(read.highest_cylinder_pa, brake.cylinder)
        read.least_auxiliary_pa = min(read.least_auxiliary_pa, brake.auxiliary)
        read.shoe_temperature_c = max(read.shoe_temperature_c, brake.temperature_c)
        if abs(vehicle.slip) > abs(read.wheel_slip_m_s):
            read.wheel_slip_m_s = abs(vehicle.slip) * (1 if abs(vehicle.rim_speed) > abs(vehicle.speed) else -1)
        if abs(vehicle.surge) > abs(read.surge_m):
            read.surge_m = vehicle.surge
        if motor.rows:
            read.motor_current_a = (abs(vehicle.effort) - vehicle.retarding) * given * motor.current_per_newton
            read.engine_speed_rad_s = motor.engine_speed


@subroutine
def _measure_along(model: TrainModel, front: float, along: Floats) -> None:
    """Rounded to 100 N, 100 Pa and 1 mm, so that a log of many vehicles packs well."""
    vehicles = len(model.vehicles)
    count = (len(along) - vehicles + 1) // PER_SECTION
    for section in range(count):
        start, stop = vehicles * section // count, vehicles * (section + 1) // count
        force = pipe = cylinder = 0.0
        for at in range(start, stop):
            force = model.joints[at].force if abs(model.joints[at].force) > abs(force) else force
            pipe, cylinder = pipe + model.pipes[at].pressure, cylinder + model.brakes[at].cylinder
        along[PER_SECTION * section] = 100 * round(force / 100)
        along[PER_SECTION * section + 1] = 100 * round(pipe / (stop - start) / 100)
        along[PER_SECTION * section + 2] = 100 * round(cylinder / (stop - start) / 100)
    for at in range(1, vehicles):
        along[PER_SECTION * count + at - 1] = round((front - model.vehicles[at].distance) * 1000) / 1000
