"""Friction draft gear, and who is coupled to whom.

Beyond its slack, a joint's force follows the movement stiffly until it meets its loading or its unloading curve, and
then slides along that. So it holds a steady load without creeping, and takes energy out of every blow.
"""

from cabtime_core.rail.derailment import CRUSHED
from cabtime_core.units import STEP, Floats
from cabtime_sim.compiled import REAL, WHOLE, Record, Records, record, subroutine
from cabtime_sim.rail.train.vehicles import NOBODY, STANDING
from cabtime_sim.vectors import clamp

# The columns of the gears' table. Each curve is a run of rows, for two gears in series, whose last is far out.
TRAVEL, LOADING, UNLOADING = range(3)

# Vehicles that are further apart sideways than this [m] pass each other.
SAME_ROAD = 3.0
# A shunter can couple two standing vehicles across this much [m].
REACH = 0.15
# Crushing a joint by this much [m] doubles its resistance, and throws 1D vehicles off the rails.
WRECKING = 0.5

# Each vehicle has one, at its rear.
JOINT = record(
    other=WHOLE,  # the vehicle behind that is coupled to it, or else that it would meet
    coupled=WHOLE,
    broken=WHOLE,
    gap=REAL,
    play=REAL,  # half of its slack
    loose=REAL,  # more, in tension, for having been coupled across a gap
    crushed=REAL,
    stretch=REAL,
    held=REAL,  # the gear's force; tension is positive
    force=REAL,  # with the damping
    highest=REAL,  # and lowest force so far
    lowest=REAL,
    stiffness=REAL,
    damping=REAL,
    breaking=REAL,
    crushing=REAL,
    draw_row=WHOLE,  # of the gears' table: where it last was on each of its curves
    buff_row=WHOLE,
)


@subroutine
def stretch_of(joint: Record, ahead: Record, behind: Record) -> float:
    return ahead.distance - behind.distance - (ahead.length + behind.length) / 2 - joint.gap + joint.crushed


@subroutine
def load_joint(joint: Record, ahead: Record, behind: Record, gears: Floats) -> bool:
    """Finds its force, which may break or crush it. True if two loose ends have just met."""
    stretch, stiffness = stretch_of(joint, ahead, behind), min(joint.stiffness, ahead.stiffest, behind.stiffest)
    moved, was_apart = stretch - joint.stretch, joint.stretch >= -joint.play
    joint.stretch = stretch
    trial, viscous = joint.held + stiffness * moved, min(joint.damping / STEP, stiffness) * moved
    if stretch < -joint.play:
        joint.buff_row, pressed = _gear_force(gears, joint.buff_row, -stretch - joint.play, -trial, stiffness)
        most = joint.crushing * (1 + joint.crushed / WRECKING)
        if pressed > most:
            _crush(joint, ahead, behind, (pressed - most) / stiffness)
        joint.held = -min(pressed, most)
        joint.force = min(joint.held + viscous, 0.0)
        return was_apart and not joint.coupled
    joint.held = joint.force = 0.0
    if joint.coupled and stretch > joint.play + joint.loose:
        travel = stretch - joint.play - joint.loose
        joint.draw_row, joint.held = _gear_force(gears, joint.draw_row, travel, trial, stiffness)
        joint.force = max(joint.held + viscous, 0.0)
        if joint.force > joint.breaking:
            tear(joint, behind)
    return False


@subroutine
def tear(joint: Record, behind: Record) -> None:
    joint.coupled, joint.broken, behind.ahead = 0, 1, NOBODY


@subroutine
def _gear_force(gears: Floats, row: int, travel: float, trial: float, stiffness: float) -> tuple[int, float]:
    while travel < gears[row, TRAVEL]:
        row -= 1
    while travel > gears[row + 1, TRAVEL]:
        row += 1
    along = (travel - gears[row, TRAVEL]) / (gears[row + 1, TRAVEL] - gears[row, TRAVEL])
    low = gears[row, UNLOADING] + along * (gears[row + 1, UNLOADING] - gears[row, UNLOADING])
    high = gears[row, LOADING] + along * (gears[row + 1, LOADING] - gears[row, LOADING])
    return row, min(clamp(trial, low, high), stiffness * travel)


@subroutine
def _crush(joint: Record, ahead: Record, behind: Record, depth: float) -> None:
    joint.crushed += depth
    joint.stretch += depth
    if joint.crushed > WRECKING:
        ahead.derailed = ahead.derailed or CRUSHED * (1 - ahead.in_3d)
        behind.derailed = behind.derailed or CRUSHED * (1 - behind.in_3d)


@subroutine
def find_neighbour(joint: Record, vehicle: Record, vehicles: Records) -> None:
    """Points a loose rear end at the nearest loose front end behind it on its road."""
    nearest = NOBODY
    for at in range(len(vehicles)):
        other = vehicles[at]
        loose_behind = other.ahead == NOBODY and other.distance < vehicle.distance
        nearer = nearest == NOBODY or other.distance > vehicles[nearest].distance
        in_the_way = abs(other.left - vehicle.left) < SAME_ROAD and not (vehicle.clear or other.clear)
        if loose_behind and nearer and in_the_way:
            nearest = at
    if nearest != joint.other:
        joint.other, joint.held, joint.force, joint.crushed = nearest, 0.0, 0.0, 0.0
        if nearest != NOBODY:
            # Where two roads run together, the ends may overlap already: one has struck the other's side.
            joint.stretch = stretch_of(joint, vehicle, vehicles[nearest])
            _crush(joint, vehicle, vehicles[nearest], max(-joint.stretch - joint.play - REACH, 0.0))


@subroutine
def can_couple(joint: Record, ahead: Record, behind: Record) -> bool:
    standing = abs(ahead.speed - behind.speed) < STANDING / 5
    return joint.stretch < (REACH if standing else -joint.play) and ahead.attached != behind.attached
