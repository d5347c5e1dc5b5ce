"""A railway's rule book: what its signals and boards show, and how its safety systems act.

A system whose table is left out is not fitted.
"""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cabtime_core.rail.network import Speed
from cabtime_core.spec import Colour, Document, Fault, Flag, NonNegative, Positive, Spec, Text, between

# The channels `protection` and `authority` count through these.
PROTECTIONS = ("none", "vigilance", "signal_warning", "train_stop", "overspeed_service", "overspeed_emergency")
AUTHORITIES = ("none", "calling", "wait", "granted", "noted", "set_back", "refused")

# So do the controls `report`, `world_signal_<name>` and `world_switch_<name>`.
REPORTS = ("nothing", "sound", "pipe_leak", "blocked_pipe", "isolated_brake", "stuck_brake")
SIGNAL_ORDERS = ("automatic", "held", "failed")
SWITCH_ORDERS = ("automatic", "straight", "diverging")

SWITCH_TIME_S, SIGHTING_M = 3.0, 400.0

Metres = Annotated[NonNegative, Field(le=5000)]
Seconds = Annotated[Positive, Field(le=600)]


class Aspect(Spec):
    """`lamps` are lit from the top down. One that `warns` sounds the signal warning.

    A train that passes it must keep to `limit_kmh` as far as the next signal.
    """

    title: Text
    meaning: Text = ""
    lamps: Annotated[tuple[Colour, ...], Field(min_length=1, max_length=4)]
    warns: Flag = False
    limit_kmh: Speed | None = None


class Signalling(Spec):
    """The first aspect means stop, and each that follows it means that one more block is clear.

    A block is clear once the line is, to `overlap_m` past the next signal. A signal can be read from `sighting_m`.
    """

    aspects: Annotated[tuple[Aspect, ...], Field(min_length=2, max_length=8)]
    overlap_m: Metres = 0.0
    sighting_m: Annotated[Positive, Field(ge=50, le=5000)] = SIGHTING_M
    switch_time_s: Seconds = SWITCH_TIME_S


class Board(Spec):
    """How a kind of speed board looks. Its figure is the speed in km/h over `divisor`."""

    shape: Literal["disc", "triangle", "square"]
    face: Colour
    rim: Colour
    figures: Colour = "#14181d"
    divisor: Annotated[Positive, between(0.1, 100)] = 1.0


class Boards(Spec):
    """A `warning` board stands `warning_m` before each temporary limit, and each fall in the permanent one."""

    permanent: Board = Board(shape="disc", face="#f4f4f0", rim="#c8102e")
    warning: Board = Board(shape="triangle", face="#f4f4f0", rim="#f2b705")
    temporary: Board = Board(shape="square", face="#f2b705", rim="#14181d")
    warning_m: Metres = 600.0


class Vigilance(Spec):
    """On the move with no handle touched: a lamp, a sound `sound_s` later, the emergency brake `brake_s` after that."""

    lamp_s: Seconds
    sound_s: Seconds
    brake_s: Seconds


class SignalWarning(Spec):
    """Sounds `before_m` short of an aspect that warns, and at a temporary limit's warning board."""

    before_m: Metres
    acknowledge_s: Seconds


class Supervision(Spec):
    """How far over the limit it warns, brakes until the train is under the limit, and brakes to a stand."""

    warning_kmh: NonNegative
    service_kmh: NonNegative
    emergency_kmh: NonNegative

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if not self.warning_kmh <= self.service_kmh <= self.emergency_kmh:
            raise Fault("the margins do not rise", "Put it between warning_kmh and emergency_kmh.", "service_kmh")
        return self


class Authority(Spec):
    """To pass a failed signal: stand `within_m` of it, call, and go on at `limit_kmh` as far as the next signal.

    To go back as far as `set_back_m`, at the same speed: stand, select reverse, and call.
    """

    within_m: Annotated[Positive, Field(le=5000)] = 200.0
    reply_s: Seconds = 5.0
    limit_kmh: Speed = 40.0
    set_back_m: Annotated[Positive, Field(ge=100, le=5000)] = 400.0


class RuleBook(Document):
    """With a `train_stop`, passing a stop signal without authority applies the emergency brake."""

    title: Text
    signalling: Signalling
    boards: Boards = Boards()
    authority: Authority = Authority()
    train_stop: Flag = False
    vigilance: Vigilance | None = None
    signal_warning: SignalWarning | None = None
    supervision: Supervision | None = None
