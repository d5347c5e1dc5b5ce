"""A train by presses of keys or buttons. Two step through the notches, from full brake by way of coasting to power."""

from typing import ClassVar

from cabtime_core.language import N_
from cabtime_core.rail.rule_book import REPORTS
from cabtime_core.sample import Sample
from cabtime_game.keyboard.fittings import BY_ACTION, Fitting, fitted, notches
from cabtime_game.keyboard.keys import Keys
from cabtime_game.keyboard.scheme import Scheme
from cabtime_levels.level import RailLevel

# A held key or stick moves on a notch after this time [s].
REPEAT = 0.3

PANEL = "panel_up", "panel_down", "panel_less", "panel_more"
# These controls spring back once the run has seen them.
BUTTONS = "acknowledge", "throw_switch", "uncouple", "call_signaller"


class Repeater:
    """Turns a key or a stick that is held into presses."""

    def __init__(self) -> None:
        self._held_for: dict[str, float] = {}

    def presses(self, action: str, held: bool, seconds: float, struck: int = 0) -> int:
        """`struck` counts the presses that are too quick to be seen one by one."""
        before = self._held_for.pop(action, REPEAT)
        if not held:
            return 0
        count = struck or int(before + seconds >= REPEAT)
        self._held_for[action] = 0.0 if count else before + seconds
        return count


class RailScheme(Scheme):
    """The handles stay where they are left. The emergency brake has its own key, so that it is never hit by chance.

    `chosen` is the line of the switch panel, and `panel_used_s` when that was last worked.
    """

    HELP: ClassVar = [
        (("forward", "neutral", "reverse"), N_("Forward, neutral, reverse")),
        (("accelerate", "centre", "brake"), N_("More power, coast, more brake")),
        (("emergency_brake",), N_("Emergency brake")),
    ]

    def __init__(self, keys: Keys, level: RailLevel) -> None:
        super().__init__(keys)
        self.fittings, self._notches, self._repeater = fitted(level), notches(level), Repeater()
        self.chosen, self.panel_used_s = 0, -float("inf")
        self._protected = level.world.rule_book is not None
        self._time_s, self._coupled = 0.0, len(level.machine.lineup)
        self._stepping = ["accelerate", "brake"]
        self._single = ["centre", "emergency_brake", "acknowledge", *PANEL]
        for fitting in self.fittings:
            (self._stepping if fitting.control in self._notches else self._single).extend(fitting.actions)

    @property
    def by_panel(self) -> bool:
        """Whether the player has a controller in hand, which has too few buttons for every fitting."""
        return self.keys.label("panel_more") != self.keys.key_label("panel_more")

    @property
    def own_help(self) -> list[tuple[tuple[str, ...], str]]:
        rows: list[tuple[tuple[str, ...], str]] = []
        if self._protected:
            rows.append((("acknowledge",), N_("Acknowledge, reset")))
        if self.by_panel:
            return [*rows, (PANEL, N_("Switch panel"))]
        return rows + [(fitting.actions, fitting.title) for fitting in self.fittings]

    def update(self, controls: dict[str, float], sample: Sample, seconds: float) -> None:
        super().update(controls, sample, seconds)
        keys, self._time_s = self.keys, sample.time_s
        controls |= {button: 0.0 for button in BUTTONS if sample[button]}
        if (coupled := round(sample["vehicles_coupled"])) != self._coupled:
            # Left ready, the couplers would join again what has just been uncoupled.
            self._coupled, controls["couple"] = coupled, 0.0
        counts = {
            name: self._repeater.presses(name, keys.held(name), seconds, keys.presses(name)) for name in self._stepping
        }
        for action, count in (counts | {name: keys.presses(name) for name in self._single}).items():
            for _ in range(count):
                self.press(controls, action)

    def press(self, controls: dict[str, float], action: str) -> None:
        if action in ("accelerate", "brake"):
            self._step_both_handles(controls, 1 if action == "accelerate" else -1)
        elif action == "centre":
            controls["power"] = controls["brake"] = controls["dynamic_brake"] = 0.0
        elif action == "acknowledge":
            controls[action] = 1.0
        elif action in PANEL:
            self._work_panel(controls, action)
        elif fitting := BY_ACTION.get(action):
            if fitting in self.fittings:
                self._work(controls, fitting, 1 if action == fitting.actions[-1] else -1)
        else:
            super().press(controls, action)

    def _step_both_handles(self, controls: dict[str, float], way: int) -> None:
        power, brake = self._notches["power"], self._notches["brake"]
        notch = way + (-round(controls["brake"] * brake) or round(controls["power"] * power))
        controls["power"], controls["brake"] = _share(notch, power), _share(-notch, brake)

    def _work_panel(self, controls: dict[str, float], action: str) -> None:
        self.panel_used_s = self._time_s
        if not self.fittings:
            return
        if action in ("panel_up", "panel_down"):
            self.chosen = (self.chosen + (1 if action == "panel_down" else -1)) % len(self.fittings)
        else:
            self._work(controls, self.fittings[self.chosen], 1 if action == "panel_more" else -1)

    def _work(self, controls: dict[str, float], fitting: Fitting, way: int) -> None:
        name = fitting.control
        if steps := self._notches.get(name):
            controls[name] = _share(round(controls[name] * steps) + way, steps)
            if name == "dynamic_brake" and way > 0:
                # The power that it cuts must not come back with a jerk.
                controls["power"] = 0.0
        elif name == "uncouple_behind":
            controls[name] = float(min(max(controls[name] + way, 0), self._coupled - 1))
        elif name == "report":
            controls[name] = float((controls[name] + way) % len(REPORTS))
        elif name in ("couple", "uncouple"):
            controls["couple"], controls[name] = 0.0, 1.0
        else:
            controls[name] = 1.0 if name in BUTTONS else 1 - controls[name]


def _share(notch: int, steps: int) -> float:
    return min(max(notch / steps, 0.0), 1.0)
