"""What differs between machines for the player: how keys work them, their instruments and their prompts."""

from collections.abc import Callable

from cabtime_core.language import N_, _, retold
from cabtime_core.link import Verdict
from cabtime_core.sample import Sample
from cabtime_game.headset import legend
from cabtime_game.hud.circuit import CircuitDiagram
from cabtime_game.hud.forklift import forklift_gauges
from cabtime_game.hud.forklift_prompts import ForkliftPrompter
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.hud.handles import Handles
from cabtime_game.hud.rail_gauges import rail_gauges
from cabtime_game.hud.rail_prompts import RailPrompts
from cabtime_game.hud.stability import StabilityView
from cabtime_game.hud.status import KeyHelp, Prompt, Seat, Status
from cabtime_game.keyboard.forklift import ForkliftScheme
from cabtime_game.keyboard.keys import Keys
from cabtime_game.keyboard.rail import RailScheme
from cabtime_game.keyboard.scheme import Scheme
from cabtime_levels.level import Level
from cabtime_telemetry.conditions import FULL_PACE

TALLEST_HELP = 400  # which leaves room for the coach above it

_COMMON_HELP = [
    (("horn",), N_("Horn")),
    (("look_left", "look_right", "look_back"), N_("Look left, right, back")),
    (("view",), N_("View; drag to look around")),
    (("mark_moment",), N_("Mark this moment")),
]


class Cockpit:
    def __init__(self, level: Level, keys: Keys, seat: Seat = "driving", in_headset: bool = False) -> None:
        self._seat = seat
        self.scheme: Scheme
        self._prompt: Callable[[Sample, tuple[bool, ...], Callable[[str], str]], str]
        own: list[Gauge]
        # Gauges that a key shows or hides, and the names of those that are shown.
        self._optional: dict[str, Gauge] = {}
        self._shown: set[str] = set()
        if level.kind == "forklift":
            self.scheme = scheme = ForkliftScheme(keys, level)
            self._prompt, self._shown, truck = ForkliftPrompter(level), scheme.gauges, level.machine
            if not level.exam:
                self._optional = {"stability": StabilityView(truck), "hydraulics": CircuitDiagram(truck.hydraulics)}
            own = [*forklift_gauges(level), *self._optional.values()]
        else:
            self.scheme = cab = RailScheme(keys, level)
            self._prompt, own = RailPrompts(level), rail_gauges(level, cab)

        helps = self.scheme.HELP + self.scheme.own_help + _COMMON_HELP
        rows = [([keys.label(action) for action in actions], retold(does)) for actions, does in helps]
        rows += [(["Esc"], _("Pause")), ([keys.label("help")], _("Show or hide the keys"))]
        self.help = KeyHelp(legend.help_rows(level.kind) if in_headset else rows)
        self.help.shrink(min(TALLEST_HELP / self.help.height, 1.0))
        hands = self.help if seat == "driving" else Handles(level.kind, keys.key_label)
        self.gauges = [Status(level, seat), *own, hands, Prompt()]
        for name, gauge in self._optional.items():
            gauge.canvas.show(name in self._shown)

    def show(self, sample: Sample, verdict: Verdict, pace: float = 1.0) -> None:
        situation = Situation(sample, verdict, self._prompt_for(sample, verdict, pace), self.scheme.note)
        hidden = [gauge for name, gauge in self._optional.items() if name not in self._shown]
        for gauge in self._optional.values():
            gauge.canvas.show(gauge not in hidden)
        for gauge in self.gauges:
            if gauge not in hidden:
                gauge.show(situation)

    def _prompt_for(self, sample: Sample, verdict: Verdict, pace: float) -> str:
        if self._seat != "driving":
            return _("The demo driver is showing you. Esc lets you drive.") if self._seat == "shown" else ""
        prompt = self._prompt(sample, verdict.progress.met, self.scheme.keys.label)
        if not prompt and pace < FULL_PACE:
            return _("This computer is behind, so time runs slow. Try a lower quality in the settings.")
        return prompt
