"""What the rest of the crew tells a driver who has only the cab's own instruments."""

import math
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from cabtime_core.language import N_, _
from cabtime_core.rail.brakes import BAR
from cabtime_core.rail.train import sections
from cabtime_core.sample import Sample
from cabtime_core.units import Floats
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.hud.rail.along_train import coupled_sections
from cabtime_game.hud.rail.tasks import Tasks
from cabtime_game.ui import theme
from cabtime_levels.level import RailLevel
from cabtime_levels.rail import goals
from cabtime_levels.rail.judging import CHARGED
from cabtime_levels.rail.outlook import is_standing
from cabtime_levels.rail.stopping import heading, leading_end

WIDTH, HEIGHT = 264, 200
# The guard speaks once no brake has changed by this much [Pa] during a look at the train, which takes so long [s].
STEADY_PA, LOOK_S, LOOK_S_A_VEHICLE = 0.05 * BAR, 2.0, 0.15
ON_PA = 0.5 * BAR  # in a cylinder, at which its brake is seen to be on
MOST_NAMED = 3  # runs of vehicles
# A shunter calls these distances [m].
CALLS_M = 200, 150, 100, 75, 50, 40, 30, 20, 15, 10, 5, 3, 2, 1
OVERRUN_M = 3.0  # past the place, the call is still to stop

APPLIED, RELEASED = N_("Brake applied"), N_("Brake released")


class Guard:
    """Walks the train in a brake test, and says what can be seen there. What that means is for the driver to say.

    `reports` has the last word on the brake `APPLIED` and `RELEASED`, which is empty while the guard is looking.
    A step that is left before the guard has spoken has none.
    """

    def __init__(self, level: RailLevel) -> None:
        trains = level.machine, *(cut.train for cut in level.world.cuts)
        self._sections = sections(sum(len(train.lineup) for train in trains))
        self.reports: dict[str, str] = {}
        self._watched: tuple[str, float, Floats] = "", 0.0, np.empty(0)

    def watch(self, sample: Sample) -> None:
        step, numbers = _step(sample), coupled_sections(sample, self._sections)
        cylinders = np.array([sample[f"section_{number}_cylinder_pa"] for number in numbers])
        counts = np.array([len(self._sections[number - 1]) for number in numbers])
        former, since_s, before = self._watched
        if step != former or len(before) != len(cylinders) or (counts * abs(cylinders - before)).max() > STEADY_PA:
            self._watched = step, sample.time_s, cylinders
            if step != former:
                kept = {each: said for each, said in self.reports.items() if said and each != step}
                self.reports = kept | ({step: ""} if step else {})
        elif step and sample.time_s - since_s >= LOOK_S + LOOK_S_A_VEHICLE * counts.sum():
            tail = _("The tail gauge reads {pressure}.").format(pressure=f"{sample['tail_pipe_pa'] / BAR:z.1f} bar")
            held = _("Your locomotive brake is on.") if sample["independent_brake"] else ""
            self.reports[step] = f"{_seen(step, cylinders, counts)} {tail} {held}".strip()


class Crew(Gauge):
    """The guard's reports during a brake test, and the shunter's calls from an end that the driver cannot see."""

    def __init__(self, level: RailLevel) -> None:
        super().__init__(WIDTH, HEIGHT, (1, 0.53), backed=False)
        self._level, self._guard, self._tasks = level, Guard(level), Tasks(level)
        self._said: list[tuple[str, str]] = []

    def show(self, situation: Situation) -> None:
        sample, current = situation.sample, situation.verdict.progress.current
        goal = None if current is None else self._level.goals[current]
        if isinstance(goal, goals.BrakeStep | goals.Report) and self._level.machine.has_air_brake:
            self._guard.watch(sample)
            said = [
                (_("Guard: {step}").format(step=_(step)), report or _("Walking the train…"))
                for step, report in self._guard.reports.items()
            ]
        else:
            self._guard.reports.clear()
            said = [(_("Shunter"), call)] if goal and (call := self._call(goal, sample)) else []
        if said != self._said:
            self._said = said
            self._draw()

    def _call(self, goal: goals.RailGoal, sample: Sample) -> str:
        way = heading(sample)
        if (place := self._tasks.place_of(goal, sample)) is not None:
            to_go = way * (place - leading_end(sample))
        elif isinstance(goal, goals.Stand):
            to_go = way * ((goal.from_m + goal.to_m) / 2 - sample["train_front_m"])
        else:
            return ""
        from_the_cab = way > 0 and math.isclose(sample["train_front_m"], sample["distance_m"], abs_tol=1)
        if (from_the_cab and not isinstance(goal, goals.Couple)) or not -OVERRUN_M < to_go <= CALLS_M[0]:
            return ""
        if to_go <= 0:
            return _("Stop.")
        return _("{distance} to go.").format(distance=f"{min(call for call in CALLS_M if call >= to_go)} m")

    def _draw(self) -> None:
        self.canvas.clear()
        ground, y = self.canvas.layer(), 4.0
        for who, words in self._said:
            self.canvas.text(who.upper(), 12, y + 17, 12, theme.AMBER, bold=True, fit=WIDTH - 24)
            y += 24 + self.canvas.text(words, 12, y + 37, 17, wrap=WIDTH - 24).height
        if self._said:
            ground.box(0, 0, WIDTH, y + 8, theme.GLASS, 12)


def _step(sample: Sample) -> str:
    """Which of the two the driver is showing the guard, if either."""
    if not is_standing(sample) or sample["brake_cut_off"]:
        return ""
    if sample["brake"]:
        return APPLIED
    return RELEASED if sample["brake_pipe_pa"] >= CHARGED else ""


def _seen(step: str, cylinders: Floats, counts: NDArray[np.int64]) -> str:
    """Each of the `cylinders` is the mean of so many vehicles."""
    if step == RELEASED:
        odd = cylinders * counts > ON_PA
        return (
            _("Brakes still on: {vehicles}.").format(vehicles=_named(odd, counts)) if odd.any() else _("All are off.")
        )
    working = cylinders[1:][cylinders[1:] > ON_PA]
    usual = np.median(working) if len(working) else ON_PA
    odd = (cylinders < ON_PA) | ((counts > 1) & (counts * (1 - cylinders / usual) > 0.5))
    return _("Brakes not on: {vehicles}.").format(vehicles=_named(odd, counts)) if odd.any() else _("All are on.")


def _named(odd: NDArray[np.bool_], counts: NDArray[np.int64]) -> str:
    """Vehicles count from the front. Of a long train, one odd section tells only that the brake is among its own."""
    lasts, runs = np.cumsum(counts).tolist(), []
    for is_odd, run in groupby(range(len(odd)), key=odd.__getitem__):
        indices = list(run)
        first, last = lasts[indices[0]] - int(counts[indices[0]]) + 1, lasts[indices[-1]]
        if is_odd:
            words = _("vehicles {first} to {last}") if len(indices) > 1 else _("among vehicles {first} to {last}")
            runs.append((_("vehicle {first}") if first == last else words).format(first=first, last=last))
    return ", ".join(runs[:MOST_NAMED] + ["…"] * (len(runs) > MOST_NAMED))
