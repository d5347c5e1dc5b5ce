"""Finds the units, axes and origin of a measured profile from its shape, and brings it to those of `shapes`."""

import math

import numpy as np

from cabtime_core.rail import shapes
from cabtime_core.rail.outlines import inner_face, lengths_along, resampled, seen_from_above
from cabtime_core.spec import Fault
from cabtime_core.units import Floats

MM_PER_UNIT = (0.001, 1.0, 10.0, 25.4, 1000.0)
USUAL_WHEEL_WIDTH_MM, USUAL_HEAD_WIDTH_MM = 130.0, 70.0
NARROWEST_HEAD_MM, WIDEST_HEAD_MM = 35.0, 90.0
GAUGE_DEPTH_MM = 14.0  # below the top of the rail

# The path through the points of a true outline is at most this many times its width.
MOST_WINDING = 6.0
# Its ends are at least this share of its size apart.
LEAST_OPENING = 0.05
# The profile may be this much narrower or wider than usual, in the unit that suits it best.
MOST_WIDTH_RATIO = 2.5
# A flange's back counts as measured where the points reach this far down from its tip, and as upright at twice that.
MEASURED_BACK_MM = 10.0
# Where it is not, the back lies this far behind the tip, as on the S1002, unless the file's origin says otherwise.
USUAL_TIP_MM, MOST_UNMEASURED_MM = 15.0, 20.0
# An origin this close to the measured back is the back.
BACK_TOLERANCE_MM = 1.0
# A wheel differs from the S1002 by less than this, on average, however worn; a rail or a wheel upside down by more.
MOST_MISFIT_MM = 5.0
LOWEST_FLANGE_MM = 12.0
# An outline that is flatter than this is a tread without a flange.
STEEPEST_TREAD = 0.3
# A rail whose two shoulders differ by less than this is symmetric.
SHOULDER_MM, LEAST_ASYMMETRY_MM = 24.0, 0.1
# A gauge face that stops this far above the gauge point is continued down to it.
MOST_MISSING_FACE_MM = 2.0


def align_wheel(points: Floats) -> Floats:
    points = _in_millimetres(points, USUAL_WHEEL_WIDTH_MM)
    if _is_bare_tread(points):
        wheel = _rising(points)
        wheel = wheel * (1, -1 if wheel[-1, 1] > wheel[0, 1] else 1) - (wheel[[0, -1], 0].mean(), 0)
    else:
        wheel = min((_rising(points * (y, z)) for y in (1, -1) for z in (1, -1)), key=_wheel_misfit)
        if _wheel_misfit(wheel) > MOST_MISFIT_MM:
            raise Fault("the points do not outline a wheel", "Give the tread and the flange; name the wheel first.")
        wheel = wheel - (_flange_back(wheel) + shapes.TAPE_CIRCLE_MM, 0)
    return wheel - (0, np.interp(0, *seen_from_above(wheel).T))


