"""The forklift's controls, faults, channels and parts. What a truck does not have, it does not declare."""

from cabtime_core.declaration import FAULT, GAZE, WEATHER_CONTROL, Channel, Control, Declaration
from cabtime_core.faults import VISIBLE_DEFECTS
from cabtime_core.forklift import WHEELS, Forklift
from cabtime_core.people import DRIVER
from cabtime_core.yard import Yard

CONTROLS = (
    Control("throttle", "Accelerator pedal"),
    Control("brake", "Brake pedal"),
    Control("steer", "Steering, from full right lock to full left", -1.0),
    Control("direction", "Reverse, neutral or forward", -1.0, notches=3),
    Control("parking_brake", "Parking brake", initial=1.0, notches=2),
    Control("lift", "Lift lever, from lower to raise", -1.0),
    Control("tilt", "Tilt lever, from back to forward", -1.0),
    Control("horn", "Horn", notches=2),
    Control("seated", "The driver is on the seat", initial=1.0, notches=2),
    Control("approve", "Passes the item that is being inspected", notches=2),
    Control("refuse", "Reports the item that is being inspected, or refuses the load in front", notches=2),
    *GAZE,
)
INCHING = Control("inching", "Inching pedal: it slips the clutch, and then brakes")
SIDE_SHIFT = Control("side_shift", "Side-shift lever, from right to left", -1.0)

MOTION = (
    Channel("speed_m_s", "m/s", "Forward speed of the front axle"),
    Channel("yaw_rate_rad_s", "rad/s", "Rate of turning to the left"),
    Channel("steer_angle_rad", "rad", "Angle of the rear wheels, positive in a left turn"),
    Channel("axle_pivot_rad", "rad", "Angle of a pivoting rear axle, positive with its left end up"),
    Channel("tilt_rad", "rad", "Tilt of the mast on the chassis, positive forward"),
    Channel("free_lift_m", "m", "Rise of the carriage in the inner stage"),
    Channel("stage_lift_m", "m", "Rise of the inner stage"),
    Channel("lift_m", "m", "Rise of the forks along the mast"),
    Channel("fork_height_m", "m", "Height of the fork heel's top above the ground under the front axle"),
    Channel("side_shift_m", "m", "Shift of the forks to the left"),
)
BALANCE = (
    *(Channel(f"{wheel}_load_n", "N", "The ground's normal force on the tyre") for wheel in WHEELS),
    Channel("carried_mass_kg", "kg", "Mass of the load on the forks"),
    *(Channel(f"centre_{axis}_m", "m", "Centre of gravity of truck and load, on the chassis") for axis in "xyz"),
    *(Channel(f"balance_{axis}_m", "m", "Where weight and inertia together meet the ground") for axis in "xy"),
    Channel("stability_margin_m", "m", "How far that point is inside the support polygon"),
)
SYSTEMS = (
    Channel("drive_power_w", "W", "Mechanical power at the driven wheels, negative when they brake"),
    Channel("pump_flow_m3_s", "m³/s", "Oil that the pump displaces"),
    Channel("speed_limit_m_s", "m/s", "The speed that the controller allows now"),
    Channel("supply_power_w", "W", "Power from the battery or the fuel, negative while regenerating"),
    Channel("energy_drawn_j", "J", "Energy from the battery or the fuel since the start"),
    Channel("horn_sounding", "1", "1 while the horn sounds"),
    Channel("lamps_lit", "1", "1 while the lamps work"),
)
DRIVES = {
    "electric": (Channel("battery_charge", "1", "Share of the battery's capacity that is left"),),
    "diesel": (
        Channel("engine_speed_rad_s", "rad/s", "Speed of the engine"),
        Channel("fuel_level", "1", "Share of the tank that is full"),
        Channel("fuel_flow_m3_s", "m³/s", "Fuel that the engine burns"),
    ),
}

FORK_HEIGHT = [channel.name for channel in MOTION].index("fork_height_m")

TRUCK_PARTS = "chassis", "steering", "mast", "stage", "carriage", *WHEELS


def truck_channels(truck: Forklift) -> tuple[Channel, ...]:
    return (
        *MOTION,
        *BALANCE,
        *SYSTEMS,
        *DRIVES[truck.drive.kind],
        *(Channel(f"{name}_pressure_pa", "Pa", "Oil pressure") for name in truck.hydraulics.volumes_l),
        *(Channel(f"{valve.name}_flow_m3_s", "m³/s", "Oil from inlet to outlet") for valve in truck.hydraulics.valves),
    )


def declare(truck: Forklift, yard: Yard) -> Declaration:
    faults, people = truck.faults | (VISIBLE_DEFECTS if yard.walk_round else {}), yard.pedestrians
    controls = (
        *CONTROLS,
        Control("seat_belt", "The seat belt is fastened", initial=float(yard.belt_fastened), notches=2),
        *([INCHING] if truck.drive.kind == "diesel" else []),
        *([SIDE_SHIFT] if truck.forks.side_shift else []),
        *(Control(FAULT + name, meaning, notches=2) for name, meaning in faults.items()),
        WEATHER_CONTROL,
        *(Control(person.walking, "The pedestrian walks on", notches=2) for person in people),
        *(Control(person.struck, "The pedestrian has been knocked down", notches=2) for person in people),
    )
    channels = (
        *truck_channels(truck),
        *(Channel(f"{frame}_dent_m", "m", "Damage to the frame") for row in yard.racking for frame in row.frames),
        *(Channel(person.walked, "m", "How far along their path the pedestrian is") for person in people),
    )
    cargo = (piece.part for load in yard.loads for piece in load.pieces())
    on_foot = *(person.part for person in people), *([DRIVER] if yard.walk_round else [])
    return Declaration(controls, channels, (*TRUCK_PARTS, *cargo, *on_foot))
