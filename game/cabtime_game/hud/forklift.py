"""The forklift's instruments."""

import math

from cabtime_core.forklift import Forklift
from cabtime_game.hud.dials import Bar, DirectionLamps, Lamp, Speedometer, caption
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import arc

MAST_DRAWN = 62  # pixels for the whole lift


class ForkliftInstruments(Gauge):
    def __init__(self, truck: Forklift) -> None:
        super().__init__(548, 128, (1, 1))
        canvas, self._lift = self.canvas, truck.mast.lift_m

        canvas.line([(14, 98), (58, 98)], 2, theme.LINE)
        self._mast = canvas.layer(28, 96)
        self._mast.line([(0, 0), (0, -78)], 4, theme.MUTED)
        self._forks = self._mast.layer()
        self._forks.line([(5, -16), (5, -2), (28, -2)], 3.5, theme.AMBER)
        canvas.text("FORKS", 68, 28, 11.5, theme.MUTED, bold=True)
        self._height = canvas.text("", 68, 54, 24, bold=True)
        canvas.text("TILT", 68, 80, 11.5, theme.MUTED, bold=True)
        self._tilt = canvas.text("", 68, 103, 19, bold=True)

        canvas.line(arc(196, 68, 36, -math.pi / 2, math.pi / 2), 5, theme.LINE)
        canvas.line([(196, 24), (196, 31)], 2, theme.PAPER)
        self._pointer = canvas.layer(196, 68)
        self._pointer.line([(0, 0), (0, -26)], 4, theme.AMBER)
        self._pointer.polygon([(0, -38), (8, -24), (-8, -24)], theme.AMBER)
        self._steer = canvas.text("", 196, 94, 19, bold=True, align="centre")
        caption(canvas, "Steering", 196, 115)

        self._speed = Speedometer(canvas, 304, 70, truck.drive.top_speed_kmh)
        self._brake = Bar(canvas, "Brake", 386, 98, 80, theme.RED)
        self._throttle = Bar(canvas, "Go", 420, 98, 80, theme.GREEN)
        self._direction = DirectionLamps(canvas, 442, 19)
        self._parked = Lamp(canvas, "Park", 492, 19, 46, theme.RED)
        self._creep = Lamp(canvas, "Creep", 492, 83, 46, theme.BLUE)

    def show(self, situation: Situation) -> None:
        sample = situation.sample
        self._mast.turn(sample["tilt_rad"])
        self._forks.move(0, -MAST_DRAWN * sample["lift_m"] / self._lift)
        self._height.set(f"{max(sample['fork_height_m'], 0):.2f} m")
        self._tilt.set(_angle(sample["tilt_rad"], "fwd", "back", "level"))
        self._pointer.turn(-sample["steer_angle_rad"])
        self._steer.set(_angle(sample["steer_angle_rad"], "left", "right", "straight"))
        self._speed.show(sample["speed_m_s"])
        self._brake.show(sample["brake"])
        self._throttle.show(sample["throttle"])
        self._direction.show(sample["direction"])
        self._parked.show(bool(sample["parking_brake"]))
        self._creep.show(bool(situation.mode))


def _angle(angle: float, positive: str, negative: str, zero: str) -> str:
    degrees = round(math.degrees(angle))
    return f"{abs(degrees)}° {positive if degrees > 0 else negative}" if degrees else zero
