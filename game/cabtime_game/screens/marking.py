"""A level's marking sheet: every rule, what it costs, and what passes."""

from collections.abc import Mapping
from functools import partial

from cabtime_core.language import _, retold
from cabtime_core.measures import signed
from cabtime_game.screens.parts import Action, Show, footer, pager
from cabtime_game.ui import theme
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_levels.level import Level
from cabtime_levels.rubric import Mark
from cabtime_telemetry.debrief import findings

WIDTH, GUTTER = 1200, 40
ROW, MOST_ROWS = 24, 19


def marking_sheet(show: Show, level: Level, buttons: Mapping[str, Action], page: int = 0) -> None:
    """Backing out presses the first button."""
    lines = _lines(level)
    # The second column begins with a heading, where one comes late enough for both columns to fit.
    breaks = (index for index, line in enumerate(lines) if isinstance(line, str) and len(lines) <= 2 * index)
    rows = next((index for index in breaks if index <= MOST_ROWS), min((len(lines) + 1) // 2, MOST_ROWS))
    panel = Panel("marking", WIDTH, 232 + rows * ROW, next(iter(buttons.values())))
    panel.heading(_("How it is marked"), over=retold(level.title))
    canvas, width = panel.canvas, (WIDTH - 2 * MARGIN - GUTTER) / 2
    canvas.text(findings.pass_rule(level), MARGIN, 112, 19, theme.MUTED)
    shown = pager(panel, len(lines), 2 * MOST_ROWS, page, partial(marking_sheet, show, level, buttons))
    for index, line in enumerate(lines[shown]):
        x, y = MARGIN + index // rows * (width + GUTTER), 146 + index % rows * ROW
        if isinstance(line, str):
            canvas.text(line.upper(), x, y, 13, theme.AMBER, bold=True)
            continue
        colour = theme.RED if line.group else theme.GREEN
        canvas.text(signed(line.points) if line.points else "", x + 28, y, 17, colour, bold=True, align="right")
        note = canvas.text(findings.consequence(line), x + width, y, 15, theme.RED, align="right")
        canvas.text(retold(line.title), x + 40, y, 17, fit=width - 50 - note.width)
    footer(panel, buttons)
    show(panel)


def _lines(level: Level) -> list[str | Mark]:
    """Headings, each followed by its marks, the gravest first."""
    lines: list[str | Mark] = []
    marks = sorted(level.rubric.rules.values(), key=lambda mark: (not mark.fails, -abs(mark.points)))
    if rewards := [mark for mark in marks if mark.points and not mark.group]:
        lines += [_("Earned"), *rewards]
    for group, title in findings.GROUPS.items():
        if faults := [mark for mark in marks if mark.group == group]:
            lines += [_(title), *faults]
    return lines
