"""The things on a panel that can be worked, by pointer, keys or pad alike."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas, rounded

BACKSPACE = "\b"


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float = 48

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x <= self.x + self.width and self.y <= y <= self.y + self.height


class Widget:
    """Each way of working it returns whether it had any effect; if not, the panel moves the focus instead."""

    def __init__(self, label: str, rect: Rect) -> None:
        self.label, self.rect = label, rect

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def click(self, share: float) -> bool:
        """`share` is how far across the widget the pointer is."""
        return False

    def drag(self, share: float) -> bool:
        """The pointer has moved since it was pressed on the widget."""
        return False

    def accept(self) -> bool:
        return False

    def nudge(self, way: int) -> bool:
        return False

    def type(self, character: str) -> bool:
        return False

    def draw_focus(self, canvas: Canvas) -> None:
        x, y, width, height = self.rect
        canvas.line(rounded(x - 3, y - 3, width + 6, height + 6, 11), 2.2, theme.PAPER, closed=True)


class Button(Widget):
    """With a `detail` or a `note` it is laid out as a row of a list."""

    def __init__(
        self,
        label: str,
        rect: Rect,
        action: Callable[[], object],
        primary: bool = False,
        detail: str = "",
        note: str = "",
        verbatim: bool = False,
    ) -> None:
        super().__init__(label, rect)
        self._verbatim = verbatim
        self._action, self.primary, self._detail, self._note = action, primary, detail, note

    def draw(self, canvas: Canvas) -> None:
        x, y, width, height = self.rect
        canvas.box(x, y, width, height, theme.AMBER if self.primary else theme.WELL)
        ink, middle = theme.INK if self.primary else theme.PAPER, y + height / 2
        if not (self._detail or self._note):
            canvas.text(
                self.label,
                x + width / 2,
                middle + 7,
                20,
                ink,
                bold=True,
                align="centre",
                fit=width - 12,
                verbatim=self._verbatim,
            )
            return
        note = canvas.text(
            self._note, x + width - 18, middle + 6, 17, theme.AMBER, bold=True, align="right", fit=width / 2
        )
        room = width - note.width - 48
        canvas.text(
            self.label,
            x + 18,
            middle + (-3 if self._detail else 7),
            20,
            ink,
            bold=True,
            fit=room,
            verbatim=self._verbatim,
        )
        canvas.text(self._detail, x + 18, middle + 18, 15, theme.MUTED, fit=room)

    def click(self, share: float) -> bool:
        return self.accept()

    def accept(self) -> bool:
        self._action()
        return True


class Choice(Widget):
    """One of a few options, side by side."""

    def __init__(
        self, label: str, rect: Rect, options: Sequence[str], chosen: int | None, changed: Callable[[int], object]
    ) -> None:
        super().__init__(label, rect)
        self.options, self.chosen, self._changed = options, chosen, changed

    def draw(self, canvas: Canvas) -> None:
        x, y, width, height = self.rect
        cell = width / len(self.options)
        canvas.box(x, y, width, height, theme.WELL)
        if self.chosen is not None:
            canvas.box(x + self.chosen * cell, y, cell, height, theme.AMBER)
        for index, option in enumerate(self.options):
            ink, middle = theme.INK if index == self.chosen else theme.PAPER, x + (index + 0.5) * cell
            canvas.text(option, middle, y + height / 2 + 6, 17, ink, bold=True, align="centre", fit=cell - 6)

    def click(self, share: float) -> bool:
        return self._choose(int(share * len(self.options)))

    def nudge(self, way: int) -> bool:
        return self._choose(len(self.options) // 2 if self.chosen is None else self.chosen + way)

    def type(self, character: str) -> bool:
        return character in self.options and self._choose(self.options.index(character))

    def _choose(self, index: int) -> bool:
        self.chosen = max(0, min(index, len(self.options) - 1))
        self._changed(self.chosen)
        return True


class TextField(Widget):
    def __init__(self, label: str, rect: Rect, text: str, longest: int, changed: Callable[[str], object]) -> None:
        super().__init__(label, rect)
        self.text, self._longest, self._changed = text, longest, changed
        self._caret = 0.0

    def draw(self, canvas: Canvas) -> None:
        x, y, width, height = self.rect
        canvas.box(x, y, width, height, theme.WELL)
        shown = canvas.text(
            self.text or self.label,
            x + 14,
            y + height / 2 + 7,
            20,
            theme.PAPER if self.text else theme.MUTED,
            verbatim=True,
        )
        tail = self.text
        while shown.width > width - 30 and tail:  # The end, where the typing is, stays in view.
            shown.set("…" + (tail := tail[4:]))
        self._caret = x + 14 + (shown.width if self.text else -2)

    def draw_focus(self, canvas: Canvas) -> None:
        super().draw_focus(canvas)
        canvas.box(self._caret + 1, self.rect.y + 11, 2, self.rect.height - 22, theme.AMBER, 1)

    def type(self, character: str) -> bool:
        if character == BACKSPACE:
            self.text = self.text[:-1]
        elif character.isprintable() and len(self.text) < self._longest:
            self.text += character
        self._changed(self.text)
        return True
