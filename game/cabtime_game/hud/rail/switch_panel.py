"""The cab's fittings as a list, for a controller's stick to work. It also shows where the two selectors stand."""

from cabtime_core.language import _
from cabtime_core.rail.rule_book import REPORTS
from cabtime_core.sample import Sample
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.keyboard.fittings import REPORT_TITLES, Fitting
from cabtime_game.keyboard.rail import BUTTONS, RailScheme
from cabtime_game.ui import theme
from cabtime_levels.level import RailLevel

WIDTH, ROW = 300, 23
UNFOLDED_S = 4.0  # after it was last worked

# The selector that each kind of goal needs.
SELECTORS = {"uncouple": "uncouple_behind", "report": "report"}


class SwitchPanel(Gauge):
    """It folds to the chosen line. On a keyboard it shows only a selector, when that is moved or a goal needs it."""

    def __init__(self, level: RailLevel, scheme: RailScheme) -> None:
        super().__init__(WIDTH, len(scheme.fittings) * ROW + 12, (0.5, 0.78), backed=False)
        self._level, self._scheme = level, scheme
        self._lines: list[tuple[str, str, bool]] = []
        self._moved: dict[str, tuple[float, float]] = {}

    def show(self, situation: Situation) -> None:
        sample, scheme = situation.sample, self._scheme
        chosen = scheme.fittings[scheme.chosen : scheme.chosen + 1]
        if 0 <= sample.time_s - scheme.panel_used_s < UNFOLDED_S:
            shown = scheme.fittings
        else:
            chosen *= scheme.by_panel
            needed = self._selectors(situation)
            shown = [fitting for fitting in scheme.fittings if fitting in chosen or fitting.control in needed]
        if (lines := [(_(each.title), _state(each, sample), each in chosen) for each in shown]) != self._lines:
            self._lines = lines
            self._draw()

    def _selectors(self, situation: Situation) -> set[str]:
        sample, current = situation.sample, situation.verdict.progress.current
        needed = {SELECTORS.get(self._level.goals[current].kind, "")} if current is not None else set()
        for name in SELECTORS.values():
            if self._moved.setdefault(name, (sample[name], -UNFOLDED_S))[0] != sample[name]:
                self._moved[name] = sample[name], sample.time_s
            if 0 <= sample.time_s - self._moved[name][1] < UNFOLDED_S:
                needed.add(name)
        return needed

    def _draw(self) -> None:
        canvas, top = self.canvas, self.height - 12 - len(self._lines) * ROW
        canvas.clear()
        if self._lines:
            # It lies over the desk's dials, which are as dark as it is.
            canvas.box(0, top, WIDTH, self.height - top, theme.AMBER, 12)
            canvas.box(2, top + 2, WIDTH - 4, self.height - top - 4, theme.INK, 10)
        for number, (title, state, chosen) in enumerate(self._lines):
            y, colour = top + 6 + number * ROW, theme.INK if chosen else theme.PAPER
            if chosen:
                canvas.box(6, y, WIDTH - 12, ROW, theme.AMBER, 6)
            canvas.text(title, 14, y + 17, 15, colour, fit=160)
            canvas.text(state, WIDTH - 14, y + 17, 15, colour, bold=True, align="right", fit=135)
        canvas.freeze()


def _state(fitting: Fitting, sample: Sample) -> str:
    value = sample[fitting.control]
    if fitting.control == "report":
        return _(REPORT_TITLES[REPORTS[round(value)]])
    if fitting.control == "uncouple_behind":
        return _("Behind vehicle {number}").format(number=round(value)) if value else _("In front of you")
    if fitting.control == "doors":
        return _("Open") if value else _("Shut")
    if fitting.control in BUTTONS:
        return "→"
    if not value:
        return _("Off")
    return f"{value:.0%}" if len(fitting.actions) > 1 else _("On")
