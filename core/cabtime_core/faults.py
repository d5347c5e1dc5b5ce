"""What can be made to go wrong with a machine, and when a level makes it."""

from typing import Self

from pydantic import model_validator

from cabtime_core.spec import Fault, Name, NonNegative, Spec

# Stands for a fault's name where a level's choice offers a sound machine too.
NO_FAULT = "none"

FORKLIFT_FAULTS = {
    "blowout": "The front left tyre bursts or breaks up, and its rim drags",
    "soft_tyre": "The front right tyre has lost most of its pressure or stiffness",
    "weak_brake": "Both brakes have lost most of their torque",
    "leaking_cylinder": "Oil seeps out of the lift cylinders, and the forks sink",
    "burst_hose": "The lift hose bursts, and the forks fall as fast as the rupture valve allows",
    "flat_battery": "The battery is flat: an electric truck crawls and cannot lift, and an engine stops",
    "dead_horn": "The horn is silent",
    "dead_lamp": "The lamps are dark",
}

# These only show. A truck can have them in a yard where its driver can walk round it.
VISIBLE_DEFECTS = {
    "cut_left_tyre": "The front left tyre's wall is cut to the cords",
    "cut_right_tyre": "The front right tyre's wall is cut to the cords",
    "cracked_fork": "The right fork is cracked across, near its heel",
    "broken_chain": "One of the two lift chains hangs broken",
    "chafed_hose": "A hose on the mast is worn through to its braid, and weeps",
    "oil_leak": "Oil has run out under the truck",
    "rusted_guard": "The overhead guard's rear right leg has rusted through",
    "missing_plate": "The data plate is missing",
}


class ScheduledFault(Spec):
    """Comes on at `at_s`, and stays unless `until_s` mends it."""

    name: Name
    at_s: NonNegative = 0.0
    until_s: NonNegative | None = None

    @model_validator(mode="after")
    def _ends_after_it_begins(self) -> Self:
        if self.until_s is not None and self.until_s <= self.at_s:
            raise Fault("is not after at_s", "Make it later, or leave it out.", "until_s")
        return self
