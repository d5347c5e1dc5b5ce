"""A sight for the forks: bring the cross into the box, and then drive on."""

import math
from collections.abc import Callable

from cabtime_core.language import _
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.ui import theme
from cabtime_levels.forklift.aiming import AS_IT_IS, Aim, Off, aim
from cabtime_levels.forklift.level import ForkliftLevel

SIZE, MIDDLE, HALF, BOX = (316, 158), (74, 88), 56, 15  # pixels
ROWS_AT, ROW = (144, 46), 24


class ForkAim(Gauge):
    def __init__(self, level: ForkliftLevel) -> None:
        super().__init__(*SIZE, (0.27, 1), backed=False)
        self.shrink(0.8)  # so that it leaves the fork tips in view
        self._level, self._panel = level, self.canvas.layer()
        panel, (x, y) = self._panel, MIDDLE
        panel.box(0, 0, *SIZE, theme.GLASS, 12)
        self._title = panel.text("", 16, 22, 11.5, theme.MUTED, bold=True, fit=284)
        panel.box(x - HALF, y - HALF, 2 * HALF, 2 * HALF, theme.WELL, 8)
        self._rows = [panel.text("", ROWS_AT[0], ROWS_AT[1] + ROW * row, 17, bold=True, fit=164) for row in range(5)]
        self._target = panel.layer(x, y)
        self._target.line([(-BOX, -BOX), (BOX, -BOX), (BOX, BOX), (-BOX, BOX)], 2.5, theme.GREEN, closed=True)
        cross = panel.layer(x, y)
        cross.line([(-HALF, 0), (HALF, 0)], 1.5, theme.AMBER)
        cross.line([(0, -HALF), (0, HALF)], 1.5, theme.AMBER)

    def show(self, situation: Situation) -> None:
        now = aim(self._level, situation.sample, situation.verdict.progress.current)
        self._panel.show(now is not None)
        if not now:
            return
        self._title.set(_title(now))
        self._target.move(MIDDLE[0] - _drawn(now.aside), MIDDLE[1] - _drawn(now.rise))
        for label, (text, is_right) in zip(self._rows, readings(now), strict=True):
            label.set(text, theme.GREEN if is_right else theme.PAPER)


def readings(now: Aim) -> list[tuple[str, bool]]:
    """The sight's rows, and whether each is right."""
    travels = now.task == "approach"
    height, tilt = (_("Travel height"), _("Tilted back")) if travels else (_("Height good"), _("Forks level"))
    return [
        _say(now.rise, _metres, _("Raise {amount}"), _("Lower {amount}"), height),
        _say(now.aside, _metres, _("Left {amount}"), _("Right {amount}"), _("In line")),
        _say(now.turn, _degrees, _("Turn left {amount}"), _("Turn right {amount}"), _("Square")),
        _say(now.tilt, _degrees, _("Tilt forward {amount}"), _("Tilt back {amount}"), tilt),
        _say(now.ahead, _metres, _("Forward {amount}"), _("Back {amount}"), _("Far enough")),
    ]


def _title(now: Aim) -> str:
    return {
        "approach": _("UP TO THE STACK"),
        "enter": _("FORKS INTO THE PALLET"),
        "lift": _("LIFT THE LOAD"),
        "place": _("LOAD ON TO ITS PLACE"),
        "land": _("SET THE LOAD DOWN"),
    }.get(now.task, _("BACK OUT"))


def _drawn(off: Off) -> float:
    """The cross is in the box while the miss is allowed. Beyond that the scale closes up, so it stays in sight."""
    allowed = max(off.within, 0.01)
    beyond = max(abs(off.by) / allowed - 1, 0)
    return math.copysign(BOX * min(abs(off.by) / allowed, 1) + (HALF - 2 * BOX) * beyond / (beyond + 2), off.by)


def _metres(length: float) -> str:
    return f"{max(length, 0.01):.2f} m"


def _degrees(angle: float) -> str:
    return f"{math.degrees(angle):.0f}°"


def _say(off: Off, spell: Callable[[float], str], more: str, less: str, right: str) -> tuple[str, bool]:
    if off.is_right:
        return "" if off == AS_IT_IS else right, True
    return (more if off.by > 0 else less).format(amount=spell(abs(off.by))), False
