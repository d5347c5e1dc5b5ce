"""The light and the weather over a level."""

from typing import Literal, get_args

Weather = Literal["day", "night", "rain"]
WEATHERS: tuple[Weather, ...] = get_args(Weather)


def weather_now(own: Weather, control: float) -> Weather:
    """A level's `own` weather, unless the control `world_weather` has changed it."""
    return WEATHERS[round(control) - 1] if control else own
