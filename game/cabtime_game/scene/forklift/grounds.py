"""Everything in the yard that never moves: paving, props, buildings, the board and the land around."""

from collections import defaultdict

import numpy as np

from cabtime_core.fixtures import Sign, Trailer
from cabtime_core.geometry import Pose
from cabtime_core.language import _, retold
from cabtime_core.yard import Placed, Prop, Warehouse, Yard
from cabtime_game.scene import greenery, signs
from cabtime_game.scene.forklift import fixtures, markings, terrain, warehouse
from cabtime_game.scene.forklift.lightmap import Lightmap
from cabtime_game.scene.forklift.props import ZINC, container_tiers, lantern, prop_mesh
from cabtime_game.scene.mesh import UV, Finish, Mesh, join
from cabtime_game.scene.parts import own_model
from cabtime_game.scene.shapes import about, box, frame, panel, patch
from cabtime_game.scene.stage import Stage, put
from cabtime_levels.rubric import Rubric

ASPHALT = Finish("#ffffff", "asphalt", 0.85)
WHITE_LINE = Finish("#ecece6", "worn", 0.7)
LAND_M = 2500.0
CELLS = 4  # the props are batched in this many squares each way, so that those out of sight can be skipped
TREES_PER_M = 0.55
MOST_TREES = 600
BUILDINGS = 18
BOARD_ROWS = 7
AREA_A_DRAIN_M2, MOST_DRAINS = 230.0, 200
SHIPPING_LINES = ("NORDLINE", "OCEANIC", "TRANSBAY", "KESTREL")


def add_grounds(stage: Stage, yard: Yard, random: np.random.Generator) -> None:
    lightmap = Lightmap(yard)
    stage.root.set_shader_inputs(lightmap=lightmap.bake(stage.light.night, random), lightmap_frame=lightmap.frame)
    batches: defaultdict[tuple[int, ...], list[Mesh]] = defaultdict(list)
    floors = []
    for prop in yard.props:
        cell = tuple(np.clip((np.divide(prop.at_m, yard.size_m) + 0.5) * CELLS, 0, CELLS - 1).astype(int))
        pose = yard.footing(prop)
        if isinstance(prop, Warehouse):
            batches[()].append(
                (warehouse.hall_mesh(prop) + warehouse.rooflights(prop, stage.light.night)).placed(prop.pose)
            )
            floors.append((warehouse.hall_floor(prop) + warehouse.dock_bays(prop)).placed(prop.pose))
            warehouse.add_hall_signs(stage, prop)
            put(stage.halos(warehouse.hall_lamps(prop), 1.8, Finish("#fff3da", alpha=0.6)), prop.pose)
        elif isinstance(prop, Trailer):
            batches[cell].append(fixtures.trailer_mesh(prop).placed(prop.pose))
            fixtures.add_livery(stage, prop)
        elif isinstance(prop, Sign):
            batches[cell].append(fixtures.sign_post(prop).placed(pose))
            fixtures.add_sign_face(stage, prop, pose)
        elif prop.model:
            put(stage.add_model(own_model(prop.model, prop.size), "scenery"), pose)
        else:
            batches[cell].append(prop_mesh(prop, random, stage.preset.fine).placed(pose))
    batches[()] += [terrain.slab_mesh(slab) for slab in yard.raised]
    for cell in sorted(batches):
        stage.add(join(batches[cell]), "scenery", name="props")
    plain = [prop for prop in yard.props if isinstance(prop, Prop) and not prop.model]
    _add_shipping_lines(stage, yard, [prop for prop in plain if prop.kind == "container"], random)
    if stage.light.night and (lanterns := [lantern(yard, prop) for prop in plain if prop.kind == "lamp"]):
        stage.halos(lanterns, 4.5, Finish("#ffdca0", alpha=stage.light.night))
    stage.add(_surroundings(yard, stage.preset.greenery, random), "scenery", name="surroundings")
    stage.add(terrain.patches(yard) + join(floors) + _paving(yard, random), "ground", name="ground")
    markings.add_markings(stage, yard)
    stage.cast_shadows("scenery", (0, 0, 0))


def add_board(stage: Stage, place: Placed, rubric: Rubric) -> None:
    """The score rules, on a lit sign."""
    stand = box((-0.08, -0.005), about(3.72), (1.14, 3.66), Finish("#2b2e33", "grime", 0.45))
    stand += box((-0.18, -0.08), about(0.1, 1.4), (0, 3.5), ZINC).both_sides()
    stage.add(stand.placed(place.pose), "scenery")
    face = panel(3.6, 2.4, Finish(roughness=0.6, glow=0.1)).moved(z=2.4).placed(place.pose)
    stage.add(face, "scenery", picture=signs.table(_("How you score"), board_rows(rubric), (1024, 683)), name="board")


