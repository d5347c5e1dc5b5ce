"""What a machine in its world offers. Link, log, HUD and exports all work from this."""

from dataclasses import dataclass
from functools import cached_property

from cabtime_core.weather import WEATHERS

POSE_COLUMNS = ("x_m", "y_m", "z_m", "qx", "qy", "qz", "qw")

# A fault is a control whose name starts with this. It is 1 while the fault is present, and the driver cannot move it.
FAULT = "fault_"

# Nor can the driver move these: they are the director's and the instructor's.
WORLD = "world_"


@dataclass(frozen=True)
class Control:
    """Something that the driver sets. With `notches`, it rests only at that many evenly spaced positions."""

    name: str
    meaning: str
    low: float = 0.0
    high: float = 1.0
    initial: float = 0.0
    notches: int = 0

    def limit(self, value: float) -> float:
        """The nearest position that the control can take."""
        if value != value:
            return self.initial
        value = min(max(float(value), self.low), self.high)
        if self.notches:
            span, gaps = self.high - self.low, self.notches - 1
            return self.low + round((value - self.low) / span * gaps) * span / gaps
        return value


@dataclass(frozen=True)
class Channel:
    """Something that is measured. The name ends in its SI unit."""

    name: str
    unit: str
    meaning: str


# Where the driver looks, from the seat. It moves nothing, but is logged and judged like any control.
GAZE = (
    Control("gaze_yaw_rad", "Gaze to the left of straight ahead", -3.2, 3.2),
    Control("gaze_pitch_rad", "Gaze above the horizontal", -1.6, 1.6),
)

WEATHER_CONTROL = Control(
    WORLD + "weather",
    f"0 leaves the level's weather; from 1 up it is {', '.join(WEATHERS)}",
    high=len(WEATHERS),
    notches=len(WEATHERS) + 1,
)


@dataclass(frozen=True)
class Declaration:
    """`parts` names the moving things whose poses are recorded. The first is the one that the driver sits in."""

    controls: tuple[Control, ...]
    channels: tuple[Channel, ...]
    parts: tuple[str, ...]

    @cached_property
    def columns(self) -> dict[str, int]:
        """Where each value stands in a sample: controls, then channels, then poses."""
        names = [item.name for item in self.controls] + [item.name for item in self.channels]
        names += [f"{part}.{column}" for part in self.parts for column in POSE_COLUMNS]
        return {name: index for index, name in enumerate(names)}

    @cached_property
    def pose_columns(self) -> dict[str, slice]:
        starts = range(self.first_pose, len(self.columns), len(POSE_COLUMNS))
        return {part: slice(start, start + len(POSE_COLUMNS)) for part, start in zip(self.parts, starts, strict=True)}

    @cached_property
    def faults(self) -> dict[str, str]:
        """What a level or an instructor can set: each fault's name and meaning."""
        return {item.name.removeprefix(FAULT): item.meaning for item in self.controls if item.name.startswith(FAULT)}

    @cached_property
    def driver_controls(self) -> tuple[Control, ...]:
        return tuple(control for control in self.controls if not control.name.startswith((FAULT, WORLD)))

    @property
    def first_pose(self) -> int:
        return len(self.controls) + len(self.channels)

    def initial_controls(self) -> dict[str, float]:
        return {control.name: control.initial for control in self.controls}
