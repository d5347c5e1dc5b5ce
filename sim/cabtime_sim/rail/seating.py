"""Sets a wheelset down on its rails, and the frames and bodies on their wheelsets."""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.spatial.transform import Rotation

from cabtime_core.units import Floats
from cabtime_sim.compiled import Record
from cabtime_sim.rail.contact import Touch, touch
from cabtime_sim.rail.contact_table import FLANGE, LEAST_OFFSET, MOST_OFFSET, TREAD, spot
from cabtime_sim.rail.track import Section
from cabtime_sim.rail.wheelset import attitude_of

# A wheelset on the tip of one flange rolls less than this [rad], even on a narrow gauge.
MOST_SEATED_ROLL = 0.12
# A centred wheel that sits lower than this [m] is on the corner of its rail.
LOWEST_TREAD = -0.01


def seat(axle: Record, table: Floats, section: Section) -> tuple[Touch, Touch]:
    """Finds the height and roll at which both wheels carry `axle.wheel_load`, and gives their contacts, left first."""

    def contacts() -> list[tuple[float, Touch]]:
        """For each wheel, the contact that would lift it most, and by how much."""
        attitude = attitude_of(axle)
        wheels = (
            [touch(table, zone, axle, attitude, side, rail, section.bend) for zone in (TREAD, FLANGE)]
            for side, rail in ((1.0, section.left), (-1.0, section.right))
        )
        return [max((_lift(found, axle.wheel_load), found) for found in wheel) for wheel in wheels]

    def tilt(roll: float) -> float:
        axle.roll = roll
        (left, _), (right, _) = contacts()
        return left - right

    axle.z = axle.radius
    # Search outwards from level: a steep flange gives further solutions at larger rolls.
    near, far = 0.0, math.copysign(1e-3, tilt(0.0))
    while tilt(far) * far > 0 and abs(far) < MOST_SEATED_ROLL:
        near, far = far, 2 * far
    axle.roll = brentq(tilt, near, far, xtol=1e-11) if tilt(far) * far <= 0 else 0.0
    axle.z += max(contacts())[0]
    (_, left), (_, right) = contacts()
    return left, right


def _lift(found: Touch, load: float) -> float:
    cosine = 1 / math.hypot(1, found.spot.slope)
    return (found.approach - (load / cosine / found.spot.stiffness) ** (2 / 3)) / cosine


def rest_on(part: Record, front: Record, rear: Record, height: float) -> None:
    """Lays a part across two others, its centre `height` [m] above theirs, and moving with them."""
    span = front.position - rear.position
    forward = span / np.linalg.norm(span)
    up = np.cross(forward, Rotation.from_quat([front.orientation, rear.orientation]).apply((0, 1, 0)).sum(axis=0))
    up /= np.linalg.norm(up)
    part.orientation = Rotation.from_matrix(np.column_stack([forward, np.cross(up, forward), up])).as_quat()
    part.position = (front.position + rear.position) / 2 + height * up
    part.velocity = (front.velocity + rear.velocity) / 2
    part.spin = np.cross(span, front.velocity - rear.velocity) / (span @ span)


def misfit(table: Floats, offset: float) -> str:
    """What is wrong, if anything, with a centred wheel whose tape circle is `offset` [m] beyond the gauge face."""
    tread, flange = (spot(table, zone, offset, 0.0, 0.0).height for zone in (TREAD, FLANGE))
    if offset > MOST_OFFSET or flange > tread:
        return "the flanges ride on the rails"
    if offset < LEAST_OFFSET or tread < LOWEST_TREAD:
        return "the wheels drop between the rails"
    return ""
