"""All the state of the vehicles along the line. Each array of records but `valves` has one for every vehicle."""

from typing import NamedTuple

from cabtime_core.rail.conditions import TRAIN_FAULTS
from cabtime_core.units import Floats
from cabtime_sim.compiled import REAL, WHOLE, Records, record
from cabtime_sim.rail.train.profile import Profile

# The controls that the model reads, by their declared names.
HANDLES = (
    "power",
    "brake",
    "emergency_brake",
    "direction",
    "dynamic_brake",
    "independent_brake",
    "parking_brake",
    "sand",
    "brake_cut_off",
    "couple",
    "uncouple",
    "uncouple_behind",
    "hold_speed_m_s",
    "world_rail",
    "world_fault_vehicle",
    *(f"fault_{name}" for name in TRAIN_FAULTS),
)
CAB = record(**dict.fromkeys(HANDLES, REAL))

# What the leading vehicle asks of the others. The latest few seconds are kept, for remote locomotives.
ORDER = record(pull=REAL, dynamic=REAL, equalising=REAL)

# The worst since the last sample.
PEAKS = "tension", "compression", "overturning", "stop_force"

STATE = record(
    steps=WHOLE,
    dry_friction=REAL,
    supports=REAL,  # their spacing, under the driver's vehicle
    head=WHOLE,  # the ends of the driver's train
    tail=WHOLE,
    count=WHOLE,
    needs_pipe=WHOLE,  # some brake in it does not obey the handle by wire
    parted=WHOLE,
    uncoupling=WHOLE,  # the control, at the last tick
    equalising=REAL,
    tripped=WHOLE,  # an emergency application, which holds until the train stands
    emergency=WHOLE,
    power_cut=WHOLE,
    held_acceleration=REAL,
    derailment=WHOLE,
    last_speed=REAL,
    acceleration=REAL,
    impacts=WHOLE,
    impact_speed=REAL,
    **dict.fromkeys(PEAKS, REAL),
    stop_distance=REAL,
)


class TrainModel(NamedTuple):
    """`cab` and `state` hold one record each. `rails` has a row of `Adhesion` for each state of the rail."""

    vehicles: Records
    joints: Records
    pipes: Records
    brakes: Records
    motors: Records
    valves: Records
    orders: Records
    cab: Records
    state: Records
    gears: Floats
    efforts: Floats
    rails: Floats
    profile: Profile
