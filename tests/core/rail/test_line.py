import math

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import fresnel

import cabtime_assets
from cabtime_core.documents import Library
from cabtime_core.errors import InputError
from cabtime_core.rail.irregularities import COLUMNS
from cabtime_core.rail.line import Line
from cabtime_core.rail.track import Track

LIBRARY = Library(cabtime_assets.SHELVES)
STRAIGHT = {"kind": "straight", "length_m": 100}
TRANSITION = {"kind": "transition", "length_m": 80}


def arc(**keys):
    return {"kind": "arc", "length_m": 300, "radius_m": 200} | keys


def line(*segments, **keys):
    return Line(LIBRARY.check(Track, {"format": 1, "segments": segments} | keys, "test"))


def test_a_transition_is_a_clothoid():
    scale = math.sqrt(math.pi * 200 * 80)
    sine, cosine = fresnel(80 / scale)
    end = line(STRAIGHT, TRANSITION, arc()).frames(180).origin[0]
    assert end == pytest.approx([100 + scale * cosine, scale * sine, 0], abs=1e-3)


@pytest.mark.parametrize(("turn", "side"), [("left", 1), ("right", -1)])
def test_an_arc_keeps_its_radius_and_raises_its_outer_rail(turn, side):
    curve, distances = line(arc(turn=turn, cant_mm=150)), np.linspace(1, 299, 50)
    assert np.linalg.norm(curve.frames(distances).origin - (0, side * 200, 0), axis=1) == pytest.approx(200, abs=1e-3)
    left, right = curve.rails(distances)
    assert np.linalg.norm(left - right, axis=1) == pytest.approx(1.435)
    assert side * (right - left)[:, 2] == pytest.approx(0.150 * 1435 / 1500)


def test_the_frame_points_along_the_line():
    metro, distances = Line(LIBRARY.load(Track, "track", "metro-line")), np.linspace(-20, 2220, 999)
    heading = (metro.frames(distances + 0.01).origin - metro.frames(distances - 0.01).origin) / 0.02
    assert heading == pytest.approx(metro.frames(distances).axes[:, :, 0], abs=2e-5)


def test_a_gradient_gains_its_height():
    hill = line(STRAIGHT, STRAIGHT | {"length_m": 1000, "gradient_permille": 30}, STRAIGHT)
    assert hill.frames(1200).origin[0, 2] == pytest.approx(1000 * math.sin(math.atan(0.03)), abs=0.01)


def test_a_loop_has_no_joint():
    half = STRAIGHT, TRANSITION, arc(length_m=math.pi * 200 - 80 + 0.2, cant_mm=100), TRANSITION
    loop = line(*half, *half, closed=True, irregularities="bad")
    left, _ = loop.rails(loop.length + np.array([-0.02, -0.01, 0, 0.01, 0.02]))
    assert np.abs(np.diff(left, 2, axis=0)).max() < 1e-6


@pytest.mark.parametrize(("quality", "across", "up"), [("good", 2.119e-7, 4.032e-7), ("bad", 6.125e-7, 1.08e-6)])
def test_seeded_irregularities_have_their_spectrums_variance(quality, across, up):
    band, _ = quad(lambda w: 0.8246**2 / ((w**2 + 0.0206**2) * (w**2 + 0.8246**2)), math.tau / 70, math.tau / 3)
    left, right = line(STRAIGHT | {"length_m": 20_000}, irregularities=quality).rails(np.arange(0, 20_000, 0.3))
    assert ((left + right) / 2)[:, 1:].var(axis=0) == pytest.approx([across * band, up * band], rel=0.02)


def test_the_seed_decides_the_irregularities():
    first, again, other = (line(STRAIGHT, irregularities={"quality": "good", "seed": n}).knots for n in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_measured_irregularities_are_the_rails_and_outlive_their_file(tmp_path):
    rows = [f"{at};{math.sin(at / 5):.4f};2;0;-3" for at in range(101)]
    (tmp_path / "run.csv").write_text("\n".join([";".join(COLUMNS), *rows]))
    text = 'format = 1\nirregularities = "run.csv"\nsegments = [{kind = "straight", length_m = 100}]'
    (tmp_path / "track.toml").write_text(text)
    stored = LIBRARY.load(Track, "track", str(tmp_path / "track.toml")).model_dump(mode="json")
    (tmp_path / "run.csv").unlink()
    left, right = Line(Track.model_validate(stored)).rails(40)
    assert left[0] == pytest.approx([40, 0.7175 + math.sin(8) / 1000, 0.002], abs=1e-6)
    assert right[0] == pytest.approx([40, -0.7175, -0.003], abs=1e-6)


@pytest.mark.parametrize(
    ("segments", "keys", "message"),
    [
        ((STRAIGHT, arc(cant_mm=100)), {}, r"segments\[2\]: the cant changes in a step"),
        ((STRAIGHT, TRANSITION, TRANSITION, arc()), {}, r"segments\[3\]: two transitions"),
        ((STRAIGHT, arc()), {"closed": True}, "the loop's ends miss each other"),
        ((STRAIGHT,), {"irregularities": "god"}, "Did you mean 'good'"),
        ((STRAIGHT,), {"rail": "60e"}, "Did you mean '60e"),
    ],
)
def test_a_track_that_cannot_be_built_is_refused(segments, keys, message):
    with pytest.raises(InputError, match=message):
        line(*segments, **keys)
