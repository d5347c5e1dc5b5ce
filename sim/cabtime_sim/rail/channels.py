"""A train's controls, and what is measured on it."""

from dataclasses import astuple

import numpy as np

from cabtime_core.declaration import GAZE, Channel, Control, Declaration
from cabtime_core.rail.derailment import MODES
from cabtime_core.rail.railway import TOP_SPEED_KMH, Railway
from cabtime_core.rail.train import Train
from cabtime_core.units import KMH
from cabtime_sim.rail.step import Model

TRAIN_CHANNELS = (
    Channel("speed_m_s", "m/s", "Speed of the leading vehicle along the line"),
    Channel("distance_m", "m", "Distance of the train's front along the line; it counts on round a loop"),
    Channel("acceleration_m_s2", "m/s²", "Acceleration of the leading vehicle along the line"),
    Channel("derailed", "", "1 once any vehicle has left the rails"),
    Channel("derailment_mode", "", "How the first did: " + ", ".join(f"{n} {mode}" for n, mode in enumerate(MODES))),
    Channel("tractive_effort_n", "N", "Force of all motors at the wheels' rims"),
    Channel("brake_effort_n", "N", "Force that all brakes can hold at the wheels' rims"),
    Channel("l_over_v", "", "Highest ratio of lateral to vertical force on any wheel since the last sample"),
    Channel("wheel_unloading", "", "Largest share of its static load that any wheel has lost since the last sample"),
    Channel("gauge_clearance_m", "m", "Least clearance of a body in a gate since the last sample; at most 1"),
    Channel("wheelset_shift_m", "m", "Shift of the leading wheelset to the left of its rails' middle"),
    Channel("wheelset_yaw_rad", "rad", "Its angle of attack, to the left"),
    Channel("wheelset_roll_rad", "rad", "Its roll on the track, left side up"),
)

# For each wheel of the leading wheelset.
WHEEL_CHANNELS = (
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


def declare(train: Train, railway: Railway) -> Declaration:
    start, top = railway.start_speed_kmh * KMH, TOP_SPEED_KMH * KMH
    controls = (
        Control("power", "Power handle; any braking cuts it"),
        Control("brake", "Brake handle"),
        Control("emergency_brake", "Emergency brake", notches=2),
        Control("direction", "Reverse, neutral or forward", -1.0, initial=float(np.sign(start)), notches=3),
        Control("horn", "Horn", notches=2),
        Control(
            "hold_speed_m_s",
            "Speed that a test drive on every axle holds; 0 is off",
            -top,
            top,
            start * railway.hold_speed,
        ),
        *GAZE,
    )
    wheels = (
        Channel(f"{side}_{name}", unit, f"Leading {side} wheel. {meaning}")
        for side in ("left", "right")
        for name, unit, meaning in map(astuple, WHEEL_CHANNELS)
    )
    return Declaration(controls, (*TRAIN_CHANNELS, *wheels), tuple(part.name for part in train.parts))


def measure(model: Model) -> list[float]:
    """The channels from `tractive_effort_n` on."""
    readings, axle = model.readings[0], model.axles[0]
    values = [model.cars["effort"].sum(), model.cars["braking"].sum()]
    values += [readings.l_over_v, readings.unloading, readings.clearance]
    values += [axle.shift, axle.yaw, axle.roll]
    for wheel, patches in zip(model.wheels[0], model.patches[0].reshape(2, 2), strict=True):
        values += [*patches["place"], *np.maximum((patches["force"] * patches["normal"]).sum(axis=1), 0)]
        values += [*wheel.force, wheel.l_over_v, wheel.wear]
    return values
