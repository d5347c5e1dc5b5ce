"""The forklift's instruments."""

import math

from cabtime_core.forklift import Forklift
from cabtime_core.language import _
from cabtime_core.powertrain import RESERVE
from cabtime_core.sample import Sample
from cabtime_core.units import KMH, KW, RPM
from cabtime_game.hud.dials import Bar, Dashboard, DirectionLamps, Lamp, Speedometer, caption
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.keyboard.forklift import CREEP, TORTOISE
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import arc

MAST_DRAWN = 62  # pixels for the whole lift
WIDTH, MAST_WIDTH = 548, 136  # pixels, of which the second are for the mast


class ForkliftInstruments(Gauge):
    """It repeats the truck's dashboard. `reads_mast` adds what no dashboard shows: height, tilt and side shift."""

    def __init__(self, truck: Forklift, reads_mast: bool) -> None:
        left = 0 if reads_mast else MAST_WIDTH
        super().__init__(WIDTH - left, 160, (1, 1))
        self.shrink(0.86)  # so that it leaves the fork tips in view
        whole = Dashboard.on(self.canvas)
        face, moving = board = whole.at(-left, 0)
        self._mast = _Mast(board, truck) if reads_mast else None

        face.line(arc(196, 68, 36, -math.pi / 2, math.pi / 2), 5, theme.LINE)
        face.line([(196, 24), (196, 31)], 2, theme.PAPER)
        self._pointer = moving.layer(196, 68)
        self._pointer.line([(0, 0), (0, -26)], 4, theme.AMBER)
        self._pointer.polygon([(0, -38), (8, -24), (-8, -24)], theme.AMBER)
        self._steer = moving.text("", 196, 94, 19, bold=True, align="centre")
        caption(face, _("Steering"), 196, 115)

        self._speed = Speedometer(board, 304, 70, truck.drive.top_speed_kmh)
        self._brake = Bar(board, _("Brake"), 386, 98, 80, theme.RED)
        self._throttle = Bar(board, _("Go"), 420, 98, 80, theme.GREEN)
        self._direction = DirectionLamps(board, 442, 19)
        self._parked = Lamp(board, _("Park"), 492, 19, 46, theme.RED)
        self._belt = Lamp(board, _("Belt"), 492, 51, 46, theme.RED)
        self._creep = Lamp(board, _("Creep"), 492, 83, 46, theme.BLUE)

        self._diesel, self._top_speed = truck.drive.kind == "diesel", truck.drive.top_speed_kmh * KMH
        face, moving = whole
        right = WIDTH - left - 14
        face.line([(14, 125), (right, 125)], 1, theme.LINE)
        face.text(_("FUEL") if self._diesel else _("BATTERY"), 14, 147, 11.5, theme.MUTED, bold=True)
        face.box(68, 137, 70, 11, theme.LINE, 3)
        self._level = moving.layer(68, 137)
        self._level.box(0, 0, 70, 11, theme.GREEN, 3)
        self._supply = moving.text("", 146, 148, 15, bold=True)
        self._notes = moving.text("", right, 148, 15, bold=True, align="right", fit=right - 260)
        face.freeze()

    def show(self, situation: Situation) -> None:
        sample = situation.sample
        if self._mast:
            self._mast.show(sample)
        self._pointer.turn(-sample["steer_angle_rad"])
        self._steer.set(_angle(sample["steer_angle_rad"], _("{angle}° left"), _("{angle}° right"), _("straight")))
        self._speed.show(sample["speed_m_s"], sample["speed_limit_m_s"] / KMH)
        self._brake.show(sample["brake"] * sample["seated"])
        self._throttle.show(sample["throttle"] * sample["seated"])
        self._direction.show(sample["direction"])
        self._parked.show(bool(sample["parking_brake"]))
        self._creep.show(situation.mode == CREEP)
        self._belt.show(not sample["seat_belt"])
        self._show_supply(sample)
        limit, notes = sample["speed_limit_m_s"], [_(TORTOISE)] if situation.mode == TORTOISE else []
        if limit < self._top_speed - 0.01:
            notes.append(_("Limit {speed}").format(speed=f"{limit / KMH:.0f} km/h"))
        if self._mast and (shift := round(sample["side_shift_m"] * 100)):
            shifted = _("Shift {distance} left") if shift > 0 else _("Shift {distance} right")
            notes.append(shifted.format(distance=f"{abs(shift)} cm"))
        if sample["horn_sounding"]:
            notes.append(_("HORN"))
        self._notes.set(" · ".join(notes), theme.AMBER)

    def _show_supply(self, sample: Sample) -> None:
        if self._diesel:
            left, rate = sample["fuel_level"], f"{round(sample['engine_speed_rad_s'] / RPM, -1):.0f} rpm"
        else:
            left, kilowatts = sample["battery_charge"], round(sample["supply_power_w"] / KW)
            rate = f"{kilowatts} kW" if kilowatts >= 0 else _("{power} back").format(power=f"{-kilowatts} kW")
        self._level.node.set_sx(max(left, 0.01))
        self._supply.set(f"{left:.0%} · {rate}", theme.RED if left < RESERVE else theme.PAPER)


class _Mast:
    def __init__(self, board: Dashboard, truck: Forklift) -> None:
        (face, moving), self._lift = board, truck.mast.lift_m
        face.line([(14, 98), (58, 98)], 2, theme.LINE)
        self._mast = moving.layer(28, 96)
        self._mast.line([(0, 0), (0, -78)], 4, theme.MUTED)
        self._forks = self._mast.layer()
        self._forks.line([(5, -16), (5, -2), (28, -2)], 3.5, theme.AMBER)
        face.text(_("FORKS"), 68, 28, 11.5, theme.MUTED, bold=True)
        self._height = moving.text("", 68, 54, 24, bold=True)
        face.text(_("TILT"), 68, 80, 11.5, theme.MUTED, bold=True)
        self._tilt = moving.text("", 68, 103, 19, bold=True)

    def show(self, sample: Sample) -> None:
        self._mast.turn(sample["tilt_rad"])
        self._forks.move(0, -MAST_DRAWN * sample["lift_m"] / self._lift)
        self._height.set(f"{max(sample['fork_height_m'], 0):.2f} m")
        self._tilt.set(_angle(sample["tilt_rad"], _("{angle}° fwd"), _("{angle}° back"), _("level")))


def _angle(angle: float, positive: str, negative: str, zero: str) -> str:
    degrees = round(math.degrees(angle))
    return (positive if degrees > 0 else negative).format(angle=abs(degrees)) if degrees else zero
