"""The shapes of rail vehicles: bodies and bogies from glTF parts, and wheels turned from their simulated profile."""

from itertools import pairwise

import numpy as np

from cabtime_core.rail.coupler import Coupler
from cabtime_core.rail.train import Train
from cabtime_core.rail.vehicle import Body, Vehicle, Wheelset
from cabtime_game.hud.rail.instruments import WITH_A_CAB
from cabtime_game.scene.mesh import ALPHA, COLOUR, NOTHING, Finish, Landmarks, Mesh, join, rgb
from cabtime_game.scene.parts import part
from cabtime_game.scene.rail.structures import WIRE_HEIGHT_M
from cabtime_game.scene.rail.track import simplified
from cabtime_game.scene.shapes import about, box, lathe

TREAD = Finish("#b4b7ba", "grime", 0.28, 0.9)
DISC = Finish("#574a42", "grime", 0.7)
IRON = Finish("#2b2e33", "grime", 0.5)
HEADLIGHT, TAIL_LIGHT = "#fff6e0", "#ff2a1a"
CAB_LENGTH_M = 2.1  # this much of a car's front keeps its shape however long the car is
CAB_LIGHT = 0.3, 0.3
COUPLER_HEIGHT_M = 1.06

# Each style's kit; and half its length, its floor and its roof as it was modelled.
_CAR, _WAGON = (8.7, 1.06, 4.04), (7.0, 1.1, 4.0)
STYLES = {
    "cab": ("train", _CAR),
    "coach": ("train", _CAR),
    "wagon": ("train", (5.0, 1.05, 3.25)),
    "locomotive": ("rolling_stock", _CAR),
    "diesel": ("rolling_stock", _CAR),
    "tank": ("rolling_stock", _WAGON),
    "hopper": ("rolling_stock", _WAGON),
}

# Wagons do not wear their train's colour.
LIVERIES = {
    "wagon": ("#7a3b26", "#8a4a30", "#4f6650"),
    "tank": ("#b9bdc0", "#34373b", "#d8d6cc"),
    "hopper": ("#5d6f80", "#6e4634", "#7d8184"),
}


def livery(train: Train, place: int) -> str:
    body = train.lineup[place].body
    colours = LIVERIES.get(body.style) if body and len(train.lineup) > 1 else None
    return colours[int(place**1.5) % len(colours)] if colours else train.colour


def body(vehicle: Vehicle, colour: str, coupler: Coupler, pantograph: bool) -> Mesh:
    """With its buffers or couplers, but without the glass of a cab."""
    shell = vehicle.body
    assert shell
    mesh = part(STYLES[shell.style][0], shell.style, colour).fitted(*landmarks(shell))
    if not vehicle.bogie:
        mesh += _leaf_springs(vehicle, shell.support_spacing_m).moved(z=vehicle.wheelset.radius_m)
    if pantograph and vehicle.traction and not vehicle.traction.engine:
        roof = shell.underside_m + shell.size_m[2] - 0.14
        mesh += part("train", "pantograph").scaled(1, 1, max(WIRE_HEIGHT_M - roof, 0.1) / 1.3).moved(z=roof)
    return mesh + _drawgear(shell, coupler)


def cab_part(shell: Body, name: str) -> Mesh:
    """The `windscreen`, the `interior` or the `lamps`."""
    found = part("rolling_stock", f"diesel_{name}") if shell.style == "diesel" else part("train", name)
    return found.fitted(*landmarks(shell))


def lamps(shell: Body, colour: str) -> Mesh:
    return cab_part(shell, "lamps").with_columns(COLOUR, rgb(colour))


def shut_cab(shell: Body, lamp: str | None) -> Mesh:
    """Dark glass, for a cab that is only seen from outside."""
    if shell.style not in WITH_A_CAB:
        return NOTHING
    return cab_part(shell, "windscreen").with_columns(ALPHA, 1.0) + (lamps(shell, lamp) if lamp else NOTHING)


def bogie(vehicle: Vehicle) -> Mesh:
    assert vehicle.bogie
    axles = np.array((-1.1, -0.7, 0.7, 1.1))
    along = axles.tolist(), (axles + np.sign(axles) * (vehicle.bogie.wheelbase_m / 2 - 1.1)).tolist()
    frame = part("train", "bogie").fitted(along, _across(vehicle, 1.9))
    return frame + _leaf_springs(vehicle, vehicle.bogie.wheelbase_m)


