"""The forklift's controls, channels and parts."""

from cabtime_core.declaration import GAZE, Channel, Control, Declaration
from cabtime_core.forklift import WHEELS, Forklift
from cabtime_core.yard import Yard
from cabtime_sim.forklift.bodies import LINKS

CONTROLS = (
    Control("throttle", "Accelerator pedal"),
    Control("brake", "Brake pedal"),
    Control("steer", "Steering, from full right lock to full left", -1.0),
    Control("direction", "Reverse, neutral or forward", -1.0, notches=3),
    Control("parking_brake", "Parking brake", initial=1.0, notches=2),
    Control("lift", "Lift lever, from lower to raise", -1.0),
    Control("tilt", "Tilt lever, from back to forward", -1.0),
    Control("horn", "Horn", notches=2),
    *GAZE,
)

CHANNELS = (
    Channel("speed_m_s", "m/s", "Forward speed of the front axle"),
    Channel("yaw_rate_rad_s", "rad/s", "Rate of turning to the left"),
    Channel("steer_angle_rad", "rad", "Angle of the rear wheels, positive in a left turn"),
    Channel("tilt_rad", "rad", "Tilt of the mast on the chassis, positive forward"),
    Channel("free_lift_m", "m", "Rise of the carriage in the inner stage"),
    Channel("stage_lift_m", "m", "Rise of the inner stage"),
    Channel("lift_m", "m", "Rise of the forks along the mast"),
    Channel("fork_height_m", "m", "Height of the fork heel's top above the ground"),
    Channel("drive_power_w", "W", "Mechanical power of the drive motors, negative when they brake"),
    Channel("pump_flow_m3_s", "m³/s", "Oil that the pump displaces"),
    *(Channel(f"{wheel}_load_n", "N", "The ground's vertical force on the tyre") for wheel in WHEELS),
)


def declare(truck: Forklift, yard: Yard) -> Declaration:
    pressures = (Channel(f"{name}_pressure_pa", "Pa", "Oil pressure") for name in truck.hydraulics.volumes_l)
    parts = ("chassis", *LINKS, *WHEELS, *(load.part for load in yard.loads))
    return Declaration(CONTROLS, (*CHANNELS, *pressures), parts)
