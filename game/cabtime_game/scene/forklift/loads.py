"""Pallets, and what stands on them."""

from functools import cache

from cabtime_core.geometry import Pose, Triple
from cabtime_core.language import _
from cabtime_core.measures import converted
from cabtime_core.sample import Sample
from cabtime_core.units import MM
from cabtime_core.yard import PALLET_HEIGHT, PALLET_RUNNER, Load
from cabtime_game.scene import signs
from cabtime_game.scene.mesh import Finish, Mesh
from cabtime_game.scene.parts import own_model, part
from cabtime_game.scene.shapes import WHOLE_PICTURE, about, patch
from cabtime_game.scene.stage import Stage, put
from cabtime_levels.forklift.tasks.weights import load_centre

MODELLED_M = 1.2, 1.2, 0.8
DRUM_BLUE = "#1f5fae"


SHADE = Finish("#000000", "blot", 1.0, alpha=0.7)


class DrawnLoad:
    """`node` is the pallet with what is strapped to it. The scene keeps `label` above it and `shade` below."""

    def __init__(self, stage: Stage, load: Load) -> None:
        self.spec = load
        strapped, *self._loose = load.pieces()
        if load.model:
            self.node = stage.add_model(own_model(load.model, load.size_m), "machine")
        else:
            self.node = stage.add(loaded_pallet(load.goods, strapped.size), "machine")
        self.node.name = load.part
        self._nodes = [
            stage.add(loose_piece(load.goods, piece.size), "machine", name=piece.part) for piece in self._loose
        ]
        self.label = stage.label(signs.tag(converted(_label(load)), signs.PAPER), 0.36)
        shade = patch(about(load.size_m[0] + 0.8), about(load.size_m[1] + 0.8), 0, SHADE, WHOLE_PICTURE)
        self.shade = stage.add(shade, "ground")

    def show(self, sample: Sample) -> None:
        for node in (self.node, *self._nodes):
            put(node, sample.pose(node.name))

    def rest(self) -> None:
        pose = self.spec.pose
        put(self.node, pose)
        for node, piece in zip(self._nodes, self._loose, strict=True):
            put(node, Pose(*pose.to_world(piece.place), *pose.quaternion))


def _label(load: Load) -> str:
    mass = f"{load.mass_kg:,.0f} kg"
    return _("{mass} at {centre}").format(mass=mass, centre=f"{load_centre(load) / MM:.0f} mm")


@cache
def pallet(length: float, width: float, fine: bool = True) -> Mesh:
    """However wide it is, its runners keep the width that the forks meet."""
    y, half = width / 2, PALLET_RUNNER / 2
    across = (-0.6, -0.5, -0.05, 0.05, 0.5, 0.6), (-y, PALLET_RUNNER - y, -half, half, y - PALLET_RUNNER, y)
    return _part("pallet", fine).fitted((about(MODELLED_M[0]), about(length)), across)


@cache
def loaded_pallet(goods: str, size: Triple, paint: str = DRUM_BLUE, fine: bool = True) -> Mesh:
    length, width, height = size[0], size[1], size[2] - PALLET_HEIGHT
    if height < 0.01:
        return pallet(length, width, fine)
    stack = _part(goods, fine, paint).scaled(length / MODELLED_M[0], width / MODELLED_M[1], height / MODELLED_M[2])
    return pallet(length, width, fine) + stack.moved(z=PALLET_HEIGHT)


def loose_piece(goods: str, size: Triple) -> Mesh:
    """One of a load's unstrapped goods, standing on the origin."""
    return part("yard", f"one_{goods}", DRUM_BLUE).scaled(*size)


def _part(name: str, fine: bool, paint: str = DRUM_BLUE) -> Mesh:
    return part("yard", name if fine else f"rough_{name}", paint)
