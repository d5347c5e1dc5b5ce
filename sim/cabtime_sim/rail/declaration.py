"""A train's controls, and what is measured on it."""

from dataclasses import astuple

import numpy as np

from cabtime_core.declaration import FAULT, GAZE, Channel, Control, Declaration
from cabtime_core.rail.conditions import RAIL_STATES, TRAIN_FAULTS
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.track import TOP_SPEED_KMH
from cabtime_core.rail.train import Train
from cabtime_core.units import KMH
from cabtime_sim.rail.train.readings import CHANNELS, channels_along

_OF_ALL_WHEELS = (
    Channel("l_over_v", "", "Highest ratio of lateral to vertical force on any wheel since the last sample"),
    Channel("wheel_unloading", "", "Largest share of its static load that any wheel has lost since the last sample"),
    Channel("gauge_clearance_m", "m", "Least clearance of a body in a gate since the last sample; at most 1"),
    Channel("wheelset_shift_m", "m", "Shift of the leading wheelset to the left of its rails' middle"),
    Channel("wheelset_yaw_rad", "rad", "Its angle of attack, to the left"),
    Channel("wheelset_roll_rad", "rad", "Its roll on the track, left side up"),
)

# For each wheel of the leading wheelset.
_OF_A_WHEEL = (
    Channel("tread_contact_m", "m", "Where the tread is nearest the rail, outwards from the tape circle"),
    Channel("flange_contact_m", "m", "Where the flange is nearest the rail, outwards from the tape circle"),
    Channel("tread_force_n", "N", "Normal force on the tread; 0 if it does not touch"),
    Channel("flange_force_n", "N", "Normal force on the flange; 0 if it does not touch"),
    Channel("longitudinal_force_n", "N", "Force of the rail on the wheel, forwards"),
    Channel("lateral_force_n", "N", "Force of the rail on the wheel, to the left"),
    Channel("vertical_force_n", "N", "Force of the rail on the wheel, upwards"),
    Channel("l_over_v", "", "Lateral over vertical force, positive where the wheel pushes its rail outwards"),
    Channel("flange_wear_w", "W", "Power of the friction at the flange"),
)

# These are measured on 3D vehicles only, in the order of `step.look`.
WHEEL_CHANNELS = _OF_ALL_WHEELS + tuple(
    Channel(f"{side}_{name}", unit, f"Leading {side} wheel. {meaning}")
    for side in ("left", "right")
    for name, unit, meaning in map(astuple, _OF_A_WHEEL)
)


def declare(train: Train, railway: Railway) -> Declaration:
    start, top = railway.start_speed_kmh * KMH, TOP_SPEED_KMH * KMH
    own = len(train.lineup)
    count = own + sum(len(cut.train.lineup) for cut in railway.cuts)
    controls = (
        _handle("power", "Power handle; the train brake cuts it", train.notches),
        Control("brake", "Train brake handle"),
        Control("emergency_brake", "Emergency brake; it holds until the train stands", notches=2),
        Control("direction", "Reverse, neutral or forward", -1.0, initial=float(np.sign(start)), notches=3),
        _handle("dynamic_brake", "Dynamic brake handle; it cuts the power", train.dynamic_notches),
        Control("independent_brake", "The locomotives' own air brake"),
        Control("parking_brake", "Parking brakes", notches=2),
        Control("sand", "Sanders", notches=2),
        Control("brake_cut_off", "Shuts the driver's valve off from the brake pipe, for a leak test", notches=2),
        Control("couple", "Couples whatever an end of the train touches", notches=2),
        Control("uncouple", "Uncouples, at a stand", notches=2),
        _counter("uncouple_behind", "Where to uncouple: behind this vehicle; the driver's is 1", 0, count, 1),
        Control("horn", "Horn", notches=2),
        Control(
            "hold_speed_m_s",
            "Speed that a test drive on every axle holds; 0 is off",
            -top,
            top,
            start * railway.hold_speed,
        ),
        *GAZE,
        _counter("world_rail", f"The rail's state at best, from 0: {', '.join(RAIL_STATES)}", 0, len(RAIL_STATES) - 1),
        _counter("world_fault_vehicle", "The vehicle that a fault strikes, from the front", 1, count, own // 2 + 1),
        *(Control(FAULT + name, TRAIN_FAULTS[name], notches=2) for name in _faults(train)),
    )
    channels = (*CHANNELS, *WHEEL_CHANNELS, *channels_along(count))
    return Declaration(controls, channels, tuple(part.name for part in train.recorded_parts))


def _handle(name: str, meaning: str, notches: int) -> Control:
    return Control(name, meaning, notches=notches + 1 if notches else 0)


def _counter(name: str, meaning: str, low: int, high: int, initial: int = 0) -> Control:
    return Control(name, meaning, low, high, initial, notches=high - low + 1 if high > low else 0)


def _faults(train: Train) -> list[str]:
    """Those that it has the equipment for."""
    fitted = dict.fromkeys(("pipe_leak", "blocked_pipe", "failed_compressor"), train.has_air_brake)
    fitted |= {"motor_cut_out": bool(train.motors), "dynamic_brake_lost": train.has_dynamic_brake}
    return [name for name in TRAIN_FAULTS if fitted.get(name, True)]
