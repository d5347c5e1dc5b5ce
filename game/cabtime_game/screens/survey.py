"""A survey after a run. Any question may be left out."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from cabtime_game.screens.parts import Action, Show, footer
from cabtime_game.ui import theme
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_game.ui.widgets import Choice, Rect, TextField
from cabtime_telemetry.survey import Scale, Survey

Answers: TypeAlias = dict[str, int | str]

WIDTH, ANSWER_X = 960, 450
ROW = 56
QUESTIONS_A_PAGE = 8
LONGEST_COMMENT = 500


def questions(show: Show, survey: Survey, answers: Answers, done: Callable[[Answers], object], first: int = 0) -> None:
    """Asks from question `first` on. Skipping passes on no answers."""
    asked, following = survey.questions[first : first + QUESTIONS_A_PAGE], first + QUESTIONS_A_PAGE
    panel = Panel("survey", WIDTH, 212 + len(asked) * ROW, back=lambda: done({}))
    panel.heading(survey.title, over=survey.purpose)
    for row, question in enumerate(asked):
        y = 108 + row * ROW
        panel.canvas.text(question.text, MARGIN, y + 28, 20, fit=ANSWER_X - MARGIN - 12)
        rect = Rect(ANSWER_X, y, WIDTH - MARGIN - ANSWER_X, 44)
        if isinstance(question, Scale):
            _add_scale(panel, question, rect, answers)
        else:
            panel.add(TextField("Type here", rect, "", LONGEST_COMMENT, partial(answers.__setitem__, question.name)))
    onward: dict[str, Action]
    if following < len(survey.questions):
        onward = {"Next": lambda: questions(show, survey, answers, done, following)}
    else:
        onward = {"Send": lambda: done({name: given for name, given in answers.items() if given != ""})}
    footer(panel, {"Skip": lambda: done({}), **onward}, focus=False)
    show(panel)


def _add_scale(panel: Panel, scale: Scale, rect: Rect, answers: Answers) -> None:
    def rate(option: int) -> None:
        answers[scale.name] = scale.first + option

    if scale.low or scale.high:
        rect = rect._replace(x=rect.x + 90, width=rect.width - 174)
        panel.canvas.text(scale.low, rect.x - 12, rect.y + 27, 16, theme.MUTED, align="right", fit=84)
        panel.canvas.text(scale.high, rect.x + rect.width + 12, rect.y + 27, 16, theme.MUTED, fit=84)
    panel.add(Choice(scale.name, rect, scale.marks, None, rate))
