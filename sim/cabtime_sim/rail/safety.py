"""Watches the wheels: their forces, and whether they have left the rails. It changes nothing that moves."""

from cabtime_core.rail.derailment import DROP, END_OF_TRACK, FLANGE_CLIMB, NONE, OVERTURN
from cabtime_core.units import MM, STEP
from cabtime_sim.compiled import REAL, VECTOR, Record, record, subroutine
from cabtime_sim.rail.contact import tape_circle
from cabtime_sim.rail.contact_table import LEAST_OFFSET
from cabtime_sim.rail.track import Section, Spline
from cabtime_sim.vectors import Quat, add, add_scaled, dot, rotate, store, sub, vec

# Wheel forces are smoothed over this time [s], as on a measuring wheelset: a single knock derails nothing.
FORCE_LAG = 0.02
# A wheel with less than this share of its load has no L/V worth the name.
LEAST_LOAD = 0.02

# With the tape circle this far past the gauge face, the flange's tip is on top of the rail.
CLIMBED_OFFSET = 72 * MM
# A wheel this far below the top has dropped off; one this far above has been lifted by more than any flange.
DROPPED, LIFTED = -40 * MM, 60 * MM
# No vehicle is followed further over than this [rad]; its inner wheels are then 0.3 m in the air.
OVERTURNED_ROLL = 0.2

# The force is on the wheel, in the line's frame. Wear is the friction's power at the flange [W].
WHEEL = record(force=VECTOR, l_over_v=REAL, wear=REAL)


@subroutine
def weigh(wheel: Record, tread: Record, flange: Record, attitude: Quat, side: float, rest_load: float) -> None:
    force = rotate(attitude, add(vec(tread.force), vec(flange.force)))
    store(wheel.force, add_scaled(vec(wheel.force), sub(force, vec(wheel.force)), STEP / FORCE_LAG))
    wheel.l_over_v = -side * wheel.force[1] / max(wheel.force[2], LEAST_LOAD * rest_load)
    wheel.wear += (max(-dot(vec(flange.force), vec(flange.slip)), 0.0) - wheel.wear) * STEP / FORCE_LAG


@subroutine
def derailment(axle: Record, attitude: Quat, section: Section, spline: Spline) -> int:
    """The mode in which this wheelset has left the rails, if it has."""
    if not spline.closed and not axle.radius <= axle.distance <= spline.length - axle.radius:
        return END_OF_TRACK
    left_offset, left_height = tape_circle(axle, attitude, 1.0, section.left)
    right_offset, right_height = tape_circle(axle, attitude, -1.0, section.right)
    if abs(axle.roll) > OVERTURNED_ROLL:
        return OVERTURN
    if max(left_offset, right_offset) > CLIMBED_OFFSET:
        inner_height = right_height if left_offset > right_offset else left_height
        return OVERTURN if inner_height > LIFTED else FLANGE_CLIMB
    if min(left_offset, right_offset) < LEAST_OFFSET or min(left_height, right_height) < DROPPED:
        return DROP
    return NONE
