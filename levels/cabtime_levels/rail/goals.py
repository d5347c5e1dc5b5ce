"""What a rail level asks for. Goals are met in the order of the file, but for those that a crew does side by side."""

from typing import Annotated, Literal

from pydantic import Field

from cabtime_core.rail.network import MAIN, Span
from cabtime_core.spec import Flag, Name, NonNegative, Positive, Text
from cabtime_levels.goals import Goal


class InTurn(Goal):
    def waits_for(self, earlier: Goal) -> bool:
        return True


class Stop(InTurn):
    """Stand for `dwell_s` with the train's front within `tolerance_m` of a station's mark, and the `doors` open.

    The timetable's `arrive_s` and `depart_s` count from the start of the run.
    """

    kind: Literal["stop"]
    station: Text
    tolerance_m: Positive = 4.0
    precise_m: Positive = 1.0
    dwell_s: Positive = 3.0
    doors: Flag = False
    arrive_s: NonNegative | None = None
    depart_s: NonNegative | None = None

    def waits_for(self, earlier: Goal) -> bool:
        return not isinstance(earlier, BrakeStep | Report | Call)


class Reach(InTurn):
    """Bring the train's front to a distance along the track."""

    kind: Literal["reach"]
    distance_m: Positive


class Stand(InTurn, Span):
    """Stand with the train's front between two distances on a road."""

    kind: Literal["stand"]
    road: Name = MAIN


class SetSwitch(InTurn):
    """Have a hand switch lie one way."""

    kind: Literal["set_switch"]
    switch: Name
    diverging: Flag


class Couple(InTurn):
    """Couple to a cut of vehicles."""

    kind: Literal["couple"]
    cut: Name


class Uncouple(InTurn):
    """Stand with only so many vehicles left in the train."""

    kind: Literal["uncouple"]
    keep: Annotated[int, Field(strict=True, ge=1, le=300)]


class BrakeStep(InTurn):
    """With the parking brake on, take a step of the brake test and watch it for `hold_s`.

    To `charge` is to release the brake until the pipe is full, and to `apply` is to let 1 bar or more out of it.
    To `cut_off` is to isolate the driver's valve, so that a leak shows.
    """

    kind: Literal["brake_test"]
    step: Literal["charge", "apply", "cut_off"]
    hold_s: Positive = 15.0

    def waits_for(self, earlier: Goal) -> bool:
        return not isinstance(earlier, Stop)


class Report(InTurn):
    """Tell the signaller what, if anything, is wrong with the brakes."""

    kind: Literal["report"]


class StopShort(InTurn):
    """Come to a stand once an obstruction is in sight."""

    kind: Literal["stop_short"]


class Call(InTurn):
    """Call the signaller, and be answered."""

    kind: Literal["call"]

    def waits_for(self, earlier: Goal) -> bool:
        return not isinstance(earlier, StopShort)


RailGoal = Annotated[
    Stop | Reach | Stand | SetSwitch | Couple | Uncouple | BrakeStep | Report | StopShort | Call,
    Field(discriminator="kind"),
]
