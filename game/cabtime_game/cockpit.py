"""What differs between machines for the player: how keys work them, their instruments and their prompts."""

from cabtime_core.language import N_, _, retold
from cabtime_core.link import Verdict
from cabtime_core.sample import Sample
from cabtime_game.headset import legend
from cabtime_game.hud.forklift.gauges import forklift_gauges
from cabtime_game.hud.forklift.prompts import ForkliftPrompts
from cabtime_game.hud.gauge import Situation
from cabtime_game.hud.handles import Handles
from cabtime_game.hud.prompting import Prompts
from cabtime_game.hud.rail.gauges import rail_gauges
from cabtime_game.hud.rail.prompts import RailPrompts
from cabtime_game.hud.status import KeyHelp, Prompt, Seat, Status
from cabtime_game.keyboard.forklift import ForkliftScheme
from cabtime_game.keyboard.keys import Keys
from cabtime_game.keyboard.rail import RailScheme
from cabtime_game.keyboard.scheme import Scheme
from cabtime_levels.level import Level

TALLEST_HELP = 400  # which leaves room for the coach above it

_COMMON_HELP = [
    (("horn",), N_("Horn")),
    (("look_left", "look_right", "look_back"), N_("Look left, right, back")),
    (("mark_moment",), N_("Mark this moment")),
]
_VIEWS, _SEAT_ONLY = N_("View; drag to look around"), N_("Face the front; drag to look around")


class Cockpit:
    def __init__(self, level: Level, keys: Keys, seat: Seat = "driving", in_headset: bool = False) -> None:
        self._seat = seat
        self.scheme: Scheme
        self._prompts: Prompts
        if level.kind == "forklift":
            self.scheme = truck = ForkliftScheme(keys, level)
            self._prompts = ForkliftPrompts(level, lambda: truck.note)
            own = forklift_gauges(level, truck, replayed=seat == "replay")
        else:
            self.scheme = cab = RailScheme(keys, level)
            self._prompts, own = RailPrompts(level), rail_gauges(level, cab, seat == "replay")

        helps = self.scheme.HELP + self.scheme.own_help + _COMMON_HELP
        helps.append((("view",), _SEAT_ONLY if level.exam else _VIEWS))
        rows = [([keys.label(action) for action in actions], retold(does)) for actions, does in helps]
        rows += [(["Esc"], _("Pause")), ([keys.label("help")], _("Show or hide the keys"))]
        self.help = KeyHelp(legend.help_rows(level.kind) if in_headset else rows)
        self.help.shrink(min(TALLEST_HELP / self.help.height, 1.0))
        hands = self.help if seat == "driving" else Handles(level.kind, keys.key_label)
        self.gauges = [Status(level, seat), *own, hands, Prompt()]

    def show(self, sample: Sample, verdict: Verdict, pace: float = 1.0) -> None:
        situation = Situation(sample, verdict, self._prompt(sample, verdict), self.scheme.note, pace)
        for gauge in self.gauges:
            gauge.update(situation)

    def _prompt(self, sample: Sample, verdict: Verdict) -> str:
        if self._seat != "driving":
            return _("The demo driver is showing you. Esc lets you drive.") if self._seat == "shown" else ""
        return self._prompts(sample, verdict.progress.settled, self.scheme.keys.label)
