"""The light of each weather. Colours are linear, and may exceed 1."""

from dataclasses import dataclass

from cabtime_core.geometry import Triple
from cabtime_core.weather import Weather


@dataclass(frozen=True)
class Light:
    """Each field is a constant of the shaders. At night the sun is the moon."""

    to_sun: Triple
    sun: Triple
    zenith: Triple
    horizon: Triple
    skylight: Triple
    groundlight: Triple
    cloud: Triple
    cloud_cover: float
    haze_m: float  # the distance that hides half of a thing
    night: float = 0.0
    wet: float = 0.0


LIGHTS: dict[Weather, Light] = {
    "day": Light(
        to_sun=(-0.47, -0.64, 0.608),
        sun=(1.7, 1.45, 1.12),
        zenith=(0.06, 0.19, 0.62),
        horizon=(0.55, 0.7, 0.92),
        skylight=(0.44, 0.52, 0.66),
        groundlight=(0.25, 0.23, 0.2),
        cloud=(1.5, 1.46, 1.42),
        cloud_cover=0.42,
        haze_m=900,
    ),
    "night": Light(
        to_sun=(0.55, 0.45, 0.704),
        sun=(0.035, 0.05, 0.085),
        zenith=(0.004, 0.008, 0.024),
        horizon=(0.03, 0.036, 0.062),
        skylight=(0.05, 0.066, 0.115),
        groundlight=(0.028, 0.03, 0.04),
        cloud=(0.04, 0.044, 0.062),
        cloud_cover=0.36,
        haze_m=500,
        night=1.0,
    ),
    "rain": Light(
        to_sun=(-0.3, -0.4, 0.866),
        sun=(0.1, 0.1, 0.1),
        zenith=(0.17, 0.2, 0.25),
        horizon=(0.34, 0.38, 0.43),
        skylight=(0.48, 0.53, 0.6),
        groundlight=(0.15, 0.16, 0.17),
        cloud=(0.36, 0.39, 0.44),
        cloud_cover=0.7,
        haze_m=220,
        night=0.25,
        wet=1.0,
    ),
}
