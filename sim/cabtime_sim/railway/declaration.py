"""The controls and channels that the railway adds to a train's."""

from collections.abc import Sequence

from cabtime_core.declaration import WEATHER_CONTROL, Channel, Control
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.rule_book import AUTHORITIES, PROTECTIONS, REPORTS, SIGNAL_ORDERS, SWITCH_ORDERS


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"{number} {name}" for number, name in enumerate(names))


def _selector(name: str, meaning: str, positions: Sequence[str]) -> Control:
    return Control(name, f"{meaning}: {_listed(positions)}", high=len(positions) - 1, notches=len(positions))


CAB_CONTROLS = (
    Control("acknowledge", "Answers the vigilance and the signal warning; at a stand, resets a penalty", notches=2),
    Control("doors", "Opens the doors, at a stand; they cut the power until they are shut", notches=2),
    Control("call_signaller", "Calls the signaller, with any report; standing in reverse, asks to set back", notches=2),
    _selector("report", "What the brake test found", REPORTS),
    Control("throw_switch", "Throws the next hand switch in the reverser's direction", notches=2),
)

CAB_CHANNELS = (
    Channel("applied_power", "", "Power that the train is given, after the safety systems and the doors"),
    Channel("applied_brake", "", "Service brake that the train is given, by the driver or the safety systems"),
    Channel("applied_emergency_brake", "", "Emergency brake, by the driver or the safety systems"),
    Channel("protection", "", f"The safety system that is braking the train: {_listed(PROTECTIONS)}"),
    Channel("vigilance", "", "1 while its lamp is lit, and 2 while it sounds"),
    Channel("signal_warning", "", "1 while it sounds, and 2 from its acknowledgement until the next magnet"),
    Channel("overspeed_warning", "", "1 while the speed supervision warns"),
    Channel("limit_m_s", "m/s", "The speed limit in force, of line, road, aspect or authority; 0 if there is none"),
    Channel("doors_open", "", "From 0, shut, to 1"),
    Channel("authority", "", f"The signaller's answer: {_listed(AUTHORITIES)}"),
    Channel("calls_answered", "", "How many calls the signaller has answered"),
    Channel("next_signal", "", "The signal ahead, counted from 1 in the level's list; 0 if there is none"),
    Channel("signals_passed_at_stop", "", "How many the train has passed without authority"),
    Channel("hand_switch", "", "The switch that `throw_switch` would throw, counted from 1; 0 if there is none"),
    Channel("switches_run_through", "", "How many have been forced from behind"),
    Channel("front_road", "", "The road under the train's front: 0 is the main line, and the level's count from 1"),
    Channel("rear_road", "", "The road under its rear"),
)


def controls(railway: Railway) -> list[Control]:
    return [
        *CAB_CONTROLS,
        WEATHER_CONTROL,
        *(_selector(f"world_signal_{each.name}", f"Signal {each.name}", SIGNAL_ORDERS) for each in railway.signals),
        *(_selector(f"world_switch_{each.name}", f"Switch {each.name}", SWITCH_ORDERS) for each in railway.switches),
        *(
            Control(f"world_obstruction_{each.name}", f"Obstruction at {each.at_m:g} m", notches=2)
            for each in railway.obstructions
        ),
    ]


def channels(railway: Railway, vehicles: int) -> list[Channel]:
    """The other trains' come last."""
    found = [
        *CAB_CHANNELS,
        *(Channel(f"aspect_{each.name}", "", "From 0, stop, through the rule book's") for each in railway.signals),
        *(Channel(f"blades_{each.name}", "", "From 0, straight on, to 1, diverging") for each in railway.switches),
        *(Channel(f"cut_{each.name}_coupled", "", "1 while it is part of the train") for each in railway.cuts),
    ]
    if railway.roads:
        found += (Channel(f"vehicle_{n}_road", "", "The road that it is on") for n in range(1, vehicles + 1))
    for each in railway.services:
        found += (
            Channel(f"service_{each.name}_front_m", "m", "Distance of its front"),
            Channel(f"service_{each.name}_speed_m_s", "m/s", "Its speed, in its own direction"),
            Channel(f"service_{each.name}_present", "", "0 once it has left the level"),
        )
    return found
