"""A track as its file describes it. `line.Line` turns it into geometry."""

import math
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from cabtime_core.rail.irregularities import Irregularities, NamedIrregularities
from cabtime_core.rail.profiles import NamedRail, RailProfile
from cabtime_core.spec import Document, Fault, Flag, NonNegative, Number, Positive, Spec, Text
from cabtime_core.units import MM, Floats

MOST_SEGMENTS = 12_000
SHORTEST_M, LONGEST_M = 20, 200_000
TIGHTEST_RADIUS_M = 25
STEEPEST_PERMILLE = 150
TOP_SPEED_KMH = 500

# Cant is measured between the wheels' contact circles, which are this much [mm] further apart than the gauge.
CANT_BASE_BEYOND_GAUGE_MM = 65

# A loop's ends may miss each other by this share of its length, and of a full turn; the line is bent to close the gap.
MOST_MISCLOSURE = 1e-3


class Stretch(Spec):
    """The gradient rises in the direction of travel. `name` is only for `--set`."""

    name: Text = ""
    length_m: Annotated[Positive, Field(ge=1, le=LONGEST_M)]
    gradient_permille: Annotated[Number, Field(ge=-STEEPEST_PERMILLE, le=STEEPEST_PERMILLE)] = 0.0


class Straight(Stretch):
    kind: Literal["straight"]


class Transition(Stretch):
    """A clothoid: curvature and cant run evenly from those of the segment before to those of the one after."""

    kind: Literal["transition"]


class Arc(Stretch):
    """`cant_mm` raises the outer rail above the inner."""

    kind: Literal["arc"]
    radius_m: Annotated[Positive, Field(ge=TIGHTEST_RADIUS_M)]
    turn: Literal["left", "right"] = "left"
    cant_mm: Annotated[Number, Field(ge=-300, le=300)] = 0.0


Curvature = Annotated[Number, Field(ge=-1 / TIGHTEST_RADIUS_M, le=1 / TIGHTEST_RADIUS_M)]


class Surveyed(Stretch):
    """A piece of a measured line, however short: its curvature to the left at its start and its end, without cant."""

    kind: Literal["surveyed"]
    length_m: Annotated[Positive, Field(le=LONGEST_M)]
    curvature_per_m: tuple[Curvature, Curvature] = (0.0, 0.0)


Segment = Annotated[Straight | Transition | Arc | Surveyed, Field(discriminator="kind")]


class Track(Document):
    """It starts at the origin, heading along x, with the top of its rails at z = 0.

    `rail_inclination` is added to the profile's own; a change of gradient is rounded over `vertical_curve_m`.
    """

    title: Text = ""
    gauge_mm: Annotated[Positive, Field(ge=380, le=3000)] = 1435.0
    rail: NamedRail = RailProfile(shape="60e1")
    rail_inclination: Annotated[NonNegative, Field(le=0.5)] = 0.025
    irregularities: NamedIrregularities = Irregularities()
    vertical_curve_m: Annotated[Positive, Field(ge=5, le=1000)] = 60.0
    closed: Flag = False
    segments: Annotated[tuple[Segment, ...], Field(min_length=1, max_length=MOST_SEGMENTS)]

    @property
    def length_m(self) -> float:
        return math.fsum(segment.length_m for segment in self.segments)

    def design(self, distances: Floats) -> tuple[Floats, Floats, Floats]:
        """Heading, slope and roll [rad] at those distances. Roll raises the left rail."""
        lengths = np.array([segment.length_m for segment in self.segments])
        starts = np.cumsum(lengths) - lengths
        at = np.searchsorted(starts, distances, side="right").clip(1) - 1
        along = distances - starts[at]
        first, last = self._ends()
        turns = lengths * (first[:, 0] + last[:, 0]) / 2
        change = (last - first)[at] * (along / lengths[at])[:, None]
        heading = (np.cumsum(turns) - turns)[at] + (first[at, 0] + change[:, 0] / 2) * along
        slope = np.arctan([segment.gradient_permille / 1000 for segment in self.segments])[at]
        return heading, slope, first[at, 1] + change[:, 1]

    def _ends(self) -> tuple[Floats, Floats]:
        """Curvature and roll at the start and at the end of each segment."""
        base = (self.gauge_mm + CANT_BASE_BEYOND_GAUGE_MM) * MM
        own = np.zeros((2, len(self.segments), 2))
        for index, segment in enumerate(self.segments):
            if isinstance(segment, Arc):
                side = 1 if segment.turn == "left" else -1
                own[:, index] = side / segment.radius_m, -side * math.asin(segment.cant_mm * MM / base)
            elif isinstance(segment, Surveyed):
                own[:, index, 0] = segment.curvature_per_m
        around = np.pad(own, ((0, 0), (1, 1), (0, 0)), mode="wrap" if self.closed else "constant")
        eased = np.array([[isinstance(segment, Transition)] for segment in self.segments])
        return np.where(eased, around[1, :-2], own[0]), np.where(eased, around[0, 2:], own[1])

    @model_validator(mode="after")
    def _is_continuous(self) -> Self:
        if not SHORTEST_M <= self.length_m <= LONGEST_M:
            remedy = f"Make it between {SHORTEST_M} m and {LONGEST_M // 1000} km."
            raise Fault(f"the track is {self.length_m:g} m long", remedy, "segments")
        first, last = self._ends()
        for index in range(0 if self.closed else 1, len(self.segments)):
            if self.segments[index].kind == self.segments[index - 1].kind == "transition":
                raise Fault("two transitions follow each other", "Join them, or put an arc between.", "segments", index)
            if first[index, 1] != last[index - 1, 1]:
                raise Fault("the cant changes in a step", "Put a transition before this segment.", "segments", index)
        return self

    @model_validator(mode="after")
    def _loop_closes(self) -> Self:
        if not self.closed:
            return self
        edges = np.linspace(0, self.length_m, math.ceil(self.length_m) + 1)
        heading, slope, _ = self.design((edges[1:] + edges[:-1]) / 2)
        gap = math.hypot(np.cos(heading).mean(), np.sin(heading).mean(), slope.mean())
        kink = math.remainder(self.design(edges[-1:])[0][0], math.tau)
        if max(gap, abs(kink) / math.tau) > MOST_MISCLOSURE:
            cause = f"the loop's ends miss each other by {gap * self.length_m:.1f} m and {math.degrees(kink):.2f}°"
            raise Fault(cause, "Change the lengths; a transition turns half as far as its arc would.", "closed")
        return self
