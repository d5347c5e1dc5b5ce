"""Before a run: the level's choices, its story and goals, and its marking sheet."""

import math
from collections.abc import Callable
from functools import partial

from cabtime_core.language import _, retold
from cabtime_core.measures import clock
from cabtime_game.screens.marking import marking_sheet
from cabtime_game.screens.parts import ROW, Action, Show, choice_row, footer
from cabtime_game.screens.route_card import route_card
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_levels.catalogue import chosen_option
from cabtime_levels.level import Level

WIDTH, TALLEST = 1000, 688
TOP, FOOT, GOAL_ROW = 100, 104, 30
HALF_A_LINE = 52  # characters


def setup(level: Level, chosen: Callable[[list[str]], object], back: Action) -> Panel:
    """Passes on what is chosen as settings, KEY=VALUE."""
    panel = Panel("setup", 900, 216 + len(level.choices) * ROW, back)
    panel.heading(retold(level.title), over=_("Set up the run"))
    settings: dict[int, str] = {}

    def choose(row: int, option: int) -> None:
        settings[row] = level.choices[row].setting(option)

    for row, choice in enumerate(level.choices):
        options, current = [retold(option) for option in choice.options], chosen_option(level, choice)
        choice_row(panel, 112 + row * ROW, retold(choice.title), options, current, partial(choose, row))
    footer(panel, {_("Back"): back, _("Continue"): lambda: chosen(list(settings.values()))})
    return panel


def brief(
    show: Show, level: Level, status: Callable[[], str], start: Action, back: Action, show_me: Action | None
) -> None:
    """An exam shows its marking sheet first, and a train's then its route card."""

    asked = False

    def ask_to_start() -> None:
        nonlocal asked
        asked = True
        start()

    def news() -> str:
        return _("It starts once it is ready…") if asked else status()

    def briefing() -> None:
        buttons: dict[str, Action] = {
            _("Back"): back,
            _("Marking"): partial(marking_sheet, show, level, {_("Back"): briefing}),
        }
        if level.exam and level.kind == "rail":
            buttons[_("Route card")] = partial(route_card, show, level, {_("Back"): briefing})
        show(
            _briefing(level, news, buttons | ({_("Show me"): show_me} if show_me else {}) | {_("Start"): ask_to_start})
        )

    def marking() -> None:
        marking_sheet(show, level, {_("Back"): back, _("Continue"): route})

    def route() -> None:
        route_card(show, level, {_("Back"): marking, _("Continue"): briefing}) if level.kind == "rail" else briefing()

    if level.exam:
        marking()
    else:
        briefing()


def _briefing(level: Level, status: Callable[[], str], buttons: dict[str, Action]) -> Panel:
    body = Canvas()
    height = _tell(body, level)
    panel = Panel("briefing", WIDTH, TOP + height + FOOT, next(iter(buttons.values())))
    panel.heading(
        retold(level.title), over=_("Exam") if level.exam else "" if level.blind else retold(level.machine.title)
    )
    body.node.reparent_to(panel.canvas.layer(MARGIN, TOP).node)
    times = _("Time limit {time}").format(time=clock(level.time_limit_s))
    if level.par_time_s:
        times = _("Par {par}, limit {time}").format(par=clock(level.par_time_s), time=clock(level.time_limit_s))
    note = panel.canvas.text("", MARGIN, panel.height - MARGIN - 14, 17, theme.MUTED, fit=220)
    panel.tick = lambda: note.set(status() or times)
    footer(panel, buttons)
    return panel


def _tell(canvas: Canvas, level: Level) -> float:
    """Draws the story, the briefing and as many goals as there is room for. Returns their height."""
    y, width = 0.0, WIDTH - 2 * MARGIN
    size = 19 if len(level.story) + len(level.briefing) < 1200 else 13
    for text, colour in ((level.story, theme.MUTED), (level.briefing, theme.PAPER)):
        if text:
            y += canvas.text(retold(text), 0, y + 20, size, colour, wrap=width).height + 12
    room = max(int((TALLEST - TOP - FOOT - y - 8) // GOAL_ROW), 0)
    wordy = any(len(retold(goal.text)) > HALF_A_LINE for goal in level.goals)
    columns = 1 if wordy and len(level.goals) <= room else 2
    rows = min(math.ceil(len(level.goals) / columns), room)
    for index, goal in enumerate(level.goals[: columns * rows]):
        x, base, text = index // rows * width / 2, y + 26 + index % rows * GOAL_ROW, retold(goal.text)
        if index == columns * rows - 1 < len(level.goals) - 1:
            text = _("… and {count} more").format(count=len(level.goals) - index)
        elif goal.optional:
            text = _("{goal} (bonus)").format(goal=text)
        disc, ink = (theme.LINE, theme.PAPER) if goal.optional else (theme.AMBER, theme.INK)
        canvas.disc(x + 12, base - 6, 12, disc)
        canvas.text(str(index + 1), x + 12, base - 1, 15, ink, bold=True, align="centre")
        canvas.text(text, x + 34, base, 18, fit=width / columns - 44)
    return y + 8 + rows * GOAL_ROW
