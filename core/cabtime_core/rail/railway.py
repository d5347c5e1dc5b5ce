"""The world that a train runs in: a track, and what stands along it. Every place is a distance along the track."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from cabtime_core.documents import included
from cabtime_core.geometry import Box
from cabtime_core.rail.conditions import RAIL_STATES
from cabtime_core.rail.network import MAIN, Network, Road, Signal, Span, Speed, Switch
from cabtime_core.rail.rule_book import RuleBook
from cabtime_core.rail.track import TOP_SPEED_KMH, Track
from cabtime_core.rail.traffic import Cut, Obstruction, Route, Service
from cabtime_core.spec import (
    Fault,
    Flag,
    NonNegative,
    Number,
    Positive,
    Spec,
    Text,
    between,
    require_distinct,
    require_known,
)
from cabtime_core.weather import Weather

MOST_ITEMS = 5000
MOST_SIGNALS = 200
MOST_NAMED = 40  # of roads, of switches, of trains, and of obstructions
MOST_GATE_CORNERS = 64

# The ballast's top lies this far [m] below the top of the rails. A wreck slides on ground at that level.
GROUND_DEPTH = 0.2

# An open track has one at each end. It is given for the far end, in the line's frame there; mirror x for the start.
BUFFER_STOP = Box.spanning((0, 2), (-1.2, 1.2), (-GROUND_DEPTH, 1.7))
BUFFER_STOP_NAME = "buffer_stop"  # in contacts

Offset = Annotated[Number, between(-100, 100)]


class Station(Spec):
    """The train's front stops at `stop_m`, and the platform runs on for `overrun_m`.

    The platform's edge is measured from the main line's centre and from rail level.
    """

    name: Text
    stop_m: NonNegative
    platform_length_m: Annotated[Positive, between(0.01, 1000)] = 70.0
    overrun_m: Annotated[NonNegative, Field(le=100)] = 5.0
    side: Literal["left", "right"] = "left"
    platform_edge_m: Annotated[Positive, between(0.1, 100)] = 1.52
    platform_height_m: Annotated[Positive, between(0.01, 10)] = 1.05

    @property
    def platform(self) -> tuple[float, float]:
        """The distances at which it starts and ends."""
        end = self.stop_m + self.overrun_m
        return end - self.platform_length_m, end


class SpeedLimit(Spec):
    """Holds from `from_m` until the next one starts."""

    from_m: NonNegative
    limit_kmh: Speed


class TemporaryLimit(Span):
    """Holds on every road, as well as the permanent limit."""

    limit_kmh: Speed


def _rail_state(name: str) -> str:
    require_known(name, RAIL_STATES, "state of the rail")
    return name


RailState = Annotated[Text, AfterValidator(_rail_state)]


class Slippery(Span):
    """Where the rails are in a worse state than the weather leaves them."""

    rail: RailState = "leaves"


class Gate(Spec):
    """An opening that the bodies must pass through. Its clearance is measured; it stops nothing.

    `outline_m` lists the corners in order, as (left, up) in the line's frame; the last joins the first.
    """

    at_m: NonNegative
    outline_m: Annotated[tuple[tuple[Offset, Offset], ...], Field(min_length=3, max_length=MOST_GATE_CORNERS)] = (
        (1.6, 0.0),
        (1.6, 4.2),
        (1.3, 4.5),
        (-1.3, 4.5),
        (-1.6, 4.2),
        (-1.6, 0.0),
    )


class Railway(Spec):
    """`start_m` is where the train's front stands, on the first road of the `route` that the signaller sets for it.

    With `hold_speed`, the train keeps its starting speed by itself.
    """

    track: Annotated[Track, included(Track, "track")]
    start_m: NonNegative = 80.0
    start_speed_kmh: Annotated[Number, Field(ge=-TOP_SPEED_KMH, le=TOP_SPEED_KMH)] = 0.0
    hold_speed: Flag = False
    friction: Annotated[Positive, Field(ge=0.01, le=1)] = 0.3
    weather: Weather = "day"
    stations: Annotated[tuple[Station, ...], Field(max_length=MOST_ITEMS)] = ()
    speed_limits: Annotated[tuple[SpeedLimit, ...], Field(max_length=MOST_ITEMS)] = ()
    gates: Annotated[tuple[Gate, ...], Field(max_length=MOST_ITEMS)] = ()
    tunnels: Annotated[tuple[Span, ...], Field(max_length=MOST_ITEMS)] = ()
    bridges: Annotated[tuple[Span, ...], Field(max_length=MOST_ITEMS)] = ()
    rule_book: Annotated[RuleBook | None, included(RuleBook, "rule book")] = None
    temporary_limits: Annotated[tuple[TemporaryLimit, ...], Field(max_length=MOST_NAMED)] = ()
    slippery: Annotated[tuple[Slippery, ...], Field(max_length=MOST_NAMED)] = ()
    roads: Annotated[tuple[Road, ...], Field(max_length=MOST_NAMED)] = ()
    switches: Annotated[tuple[Switch, ...], Field(max_length=MOST_NAMED)] = ()
    signals: Annotated[tuple[Signal, ...], Field(max_length=MOST_SIGNALS)] = ()
    route: Route = (MAIN,)
    services: Annotated[tuple[Service, ...], Field(max_length=MOST_NAMED)] = ()
    cuts: Annotated[tuple[Cut, ...], Field(max_length=MOST_NAMED)] = ()
    obstructions: Annotated[tuple[Obstruction, ...], Field(max_length=MOST_NAMED)] = ()

    def network(self) -> Network:
        return Network(self.track.length_m, self.roads, self.switches)

    @model_validator(mode="after")
    def _all_is_on_the_track(self) -> Self:
        length = self.track.length_m
        beyond = "is beyond the end of the track", f"Make it {length:g} or less."
        if self.start_m > length:
            raise Fault(*beyond, "start_m")
        places = {"stations": "stop_m", "speed_limits": "from_m", "gates": "at_m"}
        places |= dict.fromkeys(("tunnels", "bridges", "temporary_limits", "slippery"), "to_m")
        for items, key in places.items():
            distances = [getattr(item, key) for item in getattr(self, items)]
            for index, distance in enumerate(distances):
                if distance > length:
                    raise Fault(*beyond, items, index, key)
                if index and distance <= distances[index - 1]:
                    raise Fault("is not beyond the one before", "List them by distance.", items, index, key)
        return self

    @model_validator(mode="after")
    def _all_is_on_the_network(self) -> Self:
        for key in ("roads", "signals", "services", "cuts", "obstructions"):
            if self.track.closed and getattr(self, key):
                raise Fault(f"a loop cannot have {key}", "Leave them out, or open the track.", key)
            require_distinct((item.name for item in getattr(self, key)), key, key)
        if self.signals and not self.rule_book:
            raise Fault("signals need a rule book", 'Add rule_book = "harbour".', "signals")
        network = self.network()
        network.require_on(self.route[0], self.start_m, self.start_m, "route", 0)
        network.route(self.route, self.start_m, 1, "route")
        for index, road in enumerate(self.roads):
            network.require_on(MAIN, road.from_m, road.to_m, "roads", index, "to_m")
        for key in ("signals", "obstructions"):
            for index, item in enumerate(getattr(self, key)):
                network.require_on(item.road, item.at_m, item.at_m, key, index, "road")
        for index, cut in enumerate(self.cuts):
            network.require_on(cut.road, cut.front_m - cut.train.length_m, cut.front_m, "cuts", index, "road")
        for index, service in enumerate(self.services):
            ends = service.from_m, service.from_m - service.way * service.train.length_m
            network.require_on(service.route[0], min(ends), max(ends), "services", index, "from_m")
            end = network.route(service.route, service.from_m, service.way, "services", index, "route")[-1].end
            if service.way * (service.to_m - end) > 0:
                cause = f"the route has a gap: it ends at a buffer stop at {end:g} m"
                raise Fault(cause, "End it sooner, or name more roads.", "services", index, "to_m")
        return self
