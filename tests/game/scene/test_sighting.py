"""Signals and boards can be read from the seat at their sighting distance, in the pixels of a 1280 × 720 window."""

import numpy as np
import pytest
from panda3d.core import Point2
from scipy import ndimage

from cabtime_game.scene import build_scene
from tests.game.scene.conftest import SIZE
from tests.game.scene.test_whole_trains import changed, start_of
from tests.support.railways import book, signals, small_level

pytestmark = pytest.mark.slow

FOCAL_PX = 360 / np.tan(np.radians(32))
RED, YELLOW, GREEN = "#ff2a1a", "#ffb400", "#19e07a"
LAMPS = [RED], [YELLOW], [YELLOW, YELLOW], [GREEN]
FOUR_ASPECTS = book(signalling={"aspects": [{"title": f"{n}", "lamps": lamps} for n, lamps in enumerate(LAMPS)]})
# Each quality and each weather at least once, and the software renderer's own quality in all three.
CONDITIONS = [("low", "day"), ("low", "night"), ("low", "rain"), ("medium", "rain"), ("high", "day")]


def track(*segments):
    return {"format": 1, "vertical_curve_m": 100, "segments": list(segments)}


def straight(length, gradient=0):
    return {"kind": "straight", "length_m": length, "gradient_permille": gradient}


@pytest.fixture
def seat(base):
    """Shows a level from the seat, and gives a cut-out of the window's pixels round the nearest sign of a name."""
    scenes = []

    def look(level, quality, at, name, **values):
        if not scenes:
            scenes.append(build_scene(base, level, quality))
        moved = level.model_copy(update={"world": level.world.model_copy(update={"start_m": at})})
        scene, (sample, progress) = scenes[0], start_of(moved)
        scene.show(changed(sample, **values), progress)
        scene.look("cab", 0, 0)
        plates = [node.get_child(1) for node in scene.root.find_all_matches(f"lineside/{name}")]
        plate = min((each for each in plates if each.get_y(base.cam) > 0), key=lambda each: each.get_y(base.cam))
        x, y, z = plate.get_pos(base.cam)
        base.camLens.set_film_size(SIZE[0] / FOCAL_PX, SIZE[1] / FOCAL_PX)
        base.camLens.set_film_offset(round(x / y * FOCAL_PX) / FOCAL_PX, round(z / y * FOCAL_PX) / FOCAL_PX)
        assert base.camLens.project(plate.get_pos(base.cam), Point2())
        for _ in range(2):
            base.graphics_engine.render_frame()
        pixels = np.frombuffer(base.win.get_screenshot().get_ram_image_as("RGB"), np.uint8)
        return pixels.reshape(SIZE[1], SIZE[0], 3)[::-1].astype(float)

    yield look
    for scene in scenes:
        scene.destroy()


