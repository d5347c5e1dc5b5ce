"""The debrief: a run's verdict, what to practise, every mark, the map, and the leaderboard."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from cabtime_core.language import N_, _, retold
from cabtime_core.measures import clock, plain, signed
from cabtime_game.hud.feed import draw_points
from cabtime_game.screens.charts import draw_map, draw_speed
from cabtime_game.screens.leaderboard import draw_leaderboard
from cabtime_game.screens.parts import Action, Show, footer, pager
from cabtime_game.ui import theme
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_game.ui.widgets import Choice, Rect
from cabtime_levels.level import Level
from cabtime_telemetry.career import MOST_STARS, STARS, stars
from cabtime_telemetry.debrief import findings
from cabtime_telemetry.debrief.trace import Trace
from cabtime_telemetry.summary import RunSummary

WIDTH, HEIGHT = 1200, 688
BODY = Rect(MARGIN, 196, WIDTH - 2 * MARGIN, 400)
EVENTS_A_PAGE = 10

COLOURS = {"passed": theme.GREEN, "failed": theme.RED}


@dataclass(frozen=True)
class Debrief:
    """`news` is what the run has earned: a badge, a personal best, a level opened."""

    run: RunSummary
    level: Level
    trace: Trace | None
    board: Sequence[RunSummary]
    news: Sequence[str] = ()


def results(show: Show, debrief: Debrief, buttons: Mapping[str, Action], tab: int | None = None, page: int = 0) -> None:
    """Backing out presses the last button."""
    panel = Panel("results", WIDTH, HEIGHT, back=list(buttons.values())[-1])
    _head(panel, debrief.run, debrief.level)
    again = partial(results, show, debrief, buttons)
    panel.add(Choice("tab", Rect(MARGIN, 142, 640, 38), [_(name) for name in _TABS], tab or 0, again))
    list(_TABS.values())[tab or 0](panel, debrief, page, partial(again, tab))
    footer(panel, buttons, focus=tab is None)
    show(panel)


def _head(panel: Panel, run: RunSummary, level: Level) -> None:
    canvas, right = panel.canvas, WIDTH - MARGIN
    driver = _("{driver} driver (synthetic)").format(driver=run.driver) if run.synthetic else run.player
    canvas.text(f"{retold(level.title)}  ·  {driver}", MARGIN, 40, 18, theme.MUTED, fit=800, verbatim=True)
    colour = COLOURS.get(run.verdict, theme.AMBER)
    verdict = canvas.text(_(findings.VERDICTS[run.verdict]), MARGIN, 90, 48, colour, bold=True)
    if run.verdict == "passed":
        canvas.stars(MARGIN + verdict.width + 24, 74, 18, stars(run, level))
    canvas.text(findings.reason(level, run), MARGIN, 122, 19, fit=800)
    time = _("time, par {time}").format(time=clock(level.par_time_s)) if level.par_time_s else _("time")
    score = _("Points") if run.score_kind == "points" else _("Penalties")
    for x, caption, figure in ((right - 150, time, clock(run.sim_seconds)), (right, score, plain(run.score))):
        canvas.text(caption.upper(), x, 40, 13, theme.MUTED, bold=True, align="right")
        canvas.text(figure, x, 90, 48, bold=True, align="right")
    canvas.text(findings.conditions(run), right, 140, 14, theme.MUTED, align="right", wrap=470, fit=880)
    canvas.text("" if run.mock else findings.caveat(run), right, 178, 14, theme.AMBER, align="right", fit=470)


def _summary(panel: Panel, debrief: Debrief, page: int, turn: Callable[[int], object]) -> None:
    canvas, run, level, width = panel.canvas, debrief.run, debrief.level, 640
    for column, group in enumerate(findings.by_group(run.events)):
        x = MARGIN + column * (width + 10) / 4
        canvas.box(x, BODY.y, (width - 30) / 4, 70, theme.rgba("#ffffff", 0.05))
        canvas.text(group.title.upper(), x + 12, BODY.y + 22, 13, theme.MUTED, bold=True, fit=130)
        colour = theme.RED if group.times else theme.GREEN
        points = "!" if group.times and not group.points else signed(group.points)
        figure = canvas.text(points, x + 12, BODY.y + 56, 28, colour, bold=True)
        canvas.text(findings.fault_count(group.times), x + 22 + figure.width, BODY.y + 55, 16, theme.MUTED)
    canvas.text(_("Practise next").upper(), MARGIN, BODY.y + 104, 13, theme.AMBER, bold=True)
    y, things = BODY.y + 132, findings.to_practise(level, run.events)
    for number, thing in enumerate(things, 1):
        canvas.text(f"{number}.  {thing.title}  ×{thing.times}", MARGIN, y, 19, bold=True, fit=width)
        y += 34 + canvas.text(thing.advice, MARGIN + 24, y + 22, 17, theme.MUTED, wrap=width - 24, fit=1150).height
    if not things:
        y += 14 + canvas.text(findings.without_faults(level, run), MARGIN, y, 19, wrap=width).height
    if run.verdict == "passed" and (earned := stars(run, level)) < MOST_STARS:
        wanted = _("For the next star: {what}.").format(what=_(STARS[earned]))
        canvas.text(wanted, MARGIN, y + 2, 17, theme.AMBER, fit=width)

    x, y = MARGIN + width + 36, BODY.y + 18
    room = WIDTH - MARGIN - x
    if run.mock:
        y += 10 + canvas.text(findings.caveat(run), x, y, 18, theme.AMBER, wrap=room, fit=5 * room).height
    for decision in run.decisions[-1:]:
        said = findings.decided(decision)
        y += 10 + canvas.text(said, x, y, 17, theme.BLUE, wrap=room, fit=3 * room, verbatim=True).height
    if run.verdict == "passed" and level.ending:
        y += 10 + canvas.text(retold(level.ending), x, y, 18, wrap=room, fit=7 * room).height
    for note in run.notes[-1:]:
        said = _("Instructor: {text}").format(text=note.text)
        y += 10 + canvas.text(said, x, y, 17, theme.BLUE, wrap=room, fit=3 * room, verbatim=True).height
    for line in debrief.news:
        canvas.star(x + 8, y - 6, 8, theme.AMBER)
        canvas.text(line, x + 24, y, 18, theme.AMBER, bold=True, fit=room - 24)
        y += 26
    if debrief.trace and (height := BODY.y + BODY.height - y + 10) > 120:
        draw_map(canvas, Rect(x, y - 10, room, height), level, debrief.trace, findings.faults(run.events))


def _marks(panel: Panel, debrief: Debrief, page: int, turn: Callable[[int], object]) -> None:
    canvas, events, right = panel.canvas, debrief.run.events, WIDTH - MARGIN
    numbers = {id(fault): number for number, fault in enumerate(findings.faults(events), 1)}
    for row, event in enumerate(events[pager(panel, len(events), EVENTS_A_PAGE, page, turn)]):
        y = BODY.y + 20 + row * 40
        if row % 2 == 0:
            canvas.box(MARGIN - 10, y - 20, BODY.width + 20, 40, theme.rgba("#ffffff", 0.04))
        if number := numbers.get(id(event)):
            canvas.disc(MARGIN + 10, y, 10, theme.RED)
            canvas.text(str(number), MARGIN + 10, y + 4.5, 13, theme.INK, bold=True, align="centre")
        canvas.text(clock(event.time_s), MARGIN + 72, y + 6, 17, theme.MUTED, align="right")
        draw_points(canvas, event, MARGIN + 108, y)
        for text, x, room, size, colour, bold in (
            (event.text, MARGIN + 140, 360, 17, theme.PAPER, True),
            (event.advice, MARGIN + 514, right - MARGIN - 514, 15, theme.MUTED, False),
        ):
            label = canvas.text(retold(text), x, y, size, colour, bold=bold, wrap=room, fit=1.9 * room)
            label.node.set_z(-(y + size - 1 - label.height / 2))
    if not events:
        canvas.text(_("Nothing was marked in this run."), MARGIN, BODY.y + 26, 18, theme.MUTED)


def _map(panel: Panel, debrief: Debrief, page: int, turn: Callable[[int], object]) -> None:
    if not debrief.trace:
        panel.canvas.text(_("This station has no log of that run."), MARGIN, BODY.y + 26, 18, theme.MUTED)
        return
    faults = findings.faults(debrief.run.events)
    draw_map(panel.canvas, BODY._replace(width=560), debrief.level, debrief.trace, faults)
    caption = (_("Speed against the limit") if any(map(len, debrief.trace.limit_lines())) else _("Speed")).upper()
    panel.canvas.text(caption, MARGIN + 590, BODY.y + 30, 13, theme.AMBER, bold=True)
    draw_speed(panel.canvas, Rect(MARGIN + 584, BODY.y + 50, BODY.width - 584, 310), debrief.trace, faults)


def _board(panel: Panel, debrief: Debrief, page: int, turn: Callable[[int], object]) -> None:
    draw_leaderboard(panel.canvas, BODY, debrief.board, debrief.level, debrief.run.player)


_TABS = {N_("Summary"): _summary, N_("Every mark"): _marks, N_("Map and speed"): _map, N_("Leaderboard"): _board}
