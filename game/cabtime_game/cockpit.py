"""What differs between machines for the player: how keys work them, their instruments and their prompts."""

from collections.abc import Callable
from functools import partial

from cabtime_core.language import N_, _, retold
from cabtime_core.link import Verdict
from cabtime_core.sample import Sample
from cabtime_game.headset import legend
from cabtime_game.hud.circuit import CircuitDiagram
from cabtime_game.hud.forklift import ForkliftInstruments
from cabtime_game.hud.forklift_prompts import forklift_prompt
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.hud.handles import Handles
from cabtime_game.hud.line_ahead import LineAhead
from cabtime_game.hud.rail import RailInstruments
from cabtime_game.hud.rail_prompts import rail_prompt
from cabtime_game.hud.stability import StabilityView
from cabtime_game.hud.status import KeyHelp, Prompt, Seat, Status
from cabtime_game.hud.wheelset import WheelsetReadout
from cabtime_game.hud.yard_map import YardMap
from cabtime_game.keyboard.forklift import ForkliftScheme
from cabtime_game.keyboard.keys import Keys
from cabtime_game.keyboard.rail import RailScheme
from cabtime_game.keyboard.scheme import Scheme
from cabtime_levels.level import Level
from cabtime_telemetry.conditions import FULL_PACE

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
        own_help = []
        if level.kind == "forklift":
            self.scheme = scheme = ForkliftScheme(keys, level)
            self._prompt, self._shown, own_help = partial(forklift_prompt, level), scheme.gauges, scheme.own_help
            truck = level.machine
            self._optional = {"stability": StabilityView(truck), "hydraulics": CircuitDiagram(truck.hydraulics)}
            own = [YardMap(level), ForkliftInstruments(truck), *self._optional.values()]
        else:
            self.scheme, self._prompt = RailScheme(keys), partial(rail_prompt, level)
            own = [WheelsetReadout() if level.engineering else LineAhead(level), RailInstruments(level)]

        helps = self.scheme.HELP + own_help + _COMMON_HELP
        rows = [([keys.label(action) for action in actions], retold(does)) for actions, does in helps]
        rows += [(["Esc"], _("Pause")), ([keys.label("help")], _("Show or hide the keys"))]
        self.help = KeyHelp(legend.HELP[level.kind] if in_headset else rows)
        hands = self.help if seat == "driving" else Handles(keys.key_label)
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
