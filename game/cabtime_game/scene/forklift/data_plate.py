"""The truck's data plate, with its load chart."""

from panda3d.core import Texture

from cabtime_core.forklift import Forklift
from cabtime_core.language import _
from cabtime_core.measures import converted, measure
from cabtime_core.stability import load_chart
from cabtime_core.units import MM
from cabtime_game.scene.signs import AMBER, INK, PAPER, Canvas

WIDTH, HEIGHT = 768, 512  # pixels
FIRST_COLUMN, COLUMN, FIRST_ROW, ROW = 330, 170, 215, 76


def data_plate(truck: Forklift) -> Texture:
    canvas, chart = Canvas(WIDTH, HEIGHT, INK), load_chart(truck)
    weight, length = measure(1, "kg"), measure(1 / MM, "mm")
    canvas.pen.rectangle((0, 0, WIDTH, 92), AMBER)
    canvas.write(_("Safe load, {unit}").format(unit=weight.unit), 28, 46, 60, INK, "lm")
    canvas.write(_("Truck {mass}").format(mass=converted(f"{truck.mass_kg:.0f} kg")), WIDTH - 28, 48, 44, INK, "rm")
    canvas.write(_("Load centre, {unit}").format(unit=length.unit), FIRST_COLUMN + COLUMN, 140, 42, PAPER)
    canvas.write(_("Lift, {unit}").format(unit=length.unit), 28, FIRST_ROW, 42, PAPER, "lm")
    canvas.pen.line((20, FIRST_ROW + ROW / 2, WIDTH - 20, FIRST_ROW + ROW / 2), PAPER, 3)
    for column, centre in enumerate(next(iter(chart.values()))):
        canvas.write(f"{centre * length.value:.0f}", FIRST_COLUMN + column * COLUMN, FIRST_ROW, 52, PAPER)
    for row, (height, loads) in enumerate(chart.items(), 1):
        y = FIRST_ROW + row * ROW
        canvas.write(f"{height * length.value:.0f}", 28, y, 52, PAPER, "lm")
        for column, load in enumerate(loads.values()):
            canvas.write(f"{load * weight.value:.0f}", FIRST_COLUMN + column * COLUMN, y, 60, AMBER, room=COLUMN - 12)
    return canvas.texture()
