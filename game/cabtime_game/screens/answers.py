"""The panels around a survey: a list to choose from, a QR code for a phone, and a quiz's marks."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

import segno

from cabtime_core.language import _, retold
from cabtime_game.screens import menu
from cabtime_game.screens.parts import Action, Show, footer, pager
from cabtime_game.screens.survey import INNER, WIDTH
from cabtime_game.ui import theme
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_game.ui.widgets import Button, Rect
from cabtime_telemetry.surveys.survey import Answers, Survey

ENTRIES_A_PAGE, MISTAKES_A_PAGE = 7, 3
MISTAKE = 146  # high
CODE = 360  # wide and high
WHITE, BLACK = theme.rgba("#ffffff"), theme.rgba("#000000")


class Entry(NamedTuple):
    title: str
    detail: str
    note: str
    action: Action


def listing(show: Show, name: str, title: str, entries: Sequence[Entry], back: Action, page: int = 0) -> None:
    panel = Panel(name, menu.WIDTH, menu.HEIGHT, back, anchor=0)
    panel.heading(title)
    for row, entry in enumerate(entries[page * ENTRIES_A_PAGE :][:ENTRIES_A_PAGE]):
        rect = Rect(MARGIN, 108 + row * 69, panel.width - 2 * MARGIN, 60)
        panel.add(Button(entry.title, rect, entry.action, detail=entry.detail, note=entry.note))
    if not entries:
        panel.canvas.text(_("There is none at present."), MARGIN, 130, 19, theme.MUTED)
    pager(panel, len(entries), ENTRIES_A_PAGE, page, partial(listing, show, name, title, entries, back))
    footer(panel, {_("Back"): back}, focus=False)
    show(panel)


def phone_link(survey: Survey, link: str, back: Action, onward: Action) -> Panel:
    panel = Panel("phone", 820, 108 + CODE + MARGIN, back)
    panel.heading(_("Answer on your phone"), over=retold(survey.purpose))
    rows = list(segno.make(link).matrix_iter())
    module = CODE / len(rows)
    panel.canvas.box(MARGIN, 108, CODE, CODE, WHITE)
    for down, row in enumerate(rows):
        x = float(MARGIN)
        for dark, modules in groupby(row):
            length = module * len(list(modules))
            if dark:
                left, top = x - 0.3, 108 + down * module - 0.3  # They overlap, so that no seam shows.
                right, bottom = left + length + 0.6, top + module + 0.6
                panel.canvas.polygon([(left, top), (right, top), (right, bottom), (left, bottom)], BLACK)
            x += length
    text = _("Point your phone's camera at the code. The phone must be on the same network, and the link works once.")
    panel.canvas.text(text, MARGIN + CODE + 28, 130, 19, theme.MUTED, wrap=panel.width - CODE - 2 * MARGIN - 28)
    footer(panel, {_("Back"): back, _("Done"): onward})
    return panel


def marks(show: Show, quiz: Survey, answers: Answers, then: Action, page: int = 0) -> None:
    marking = quiz.mark(answers)
    missed = [question for question in quiz.marked if answers.get(question.name) != question.right]
    panel = Panel("marks", WIDTH, 220 + MISTAKE * min(len(missed), MISTAKES_A_PAGE), then)
    verdict = _("Passed: {right} of {asked} right") if marking.passed else _("Not passed: {right} of {asked} right")
    panel.heading(verdict.format(right=marking.right, asked=marking.out_of), over=retold(quiz.title))
    shown = pager(panel, len(missed), MISTAKES_A_PAGE, page, partial(marks, show, quiz, answers, then))
    for row, question in enumerate(missed[shown]):
        y, said = 112 + row * MISTAKE, retold(str(answers.get(question.name, ""))) or _("nothing")
        panel.canvas.line([(MARGIN, y - 6), (WIDTH - MARGIN, y - 6)], 1, theme.LINE)
        panel.canvas.text(retold(question.text), MARGIN, y + 22, 18, bold=True, fit=INNER)
        panel.canvas.text(_("You said: {answer}").format(answer=said), MARGIN, y + 49, 18, theme.RED, fit=INNER)
        right = _("Right: {answer}").format(answer=retold(question.right or ""))
        panel.canvas.text(right, MARGIN, y + 75, 18, theme.GREEN, fit=INNER)
        panel.canvas.text(retold(question.why), MARGIN, y + 101, 17, theme.MUTED, wrap=INNER)
    footer(panel, {_("Continue"): then})
    show(panel)