def board_rows(rubric: Rubric) -> list[tuple[str, str]]:
    """Of a long rubric, only what weighs most: more rows could not be read from the seat.

    Where a level is played for points, those come first.
    """
    marks = [mark for mark in rubric.rules.values() if mark.points or mark.fails]
    for_points = rubric.score_kind == "points"
    if len(marks) > BOARD_ROWS:
        marks.sort(key=lambda mark: (mark.fails == for_points, -abs(mark.points)))
    sign = "+" if for_points else ""
    rows = [(retold(m.title), _("Fail") if m.fails else f"{m.points:{sign}g}".replace("-", "−")) for m in marks]
    if len(rows) > BOARD_ROWS:
        rows[BOARD_ROWS - 1 :] = [(_("… and {count} more").format(count=len(rows) - BOARD_ROWS + 1), "")]
    return rows


def _paving(yard: Yard, random: np.random.Generator) -> Mesh:
    length, width = yard.size_m
    land = frame(LAND_M + length, LAND_M + width, LAND_M / 2, 0, greenery.GRASS)
    edge_line = frame(max(length - 1.6, 1), max(width - 1.6, 1), 0.12, 0.006, WHITE_LINE)
    start = frame(4.4, 2.4, 0.1, 0.006, WHITE_LINE).placed(yard.start.pose)
    cover = patch(about(0.6), about(0.6), 0.003, Finish("#4a4540", "treadplate", 0.6, 0.3))
    cover += patch(about(0.76), about(0.76), 0.002, Finish("#8d8c88", "concrete", 0.9))
    count = min(round(length * width / AREA_A_DRAIN_M2), MOST_DRAINS)
    drains, repairs = random.uniform(-0.47, 0.47, (2, count, 3)) * (length, width, 0)
    sizes = random.uniform((1, 0.8), (5, 2), (count, 2))
    tar = ASPHALT._replace(colour="#e6e6e8")
    mended = join(
        patch(about(dx, x), about(dy, y), 0.001, tar) for (x, y, _z), (dx, dy) in zip(repairs, sizes, strict=True)
    )
    return cover.repeated(drains) + mended + patch(about(length), about(width), 0, ASPHALT) + land + edge_line + start


def _add_shipping_lines(stage: Stage, yard: Yard, containers: list[Prop], random: np.random.Generator) -> None:
    canvas = signs.Canvas(512, 128 * len(SHIPPING_LINES), "#ffffff00")
    for row, name in enumerate(reversed(SHIPPING_LINES)):
        canvas.write(name, 256, 128 * row + 64, 104, "#ffffff")
    decals = []
    for prop in containers:
        count, height = container_tiers(prop)
        size = min(0.32 * height, prop.size[0] / 6)
        for tier in range(count):
            decal = panel(4 * size, size, Finish("#f0f0ea", alpha=0.85))
            line = int(random.integers(len(SHIPPING_LINES)))
            decal = decal.with_columns(UV, (decal.vertices[:, UV] + (0, line)) / (1, len(SHIPPING_LINES)))
            decal = decal.turned(90).moved(0.2 * prop.size[0] - size, prop.size[1] / 2 - 0.02, (tier + 0.66) * height)
            decals.append(decal.both_ends().placed(yard.footing(prop)))
    stage.add(join(decals), "ground", picture=canvas.texture(), name="shipping lines")


def _surroundings(yard: Yard, share: float, random: np.random.Generator) -> Mesh:
    half = np.divide(yard.size_m, 2)

    def beyond(angles: np.ndarray, gaps: np.ndarray) -> np.ndarray:
        """Points that stand `gaps` outside the paving."""
        rays = np.column_stack((np.cos(angles), np.sin(angles)))
        return np.pad(rays / np.abs(rays).max(axis=1, keepdims=True) * (half + gaps[:, None]), ((0, 0), (0, 1)))

    pieces = []
    for index, place in enumerate(
        beyond(np.linspace(0, 2 * np.pi, BUILDINGS, endpoint=False), random.uniform(38, 75, BUILDINGS))
    ):
        building = greenery.shed(random) if index % 3 else greenery.office(random, 8)
        pieces.append(building.placed(Pose.on_ground(place, np.pi / 2 * random.integers(2))))
    count = round(min(TREES_PER_M * 4 * half.sum(), MOST_TREES) * share)
    for kind, number in (("broadleaf", count * 3 // 4), ("conifer", count // 4)):
        places = beyond(random.uniform(0, 2 * np.pi, number), random.uniform(6, 22, number))
        pieces.append(greenery.trees(places, random.uniform(6, 13, number), kind, random))
    return join(pieces)
