"""Builds the model of 3D vehicles that stand, or run, in equilibrium at its railway's start."""

import numpy as np

from cabtime_core.errors import InputError
from cabtime_core.rail.line import Line
from cabtime_core.rail.railway import MOST_GATE_CORNERS, Gate, Railway
from cabtime_core.rail.train import Train
from cabtime_core.rail.vehicle import Wheelset
from cabtime_core.units import KMH, Floats
from cabtime_sim.compiled import Record, Records, records
from cabtime_sim.rail import linear
from cabtime_sim.rail.assembly import Assembly
from cabtime_sim.rail.cars import CAR
from cabtime_sim.rail.contact_table import contact_table
from cabtime_sim.rail.creep_table import creep_table
from cabtime_sim.rail.gauging import GATE, WIDE_CLEARANCE
from cabtime_sim.rail.leaf import LEAF
from cabtime_sim.rail.parts import CARRIER_COLUMNS, PART
from cabtime_sim.rail.safety import WHEEL
from cabtime_sim.rail.seating import misfit, rest_on, seat
from cabtime_sim.rail.springs import SPRING
from cabtime_sim.rail.step import READINGS, Model
from cabtime_sim.rail.substeps import count_substeps
from cabtime_sim.rail.track import Spline, section_at
from cabtime_sim.rail.wheelset import AXLE, PATCH, publish


def build_model(train: Train, railway: Railway, line: Line, vehicles: Records, shifts: Floats) -> Model:
    """Each wheelset starts `shifts` [m] to the left of its rails' middle."""
    described, speed = train.parts_in_3d, railway.start_speed_kmh * KMH
    rows, kinds = Assembly.of(train), list(dict.fromkeys(part.vehicle.wheelset for part in described))
    parts, springs, leaves = records(PART, rows.parts), records(SPRING, rows.springs), records(LEAF, rows.leaves)
    model = Model(
        vehicles=vehicles,
        cars=records(CAR, rows.cars),
        parts=parts,
        axles=records(AXLE, rows.axles),
        wheels=np.zeros((len(rows.axles), 2), WHEEL),
        patches=np.zeros((len(rows.axles), 4), PATCH),
        springs=springs,
        leaves=leaves,
        gates=_gates(railway.gates, line),
        readings=records(READINGS, [{"clearance": WIDE_CLEARANCE}]),
        carriers=np.zeros((len(rows.cars), CARRIER_COLUMNS)),
        poses=np.zeros((len(parts), 7)),
        spline=Spline.of(line),
        tables=np.stack([_table(train, wheelset, line) for wheelset in kinds]),
        creep=creep_table(train.creep),
        system=np.zeros((linear.UNKNOWNS, linear.COLUMNS)),
        substeps=count_substeps(train, parts, springs, leaves),
    )
    for axle, wheels, shift in zip(model.axles, model.wheels, shifts, strict=True):
        axle.table = kinds.index(described[axle.part].vehicle.wheelset)
        axle.distance = railway.start_m - described[axle.part].behind_m
        wheels["force"][:, 2] = axle.wheel_load
        _set_rolling(model, axle, shift, speed)
    for part, front, rear, height in rows.rests:
        rest_on(parts[part], parts[front], parts[rear], height)
    for car in model.cars:
        car.distance = vehicles[car.vehicle].distance
    return model


def _table(train: Train, wheelset: Wheelset, line: Line) -> Floats:
    track = line.track
    table = contact_table(wheelset.profile, wheelset.radius_m, track.rail, track.rail_inclination)
    if cause := misfit(table, wheelset.half_spacing - line.half_gauge):
        cause = f"{cause} on the {track.gauge_mm:g} mm gauge of the track"
        remedy = f"Make it about {track.gauge_mm - 75:g}, or use another track."
        raise InputError(train.id, "wheelset.back_to_back_mm", cause, remedy)
    return table


def _set_rolling(model: Model, axle: Record, shift: float, speed: float) -> None:
    section = section_at(model.spline, axle.distance)
    y, _, y_slope, z_slope = np.mean([section.left, section.right], axis=0)
    axle.y, axle.yaw = y + shift, y_slope
    left, right = seat(axle, model.tables[axle.table], section)
    axle.velocity = speed * np.array([1, y_slope, z_slope])
    rolling = 2 / (left.spot.radius + right.spot.radius)
    twisting = (section.left.z_slope - section.right.z_slope) / (2 * axle.half_spacing)
    axle.spin = speed * np.add(section.bend, (twisting, rolling, 0))
    publish(axle, model.parts[axle.part], section)


def _gates(gates: tuple[Gate, ...], line: Line) -> Records:
    rows = []
    for gate in gates:
        pose, corners = line.pose(gate.at_m), list(dict.fromkeys(gate.outline_m))
        outline = np.pad(corners, ((0, MOST_GATE_CORNERS - len(corners)), (0, 0)))
        place = {"distance": gate.at_m, "origin": pose.position, "orientation": pose.quaternion}
        rows.append(place | {"corners": len(corners), "outline": outline})
    return records(GATE, rows)
