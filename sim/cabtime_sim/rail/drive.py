"""Motors, brakes and running resistance: an effort curve and first-order lags, as forces at the wheels' rims."""

import math

from cabtime_core.units import GRAVITY, KMH, STEP
from cabtime_sim.compiled import REAL, VECTOR, WHOLE, Record, record, subroutine
from cabtime_sim.vectors import clamp

AIR_DENSITY = 1.2  # kg/m³

# The effort fades to nothing over this much [m/s] below top speed.
GOVERNOR_BAND = 2 * KMH

# Holding a speed: the loop's natural frequency [rad/s], and the share of the adhesion that it may use.
HOLD_FREQUENCY, HOLD_ADHESION = 1.0, 0.4

CAR = record(
    part=WHOLE,  # its first
    axles=WHOLE,
    mass=REAL,
    size=VECTOR,  # of its body, if it has one
    centre_height=REAL,  # of that box, above the centre of mass
    most_effort=REAL,
    power=REAL,
    top_speed=REAL,
    traction_lag=REAL,
    service=REAL,
    emergency=REAL,
    brake_lag=REAL,
    rolling_resistance=REAL,  # [N]
    drag_area=REAL,
    effort=REAL,
    braking=REAL,
    distance=REAL,  # of its middle
    speed=REAL,
    rim_speed=REAL,  # of its fastest wheels, which is what its motors feel
    derailed=WHOLE,
)

CAB = record(
    power=REAL,
    brake=REAL,
    emergency_brake=REAL,
    direction=REAL,
    hold_speed_m_s=REAL,
    held_acceleration=REAL,  # the integral part of holding a speed
)


@subroutine
def holding_acceleration(cab: Record, speed: float, friction: float) -> float:
    """What every axle must give [m/s²] to keep the set speed: a critically damped PI controller."""
    if not cab.hold_speed_m_s or cab.brake or cab.emergency_brake:
        cab.held_acceleration = 0.0
        return 0.0
    error, most = cab.hold_speed_m_s - speed, HOLD_ADHESION * friction * GRAVITY
    wanted = cab.held_acceleration + 2 * HOLD_FREQUENCY * error
    if abs(wanted) < most:
        cab.held_acceleration += HOLD_FREQUENCY * HOLD_FREQUENCY * error * STEP
    return clamp(wanted, -most, most)


@subroutine
def work_handles(car: Record, cab: Record, holding: float) -> None:
    """Moves the efforts on by one step. Any braking cuts the power."""
    wanted = max(cab.brake * car.service, cab.emergency_brake * car.emergency)
    car.braking += (wanted - car.braking) * STEP / car.brake_lag
    if holding:
        car.effort = holding * car.mass
        return
    available = min(car.most_effort, car.power / max(car.rim_speed, 1e-3))
    governor = clamp((car.top_speed - car.rim_speed) / GOVERNOR_BAND, 0.0, 1.0)
    wanted = 0.0 if cab.brake or cab.emergency_brake else cab.direction * cab.power * available * governor
    car.effort += (wanted - car.effort) * STEP / car.traction_lag


@subroutine
def air_drag(car: Record) -> float:
    """Forwards [N]."""
    return -math.copysign(AIR_DENSITY * car.drag_area * car.speed * car.speed / 2, car.speed)
