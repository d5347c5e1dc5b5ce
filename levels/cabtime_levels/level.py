"""A level file. Once loaded it holds its machine and rubric too, so it is everything that defines a run."""

from typing import Annotated, TypeAlias

from pydantic import Field

from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.rail.level import RailLevel

__all__ = ["ForkliftLevel", "Level", "RailLevel"]

Level: TypeAlias = Annotated[ForkliftLevel | RailLevel, Field(discriminator="kind")]
