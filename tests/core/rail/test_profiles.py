import math

import numpy as np
import pytest

from cabtime_core.errors import InputError
from cabtime_core.rail.outlines import seen_from_above
from cabtime_core.rail.profiles import RailProfile, WheelProfile, load_rail, load_wheel

S1002 = WheelProfile(shape="s1002").outline()[::5] * 1000
INCLINED = RailProfile(shape="60e1").outline(1 / 40)[::5] * 1000

# Other people's axes: (y, z) factors, origin, and whether the points run backwards.
CONVENTIONS = [
    ((1, 1), (0, 0), False),
    ((-1, 1), (70, 460), False),
    ((1, -1), (-753.2, 12), True),
    ((-1e-3, -1e-3), (0.3, 0), True),
    ((1 / 25.4, -1 / 25.4), (2, 1), False),
]


def height_mm(profile, y_mm):
    return np.interp(y_mm, *seen_from_above(profile.outline()).T * 1000)


def write(path, rows, form="{:.7f} {:.7f}", head="", tail=""):
    path.write_text(head + "".join(form.format(*row) + "\n" for row in rows) + tail)
    return str(path)


def test_s1002_has_its_standard_flange():
    wheel = WheelProfile(shape="s1002")
    assert wheel.outline()[:, 1].max() == pytest.approx(0.028, abs=1e-6)
    assert height_mm(wheel, 32.5 - 70) == pytest.approx(10, abs=0.05)
    assert np.abs(np.diff(wheel.outline()[100:, 1])).max() < 0.1e-3 * math.tan(math.radians(70.1))


def test_cone_has_the_slopes_that_it_is_given():
    wheel = WheelProfile(shape="cone", conicity=0.1, flange_angle_deg=60)
    assert height_mm(wheel, [-20, 0, 40]) == pytest.approx([2, 0, -4], abs=1e-6)
    assert height_mm(wheel, -41) - height_mm(wheel, -40) == pytest.approx(math.tan(math.radians(60)))


@pytest.mark.parametrize(("name", "width_mm"), [("60e1", 72), ("60e2", 72), ("54e1", 70), ("49e1", 67)])
def test_rail_heads_have_their_standard_widths(name, width_mm):
    head = RailProfile(shape=name).outline() * 1000
    assert 2 * head[head[:, 1].argmax(), 0] == pytest.approx(width_mm, abs=0.15)


@pytest.mark.parametrize(("factors", "origin", "backwards"), CONVENTIONS)
def test_any_axes_units_and_origin_give_the_same_profiles(tmp_path, factors, origin, backwards):
    for load, points, across in ((load_wheel, S1002, np.arange(-60, 55)), (load_rail, INCLINED, np.arange(1, 70))):
        rows = (points * factors + origin)[:: -1 if backwards else 1]
        profile = load(write(tmp_path / "profile.txt", rows))
        assert height_mm(profile, across) == pytest.approx(np.interp(across, *seen_from_above(points).T), abs=0.02)


@pytest.mark.parametrize(
    ("form", "head"),
    [
        ("{:.5f},{:.5f}", "Wheel 7\n\ny_mm,z_mm\n"),
        ('"{:.5f}";"{:.5f}";', "# y z\n131\n"),
        ("{:.5f},{:.5f},left", ""),
        ("{1:.5f}\t{0:.5f}\t1", ""),
        ("0,{:.5f},{:.5f}", "x,y,z\n"),
        ("{:.5f} 1435.0 {:.5f}", ""),
    ],
)
def test_columns_read_as_people_save_them(tmp_path, form, head):
    wheel = load_wheel(write(tmp_path / "wheel.csv", S1002, form, head, "\nEnd of data\n"))
    assert height_mm(wheel, [-55, 0]) == pytest.approx([28, 0], abs=0.01)


@pytest.mark.parametrize(("head", "first"), [("No,y,z\n", 1), (",y,z\n", 0), ("", 1)])
def test_row_numbers_are_no_coordinate(tmp_path, head, first):
    rows = [(number, *point) for number, point in enumerate(S1002, first)]
    wheel = load_wheel(write(tmp_path / "wheel.csv", rows, "{},{:.5f},{:.5f}", head))
    assert height_mm(wheel, [-55, 0]) == pytest.approx([28, 0], abs=0.01)


def test_an_outline_that_a_drawing_closed_reads_like_an_open_one(tmp_path):
    closed = load_rail(write(tmp_path / "rail.txt", [*INCLINED, INCLINED[0]]))
    assert closed == load_rail(write(tmp_path / "rail.txt", INCLINED))


def test_decimal_commas_may_be_quoted_where_whole_numbers_are_not(tmp_path):
    rows = [(y, f'"{y / 20}"'.replace(".", ",")) for y in range(-60, 61, 5)]
    assert height_mm(load_wheel(write(tmp_path / "cone.csv", rows, "{},{}")), [-20, 10]) == pytest.approx([1, -0.5])


