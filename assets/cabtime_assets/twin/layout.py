"""A truck's dimensions and balance: the sheet's figures in SI, with estimates for those that it lacks.

Estimates are those of a 2 t electric truck, scaled by the cube root of the laden weight.
"""

import math
from dataclasses import dataclass

from cabtime_assets.twin.sheet import Sheet
from cabtime_core.forklift import rounded_tail
from cabtime_core.units import GRAVITY, KMH, KW, MM

TYPICAL_LADEN_MASS = 5300.0  # kg, of the truck that the estimates are scaled from
ROLLING_RESISTANCE = 0.015

# The rear axle's share of the laden weight: catalogue trucks keep the first, and none steers with under the second.
USUAL_REAR_SHARE, LEAST_REAR_SHARE = 0.12, 0.04
# The front axle's share of the empty weight lies between these.
FRONT_SHARES = 0.3, 0.65
# The laden axle loads may miss the lever rule by this share of the capacity.
LEVER_TOLERANCE = 0.15
# A rear track under this share of the front one is that of twin wheels.
TWIN_TRACK = 0.45
# A turning radius this share inside the truck's own tail is put down to a towing pin or to rounding.
RADIUS_TOLERANCE = 0.05
USUAL_LOCK = 78.0  # deg, of a four-wheel truck


@dataclass(frozen=True)
class Layout:
    """`scale` is its size against the typical truck's, and `centre_x` its empty centre of gravity."""

    scale: float
    three_wheel: bool
    wheelbase: float
    heel: float
    overhang: float
    width: float
    front_track: float
    rear_track: float
    lock_deg: float
    centre_x: float
    top_speed_kmh: float
    motor_kw: float


def lay_out(sheet: Sheet) -> Layout:
    figures = sheet.figures
    size = {column.removesuffix("_mm"): value * MM for column, value in figures.items() if column.endswith("_mm")}
    laden = figures["service_weight_kg"] + figures["capacity_kg"]
    scale, wheelbase, heel = (laden / TYPICAL_LADEN_MASS) ** (1 / 3), size["wheelbase"], size["load_distance_x"]

    front_track = size.get("track_front", size.get("width", 1.12 * scale) * 0.82)
    width = size.get("width", front_track / 0.82)
    rear_column = "track_rear_twin" if "track_rear_twin" in size else "track_rear"
    for column, track in (("track_front", front_track), (rear_column, size.get(rear_column, 0.0))):
        if track > width - 0.08:
            raise sheet.refuse(f"{column}_mm", f"leaves no room for tyres within a width_mm of {width / MM:.0f}")
    radius = size.get("turning_radius")
    if radius and radius <= wheelbase + 0.05:
        raise sheet.refuse("turning_radius_mm", "leaves no room for a tail behind the wheelbase_mm")
    if rear_column in size:
        three_wheel = rear_column == "track_rear_twin" or size[rear_column] < TWIN_TRACK * front_track
    else:
        three_wheel = "track_rear_twin_mm" in sheet.table.cells and "track_rear_mm" not in sheet.table.cells

    overhang = _overhang(sheet, size, three_wheel, scale)
    lock = _lock(wheelbase, overhang, width, radius) if radius else 90.0 if three_wheel else USUAL_LOCK
    rear_track = size.get(rear_column, 0.176 * scale if three_wheel else 0.9 * front_track)
    speed = figures.get("travel_speed_kmh", 16.0)
    motor = figures.get("drive_motors_kw", 9 * scale**3 * speed / 16) / 2
    if 2 * motor * KW < ROLLING_RESISTANCE * laden * GRAVITY * speed * KMH:
        raise sheet.refuse("drive_motors_kw", f"is too little to roll the laden truck at {speed:g} km/h")
    centre = _centre_x(sheet, wheelbase, heel + size["load_centre"])
    return Layout(
        scale, three_wheel, wheelbase, heel, overhang, width, front_track, rear_track, lock, centre, speed, motor
    )


def _overhang(sheet: Sheet, size: dict[str, float], three_wheel: bool, scale: float) -> float:
    wheelbase, radius = size["wheelbase"], size.get("turning_radius", math.inf)
    if "length_to_fork_face" not in size:
        usual = min(0.25 * scale, radius - wheelbase)
        return radius - wheelbase if three_wheel and radius < math.inf else usual
    reach = size["length_to_fork_face"] - size["load_distance_x"]
    if not 0.05 <= reach - wheelbase <= 0.75 * wheelbase:
        cause = (
            f"leaves {(reach - wheelbase) / MM:.0f} mm behind the rear axle, after wheelbase_mm and load_distance_x_mm"
        )
        raise sheet.refuse("length_to_fork_face_mm", cause)
    if radius < (1 - RADIUS_TOLERANCE) * reach:
        raise sheet.refuse("turning_radius_mm", f"is less than the {reach / MM:.0f} mm from the front axle to the tail")
    return min(reach, radius) - wheelbase


def _lock(wheelbase: float, overhang: float, width: float, radius: float) -> float:
    """The steering angle [deg] at which the first corner of the tail reaches the turning radius."""
    corners = rounded_tail(wheelbase + overhang, width)
    aside = min(math.sqrt(max(radius**2 - x**2, 0.0)) - y for x, y in corners)
    return math.degrees(math.atan2(wheelbase, max(aside, 0.0)))


def _centre_x(sheet: Sheet, wheelbase: float, load_arm: float) -> float:
    """A sheet's laden and unladen axle loads seldom obey the lever rule exactly, so this is the mean of the two."""
    figures = sheet.figures
    weight, capacity = figures["service_weight_kg"], figures["capacity_kg"]
    moved = capacity * load_arm / wheelbase  # from the rear axle to the front, by the load
    rears = {}
    for state, total, relief in (("unladen", weight, 0.0), ("laden", weight + capacity, moved)):
        front, rear = f"{state}_front_kg", f"{state}_rear_kg"
        given = [figures[rear]] if rear in figures else []
        given += [total - figures[front]] if front in figures else []
        if given:
            rears[rear if rear in figures else front] = sum(given) / len(given) + relief
    if rears and (gap := max(rears.values()) - min(rears.values())) > LEVER_TOLERANCE * capacity:
        cause = f"is {gap:.0f} kg from what the unladen axle loads, load_centre_mm and wheelbase_mm give"
        raise sheet.refuse(list(rears)[-1], cause)
    usual = USUAL_REAR_SHARE * (weight + capacity) + moved
    lightest, heaviest = ((1 - share) * weight for share in reversed(FRONT_SHARES))
    rear_load = sum(rears.values()) / len(rears) if rears else min(max(usual, lightest), heaviest)
    if not lightest <= rear_load <= heaviest:
        cause = f"puts {1 - rear_load / weight:.0%} of the empty truck on its front axle"
        raise sheet.refuse(next(iter(rears)), cause)
    if rear_load - moved < LEAST_REAR_SHARE * (weight + capacity):
        cause = f"would tip a truck with a service_weight_kg of {weight:g}, at this load_centre_mm and wheelbase_mm"
        raise sheet.refuse("capacity_kg", cause)
    return -wheelbase * rear_load / weight
