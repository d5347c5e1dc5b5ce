"""A sheet of widgets. It knows nothing of windows: whoever shows it passes on pointer positions and commands."""

from collections.abc import Callable
from typing import Literal, TypeAlias, TypeVar

from cabtime_core.measures import converted
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_game.ui.widgets import Button, TextField, Widget

Command: TypeAlias = Literal["up", "down", "left", "right", "next", "accept", "back"]
AnyWidget = TypeVar("AnyWidget", bound=Widget)

MARGIN = 36


class Panel:
    """`anchor` is where it lies across a screen, from 0 at the left to 1; `tick`, if set, is called every frame.

    A panel hides the HUD, unless it is `docked` below it. `shortcuts` are characters that work it at any time.
    """

    def __init__(
        self, name: str, width: float, height: float, back: Callable[[], object] | None = None, anchor: float = 0.5
    ) -> None:
        self.name, self.width, self.height, self.anchor = name, width, height, anchor
        self.canvas = Canvas()
        self.canvas.box(0, 0, width, height, theme.SHEET, 16)
        self.widgets: list[Widget] = []
        self.focus: Widget | None = None
        self.tick: Callable[[], object] | None = None
        self.docked = False
        self.shortcuts: dict[str, Callable[[], object]] = {}
        self._back, self._typing = back, False
        self._layers: dict[Widget, Canvas] = {}

    def heading(self, title: str, over: str = "", verbatim: bool = False) -> None:
        """What stands `over` the title is in capitals, unless it is `verbatim`."""
        over = over if verbatim else converted(over).upper()
        self.canvas.text(over, MARGIN, 44, 14, theme.AMBER, bold=True, fit=self.width - 2 * MARGIN, verbatim=True)
        self.canvas.text(title, MARGIN, 80 if over else 66, 34, bold=True, fit=self.width - 2 * MARGIN)

    def add(self, widget: AnyWidget, focus: bool = False) -> AnyWidget:
        self.widgets.append(widget)
        self._layers[widget] = self.canvas.layer()
        if focus or self.focus is None:
            self._focus_on(widget)
        self.redraw(widget)
        return widget

    def redraw(self, widget: Widget) -> None:
        layer = self._layers[widget]
        layer.clear()
        widget.draw(layer)
        if widget is self.focus:
            widget.draw_focus(layer)

    def point(self, x: float, y: float) -> Widget | None:
        """Gives the focus to the widget under a pointer that has moved, unless that would cut into someone's typing."""
        widget = next((widget for widget in self.widgets if widget.rect.holds(x, y)), None)
        if widget and not self._typing:
            self._focus_on(widget)
        return widget

    def click(self, x: float, y: float) -> None:
        self._typing = False
        if (widget := self.point(x, y)) and widget.click((x - widget.rect.x) / widget.rect.width):
            self.redraw(widget)

    def drag(self, x: float) -> None:
        if (widget := self.focus) and widget.drag((x - widget.rect.x) / widget.rect.width):
            self.redraw(widget)

    def holds(self, x: float, y: float) -> bool:
        return 0 <= x <= self.width and 0 <= y <= self.height

    def type(self, character: str) -> None:
        if shortcut := self.shortcuts.get(character.lower()):
            shortcut()
        elif self.focus and self.focus.type(character):
            self._typing = isinstance(self.focus, TextField)
            self.redraw(self.focus)

    def command(self, command: Command) -> None:
        if command == "back":
            if self._back:
                self._back()
        elif widget := self.focus:
            way = -1 if command in ("up", "left") else 1
            if (command == "accept" and widget.accept()) or (command in ("left", "right") and widget.nudge(way)):
                self.redraw(widget)
            else:
                self._focus_on(self._after(widget, command, way))

    def _after(self, widget: Widget, command: Command, way: int) -> Widget:
        following = self.widgets[(self.widgets.index(widget) + way) % len(self.widgets)]
        if command in ("left", "right"):
            beside = [each for each in self._row_of(widget) if way * (each.rect.x - widget.rect.x) > 0]
            return min(beside, key=lambda each: way * each.rect.x, default=following)
        if command == "accept" and following.rect.y != widget.rect.y:
            # Enter, pressed all the way down a form, is to send it and not to skip it.
            return next(
                (each for each in self._row_of(following) if isinstance(each, Button) and each.primary), following
            )
        return following

    def _row_of(self, widget: Widget) -> list[Widget]:
        return [each for each in self.widgets if each.rect.y == widget.rect.y]

    def _focus_on(self, widget: Widget) -> None:
        if widget is not self.focus:
            former, self.focus, self._typing = self.focus, widget, False
            for changed in (former, widget):
                if changed:
                    self.redraw(changed)
