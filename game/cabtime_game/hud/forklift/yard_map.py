"""The minimap of a yard, north up."""

from collections.abc import Sequence

from cabtime_core.geometry import Pose
from cabtime_core.progress import Progress
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.ui import theme
from cabtime_levels.forklift.goals import Gate, Zone
from cabtime_levels.forklift.guidance import destination, route
from cabtime_levels.level import ForkliftLevel

LONGEST_SIDE = 216
BORDER = 10

RACKING = theme.rgba("#ee6a12")
REVERSE = theme.rgba("#e39bff")
PATCHES = {
    "dry": theme.WELL,
    "wet": theme.rgba("#2a5578"),
    "oily": theme.rgba("#4a3560"),
    "icy": theme.rgba("#9cc4d6"),
    "gravel": theme.rgba("#5d5546"),
}


class YardMap(Gauge):
    def __init__(self, level: ForkliftLevel) -> None:
        self._level, yard = level, level.world
        self._scale = LONGEST_SIDE / max(yard.size_m)
        super().__init__(yard.size_m[0] * self._scale + 2 * BORDER, yard.size_m[1] * self._scale + 2 * BORDER, (1, 0))
        for patch in yard.patches:
            self.canvas.polygon(self._outline(patch.pose, patch.size_m), PATCHES[patch.surface])
        for slab in yard.raised:
            self.canvas.polygon(self._outline(slab.pose, slab.size_m), theme.LINE)
        for row in yard.racking:
            self.canvas.polygon(self._outline(row.pose, (row.bays * row.bay_width_m, row.depth_m)), RACKING)
        for prop in yard.props:
            for (x, y, z), (length, width, height) in prop.solids():
                if z < height:  # Roofs and lintels are driven under.
                    self.canvas.polygon(self._outline(prop.pose, (length, width), (x, y)), theme.rgba("#7c8a97"))
        self._goals = self.canvas.layer()
        self._loads = {load.part: self.canvas.layer() for load in yard.loads}
        for marker in self._loads.values():
            marker.box(-3.5, -3.5, 7, 7, theme.BLUE, 1)
        self._truck = self.canvas.layer()
        self._truck.polygon([(9, 0), (-7, 6.5), (-7, -6.5)], theme.INK)
        self._truck.polygon([(6.5, 0), (-5.5, 4.5), (-5.5, -4.5)], theme.PAPER)
        self._drawn: tuple[bool, ...] | None = None

    def show(self, situation: Situation) -> None:
        sample, progress = situation.sample, situation.verdict.progress
        self._truck.move(*self._spot(sample.machine))
        self._truck.turn(-sample.machine.heading)
        for part, marker in self._loads.items():
            marker.move(*self._spot(sample.pose(part)))
        if progress.met != self._drawn:
            self._drawn = progress.met
            self._draw_goals(progress, sample.machine)

    def _draw_goals(self, progress: Progress, truck: Pose) -> None:
        """The gates still to pass, and the current goal, which is ringed, with the way to it."""
        canvas = self._goals
        canvas.clear()
        for index, goal in enumerate(self._level.goals):
            colour = theme.AMBER if index == progress.current else theme.MUTED
            if isinstance(goal, Gate) and not progress.met[index]:
                canvas.polygon(self._outline(goal.pose, (0.8, goal.width_m)), colour)
            elif isinstance(goal, Zone) and index == progress.current:
                canvas.line(self._outline(goal.pose, goal.size_m), 1.5, colour, closed=True)
        if progress.current is not None and (place := destination(self._level, progress.current)):
            canvas.disc(*self._spot(place), 12, theme.rgba("#ffb81c", 0.3))
            way = list(dict.fromkeys(map(self._spot, route(self._level, progress.current, truck[:2]))))
            if len(way) > 1:
                canvas.line(way, 1.5, REVERSE if self._level.goals[progress.current].reverse else theme.AMBER)

    def _spot(self, point: Sequence[float]) -> tuple[float, float]:
        x, y = self.width / 2 + point[0] * self._scale, self.height / 2 - point[1] * self._scale
        return max(0, min(x, self.width)), max(0, min(y, self.height))

    def _outline(
        self, pose: Pose, size: Sequence[float], centre: Sequence[float] = (0, 0)
    ) -> list[tuple[float, float]]:
        length, width = (max(side, 1.4 / self._scale) / 2 for side in size)
        corners = (-length, width), (length, width), (length, -width), (-length, -width)
        return [self._spot(pose.to_world((centre[0] + x, centre[1] + y, 0))) for x, y in corners]
