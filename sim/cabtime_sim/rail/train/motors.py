"""Motors: effort from a table by handle and speed, the dynamic brake, and what they draw and give back."""

from cabtime_core.rail.traction import GOVERNOR_BAND_KMH
from cabtime_core.units import GRAVITY, KMH, Floats
from cabtime_sim.compiled import REAL, WHOLE, Record, record, subroutine
from cabtime_sim.rail.train.vehicles import TICK, approach
from cabtime_sim.vectors import clamp

# Between the columns of the efforts' table [m/s]. Its rows are evenly spaced places of a handle.
SPEED_SPACING = 0.25 * KMH

ENGINE_LAG = 2.0  # s

# Holding a speed: the loop's natural frequency [rad/s], and the share of the adhesion that it may use.
HOLD_FREQUENCY, HOLD_ADHESION = 1.0, 0.4

MOTOR = record(
    rows=WHOLE,  # in the efforts' table; none on a vehicle without motors
    first_row=WHOLE,
    dynamic_rows=WHOLE,
    first_dynamic_row=WHOLE,
    delay=WHOLE,  # in ticks
    lag=REAL,
    dynamic_lag=REAL,
    top_speed=REAL,
    current_per_newton=REAL,
    efficiency=REAL,
    idle_speed=REAL,  # 0 without an engine
    full_speed=REAL,
    idle_fuel=REAL,
    fuel_per_joule=REAL,
    engine_speed=REAL,
    drawn=REAL,
    recovered=REAL,
    fuel=REAL,
)


@subroutine
def _look_up(efforts: Floats, first: int, rows: int, handle: float, speed: float) -> float:
    down, across = handle * (rows - 1), min(speed / SPEED_SPACING, efforts.shape[1] - 1.0)
    row, column = min(int(down), rows - 2), min(int(across), efforts.shape[1] - 2)
    down, across, row = down - row, across - column, first + row
    lower = efforts[row, column] + across * (efforts[row, column + 1] - efforts[row, column])
    upper = efforts[row + 1, column] + across * (efforts[row + 1, column + 1] - efforts[row + 1, column])
    return lower + down * (upper - lower)


@subroutine
def pull(motor: Record, vehicle: Record, efforts: Floats, handle: float, health: float) -> None:
    """`handle` is negative in reverse, and `health` is the share of the motors that work."""
    speed = abs(vehicle.rim_speed)
    wanted = _look_up(efforts, motor.first_row, motor.rows, abs(handle), speed)
    wanted *= health * clamp((motor.top_speed - speed) / (GOVERNOR_BAND_KMH * KMH), 0.0, 1.0)
    vehicle.effort = approach(vehicle.effort, wanted if handle > 0 else -wanted, motor.lag)
    turning = motor.idle_speed + abs(handle) * (motor.full_speed - motor.idle_speed)
    motor.engine_speed = approach(motor.engine_speed, turning, ENGINE_LAG)


@subroutine
def retard(motor: Record, vehicle: Record, efforts: Floats, handle: float, blended: float, health: float) -> None:
    """Works the dynamic brake by its handle, or to give as much as it can of a `blended` force [N]."""
    first, rows, speed = motor.first_dynamic_row, motor.dynamic_rows, abs(vehicle.rim_speed)
    most = health * _look_up(efforts, first, rows, 1.0, speed)
    wanted = max(health * _look_up(efforts, first, rows, handle, speed), min(blended, most))
    vehicle.retarding = min(approach(vehicle.retarding, wanted, motor.dynamic_lag), max(wanted, most))


@subroutine
def meter(motor: Record, vehicle: Record) -> None:
    travel = abs(vehicle.rim_speed) * (1 - vehicle.relief) * TICK
    drawn = abs(vehicle.effort) * travel / motor.efficiency
    motor.drawn += drawn
    motor.fuel += motor.idle_fuel * TICK + motor.fuel_per_joule * drawn
    if not motor.idle_speed:
        motor.recovered += vehicle.retarding * travel * motor.efficiency


@subroutine
def hold_speed(integral: float, error: float, friction: float) -> tuple[float, float]:
    """A critically damped PI controller: its integral part, and what every axle must give [m/s²]."""
    wanted, most = integral + 2 * HOLD_FREQUENCY * error, HOLD_ADHESION * friction * GRAVITY
    if abs(wanted) < most:
        integral += HOLD_FREQUENCY * HOLD_FREQUENCY * error * TICK
    return integral, clamp(wanted, -most, most)
