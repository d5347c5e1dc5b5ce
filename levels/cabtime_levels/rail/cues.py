"""What a level makes happen, and when. A value that is written as a list is drawn from it by the run's seed."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from cabtime_core.declaration import FAULT, WEATHER_CONTROL
from cabtime_core.faults import NO_FAULT
from cabtime_core.rail.conditions import RAIL_STATES
from cabtime_core.rail.railway import RailState
from cabtime_core.rail.rule_book import SIGNAL_ORDERS, SWITCH_ORDERS
from cabtime_core.spec import Fault, Fraction, Name, NonNegative, Spec
from cabtime_core.weather import WEATHERS, Weather

Count = Annotated[int, Field(strict=True, ge=1)]


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _rising(bounds: tuple[float, ...]) -> tuple[float, ...]:
    if bounds[0] > bounds[-1]:
        raise Fault("the range runs backwards", "Write [lowest, highest].")
    return bounds


_BOUNDS = Field(min_length=1, max_length=2)

# One value, or [lowest, highest].
Range = Annotated[tuple[NonNegative, ...], _BOUNDS, BeforeValidator(_listed), AfterValidator(_rising)]
WholeRange = Annotated[tuple[Count, ...], _BOUNDS, BeforeValidator(_listed), AfterValidator(_rising)]
# One name, or several of which one is taken.
OneOf = Annotated[tuple[Name, ...], Field(min_length=1, max_length=50), BeforeValidator(_listed)]


class Moment(Spec):
    """Comes `delay_s` after all that it names is true. If it names nothing, that is the start of the run.

    The train's front is past `at_m`, or within `before_m` of the cue's signal, switch or obstruction. Goals count
    from 1.
    """

    at_s: Range | None = None
    at_m: Range | None = None
    before_m: Range | None = None
    after_goal: Count | None = None
    delay_s: Range | None = None

    def drawn(self, random: np.random.Generator) -> Self:
        values: dict[str, Any] = {}
        for key, value in self:
            if isinstance(value, Moment):
                values[key] = value.drawn(random)
            elif isinstance(value, tuple) and len(value) > 1:
                if isinstance(value[0], str):
                    values[key] = (value[random.integers(len(value))],)
                elif isinstance(value[0], int):
                    values[key] = (int(random.integers(value[0], value[1] + 1)),)
                else:
                    values[key] = (round(float(random.uniform(*value)), 1),)
        return self.model_copy(update=values)


class Cue(Moment):
    """Happens with that `chance`, and lasts `until` another moment, or for good."""

    chance: Fraction = 1.0
    until: Moment | None = None


class FaultCue(Cue):
    """The name "none" leaves the train sound. `vehicle` counts from the driver's."""

    kind: Literal["fault"]
    name: OneOf
    vehicle: WholeRange | None = None

    def controls(self) -> dict[str, float]:
        where = {"world_fault_vehicle": float(self.vehicle[0])} if self.vehicle else {}
        return {} if self.name[0] == NO_FAULT else {FAULT + self.name[0]: 1.0} | where


class SignalCue(Cue):
    kind: Literal["signal"]
    name: OneOf
    order: Literal["held", "failed"]

    def controls(self) -> dict[str, float]:
        return {f"world_signal_{self.name[0]}": SIGNAL_ORDERS.index(self.order)}


class SwitchCue(Cue):
    kind: Literal["switch"]
    name: OneOf
    order: Literal["straight", "diverging"]

    def controls(self) -> dict[str, float]:
        return {f"world_switch_{self.name[0]}": SWITCH_ORDERS.index(self.order)}


class ObstructionCue(Cue):
    kind: Literal["obstruction"]
    name: OneOf

    def controls(self) -> dict[str, float]:
        return {f"world_obstruction_{self.name[0]}": 1.0}


class WeatherCue(Cue):
    kind: Literal["weather"]
    name: Annotated[tuple[Weather, ...], Field(min_length=1), BeforeValidator(_listed)]

    def controls(self) -> dict[str, float]:
        return {WEATHER_CONTROL.name: WEATHERS.index(self.name[0]) + 1}


class RailCue(Cue):
    """The state of the whole line's rails."""

    kind: Literal["rail"]
    name: Annotated[tuple[RailState, ...], Field(min_length=1), BeforeValidator(_listed)]

    def controls(self) -> dict[str, float]:
        return {"world_rail": RAIL_STATES.index(self.name[0])}


AnyCue = Annotated[
    FaultCue | SignalCue | SwitchCue | ObstructionCue | WeatherCue | RailCue, Field(discriminator="kind")
]