def middle(pixels, high, wide):
    return pixels[SIZE[1] // 2 - high // 2 :, SIZE[0] // 2 - wide // 2 :][:high, :wide]


def lamps(pixels, colour):
    """The area in pixels of each separate patch of that colour."""
    lit = np.abs(middle(pixels, 30, 16) - list(bytes.fromhex(colour[1:]))).max(axis=2) < 60
    patches, count = ndimage.label(lit, np.ones((3, 3)))
    return [int((patches == number).sum()) for number in range(1, count + 1)]


def figures(pixels, light=False):
    """The height in pixels of a board's figures, dark or else `light`, and how many of their loops are open."""
    board = middle(pixels, 50, 36)[:34]
    patches, _ = ndimage.label(
        board.min(axis=2) > 150 if light else board.max(axis=2) < 0.4 * board.max(), np.ones((3, 3))
    )
    heights, loops = [], 0
    for number, (rows, columns) in enumerate(ndimage.find_objects(patches), 1):
        inside = rows.start > 0 and rows.stop < board.shape[0] and columns.start > 0 and columns.stop < board.shape[1]
        if inside and 6 < rows.stop - rows.start < 18 and columns.stop - columns.start > 3:
            heights.append(rows.stop - rows.start)
            loops += ndimage.label(ndimage.binary_fill_holes(patches == number) & (patches != number))[1]
    return min(heights, default=0), loops


@pytest.mark.parametrize(("quality", "weather"), CONDITIONS)
def test_every_aspect_and_board_can_be_read_from_400_m(seat, quality, weather):
    limits = [{"from_m": 0, "limit_kmh": 140}, {"from_m": 2040, "limit_kmh": 100}]
    works = [{"from_m": 1480, "to_m": 1900, "limit_kmh": 60}]
    level = small_level(
        rule_book=FOUR_ASPECTS, signals=signals(1400), speed_limits=limits, temporary_limits=works, weather=weather
    )
    for aspect, colours in enumerate(LAMPS):
        pixels = seat(level, quality, 1000, "signal a", aspect_a=aspect)
        found = {colour: lamps(pixels, colour) for colour in (RED, YELLOW, GREEN)}
        assert {colour: len(areas) for colour, areas in found.items()} == {each: colours.count(each) for each in found}
        assert min(found[colours[0]]) >= 14
    # The warning of 100 km/h and the board of the works stand close behind the signal, and it hides neither.
    for at, name in (1040, "warning"), (1080, "temporary"), (1500, "permanent"):
        height, loops = figures(seat(level, quality, at, f"board {name}"))
        assert height >= 9 and loops == 2, name


def test_a_red_is_seen_to_come_nearer(seat):
    level = small_level(rule_book=FOUR_ASPECTS, signals=signals(1400))
    (far,), (near,) = (lamps(seat(level, "low", at, "signal a", aspect_a=0), RED) for at in (1000, 1340))
    assert near > 2 * far
    for stripes in (3, 2, 1):
        board = middle(seat(level, "low", 1305 - 100 * stripes, "board stripes"), 14, 2).max(axis=2)
        assert ndimage.label(board < 110)[1] == stripes


def test_a_stop_is_counted_down_from_further_than_it_takes_to_brake(seat):
    """At 0.5 m/s², 100 km/h takes 770 m."""
    stations, limits = [{"name": "Alder", "stop_m": 2400}], [{"from_m": 0, "limit_kmh": 100}]
    level = small_level("intercity", stations=stations, speed_limits=limits)
    height, loops = figures(seat(level, "low", 1000, "board countdown"), light=True)
    assert height >= 9 and loops == 3
    assert sum(lamps(seat(level, "low", 2000, "board stop"), "#c62a22")) > 200


@pytest.mark.parametrize("turn", ["left", "right"])
def test_a_signal_is_read_round_a_curve(seat, turn):
    curve = [{"kind": "transition", "length_m": 60}, {"kind": "arc", "length_m": 900, "radius_m": 600, "turn": turn}]
    line = track(straight(800), *curve, curve[0], straight(500))
    level = small_level(rule_book=FOUR_ASPECTS, signals=signals(1400), track=line)
    assert len(lamps(seat(level, "low", 1000, "signal a", aspect_a=2), YELLOW)) == 2


@pytest.mark.parametrize(
    "world",
    [
        {"track": track(straight(1200, 50), straight(1000, -50))},
        {
            "track": track(
                straight(800),
                {"kind": "transition", "length_m": 60},
                {"kind": "arc", "length_m": 900, "radius_m": 600, "turn": "left"},
            ),
            "tunnels": [{"from_m": 1050, "to_m": 1330}],
        },
    ],
    ids=["crest", "tunnel"],
)
def test_no_signal_shines_through_a_hill(seat, world):
    level = small_level(rule_book=FOUR_ASPECTS, signals=signals(1400), **world)
    assert lamps(seat(level, "low", 1000, "signal a", aspect_a=1), YELLOW) == []
    assert len(lamps(seat(level, "low", 1320, "signal a", aspect_a=1), YELLOW)) == 1
