"""The parts of the HUD that every level has: goal, timer, score, prompt and key help."""

from collections.abc import Sequence

from cabtime_core.progress import Event
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.ui import theme, words
from cabtime_game.ui.canvas import Canvas
from cabtime_levels.level import Level

EVENT_SHOWN = 6.0  # s
MOST_EVENTS_SHOWN = 3


class Status(Gauge):
    """The goal, the timer and the score, with the reason for each change of the score below them."""

    def __init__(self, level: Level) -> None:
        super().__init__(340, 112, (0, 0))
        self._level, canvas = level, self.canvas
        self._count = canvas.text("", 16, 24, 12, theme.AMBER, bold=True)
        self._goal = canvas.text("", 16, 50, 21, bold=True, fit=310)
        canvas.line([(16, 64), (324, 64)], 1, theme.LINE)
        canvas.text(level.rubric.score_kind.upper(), 16, 94, 12, theme.MUTED, bold=True)
        self._score = canvas.text("", 84, 98, 28, bold=True)
        self._time = canvas.text("", 272, 98, 28, bold=True, align="right")
        canvas.text(f"/ {words.clock(level.time_limit_s)}", 278, 97, 15, theme.MUTED)
        self._feed = canvas.layer(0, self.height + 8)
        self._events: list[Event] = []

    def show(self, situation: Situation) -> None:
        progress, now, goals = situation.verdict.progress, situation.sample.time_s, self._level.goals
        if progress.current is None:
            self._count.set(self._level.title.upper())
            self._goal.set("All done" if goals else "Drive as you like")
        else:
            self._count.set(f"GOAL {progress.current + 1} OF {len(goals)}")
            self._goal.set(goals[progress.current].text)
        self._score.set(words.plain(progress.score))
        self._time.set(words.clock(now))
        fresh = [event for event in situation.verdict.recent if now - event.time_s < EVENT_SHOWN]
        if (fresh := fresh[-MOST_EVENTS_SHOWN:]) != self._events:
            self._events = fresh
            self._feed.clear()
            for row, event in enumerate(reversed(fresh)):
                self._feed.box(0, row * 42, self.width, 36, theme.GLASS, 10)
                draw_points(self._feed, event, self._level, 32, row * 42 + 18)
                self._feed.text(event.text, 62, row * 42 + 24, 18, fit=self.width - 74)


def draw_points(canvas: Canvas, event: Event, level: Level, x: float, y: float) -> None:
    """An event's points, or else a tick for a goal or an exclamation mark for a fault, centred on the place."""
    is_goal = any(goal.kind == event.rule for goal in level.goals)
    good = is_goal or (event.points > 0 and level.rubric.score_kind == "points")
    colour = theme.GREEN if good else theme.RED
    if good and not event.points:
        canvas.tick(x, y, colour)
    else:
        canvas.text(
            words.signed(event.points) if event.points else "!", x, y + 7, 20, colour, bold=True, align="centre"
        )


class Prompt(Gauge):
    def __init__(self) -> None:
        super().__init__(600, 44, (0.5, 0), backed=False)
        self._text = ""

    def show(self, situation: Situation) -> None:
        if situation.prompt != self._text:
            self._text = situation.prompt
            self.canvas.clear()
            if self._text:
                ground = self.canvas.layer()
                label = self.canvas.text(self._text, 340, 27, 19, theme.INK, bold=True, align="centre", wrap=540)
                ground.box(340 - label.width / 2 - 18, 0, label.width + 36, label.height + 18, theme.AMBER, 10)


class KeyHelp(Gauge):
    """Rows of key caps and what they do. Folded, only the last row shows, which says how to unfold it."""

    ROW = 23

    def __init__(self, rows: Sequence[tuple[Sequence[str], str]]) -> None:
        super().__init__(0, len(rows) * self.ROW + 16, (0, 1), backed=False)
        self._open, self._folded = self.canvas.layer(), self.canvas.layer(0, self.height - self.ROW - 16)
        self._draw(self._open, rows)
        self._draw(self._folded, rows[-1:])
        self._folded.show(False)

    def toggle(self) -> None:
        unfold = self._open.node.is_hidden()
        self._open.show(unfold)
        self._folded.show(not unfold)

    def _draw(self, canvas: Canvas, rows: Sequence[tuple[Sequence[str], str]]) -> None:
        ground, lettering, widest = canvas.layer(), canvas.layer(), 0.0
        caps = []
        for row, (labels, meaning) in enumerate(rows):
            x, y = 10.0, 10 + row * self.ROW
            for text in labels:
                label = lettering.text(text, 0, y + 14, 13, theme.INK, bold=True, align="centre")
                width = max(label.width + 10, 20)
                label.node.set_x(x + width / 2)
                caps.append((x, y, width))
                x += width + 3
            x = max(x + 5, 92)
            widest = max(widest, x + lettering.text(meaning, x, y + 15, 15).width + 12)
        self.width = max(self.width, widest)
        ground.box(0, 0, widest, len(rows) * self.ROW + 16, theme.GLASS, 12)
        for x, y, width in caps:
            ground.box(x, y, width, 19, theme.PAPER, 4)
        lettering.freeze()
