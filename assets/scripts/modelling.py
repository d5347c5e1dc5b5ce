"""Solid modelling for the parts, and their export as glTF. Metres; x forward, y left, z up."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
import trimesh
from manifold3d import CrossSection, Manifold, OpType
from trimesh.visual.material import PBRMaterial

import cabtime_assets

CREASE_DEG = 42  # faces that meet at less are shaded as one curved surface

GLASS_ALPHA = 0.45

# Colour, roughness, metalness and glow. After a point comes the texture that the game lays over the material.
# The game gives each "paint" the colour that the machine or level file asks for.
MATERIALS = {
    "paint.grime": ("#f2a900", 0.32, 0, 0),
    "paint_boards.slats": ("#7a3b26", 0.75, 0, 0),
    "frame.grime": ("#2b2e33", 0.45, 0, 0),
    "steel.grime": ("#6d6c6a", 0.45, 0.5, 0),
    "blade.grime": ("#a3a19c", 0.42, 0.35, 0),
    "zinc.grime": ("#b4b9be", 0.45, 0.6, 0),
    "body": ("#d9dde0", 0.3, 0.25, 0),
    "roof.grime": ("#8f959b", 0.6, 0, 0),
    "rust.grime": ("#4d3b30", 0.8, 0, 0),
    "chrome": ("#e6e8ea", 0.15, 1, 0),
    "rubber.grime": ("#28282a", 0.85, 0, 0),
    "plastic": ("#3a3e44", 0.55, 0, 0),
    "black": ("#151618", 0.6, 0, 0),
    "vinyl": ("#26282c", 0.5, 0, 0),
    "lining.grime": ("#d4d6d2", 0.7, 0, 0),
    "desk.grime": ("#4d6478", 0.6, 0, 0),
    "window.saloon": ("#2c3a45", 0.06, 0, 0),
    "glass": ("#16222a", 0.05, 0, 0),
    "mat.treadplate": ("#4a4c50", 0.6, 0.2, 0),
    "red": ("#c62a22", 0.35, 0, 0),
    "green": ("#2a9d58", 0.35, 0, 0),
    "yellow.grime": ("#f0bc12", 0.45, 0, 0),
    "white": ("#ecece8", 0.4, 0, 0),
    "vest": ("#ff6a14", 0.85, 0, 0),
    "cloth": ("#27344a", 0.9, 0, 0),
    "skin": ("#b98563", 0.65, 0, 0),
    "timber.wood": ("#d8bc92", 0.85, 0, 0),
    "block.wood": ("#a98c66", 0.9, 0, 0),
    "clay.brick": ("#ffffff", 0.9, 0, 0),
    "card.grime": ("#bd9563", 0.85, 0, 0),
    "boxes.cartons": ("#ffffff", 0.85, 0, 0),
    "tape": ("#9c7440", 0.35, 0, 0),
    "stone.ballast": ("#b9b4ac", 0.95, 0, 0),
    "cast.concrete": ("#e2e0da", 0.9, 0, 0),
    "stripes.hazard": ("#ffffff", 0.55, 0, 0),
    "white_lamp": ("#fff6e0", 0.2, 0, 1),
    "green_lamp": ("#2fd070", 0.2, 0, 0.2),
    "red_lamp": ("#d0140a", 0.2, 0, 0.15),
    "amber_lamp": ("#ff7a08", 0.2, 0, 0.2),
}

Span = tuple[float, float]
Point = Sequence[float]
Part = dict[str, list[Manifold]]


def box(x: Span, y: Span, z: Span, radius: float = 0.0) -> Manifold:
    """Its edges are bevelled, or rounded once `radius` is large enough to be seen."""
    spans = [sorted(span) for span in (x, y, z)]
    corners = list(product(*[(low + radius, high - radius) for low, high in spans]))
    return blob(corners, radius)


def blob(points: Sequence[Point], radius: float) -> Manifold:
    """The hull of a ball at each point."""
    if not radius:
        return Manifold.hull_points(np.array(points, float))
    ball = Manifold.sphere(radius, 4 if radius < 0.015 else 8 if radius < 0.06 else 12).to_mesh().vert_properties
    return Manifold.hull_points((np.array(points)[:, None] + ball[None, :, :3]).reshape(-1, 3))


def slab(outline: Sequence[Point], y: Span, radius: float) -> Manifold:
    """A convex side view (x, z), given width and grown by `radius`."""
    return blob([(x, side, z) for x, z in outline for side in (min(y) + radius, max(y) - radius)], radius)


def plate(outline: Sequence[Point], y: Span) -> Manifold:
    """Any side view (x, z), given width."""
    return _section(outline).extrude(abs(y[1] - y[0])).rotate((90, 0, 0)).translate((0, max(y), 0))


def rod(start: Point, end: Point, radius: float, sides: int = 12) -> Manifold:
    along = np.subtract(end, start)
    turn = trimesh.geometry.align_vectors((0, 0, 1), along)[:3]
    return Manifold.cylinder(float(np.linalg.norm(along)), radius, radius, sides).transform(turn).translate(start)


def pipe(points: Sequence[Point], radius: float) -> Manifold:
    return union([blob(pair, radius) for pair in pairwise(points)])


def lathe(outline: Sequence[Point], sides: int = 24) -> Manifold:
    """An outline (radius, z) turned about z."""
    return _section(outline).revolve(sides)


def ring(radius: float, thickness: float) -> Manifold:
    return CrossSection.circle(thickness, 10).translate((radius, 0)).revolve(32)


def both(solid: Manifold) -> Manifold:
    """On the left and on the right."""
    return solid + solid.mirror((0, 1, 0))


def ends(solid: Manifold) -> Manifold:
    """At the front and at the back."""
    return solid + solid.mirror((1, 0, 0))


def around(solid: Manifold, count: int) -> Manifold:
    return union([solid.rotate((0, 0, 360 * index / count)) for index in range(count)])


def union(solids: Sequence[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(solids), OpType.Add)


def save(name: str, parts: dict[str, Part]) -> None:
    """Writes a kit: one named node a part, and under it one mesh a material."""
    scene = trimesh.Scene()
    for part, solids in parts.items():
        scene.graph.update(frame_to=part)
        for short, pieces in solids.items():
            mesh = _shaded(union(pieces))
            mesh.visual = trimesh.visual.TextureVisuals(material=_material(short))
            scene.add_geometry(mesh, node_name=f"{part}-{short}", geom_name=f"{part}-{short}", parent_node_name=part)
    (cabtime_assets.FOLDER / "parts" / f"{name}.glb").write_bytes(scene.export(file_type="glb", include_normals=True))
    print(name, sum(len(mesh.faces) for mesh in scene.geometry.values()), "triangles")


def _section(outline: Sequence[Point]) -> CrossSection:
    x, y = np.array(outline, float).T
    anticlockwise = np.dot(x, np.roll(y, -1)) > np.dot(y, np.roll(x, -1))
    return CrossSection([list(outline) if anticlockwise else list(outline)[::-1]])


def _material(short: str) -> PBRMaterial:
    name = next(name for name in MATERIALS if name.split(".")[0] == short)
    colour, roughness, metalness, glow = MATERIALS[name]
    linear = (np.array(list(bytes.fromhex(colour[1:]))) / 255) ** 2.2
    return PBRMaterial(
        name,
        baseColorFactor=[*linear, GLASS_ALPHA if short == "glass" else 1.0],
        alphaMode="BLEND" if short == "glass" else None,
        roughnessFactor=roughness,
        metallicFactor=metalness,
        emissiveFactor=linear * glow,
    )


def _shaded(solid: Manifold) -> trimesh.Trimesh:
    """Normals weighted by area keep a large face flat right up to its rounded edge. glTF has y up."""
    raw = solid.to_mesh()
    mesh = trimesh.Trimesh(raw.vert_properties[:, [0, 2, 1]] * (1, 1, -1), raw.tri_verts, process=False)
    neighbours = mesh.vertex_faces[mesh.faces]
    theirs = mesh.face_normals[neighbours]
    smooth = (neighbours >= 0) & (np.einsum("fcnk,fk->fcn", theirs, mesh.face_normals) > np.cos(np.radians(CREASE_DEG)))
    normals = trimesh.util.unitize(
        np.einsum("fcnk,fcn->fck", theirs, smooth * mesh.area_faces[neighbours]).reshape(-1, 3)
    )
    corners = np.hstack([mesh.triangles.reshape(-1, 3).round(5), normals.round(2)])
    vertices, faces = np.unique(corners, axis=0, return_inverse=True)
    return trimesh.Trimesh(
        vertices[:, :3], faces.reshape(-1, 3), vertex_normals=trimesh.util.unitize(vertices[:, 3:]), process=False
    )
