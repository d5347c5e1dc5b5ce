"""The survey after a run. Any question may be left out."""

from collections.abc import Callable
from functools import partial

from cabtime_game.screens.parts import footer
from cabtime_game.ui import theme
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_game.ui.widgets import Choice, Rect, TextField
from cabtime_telemetry.survey import Scale, Survey

WIDTH = 960
ROW = 60
LONGEST_COMMENT = 500


def questions(survey: Survey, done: Callable[[dict[str, int | str]], object]) -> Panel:
    """Skipping passes on no answers."""
    answers: dict[str, int | str] = {}
    panel = Panel("survey", WIDTH, 216 + len(survey.questions) * ROW, back=lambda: done({}))
    panel.heading(survey.title, over="A short survey")
    canvas = panel.canvas

    def rate(name: str, option: int) -> None:
        answers[name] = option + 1

    for row, question in enumerate(survey.questions):
        y = 112 + row * ROW
        canvas.text(question.text, MARGIN, y + 28, 20, fit=400)
        if isinstance(question, Scale):
            marks = [str(mark + 1) for mark in range(question.points)]
            canvas.text(question.low, 528, y + 27, 16, theme.MUTED, align="right", fit=84)
            canvas.text(question.high, 852, y + 27, 16, theme.MUTED, fit=84)
            panel.add(Choice(question.name, Rect(540, y, 300, 44), marks, None, partial(rate, question.name)))
        else:
            rect = Rect(450, y, WIDTH - MARGIN - 450, 44)
            panel.add(TextField("Type here", rect, "", LONGEST_COMMENT, partial(answers.__setitem__, question.name)))
    buttons = {
        "Skip": lambda: done({}),
        "Send": lambda: done({name: given for name, given in answers.items() if given}),
    }
    footer(panel, buttons, focus=False)
    return panel