def test_decimal_commas_read_like_points(tmp_path):
    path = tmp_path / "wheel.csv"
    write(path, S1002, "{:.5f};{:.5f}")
    path.write_text(path.read_text().replace(".", ","), encoding="utf-16")
    assert height_mm(load_wheel(str(path)), -55) == pytest.approx(28, abs=0.01)


def test_simpack_rotation_is_obeyed(tmp_path):
    upright = RailProfile(shape="60e1").outline()[::5] * (1000, -1000)
    head = f"header.begin\ntype = 0\nheader.end\nspline.begin\nrotate = {-math.atan(1 / 40)}\npoint.begin\n"
    rail = load_rail(write(tmp_path / "rail.prr", upright, head=head, tail="point.end\nspline.end\n"))
    across = np.arange(1, 70)
    assert height_mm(rail, across) == pytest.approx(np.interp(across, *seen_from_above(INCLINED).T), abs=0.02)


def test_a_bare_cone_is_a_wheel_without_a_flange(tmp_path):
    wheel = load_wheel(write(tmp_path / "cone.txt", [(y, y / 20) for y in range(-60, 61, 5)]))
    assert height_mm(wheel, [-20, 20]) == pytest.approx([1, -1])


@pytest.mark.parametrize(
    ("line", "text"),
    [(40, "12.5 abc"), (40, "12.5"), (40, "nan nan"), (1, "-70 x"), (1, "(70) (9.52)"), (len(S1002), "60 ?")],
)
def test_a_bad_point_is_refused_with_its_line(tmp_path, line, text):
    lines = [f"{y:.4f} {z:.4f}" for y, z in S1002]
    lines[line - 1] = text
    (tmp_path / "wheel.txt").write_text("\n".join(lines))
    with pytest.raises(InputError, match=f"line {line}: .* is not a point"):
        load_wheel(str(tmp_path / "wheel.txt"))


@pytest.mark.parametrize(
    ("load", "rows", "cause"),
    [
        (load_wheel, INCLINED, "do not outline a wheel"),
        (load_rail, S1002, "do not outline a rail"),
        (load_rail, INCLINED[INCLINED[:, 1] > -5], "do not outline a rail"),
        (load_wheel, np.random.default_rng(0).permutation(S1002), "do not follow one outline"),
        (load_rail, [(35 * math.cos(turn), 20 * math.sin(turn)) for turn in np.arange(0, 6.28, 0.02)], "ends where"),
        (load_wheel, np.ones((9, 2)), "do not follow one outline"),
        (load_wheel, S1002[:3], "has 3 points"),
        (load_wheel, [], "no line from here on holds a point"),
    ],
)
def test_what_is_no_profile_is_refused(tmp_path, load, rows, cause):
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        load(write(tmp_path / "profile.txt", rows))


def test_a_cut_off_simpack_file_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"ends without 'point\.end'"):
        load_wheel(write(tmp_path / "wheel.prw", S1002, head="header.begin\ntype = 1\nheader.end\npoint.begin\n"))


@pytest.mark.parametrize(
    ("name", "flange_height_mm"),
    [("MBench_S1002_v3.prw", 28), ("worn_high_mileage.prw", 35), ("Car7216_0001r.whl", 28), ("avg_wheel.whl", 28)],
)
def test_measured_wheels_load_the_right_way_up(reference, name, flange_height_mm):
    outline = load_wheel(str(reference / "profiles" / name)).outline() * 1000
    tip = outline[outline[:, 1].argmax()]
    assert -60 < tip[0] < -45
    assert tip[1] == pytest.approx(flange_height_mm, abs=0.7)
    assert np.abs(outline[np.abs(outline[:, 0]) < 15, 1]).max() < 1.5


@pytest.mark.parametrize("name", ["MBench_UIC60_v3.prr", "MBench_UIC60_v3.ban", "avg_HR.BAN"])
def test_measured_rails_load_with_the_gauge_side_inwards(reference, name):
    inner, crown, outer = height_mm(load_rail(str(reference / "profiles" / name)), [16, 40, 56])
    assert -3 < inner < outer < crown <= 0


def test_built_in_profiles_are_the_benchmarks(reference):
    across = np.arange(-65, 58)
    wheel = load_wheel(str(reference / "profiles/MBench_S1002_v3.prw"))
    assert height_mm(wheel, across) == pytest.approx(height_mm(WheelProfile(shape="s1002"), across), abs=0.005)
    across = np.arange(2, 70)
    rail = load_rail(str(reference / "profiles/MBench_UIC60_v3.prr"))
    assert height_mm(rail, across) == pytest.approx(np.interp(across, *seen_from_above(INCLINED).T), abs=0.06)
