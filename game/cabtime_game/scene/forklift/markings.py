"""Paint on the floor."""

import numpy as np

from cabtime_core.fixtures import Marking
from cabtime_core.language import retold
from cabtime_core.yard import Yard
from cabtime_game.scene import signs
from cabtime_game.scene.forklift.terrain import lying
from cabtime_game.scene.mesh import Finish, Mesh, join
from cabtime_game.scene.shapes import WHOLE_PICTURE, about, frame, patch, quads
from cabtime_game.scene.stage import Stage

WHITE, YELLOW, GREEN = "#ecece6", "#f2c218", "#2f8f62"
LINE_M, STRIPE_M = 0.1, 0.5
MOST_STRIPES = 200
HEIGHT_M = 0.011


def add_markings(stage: Stage, yard: Yard) -> None:
    painted = []
    for marking in yard.markings:
        pose = lying(yard, *marking.at_m, marking.pose.heading)
        painted.append(_paint(marking).placed(pose))
        if marking.text.strip():
            length, width = marking.size_m
            canvas = signs.Canvas(512, min(max(round(512 * length / width), 32), 512), "#ffffff00")
            canvas.write(retold(marking.text), 256, canvas.height / 2, canvas.height, marking.colour or WHITE)
            words = patch(about(width), about(length), HEIGHT_M + 0.001, Finish(alpha=0.85), WHOLE_PICTURE).turned(-90)
            stage.add(words.placed(pose), "ground", picture=canvas.texture(), name="painted words")
    stage.add(join(painted), "ground", name="markings")


def _paint(marking: Marking) -> Mesh:
    """In its own frame."""
    length, width = marking.size_m
    usual = {"box": YELLOW, "hatching": YELLOW, "walkway": GREEN}.get(marking.kind, WHITE)
    paint, edge = Finish(marking.colour or usual, "worn", 0.6), min(LINE_M, length / 4, width / 4)
    match marking.kind:
        case "line":
            return patch(about(length), about(width), HEIGHT_M, paint)
        case "box":
            return frame(length, width, edge, HEIGHT_M, paint)
        case "hatching":
            stripes = patch(
                about(length - 2 * edge), about(width - 2 * edge), HEIGHT_M, Finish(pattern="hazard", alpha=0.6)
            )
            return stripes + frame(length, width, edge, HEIGHT_M, paint)
        case "walkway":
            kerb = patch(about(length), (width / 2 - edge, width / 2), HEIGHT_M, paint._replace(colour=WHITE))
            return patch(about(length), about(width - 2 * edge), HEIGHT_M, paint) + kerb.both_ends()
        case "crossing":
            count = min(max(round(length / (2 * STRIPE_M)), 1), MOST_STRIPES)
            stripe = patch(about(length / count / 2), about(width), HEIGHT_M, paint)
            return stripe.repeated(np.outer((np.arange(count) + 0.5) / count - 0.5, (length, 0, 0)))
        case "arrow":
            neck = length / 2 - min(width, length / 2)
            barb = np.array(((neck, 0), (length / 2, 0), (neck, width / 2), (neck, width / 4)))
            head = quads(np.column_stack((barb, [HEIGHT_M] * 4)), paint).both_sides()
            return head + patch((-length / 2, neck), about(width / 3), HEIGHT_M, paint)
    return join(())
