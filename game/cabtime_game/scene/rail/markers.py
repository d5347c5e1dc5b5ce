"""What shows the current goal in the world: a label over its place, and a band on the track to stand on.

An exam has only the band.
"""

import numpy as np

from cabtime_core.language import _
from cabtime_core.sample import Sample
from cabtime_core.units import Floats
from cabtime_game.hud.rail.tasks import Tasks
from cabtime_game.scene import signs
from cabtime_game.scene.mesh import Finish
from cabtime_game.scene.rail.route import Route, overlap
from cabtime_game.scene.shapes import extrusion
from cabtime_game.scene.stage import Stage
from cabtime_levels.level import RailLevel
from cabtime_levels.rail import goals

LABEL_HEIGHT_M, LABEL_SIZE_M = 4.9, 0.7


class GoalMarker:
    def __init__(self, stage: Stage, route: Route, level: RailLevel) -> None:
        self._stage, self._route, self._level, self._tasks = stage, route, level, Tasks(level)
        self._root = stage.root.attach_new_node("goal")
        self._shown: int | None = None
        self._labelled = (-1.0, -1), np.zeros(3)
        self._label, self._band, self._anchor = self._root, self._root, np.zeros(3)

    def show(self, current: int | None, sample: Sample | None, focus: float, origin: Floats) -> None:
        found = self._place(self._level.goals[current], sample) if sample and current is not None else None
        if not found or current is None or abs(found[1] - focus) > self._stage.preset.sight_m:
            self._root.hide()
            return
        text, at, road = found
        if current != self._shown:
            self._shown = current
            self._draw(self._level.goals[current], text, road)
        self._root.show()
        self._band.set_pos(*(self._anchor - origin))
        if (at, road) != self._labelled[0]:
            left = float(self._route.network.left(road, at))
            self._labelled = (at, road), self._route.point(at, left, LABEL_HEIGHT_M)
        self._label.set_pos(*(self._labelled[1] - origin))

    def _place(self, goal: goals.RailGoal, sample: Sample) -> tuple[str, float, int] | None:
        """Its label, its distance and its road."""
        world, numbers = self._level.world, self._route.network.numbers
        if (mark := self._level.mark_m(goal)) is not None:
            road = numbers[goal.road] if isinstance(goal, goals.Stand) else 0
            return _("Goal") if goal.kind == "reach" else _("Stop here"), mark, road
        if isinstance(goal, goals.Uncouple):
            behind = round(sample["uncouple_behind"])
            road = round(sample["vehicle_1_road"]) if world.roads else 0
            return _("Uncouple here"), self._coupler(sample, behind), road
        if (at := self._tasks.place_of(goal, sample)) is None:
            return None
        if isinstance(goal, goals.Couple):
            return _("Couple here"), at, numbers[next(cut.road for cut in world.cuts if cut.name == goal.cut)]
        return _("This switch"), at, 0

    def _coupler(self, sample: Sample, behind: int) -> float:
        """Where the one behind so many vehicles is, taking those after the driver's to be alike."""
        own, others = self._level.machine.lineup[0].length_m, max(sample["vehicles_coupled"] - 1, 1)
        return sample["distance_m"] - (own + (behind - 1) * (sample["train_length_m"] - own) / others if behind else 0)

    def _draw(self, goal: goals.RailGoal, text: str, road: int) -> None:
        self._root.get_children().detach()
        self._label = self._stage.label(signs.tag(text, signs.INK, signs.AMBER), LABEL_SIZE_M, self._root)
        if self._level.exam:
            self._label.hide()
        self._band = self._root.attach_new_node("band")
        if isinstance(goal, goals.Stand):
            span = goal.from_m, goal.to_m
            band = extrusion(overlap(span, span, 4.0), ((-0.55, -0.12), (0.55, -0.12)), Finish(signs.GREEN, alpha=0.55))
            band = self._route.bend(self._route.on_road(band, road), lit=False)
            self._anchor = band.points[0]
            self._stage.mark(band.moved(*-self._anchor), self._band)
