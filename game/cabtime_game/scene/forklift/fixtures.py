"""Lorries and signs, each in its own frame."""

import textwrap

import numpy as np
from panda3d.core import Texture

from cabtime_core.fixtures import AXLES_FROM_TAIL, SIGN_POST, TRACTOR, TRACTOR_GAP, TRAILER_WALL, Sign, Trailer
from cabtime_core.geometry import Pose
from cabtime_core.language import retold
from cabtime_game.scene import signs
from cabtime_game.scene.forklift.props import ZINC
from cabtime_game.scene.mesh import Finish, Mesh, join
from cabtime_game.scene.parts import part
from cabtime_game.scene.shapes import about, block, box, panel
from cabtime_game.scene.stage import Stage, put

LIVERY = "#1f5f9e"
SHELL = Finish("#eef0f0", "grime", 0.35)
CHASSIS = Finish("#2b2e33", "grime", 0.5)
PLYWOOD = Finish("#d9c39c", "wood", 0.8)
MODELLED_WIDTH_M, MODELLED_FLOOR_M = 2.48, 1.2
AXLE_PITCH_M, RIB_PITCH_M = 1.25, 1.2

BOARD_M = 1.3, 0.8
LETTERS_A_LINE = 14
# The ground, the edge and the letters.
STYLES = {
    "warning": (signs.AMBER, signs.INK, signs.INK),
    "order": ("#1659b8", signs.PAPER, signs.PAPER),
    "ban": (signs.PAPER, "#d0221a", signs.INK),
    "notice": (signs.INK, signs.PAPER, signs.PAPER),
}


def trailer_mesh(trailer: Trailer) -> Mesh:
    """Its deck is drawn with the slabs."""
    length, width, height = trailer.size_m
    x, y, floor, top = length / 2, width / 2, trailer.floor_m, trailer.floor_m + height
    paint, outside = Finish(trailer.colour or LIVERY, "grime", 0.35), y + TRAILER_WALL
    ribs = np.outer(np.linspace(0.3 - x, x - 0.3, round(length / RIB_PITCH_M)), (1, 0, 0))
    side = join(
        (
            box((-x, x), (outside, outside + 0.01), (floor - 0.15, floor + 0.4), paint),
            box((-x, x), (outside, outside + 0.01), (top - 0.08, top + TRAILER_WALL), ZINC),
            box((-x - 0.005, 0.1 - x), (y - 0.004, outside + 0.015), (floor - 0.15, top), ZINC),
            box((0.1 - x, x), (y - 0.002, y), (floor, floor + 1.2), PLYWOOD),
            box((0.1 - x, x), (y - 0.004, y), about(0.1, floor + 1.25), ZINC),
            box(about(0.05), (y - 0.003, y), (floor + 1.3, top), ZINC).repeated(ribs),
            box((-x, x + TRACTOR_GAP), (0.4, 0.5), (0.6 * floor, floor - 0.14), CHASSIS),
            box((0.2 - x, 0.3 - x), (y - 0.5, y - 0.1), about(0.12, 0.75 * floor), Finish("#d0140a", glow=0.15)),
        )
    )
    headboard = box((x - 0.002, x), (-y, y), (floor, floor + 1.2), PLYWOOD)
    lamps = box(about(0.9), about(0.12), (top - 0.01, top), Finish("#fff8e8", glow=1.5))
    squash = (floor - 0.15) / (MODELLED_FLOOR_M - 0.15)
    axle = part("yard", "lorry_wheels").scaled(squash, width / MODELLED_WIDTH_M, squash)
    tail, cab = AXLES_FROM_TAIL + 0.5 * squash - x, x + TRACTOR_GAP + TRACTOR[0] / 2
    axles = [tail, tail + AXLE_PITCH_M * squash, x - 0.8]
    guard = box((axles[1] + 0.7 * squash, x - 1.5), (y - 0.04, y), about(0.14, 0.45 * floor), ZINC)
    return join(
        (
            *(block(solid, SHELL) for solid in trailer.shell()),
            (side + guard).both_sides() + headboard,
            lamps.repeated([(share * length, 0, 0) for share in (-0.3, 0, 0.3)]),
            axle.repeated(np.outer(axles, (1, 0, 0))),
            (part("yard", "tractor", paint.colour) + part("yard", "lorry_wheels").moved(x=0.1)).moved(x=cab),
        )
    )


def add_livery(stage: Stage, trailer: Trailer) -> None:
    if trailer.text.strip():
        length, width, height = trailer.size_m
        canvas = signs.Canvas(1024, 160, f"{trailer.colour or LIVERY}00")
        canvas.write(trailer.text, 512, 78, 130, trailer.colour or LIVERY)
        decal = panel(0.85 * length, 0.85 * length * canvas.height / canvas.width, Finish(alpha=0.95)).turned(90)
        decal = decal.moved(0, width / 2 + TRAILER_WALL + 0.006, trailer.floor_m + 0.58 * height).both_ends()
        put(stage.add(decal, "ground", picture=canvas.texture(), name="livery"), trailer.pose)


def sign_post(sign: Sign) -> Mesh:
    back = box(about(0.02, SIGN_POST / 2), about(BOARD_M[0]), about(BOARD_M[1], sign.height_m), ZINC)
    return block(sign.solids()[0], ZINC) + back


def add_sign_face(stage: Stage, sign: Sign, pose: Pose) -> None:
    face = panel(*BOARD_M, Finish(roughness=0.4, glow=0.08)).moved(SIGN_POST / 2 + 0.015, 0, sign.height_m)
    put(stage.add(face, "scenery", picture=_sign_picture(sign), name="sign"), pose)


def _sign_picture(sign: Sign) -> Texture:
    ground, edge, letters = STYLES[sign.style]
    canvas = signs.Canvas(416, 256, ground)
    canvas.plate(ground, edge, 18, 20 if sign.style == "ban" else 9)
    lines = textwrap.wrap(retold(sign.text), LETTERS_A_LINE) or [""]
    pitch = min(200 / len(lines), 130)
    for row, line in enumerate(lines):
        canvas.write(line, 208, 126 + (row + 0.5 - len(lines) / 2) * pitch, 0.88 * pitch, letters, room=350)
    return canvas.texture()
