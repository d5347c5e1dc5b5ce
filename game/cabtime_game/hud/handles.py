"""What someone else is doing with the controls: the demo driver, or the driver of a replay."""

from collections.abc import Callable

from cabtime_core.declaration import GAZE, Control
from cabtime_core.language import N_, _
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.keyboard.fittings import FITTINGS
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas

WIDTH, ROW, MOST_ROWS = 340, 24, 9
BAR_X, BAR_WIDTH = 230, 96

# Each control's name, and the actions that work it where they are not named after it.
HANDLES: dict[str, tuple[str, ...]] = {
    "throttle": (N_("Accelerator"), "accelerate"),
    "power": (N_("Power"), "accelerate"),
    "brake": (N_("Brake"),),
    "steer": (N_("Steering"), "steer_left", "steer_right"),
    "direction": (N_("Reverse, forward"), "reverse", "forward"),
    "parking_brake": (N_("Parking brake"),),
    "lift": (N_("Lower, lift"), "lower", "lift"),
    "tilt": (N_("Tilt back, forward"), "tilt_back", "tilt_forward"),
    "side_shift": (N_("Side shift"), "shift_left", "shift_right"),
    "inching": (N_("Inching pedal"),),
    "seat_belt": (N_("Seat belt"),),
    "horn": (N_("Horn"),),
}
RAIL_HANDLES = {fitting.control: (fitting.title, *fitting.actions) for fitting in FITTINGS} | {
    "emergency_brake": (N_("Emergency brake"),),
    "acknowledge": (N_("Acknowledge, reset"),),
}
# Their positive end is on the driver's left.
LEFTWARD = "steer", "side_shift"


class Handles(Gauge):
    """A control gets a row once it is used. When the rows run out, the one that has rested longest gives way."""

    def __init__(self, kind: str, label: Callable[[str], str | None]) -> None:
        super().__init__(WIDTH, 34 + MOST_ROWS * ROW, (0, 1), backed=False)
        self._label, self._names = label, HANDLES | (RAIL_HANDLES if kind == "rail" else {})
        self._rows: list[Control] = []
        self._bars: list[Canvas] = []
        self._values: dict[str, float] = {}
        self._moved_at: dict[str, float] = {}

    def show(self, situation: Situation) -> None:
        sample = situation.sample
        for control in sample.declaration.driver_controls:
            value = sample[control.name]
            if control not in GAZE and value != self._values.get(control.name, control.initial):
                self._values[control.name], self._moved_at[control.name] = value, sample.time_s
                if control not in self._rows:
                    self._add(control)
        for control, bar in zip(self._rows, self._bars, strict=True):
            share = sample[control.name] / (control.high - control.low) * (-1 if control.name in LEFTWARD else 1)
            bar.node.set_sx(share or 1e-4)

    def _add(self, control: Control) -> None:
        if len(self._rows) == MOST_ROWS:
            self._rows.remove(min(self._rows, key=lambda row: self._moved_at[row.name]))
        self._rows.append(control)
        canvas, top = self.canvas, (MOST_ROWS - len(self._rows)) * ROW
        canvas.clear()
        canvas.box(0, top, WIDTH, self.height - top, theme.GLASS, 12)
        canvas.text(_("The driver's controls").upper(), 14, top + 20, 12, theme.AMBER, bold=True)
        self._bars = []
        for number, row in enumerate(self._rows):
            y = top + 30 + number * ROW
            name, *actions = self._names.get(row.name, (row.name.replace("_", " ").capitalize(),))
            keys = " ".join(filter(None, map(self._label, actions or [row.name])))
            canvas.text(_(name), 14, y + 14, 15, fit=156)
            canvas.text(keys, BAR_X - 8, y + 14, 14, theme.AMBER, bold=True, align="right", fit=50)
            canvas.box(BAR_X, y + 3, BAR_WIDTH, 12, theme.LINE, 2)
            bar = canvas.layer(BAR_X - BAR_WIDTH * row.low / (row.high - row.low), y + 3)
            bar.node.set_two_sided(True)
            bar.box(0, 0, BAR_WIDTH, 12, theme.AMBER, 2)
            self._bars.append(bar)
