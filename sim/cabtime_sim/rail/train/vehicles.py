"""A vehicle as a mass on the line, with dry friction, a liquid that surges, and buffer stops to run into.

Distances and speeds are along the line, and forces are positive forwards. Whatever changes slowly is worked out once
a TICK, and left in `outside`, `drive` and `friction` for the steps between.
"""

import math

from cabtime_core.units import GRAVITY, STEP
from cabtime_sim.compiled import REAL, WHOLE, Record, record, subroutine
from cabtime_sim.vectors import clamp

STEPS_PER_TICK = 10
TICK = STEPS_PER_TICK * STEP

NOBODY = -1
MOST_AXLES = 4

# A lag is over within this much of its end, in its own SI unit.
ARRIVED = 1e-3

# Slower than this [m/s], a train counts as standing.
STANDING = 0.05

# A buffer stop gives at this rate [N/m], and for good: it springs back only as stiffly as a vehicle's frame [N/m].
STOP_RATE, FRAME_RATE = 1e7, 1e9

# Of critical, for a tank with a few baffles. Past its free travel, the liquid piles up this much more stiffly.
SURGE_DAMPING, PILING_UP = 0.04, 10.0

VEHICLE = record(
    distance=REAL,  # of its middle
    speed=REAL,
    length=REAL,
    inertia=REAL,  # what accelerates with it now: not the surging liquid, nor wheels that slip
    outside=REAL,  # gravity and air
    drive=REAL,  # of the rails on it; in 3D, of the motors on its rims
    friction=REAL,  # the most that opposes its motion; in 3D, its wheels' turning
    front_pull=REAL,  # tensions in its couplers
    rear_pull=REAL,
    stop_force=REAL,
    stop_ahead=REAL,  # where its ends meet buffer stops
    stop_behind=REAL,
    in_3d=WHOLE,  # then the 3D model sets its distance, speed and rims
    clear=WHOLE,  # a 3D wreck that lies beside the line
    liquid=REAL,  # the mass that surges
    surge=REAL,  # that mass's place ahead of the middle
    surge_speed=REAL,
    surge_frequency=REAL,
    surge_travel=REAL,
    slope=REAL,
    mass=REAL,
    rotating=REAL,  # what its wheels' spin adds to that
    stiffest=REAL,  # the stiffest spring that a step can follow on it
    centre_height=REAL,
    rolling_resistance=REAL,
    linear_drag=REAL,
    square_drag=REAL,
    curve_resistance=REAL,  # times the curvature
    slope_ahead=REAL,  # how far ahead of its middle it feels the gradient
    left=REAL,  # of the line, as on another road
    yaw=REAL,
    rail=WHOLE,  # its state there
    ahead=WHOLE,  # the vehicle that is coupled to its front
    attached=WHOLE,  # whether it hangs together with the driver's
    derailed=WHOLE,
    effort=REAL,  # at the rims: of the motors, of the dynamic brake, and of the shoes
    retarding=REAL,
    braking=REAL,
    driven_share=REAL,
    sanders=WHOLE,
    protected=WHOLE,  # against spin and slide
    relief=REAL,  # the share of those forces that the protection takes away
    adhesion=REAL,
    rim_speed=REAL,
    slip=REAL,
    axles=WHOLE,
    rims=f"{MOST_AXLES}f8",  # in 3D, each axle has its own rim speed and adhesion
    adhesions=f"{MOST_AXLES}f8",
)


@subroutine
def towards_zero(value: float, change: float) -> float:
    return value - clamp(value, -change, change)


@subroutine
def approach(value: float, wanted: float, lag: float) -> float:
    """A tick of a first-order lag [s]. It does arrive, as ever smaller numbers are slow to work with and to store."""
    return wanted if abs(wanted - value) < ARRIVED else value + (wanted - value) * TICK / lag


@subroutine
def meet_stops(vehicle: Record) -> bool:
    """True as it first touches one. The force grows only by its own motion, so a stop may be moved at any time."""
    into_ahead = vehicle.distance + vehicle.length / 2 - vehicle.stop_ahead
    into_behind = vehicle.stop_behind - vehicle.distance + vehicle.length / 2
    if (into_ahead <= 0 and into_behind <= 0) or vehicle.clear:
        vehicle.stop_force = 0.0
        return False
    depth, travel = max(into_ahead, into_behind), vehicle.speed * STEP
    way = 1.0 if into_ahead > 0 else -1.0
    before = -way * vehicle.stop_force
    force = clamp(before + min(FRAME_RATE, vehicle.stiffest) * way * travel, 0.0, STOP_RATE * depth)
    vehicle.stop_force = -way * force
    return before == 0 and 0 < depth <= 2 * way * travel


@subroutine
def move(vehicle: Record) -> None:
    """One step of the semi-implicit Euler method. Friction gives just the impulse that stops it, if it can."""
    force = vehicle.outside + vehicle.drive + vehicle.front_pull - vehicle.rear_pull + vehicle.stop_force
    if vehicle.liquid:
        force += _surge(vehicle)
    gain = STEP / vehicle.inertia
    vehicle.speed = towards_zero(vehicle.speed + force * gain, vehicle.friction * gain)
    vehicle.distance += vehicle.speed * STEP


@subroutine
def _surge(vehicle: Record) -> float:
    """The liquid's first mode, as a mass on a spring. Gives its force on the tank."""
    relative, frequency = vehicle.surge_speed - vehicle.speed, vehicle.surge_frequency
    vehicle.surge += relative * STEP
    piled = towards_zero(vehicle.surge, vehicle.surge_travel)
    pull = frequency * (frequency * (vehicle.surge + PILING_UP * piled) + 2 * SURGE_DAMPING * relative)
    vehicle.surge_speed -= (pull + GRAVITY * vehicle.slope) * STEP
    return pull * vehicle.liquid


@subroutine
def overturning_factor(vehicle: Record, curvature: float, roll: float, half_spacing: float) -> float:
    """Its speed over √(Rg(h sin θ + l cos θ)/(h cos θ − l sin θ)), at which a rigid vehicle's inner wheels lift."""
    cant, height = -roll * math.copysign(1.0, curvature), vehicle.centre_height
    tipping = max(height - half_spacing * cant, 0.0) / max(height * cant + half_spacing, 1e-3)
    return abs(vehicle.speed) * math.sqrt(abs(curvature) * tipping / GRAVITY)