def align_rail(points: Floats) -> Floats:
    """Keeps whatever inclination the rail was measured with."""
    points = _in_millimetres(points, USUAL_HEAD_WIDTH_MM)
    middle = resampled(points, 1.0)
    if middle[len(middle) // 2, 1] < points[[0, -1], 1].mean():
        points = points * (1, -1)
    head, mirrored = _rising(points), _rising(points * (-1, 1))
    head = mirrored if _gauge_side_is_outwards(head, mirrored) else head
    missing = GAUGE_DEPTH_MM - (head[:, 1].max() - head[0, 1])
    if inner_face(head, GAUGE_DEPTH_MM) is None and missing < MOST_MISSING_FACE_MM and head[0, 1] < head[1, 1]:
        step = head[0] - head[1]
        head = np.vstack([head[0] + step * (missing + 1) / -step[1], head])
    face = inner_face(head, GAUGE_DEPTH_MM)
    crown = head[head[:, 1] > head[:, 1].max() - GAUGE_DEPTH_MM, 0]
    if face is None or not NARROWEST_HEAD_MM < crown.max() - face < WIDEST_HEAD_MM:
        remedy = f"Give the crown, and the gauge face to {GAUGE_DEPTH_MM:g} mm below it; name the rail second."
        raise Fault("the points do not outline a rail's head", remedy)
    return head - (face, head[:, 1].max())


def _in_millimetres(points: Floats, usual_width: float) -> Floats:
    """Also puts the lateral coordinate first: an outline starts and ends on opposite sides."""
    if (points[-1] == points[0]).all():  # A drawing closes its outlines.
        points = points[:-1]
    if (opening := np.abs(points[-1] - points[0])).max() < LEAST_OPENING * np.ptp(points, axis=0).max():
        raise Fault("the outline ends where it starts", "Give only the running surface, from one side to the other.")
    lateral = int(opening.argmax())
    points = points[:, ::-1] if lateral else points
    width = float(np.ptp(points[:, 0]))
    if width == 0 or lengths_along(points)[-1] > MOST_WINDING * width:
        raise Fault("the points do not follow one outline", "List them in order from one side to the other.")
    scale = min(MM_PER_UNIT, key=lambda unit: abs(math.log(width * unit / usual_width)))
    if not 1 / MOST_WIDTH_RATIO < width * scale / usual_width < MOST_WIDTH_RATIO:
        raise Fault(f"the profile is {width:g} wide, which fits no unit", "Write it in millimetres.")
    return points * scale


def _rising(points: Floats) -> Floats:
    return points if points[0, 0] < points[-1, 0] else points[::-1]


def _is_bare_tread(points: Floats) -> bool:
    steps = np.diff(resampled(_rising(points), 2.0), axis=0)
    return bool((np.abs(steps[:, 1]) < STEEPEST_TREAD * steps[:, 0]).all())


def _wheel_misfit(wheel: Floats) -> float:
    """The mean distance [mm] from an S1002 that is laid on the tread, with its flange face on this one's."""
    y, z = seen_from_above(wheel).T
    tip = y[z.argmax()]
    tread = wheel[wheel[:, 0] > tip + USUAL_WHEEL_WIDTH_MM / 2, 1]
    if not len(tread) or z.max() - tread.max() < LOWEST_FLANGE_MM:
        return math.inf
    model = seen_from_above(shapes.s1002()).T
    across = np.arange(-50.0, 30.0)
    misfits = (
        np.interp(across + tape, y, z) - np.interp(tape, y, z) - np.interp(across, *model)
        for tape in tip + np.arange(40.0, 72.0)
    )
    return min(float(np.abs(misfit).mean()) for misfit in misfits)


def _flange_back(wheel: Floats) -> float:
    """Its y. Files count y from the back or from the tape circle, and that is believed where the shape allows it."""
    tip = int(wheel[:, 1].argmax())
    back = float(wheel[: tip + 1, 0].min())
    reach = wheel[tip, 1] - wheel[: tip + 1, 1].min()
    measured = reach > MEASURED_BACK_MM
    if measured and reach < 2 * MEASURED_BACK_MM and tip >= 3:
        back = _continued_to_upright(wheel[: max(3, int(np.searchsorted(lengths_along(wheel), 4.0)))], back)
    for origin in (0.0, -shapes.TAPE_CIRCLE_MM):
        if -BACK_TOLERANCE_MM < back - origin < (BACK_TOLERANCE_MM if measured else MOST_UNMEASURED_MM):
            return origin
    return back if measured else min(back, wheel[tip, 0] - USUAL_TIP_MM)


def _continued_to_upright(end: Floats, back: float) -> float:
    """Where the arc through a flange's last points would stand upright, if that is close by."""
    end = end - (back, end[0, 1])
    (y, z, constant), *_ = np.linalg.lstsq(np.column_stack([2 * end, np.ones(len(end))]), (end**2).sum(axis=1))
    beyond = y - math.sqrt(max(constant + y * y + z * z, 0))
    return back + beyond if -BACK_TOLERANCE_MM < beyond < 0 and z < 0 else back


def _gauge_side_is_outwards(head: Floats, mirrored: Floats) -> bool:
    """The gauge side is the one that was measured further down, or else the one that tilt and wear have lowered."""
    depth = GAUGE_DEPTH_MM - MOST_MISSING_FACE_MM
    inner, outer = inner_face(head, depth), inner_face(mirrored, depth)
    if inner is None or outer is None:
        return outer is not None
    shoulders = np.interp((inner - outer) / 2 + np.array([-SHOULDER_MM, SHOULDER_MM]), *seen_from_above(head).T)
    return bool(shoulders[0] - shoulders[1] > LEAST_ASYMMETRY_MM)
