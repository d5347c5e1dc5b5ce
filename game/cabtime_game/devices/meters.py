"""Live readings for the controls screens."""

from cabtime_core.language import _
from cabtime_game.devices.hardware import Device
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas

MOST_AXES = 8
AXIS_ROW = 34


class Bar:
    """Fills from the left, from 0 to 1."""

    def __init__(self, canvas: Canvas, x: float, y: float, width: float, height: float) -> None:
        canvas.box(x, y, width, height, theme.LINE, 1)
        self._fill = canvas.layer(x, y)
        self._fill.box(0, 0, width, height, theme.AMBER, 1)
        self.set(0)

    def set(self, share: float) -> None:
        self._fill.show(share > 0)
        self._fill.node.set_sx(max(share, 1e-3))


class RawValues:
    """Each axis as the device sends it, from −1 to 1, and the buttons that are down."""

    def __init__(self, canvas: Canvas, x: float, y: float, width: float, device: Device) -> None:
        self._device, self._track = device, (x + 92, width - 92 - 62)
        canvas.text(_("Raw values").upper(), x, y + 12, 13, theme.AMBER, bold=True)
        self._rows = []
        for row, axis in enumerate(device.axes[:MOST_AXES]):
            middle, (left, length) = y + 42 + row * AXIS_ROW, self._track
            canvas.text(axis, x, middle + 5, 16, theme.MUTED, fit=86)
            canvas.box(left, middle - 2, length, 4, theme.LINE, 2)
            canvas.box(left + length / 2 - 1, middle - 7, 2, 14, theme.LINE, 1)
            knob = canvas.layer()
            knob.disc(0, middle, 7, theme.AMBER)
            self._rows.append((axis, knob, canvas.text("", x + width, middle + 6, 17, align="right")))
        bottom = y + 52 + len(self._rows) * AXIS_ROW
        canvas.text(_("pressed"), x, bottom, 16, theme.MUTED)
        self._pressed = canvas.text("", x + 92, bottom, 17, fit=width - 92)
        self.update()

    def update(self) -> None:
        values, (left, length) = self._device.values, self._track
        for axis, knob, number in self._rows:
            knob.move(left + length * (values[axis] + 1) / 2, 0)
            number.set(f"{values[axis]:+.2f}".replace("-", "−"))
        down = [name for name, value in values.items() if value and name not in self._device.axes]
        self._pressed.set(", ".join(down) or _("nothing"))
