"""Draws a level that was checked from above, with a number on each problem."""

from pathlib import Path
from typing import Any

from cabtime.checking import Finding
from cabtime_core.errors import InputError
from cabtime_core.outputs import save
from cabtime_levels.level import Level
from cabtime_telemetry.debrief.drawing import plan_svg
from cabtime_telemetry.debrief.plan import Label


def draw_plan(finding: Finding, path: Path) -> None:
    if not finding.level:
        raise InputError("--plan", "", f"{finding.file} is a {finding.kind}, and has no plan", "Name a level.")
    if path.suffix.lower() != ".svg":
        raise InputError(path, "", "is not named as an SVG file", f"Name it {path.stem or 'plan'}.svg.")
    pins = [Label(str(number), *place) for number, place in enumerate(finding.places, 1)]
    save(path, plan_svg(finding.level, pins=pins, overlay=_routes(finding.level)).encode(), ".svg")


def _routes(level: Level) -> str:
    """What an author needs on a yard's plan besides: a grid, the start, and the pedestrians' paths."""
    if level.kind != "forklift":
        return ""
    yard, (x, y) = level.world, (side / 2 for side in level.world.size_m)
    pitch = next(pitch for pitch in (5 * 10**power for power in range(13)) if max(x, y) / pitch <= 20)
    grid = [f"M{n * pitch} {-y}V{y}" for n in range(-int(x // pitch), int(x // pitch) + 1)]
    grid += [f"M{-x} {n * pitch}H{x}" for n in range(-int(y // pitch), int(y // pitch) + 1)]
    start = [yard.start.pose.to_world(corner)[:2] for corner in ((1.2, 0, 0), (-1.5, 0.7, 0), (-1.5, -0.7, 0))]

    def path(outline: str, style: str) -> str:
        return f'<path d="{outline}" vector-effect="non-scaling-stroke" {style}/>'

    def through(points: Any) -> str:
        return "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in points)

    return (
        path("".join(grid), 'stroke="#000" stroke-opacity="0.1"')
        + path(f"M0 {-y}V{y}M{-x} 0H{x}", 'stroke="#000" stroke-opacity="0.25"')
        + path(through(start), 'fill="#f2a900"')
        + path(
            "".join(through(each.path_m) for each in yard.pedestrians),
            'fill="none" stroke="#12804a" stroke-width="2" stroke-dasharray="4 3"',
        )
    )
