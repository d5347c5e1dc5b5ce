"""The parts of the HUD that every level has: goal, timer, score, prompt and key help."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from cabtime_core.language import _, retold
from cabtime_core.measures import clock, plain
from cabtime_game.hud.feed import Feed
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_levels.level import Level
from cabtime_telemetry.conditions import FULL_PACE

# Who has the controls: the player, the demo driver, or the driver of a stored run.
Seat: TypeAlias = Literal["driving", "shown", "replay"]

LAST_MINUTE = 60.0  # s before the time limit

# A driver is to notice a fault without being told of it.
_TOLD, _REPLAYED = ("message", "moment"), ("message", "moment", "fault", "weather", "retry")


class Status(Gauge):
    """The goal, the timer and the score, with the reason for each change of the score below them.

    An exam keeps its marks until it is over.
    """

    def __init__(self, level: Level, seat: Seat = "driving") -> None:
        super().__init__(340, 128, (0, 0))
        self._level, canvas = level, self.canvas
        self._marked = seat == "replay" or not level.exam
        self._count = canvas.text("", 16, 24, 12, theme.AMBER, bold=True, fit=310)
        self._slow = canvas.text("", 324, 24, 12, theme.RED, bold=True, align="right", fit=190)
        self._goal = canvas.text("", 16, 48, 19, bold=True, wrap=310, fit=570)
        canvas.line([(16, 82), (324, 82)], 1, theme.LINE)
        caption = _("Points") if level.rubric.score_kind == "points" else _("Penalties")
        shown = canvas.text((caption if self._marked else _("Exam")).upper(), 16, 110, 12, theme.MUTED, bold=True)
        self._score = canvas.text("", 28 + shown.width, 114, 28, bold=True)
        time = _("par {time}") if level.par_time_s else "/ {time}"
        time = time.format(time=clock(level.par_time_s or level.time_limit_s))
        aim = canvas.text(time, 324, 113, 15, theme.MUTED, align="right")
        self._time = canvas.text("", 316 - aim.width, 114, 28, bold=True, align="right")
        coach = seat == "replay" or not (level.exam or level.blind)
        kinds = _REPLAYED if seat == "replay" else _TOLD
        self._feed = Feed(canvas.layer(0, self.height + 8), self.width, self._marked, coach, kinds)

    def show(self, situation: Situation) -> None:
        progress, now, goals = situation.verdict.progress, situation.sample.time_s, self._level.goals
        if progress.current is None:
            self._count.set("" if situation.pace < FULL_PACE else retold(self._level.title).upper())
            self._goal.set(_("All done") if goals else _("Drive as you like"))
        else:
            self._count.set(_("Goal {number} of {count}").format(number=progress.current + 1, count=len(goals)).upper())
            self._goal.set(retold(goals[progress.current].text))
        self._score.set(plain(progress.score) if self._marked else "")
        self._time.set(clock(now), theme.RED if self._level.time_limit_s - now < LAST_MINUTE else theme.PAPER)
        self._slow.set(_("Slow computer: time drags").upper() if situation.pace < FULL_PACE else "")
        self._feed.show(situation.verdict, now)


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
