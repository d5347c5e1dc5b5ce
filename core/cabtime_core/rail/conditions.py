"""What a train's controls and channels count with: states of the rail, faults, and reasons for a loss of power."""

from typing import NamedTuple


class Adhesion(NamedTuple):
    """`friction` is the most that the state allows; it falls with slip at the rate `fall_s_m`, Polach's B."""

    friction: float
    fall_s_m: float


# From best to worst, after Stolarski and Tobe's table. A dry rail has its railway's own friction.
ADHESION = {
    "dry": Adhesion(1.0, 0.6),
    "wet": Adhesion(0.18, 0.2),
    "greasy": Adhesion(0.15, 0.2),
    "snow": Adhesion(0.10, 0.2),
    "leaves": Adhesion(0.07, 0.2),
}
RAIL_STATES = tuple(ADHESION)

# "The vehicle" is the one that the control `world_fault_vehicle` counts to.
TRAIN_FAULTS = {
    "pipe_leak": "The brake pipe leaks at the vehicle",
    "blocked_pipe": "The brake pipe is shut behind the vehicle",
    "isolated_brake": "The vehicle's brake is cut out",
    "stuck_brake": "The vehicle's brake is stuck half on",
    "failed_compressor": "The compressors have stopped",
    "motor_cut_out": "Half of the vehicle's motors are cut out; if it has none, half of the first that has",
    "dynamic_brake_lost": "The dynamic brake gives nothing",
    "poor_adhesion": "The rail is covered with wet leaves",
}

# The channel `power_cut` holds an index into these.
POWER_CUTS = ("none", "neutral", "train_brake", "emergency", "dynamic_brake", "low_pipe")
