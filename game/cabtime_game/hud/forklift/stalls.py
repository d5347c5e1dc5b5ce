"""Why a forklift will not move or lift, and how to recover. Exams say this too."""

import math

from cabtime_core.forklift import Forklift
from cabtime_core.language import _
from cabtime_core.powertrain import CLUTCH_OPEN, RESERVE
from cabtime_core.sample import Sample
from cabtime_core.units import LITRE_PER_MIN
from cabtime_levels.watcher import Held

RELIEVING = 3 * LITRE_PER_MIN
AT_THE_TOP = 0.02  # m
ON_ITS_SIDE = math.radians(45)
STUCK = 0.02  # m/s and rad/s
PATIENCE = 1.5  # s of trying before the truck is said to be stuck


class Stalls:
    """Each answer is a template for `Keyed`, or empty."""

    def __init__(self, truck: Forklift) -> None:
        self._truck, self._stuck = truck, Held(_going_nowhere, PATIENCE)

    def __call__(self, sample: Sample) -> str:
        """Speaks only of what the driver is trying to do, unless the truck is out of action."""
        stuck = self._stuck(sample)
        if dead := self._out_of_action(sample):
            return dead
        if (sample["lift"] or sample["tilt"]) and (refused := self._mast(sample)):
            return refused
        # A diesel's driver also presses the pedal for a faster lift.
        revving = self._truck.drive.kind == "diesel" and sample["lift"] > 0
        if sample["throttle"] and not revving:
            return self.unready(sample) or self._drive(sample) or stuck or ""
        return ""

    def unready(self, sample: Sample) -> str:
        """What must be done before it can drive."""
        options = self._truck.options
        if options.seat_interlock and not sample["seated"]:
            return _("Nobody is on the seat, so drive and hydraulics are cut. Sit down with {seated}.")
        if options.belt_interlock and not sample["seat_belt"]:
            return _("The drive is cut until the seat belt is fastened. Fasten it with {seat_belt}.")
        if sample["parking_brake"]:
            return _("The parking brake is on. Release it with {parking_brake}.")
        return "" if sample["direction"] else _("In neutral. Select forward with {forward}, or reverse with {reverse}.")

    def _out_of_action(self, sample: Sample) -> str:
        if sample.machine.lean > ON_ITS_SIDE:
            return _("The truck has gone over. Stay in the seat, hold the wheel, and lean away from the ground.")
        if self._truck.drive.kind == "electric":
            return "" if sample["battery_charge"] else _("The battery is empty. Lower the forks, and restart the run.")
        if not sample["fuel_level"]:
            return _("The engine has stopped: the tank is empty. Lower the forks, and restart the run.")
        flat = sample["fault_flat_battery"]
        return _("The engine has stopped: the battery is flat. Secure the truck until it is mended.") if flat else ""

    def _mast(self, sample: Sample) -> str:
        truck = self._truck
        if truck.options.seat_interlock and not sample["seated"]:
            return self.unready(sample)
        if sample["lift"] <= 0:
            return ""
        if truck.drive.kind == "electric" and sample["battery_charge"] < RESERVE:
            return _("The battery is nearly flat: the truck crawls, and will not lift. Set down any load, and park.")
        if "burst_hose" in sample.declaration.faults and sample["fault_burst_hose"]:
            return _("The forks will not rise: the oil is pouring from a burst hose. Secure the truck.")
        if sample["lift_m"] >= truck.mast.lift_m - AT_THE_TOP:
            return _("The forks are at the top of the mast.")
        if not sample["tilt"] and sample["relief_flow_m3_s"] > max(RELIEVING, 0.8 * sample["pump_flow_m3_s"]):
            return _("The relief valve has opened: the load is too heavy, or the forks are caught. Lower with {lower}.")
        return ""

    def _drive(self, sample: Sample) -> str:
        options = self._truck.options
        if self._truck.drive.kind == "diesel":
            if sample["inching"] >= CLUTCH_OPEN and sample["throttle"] > 0.5:
                return _("The inching pedal has opened the clutch. Let it up to drive.")
        elif sample["brake"] > 0.9 or (sample["brake"] and sample["throttle"] > 0.9):
            return _("The brake pedal cuts the drive. Let it up.")
        elif sample["battery_charge"] < RESERVE:
            return _("The battery is nearly flat: the truck crawls, and will not lift. Set down any load, and park.")
        if options.height_speed_reduction and sample["lift_m"] > options.raised_above_m and sample["throttle"] > 0.8:
            return _("The truck only crawls with its forks raised. Lower them with {lower}.")
        return ""


def _going_nowhere(sample: Sample) -> str | None:
    trying = sample["throttle"] > 0.05 and sample["direction"] and not sample["parking_brake"]
    if not trying or max(abs(sample["speed_m_s"]), abs(sample["yaw_rate_rad_s"])) > STUCK:
        return None
    if sample["direction"] > 0:
        return _("Something holds the truck, or its wheels have no grip. Select reverse with {reverse}, and back off.")
    return _("Something holds the truck, or its wheels have no grip. Select forward with {forward}, and pull away.")
