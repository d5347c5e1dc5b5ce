"""Pallets, and what stands on them."""

from functools import cache

from cabtime_core.geometry import Triple
from cabtime_core.yard import PALLET_HEIGHT, PALLET_RUNNER
from cabtime_game.scene.mesh import Mesh
from cabtime_game.scene.parts import part
from cabtime_game.scene.shapes import about

MODELLED_M = 1.2, 1.2, 0.8
DRUM_BLUE = "#1f5fae"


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


def _part(name: str, fine: bool, paint: str = DRUM_BLUE) -> Mesh:
    return part("yard", name if fine else f"rough_{name}", paint)
