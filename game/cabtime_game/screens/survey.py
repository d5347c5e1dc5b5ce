"""A survey's questions, page by page. Any may be left out."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from cabtime_core.language import _, retold
from cabtime_game.screens.parts import Action, Show, footer
from cabtime_game.ui import theme
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_game.ui.widgets import Button, Choice, Rect, TextField
from cabtime_telemetry.surveys.survey import LONGEST_COMMENT, Answers, Options, Question, Scale, Survey

WIDTH = 1060
INNER = WIDTH - 2 * MARGIN
TOP, ROOM, BELOW = 108, 476, 100  # the heights of the heading, the questions at most, and the buttons

# A short question has its answer beside it, from this x on; a long one, below it.
ANSWER_X = 450
BESIDE, UNDER, LINE, OPTION = 56, 78, 26, 52  # heights
SHORT_TEXT, FULL_LINE, FEW_MARKS = 46, 105, 7  # characters, characters, and marks


class Form:
    """`done` gets the answers, or none if the survey is skipped. `phone`, if given, is offered in its place."""

    def __init__(
        self, show: Show, survey: Survey, done: Callable[[Answers], object], phone: Callable[[Action], object] | None
    ) -> None:
        self._show, self._survey, self._done, self._phone = show, survey, done, phone
        self._answers: Answers = {}
        self._beside = all(map(_is_short, survey.questions))
        self._pages: list[list[Question]] = [[]]
        for question in survey.questions:
            if self._pages[-1] and self._height([*self._pages[-1], question]) > ROOM:
                self._pages.append([])
            self._pages[-1].append(question)

    def turn_to(self, page: int, focus: str | None = None) -> None:
        survey, pages = self._survey, len(self._pages)
        # All pages are as high as the highest, so that the buttons stay under the pointer.
        panel = Panel("survey", WIDTH, TOP + max(map(self._height, self._pages)) + BELOW, partial(self._done, {}))
        counted = f"  ·  {page + 1} / {pages}" if pages > 1 else ""
        panel.heading(retold(survey.title), over=retold(survey.purpose) + counted)
        y = TOP
        for question in self._pages[page]:
            self._ask(panel, question, y, page, focus)
            y += self._height([question])
        buttons: dict[str, Action] = {_("Leave") if survey.marked else _("Skip"): partial(self._done, {})}
        if page:
            buttons[_("Back")] = partial(self.turn_to, page - 1)
        elif self._phone:
            buttons[_("On my phone")] = partial(self._phone, partial(self.turn_to, 0))
        onward = {_("Next"): partial(self.turn_to, page + 1)} if page + 1 < pages else {_("Send"): self._send}
        last = self._pages[page][-1]
        footer(panel, buttons | onward, focus=focus == last.name)
        if survey.credit:
            panel.canvas.text(survey.credit, MARGIN, panel.height - 60, 14, theme.MUTED, wrap=430, verbatim=True)
        self._show(panel)

    def _height(self, questions: Sequence[Question]) -> int:
        return sum(BESIDE if self._beside else _stacked_height(question) for question in questions)

    def _ask(self, panel: Panel, question: Question, y: float, page: int, focus: str | None) -> None:
        text, given = retold(question.text), self._answers.get(question.name)
        if self._beside:
            panel.canvas.text(text, MARGIN, y + 28, 20, fit=ANSWER_X - MARGIN - 12)
            rect = Rect(ANSWER_X, y, WIDTH - MARGIN - ANSWER_X, 44)
        else:
            panel.canvas.text(text, MARGIN, y + 18, 20, wrap=INNER)
            rect = Rect(MARGIN, y + 4 + LINE * _lines(question), INNER, 38)
        if isinstance(question, Scale):
            self._add_scale(panel, question, rect)
        elif isinstance(question, Options):
            for row, option in enumerate(question.options):
                place = Rect(MARGIN, rect.y + 6 + row * OPTION, INNER, OPTION - 8)
                pick, picked = partial(self._pick, question.name, option, page), option == given
                button = Button(retold(option), place, pick, primary=picked)
                panel.add(button, focus=picked and focus == question.name)
                if picked:
                    panel.canvas.tick(place.x + 22, place.centre[1], theme.INK)
        else:
            write = partial(self._answers.__setitem__, question.name)
            panel.add(TextField(_("Type here"), rect, str(given or ""), LONGEST_COMMENT, write))

    def _add_scale(self, panel: Panel, scale: Scale, rect: Rect) -> None:
        def rate(mark: int) -> None:
            self._answers[scale.name] = scale.values[mark]

        if scale.low or scale.high:
            end = 140 if len(scale.marks) <= FEW_MARKS and not self._beside else 96
            rect, y = rect._replace(x=rect.x + end, width=rect.width - 2 * end), rect.centre[1] + 5
            panel.canvas.text(retold(scale.low), rect.x - 12, y, 16, theme.MUTED, align="right", fit=end - 12)
            panel.canvas.text(retold(scale.high), rect.x + rect.width + 12, y, 16, theme.MUTED, fit=end - 12)
        given = self._answers.get(scale.name)
        chosen = scale.values.index(given) if isinstance(given, int) else None
        panel.add(Choice(scale.name, rect, [retold(mark) for mark in scale.marks], chosen, rate))

    def _pick(self, name: str, option: str, page: int) -> None:
        self._answers[name] = option
        self.turn_to(page, focus=name)

    def _send(self) -> None:
        self._done({name: given for name, given in self._answers.items() if str(given).strip()})


def questions(
    show: Show, survey: Survey, done: Callable[[Answers], object], phone: Callable[[Action], object] | None = None
) -> None:
    Form(show, survey, done, phone).turn_to(0)


def _is_short(question: Question) -> bool:
    if isinstance(question, Options) or len(retold(question.text)) > SHORT_TEXT:
        return False
    return not isinstance(question, Scale) or len(question.marks) <= FEW_MARKS


def _lines(question: Question) -> int:
    return math.ceil(len(retold(question.text)) / FULL_LINE)


def _stacked_height(question: Question) -> int:
    if isinstance(question, Options):
        return LINE * (_lines(question) + 1) + OPTION * len(question.options)
    return UNDER + LINE * (_lines(question) - 1)
