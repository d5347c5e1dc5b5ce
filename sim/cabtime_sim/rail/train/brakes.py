"""One vehicle's brake: distributor, auxiliary reservoir, cylinder, rigging and shoes.

A graduated distributor sets its cylinder by how far the pipe is below a control reservoir. A direct-release one lets
air from the auxiliary reservoir into the cylinder until that reservoir is down to the pipe's pressure, and lets all
of it go once the pipe rises. If it is applied again before the reservoir has refilled, it has less to give.

    shoe force = efficiency × ratio × (pressure × piston − spring)        m c dT/dt = F v − cooling
"""

from cabtime_core.rail.brakes import BAR, FULL_CYLINDER, FULL_REDUCTION
from cabtime_sim.compiled import REAL, WHOLE, Record, record, subroutine
from cabtime_sim.rail.train.pipe import through
from cabtime_sim.rail.train.vehicles import TICK, approach
from cabtime_sim.vectors import clamp

# Chokes are given as the time [s] in which their first flow would pass a volume's worth of air. As on a real
# distributor, they are sized to the cylinder so that it fills and empties in the middle of the UIC's times.
CHOKES = {"P": (5.8, 13.5), "G": (38.0, 41.0)}
WIRED_FILL, WIRED_RELEASE = 2.5, 1.5
AUXILIARY_FEED = {"graduated": 60.0, "direct": 120.0}

# Up to this pressure [Pa], a cylinder fills as if by wire, to bring the shoes to the wheels.
INSHOT = 0.4 * BAR

# A distributor applies at this fall of the pipe. A graduated one lets go once the fall is less than the second, and a
# direct one once the pipe is the third above its auxiliary reservoir [Pa].
SENSITIVITY, GRADUATED_RELEASE, DIRECT_RELEASE = 0.25 * BAR, 0.15 * BAR, 0.15 * BAR
# A released distributor's reference follows the pipe with this lag [s], so that a slow leak applies nothing.
INSENSITIVITY = 30.0

# As it applies, it takes a gulp of the pipe's air into a chamber of this share of the pipe's volume, and so passes
# the application on. The chamber fills, and after a release empties, with these lags [s].
QUICK_SERVICE, GULP, CHAMBER_EMPTYING = 0.07, 0.1, 3.0
# A direct-release one passes a release on in the same way, from a reservoir of this share that it keeps charged.
QUICK_RELEASE = 0.3

# A direct brake goes to emergency, and motors are cut, where the pipe is below this [Pa].
LOW_PIPE = 2.8 * BAR

STUCK_SHARE = 0.5
PARKING_LAG = 1.0  # s

# Estimates. Shoes and rims cool with this time constant [s] at a stand, and twice as fast at this speed [m/s].
AMBIENT_C, STEEL_HEAT, COOLING_TIME, COOLING_SPEED = 20.0, 470.0, 6000.0, 4.0
# Friction falls evenly over this many kelvins above the shoes' limit, to this share.
FADE_RANGE, FADED = 300.0, 0.4

BRAKE = record(
    air=WHOLE,
    graduated=WHOLE,
    independent=WHOLE,
    wired=WHOLE,
    blended=WHOLE,
    holding=REAL,
    fill_time=REAL,
    release_time=REAL,
    feed_time=REAL,
    auxiliary_volume=REAL,
    cylinder_volume=REAL,
    spring=REAL,  # as a pressure
    shoe_area=REAL,
    standing_friction=REAL,
    fast_friction=REAL,
    halfway_speed=REAL,
    fade_c=REAL,
    heat_capacity=REAL,
    service=REAL,  # a direct brake's efforts
    emergency=REAL,
    lag=REAL,
    parking=REAL,
    applied=WHOLE,
    control=REAL,
    auxiliary=REAL,
    chamber=REAL,
    booster=REAL,
    cylinder=REAL,
    by_wire=WHOLE,  # whether the cylinder was last filled so
    temperature_c=REAL,
    force=REAL,
    hand_brake=WHOLE,  # left on by a shunter
    parked=REAL,
)


