"""Writes bodies made of boxes as URDF, the only form in which PyBullet takes a full inertia."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from cabtime_core.geometry import Box


class Joint(NamedTuple):
    """`origin` and `axis` are in the parent's frame."""

    kind: Literal["revolute", "prismatic"]
    parent: str
    child: str
    origin: Sequence[float]
    axis: Sequence[float]


def robot(*elements: str) -> str:
    return f'<robot name="body">{"".join(elements)}</robot>'


def link(name: str, mass: float, centre: Sequence[float], inertia: Sequence[float], boxes: Iterable[Box] = ()) -> str:
    """`inertia` holds the moments about `centre`, along the link's own axes."""
    xx, yy, zz = inertia
    collisions = "".join(
        f'<collision><origin xyz="{_words(box.centre)}"/><geometry><box size="{_words(box.size)}"/></geometry>'
        "</collision>"
        for box in boxes
    )
    return (
        f'<link name="{name}"><inertial><origin xyz="{_words(centre)}"/><mass value="{mass}"/>'
        f'<inertia ixx="{xx}" iyy="{yy}" izz="{zz}" ixy="0" ixz="0" iyz="0"/></inertial>{collisions}</link>'
    )


def joint(spec: Joint, travel: tuple[float, float]) -> str:
    kind, parent, child, origin, axis = spec
    return (
        f'<joint name="{child}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>'
        f'<origin xyz="{_words(origin)}"/><axis xyz="{_words(axis)}"/>'
        f'<limit lower="{travel[0]}" upper="{travel[1]}" effort="0" velocity="0"/></joint>'
    )


def _words(numbers: Sequence[float]) -> str:
    return " ".join(str(float(number)) for number in numbers)
