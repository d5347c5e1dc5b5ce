"""The light and the weather over a level."""

from typing import Literal

Weather = Literal["day", "night", "rain"]