def rough_running_gear(vehicle: Vehicle) -> Mesh:
    """For where a wheel is a few pixels."""
    radius, y = vehicle.wheelset.radius_m, vehicle.wheelset.half_spacing
    wheels = lathe(((radius, -y - 0.06), (radius, y + 0.06), (0, y + 0.07)), DISC, 10).turned(-90, "x").both_sides()
    gear = wheels.repeated([(x, 0, radius) for x in vehicle.axle_positions])
    if vehicle.bogie:
        frame = box(about(vehicle.bogie.wheelbase_m + 0.4), about(2.05), (radius - 0.12, radius + 0.45), IRON)
        gear += frame.repeated([(x, 0, 0) for x in vehicle.bogie_positions])
    return gear


def wheelset(spec: Wheelset, points: int, sides: int) -> Mesh:
    """Its axle is y. Each wheel is turned from that many `points` of its profile."""
    profile = simplified(spec.profile.outline(), points)
    tread = np.column_stack((spec.radius_m + profile[:, 1], spec.half_spacing + profile[:, 0]))
    back, face, rim, hub = tread[0, 1], tread[-1, 1], 0.86 * spec.radius_m, 0.3 * spec.radius_m
    middle, journal = (back + face) / 2, face + 0.1
    inside = (
        (0.08, 0),
        (0.08, back - 0.04),
        (hub, back - 0.03),
        (hub * 1.3, middle - 0.02),
        (rim, middle - 0.02),
        (rim, back),
        tread[0],
    )
    outside = (
        tread[-1],
        (rim, face),
        (rim, middle + 0.02),
        (hub * 1.3, middle + 0.02),
        (hub, face),
        (0.06, face),
        (0.06, journal),
        (0, journal),
    )
    pieces = [lathe(step, DISC, sides) for outline in (inside, outside) for step in pairwise(outline)]
    chalk = box(
        (rim + 0.005, 0.97 * spec.radius_m), about(0.05), (back - 0.001, face + 0.001), Finish("#f0f0ea")
    ).both_ends()
    return join((lathe(tread, TREAD, sides), chalk, *pieces)).turned(-90, "x").both_sides()


def _across(vehicle: Vehicle, modelled: float) -> Landmarks:
    """Springs stand as far apart as the file says."""
    springs = vehicle.primary or vehicle.leaf
    return about(modelled), about(springs.spacing_m if springs else modelled)


def _leaf_springs(vehicle: Vehicle, wheelbase: float) -> Mesh:
    if not vehicle.leaf:
        return NOTHING
    rise = (vehicle.body.underside_m - vehicle.wheelset.radius_m) if vehicle.body and not vehicle.bogie else 0.4
    springs = part("train", "leaf").fitted(
        (about(1.2), about(vehicle.leaf.length_m)), _across(vehicle, 2.0), ((0.12, 0.56), (0.12, max(rise, 0.2)))
    )
    return springs.moved(x=wheelbase / 2).both_ends()


def _drawgear(shell: Body, coupler: Coupler) -> Mesh:
    """It reaches half way to the next vehicle."""
    end, z = shell.size_m[0] / 2, COUPLER_HEIGHT_M
    reach = end + coupler.gap_m / 2
    gear = box((end - 0.3, reach), about(0.12), about(0.12, z), IRON)
    if coupler.buffers:
        outline = (0.1, end - 0.25), (0.1, reach - 0.07), (0.23, reach - 0.06), (0.23, reach - 0.02), (0, reach)
        buffer = join(lathe(step, IRON, 10) for step in pairwise(outline))
        gear += buffer.turned(90, "y").moved(0, 0.87, z).both_sides()
    else:
        gear += box((reach - 0.2, reach + 0.04), about(0.28), about(0.26, z - 0.06), IRON)
    if shell.style == "coach":
        gear += box((end, reach), about(1.2), (shell.underside_m + 0.12, shell.underside_m + 2.3), IRON)
    return gear.both_ends()


def landmarks(shell: Body) -> tuple[Landmarks, Landmarks, Landmarks]:
    (length, width, height), (half, floor, roof) = shell.size_m, STYLES[shell.style][1]
    cab = min(CAB_LENGTH_M, length / 2)
    along = (-half, half - CAB_LENGTH_M, half), (-length / 2, length / 2 - cab, length / 2)
    return along, (about(2.8), about(width)), ((0, floor, roof), (0, shell.underside_m, shell.underside_m + height))