@subroutine
def sense_pipe(brake: Record, pipe: Record) -> float:
    """Works the distributor, and gives the cylinder pressure that it asks for."""
    fall = (brake.control if brake.graduated else brake.auxiliary) - pipe.pressure
    if brake.applied:
        brake.applied = fall > (GRADUATED_RELEASE if brake.graduated else -DIRECT_RELEASE)
    else:
        brake.applied = fall > SENSITIVITY
    if brake.graduated or not brake.applied:
        _recharge(brake, pipe)
    if not brake.applied:
        brake.chamber = approach(brake.chamber, 0.0, CHAMBER_EMPTYING)
        if not brake.graduated:
            _boost(brake, pipe)
        return 0.0
    gulp = max(pipe.pressure - brake.chamber, 0.0) * TICK / GULP
    brake.chamber += gulp
    pipe.pressure -= gulp * QUICK_SERVICE
    if not brake.graduated:
        return FULL_CYLINDER if fall > 0 else brake.cylinder
    return FULL_CYLINDER * clamp(fall / FULL_REDUCTION, 0.0, 1.0)


@subroutine
def _boost(brake: Record, pipe: Record) -> None:
    """Only while the cylinder is emptying does its reservoir give air back quickly."""
    spare = brake.booster - pipe.pressure
    fall = spare * TICK / (GULP if spare > 0 and brake.cylinder > INSHOT else INSENSITIVITY)
    brake.booster -= fall
    pipe.pressure += fall * QUICK_RELEASE


@subroutine
def _recharge(brake: Record, pipe: Record) -> None:
    ratio, lacking = brake.auxiliary_volume / pipe.volume, pipe.pressure - brake.auxiliary
    rise = min(through(pipe.pressure, brake.auxiliary) * TICK / brake.feed_time, max(lacking, 0.0) / (1 + ratio))
    if not brake.graduated:
        rise += min(lacking, 0.0) * TICK / INSENSITIVITY
    brake.auxiliary += rise
    pipe.pressure -= rise * ratio
    if not brake.applied:
        brake.control += (pipe.pressure - brake.control) * TICK / INSENSITIVITY


@subroutine
def work_cylinder(brake: Record, by_pipe: float, by_wire: float) -> None:
    """Fills it from the auxiliary reservoir, or vents it, towards the higher of two pressures."""
    wanted = max(by_pipe, by_wire)
    if wanted:
        brake.by_wire = by_wire >= by_pipe
    if wanted < brake.cylinder:
        fall = through(brake.cylinder, 0.0) * TICK / (WIRED_RELEASE if brake.by_wire else brake.release_time)
        brake.cylinder = max(brake.cylinder - fall, wanted)
    elif wanted > brake.cylinder:
        ratio, quick = brake.cylinder_volume / brake.auxiliary_volume, brake.cylinder < max(by_wire, INSHOT)
        rise = through(brake.auxiliary, brake.cylinder) * TICK / (WIRED_FILL if quick else brake.fill_time)
        rise = min(rise, wanted - brake.cylinder, max(brake.auxiliary - brake.cylinder, 0.0) / (1 + ratio))
        brake.cylinder += rise
        brake.auxiliary -= rise * ratio


@subroutine
def shoe_force(brake: Record, pressure: float, rim_speed: float) -> float:
    """At the rims [N], for a pressure in the cylinder."""
    if pressure <= brake.spring:
        return 0.0
    extra = (brake.standing_friction - brake.fast_friction) / (1 + abs(rim_speed) / brake.halfway_speed)
    fade = 1 - (1 - FADED) * clamp((brake.temperature_c - brake.fade_c) / FADE_RANGE, 0.0, 1.0)
    return (brake.fast_friction + extra) * fade * brake.shoe_area * (pressure - brake.spring)


@subroutine
def heat(brake: Record, power: float, speed: float) -> None:
    cooling = (brake.temperature_c - AMBIENT_C) * (1 + abs(speed) / COOLING_SPEED) / COOLING_TIME
    brake.temperature_c += (power / brake.heat_capacity - cooling) * TICK
