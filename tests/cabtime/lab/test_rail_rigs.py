"""The figures of docs/validation.md, through the commands that it names."""

import json
import math

import numpy as np
import pytest
from typer.testing import CliRunner

from cabtime.lab.commands import app
from cabtime.lab.report import Report
from cabtime_core.errors import InputError
from tests.support.command import as_json, refusal

pytestmark = pytest.mark.slow

STIFF_SPRINGS = [
    "--set=vehicles.motor.primary.stiffness_kn_m=[6000,20000,20000]",
    "--set=vehicles.motor.secondary.stiffness_kn_m=[130,10000,20000]",
]


def lab(*arguments):
    done = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def column(rows, name):
    return np.array([row[name] for row in rows])


@pytest.mark.parametrize("loaded", [False, True])
def test_manchester_benchmark(reference, loaded):
    profiles = reference / "profiles/MBench_S1002_v3.prw", reference / "profiles/MBench_UIC60_v3.prr"
    found = lab("contact", *profiles, *(["--load-n=10000", "--yaw-mrad-per-mm=2.4"] if loaded else []))
    expected = np.genfromtxt(reference / "contact/manchester_A22_summary.csv", delimiter=",", names=True)
    rows = [row for row in found["rows"] if row["shift_mm"] in expected["y_ws_mm"]]
    assert column(rows, "delta_r_mm") == pytest.approx(expected["dr_right_minus_left_mm"], abs=0.25)
    for name in ("angle_left_deg", "angle_right_deg"):
        assert column(rows, name) == pytest.approx(expected[name], abs=2)
    if loaded:
        flanging = expected["y_ws_mm"] >= 7
        assert column(rows, "fy_right_n")[flanging] == pytest.approx(expected["Fy_right_N"][flanging], rel=0.06)


@pytest.mark.parametrize(("wheel", "conicity"), [("A", 0.188), ("B", 0.058)])
def test_conicity_of_cases_e1_and_e2(reference, wheel, conicity):
    profiles = reference / f"conicity/wheel_{wheel}.csv", reference / "conicity/rail_A.csv"
    assert lab("contact", *profiles, "--gauge-mm=1435.16")["conicity_3mm"] == pytest.approx(conicity, abs=0.02)


def test_a_cones_conicity_is_its_slope_raised_by_the_wheelsets_roll():
    half, radius, crown, slope = 0.753, 0.46, 0.3, 0.05
    expected = slope * (half + crown * slope) / (half - radius * slope)
    assert lab("contact", "cone", "60E1", "--inclination=1:20")["conicity_3mm"] == pytest.approx(expected, rel=0.002)


@pytest.mark.parametrize(("theory", "most_error"), [("fastsim", 0.03), ("kalker", 0.1)])
def test_creep_cases(reference, theory, most_error):
    path = reference / "contact/creep_cases.csv"
    rows = lab("creep", path, "--load-n=82000", "--friction=0.3", f"--theory={theory}")["rows"]
    expected = np.loadtxt(path, delimiter=",", skiprows=1)
    errors = np.array([column(rows, "fx_n"), column(rows, "fy_n")]) / 24_600 - expected[:, 5:7].T
    assert np.hypot(*errors).mean() < most_error


@pytest.mark.parametrize(
    ("conicity", "radius_mm", "spacing_mm", "speed_kmh"),
    [(0.05, 460, 1500, 20), (0.025, 330, 1067, 5), (0.01, 625, 1740, 100)],
)
def test_a_free_wheelset_hunts_at_klingels_wavelength(conicity, radius_mm, spacing_mm, speed_kmh):
    flags = f"--conicity={conicity}", f"--radius-mm={radius_mm}", f"--contact-spacing-mm={spacing_mm}"
    klingel = math.tau * math.sqrt(radius_mm * spacing_mm / 2 / conicity) / 1000
    assert lab("wheelset", *flags, f"--speed-kmh={speed_kmh}")["wavelength_m"] == pytest.approx(klingel, rel=0.02)


@pytest.mark.parametrize("machine", ["bogie", "metro-car"])
def test_running_finds_the_eigenvalues_critical_speed(machine):
    found = lab("critical-speed", machine)
    assert found["critical_speed_kmh"] == pytest.approx(found["linearised_speed_kmh"], rel=0.05)


@pytest.mark.parametrize(
    ("machine", "angle_deg", "friction"), [("wheelset", 65, 0.3), ("wheelset", 65, 0.1), ("leaf-wagon", 70, 0.3)]
)
def test_a_flange_climbs_at_nadals_limit(machine, angle_deg, friction):
    nadal = math.tan(math.radians(angle_deg) - math.atan(friction))
    assert lab("flange-climb", machine, f"--friction={friction}")["l_over_v"] == pytest.approx(nadal, rel=0.05)


def test_a_flange_bears_more_at_a_small_angle_of_attack():
    found = lab("flange-climb", "--yaw-mrad=5")
    assert found["l_over_v"] > 1.1 * found["nadal"]


@pytest.mark.parametrize(("radius", "cant_mm"), [(200, 0), (300, 150)])
def test_a_stiff_car_overturns_at_the_formulas_speed(radius, cant_mm):
    found = lab("derailment", "metro-car", f"--curve-radius-m={radius}", f"--cant-mm={cant_mm}", *STIFF_SPRINGS)
    height = (18_000 * 1.9 + 12_000 * 0.55 + 2_000 * 0.43) / 32_000
    formula = 3.6 * math.sqrt(radius * 9.81 * math.tan(math.atan(0.75 / height) + math.asin(cant_mm / 1500)))
    assert found["mode"] == "overturn"
    assert found["derailment_speed_kmh"] == pytest.approx(formula, rel=0.05)
    assert found["wheel_lift_speed_kmh"] <= found["stable_speed_kmh"] == found["derailment_speed_kmh"] - 0.5


def test_a_derailment_at_a_crawl_does_not_hide_the_speeds_that_are_safe():
    found = lab("derailment", "wheelset", "--curve-radius-m=100")
    assert 0 < found["slow_derailment_kmh"] < found["stable_speed_kmh"] < found["derailment_speed_kmh"]


def test_a_bogie_climbs_its_flange_at_a_speed_that_grows_with_the_root_of_the_radius():
    tight, wide = (lab("derailment", "bogie", f"--curve-radius-m={r}", "--friction=0.57") for r in (100, 300))
    assert tight["mode"] == "flange_climb"
    assert wide["derailment_speed_kmh"] / tight["derailment_speed_kmh"] == pytest.approx(math.sqrt(3), rel=0.2)


@pytest.mark.parametrize(("machine", "speed_kmh", "hunting"), [("metro-car", 160, False), ("bogie", 220, True)])
def test_hunting_outlasts_rough_track_only_above_the_critical_speed(machine, speed_kmh, hunting):
    found = lab("ride", machine, f"--speed-kmh={speed_kmh}", "--distance-km=2")
    assert (found["derailed"], found["hunting"]) == (False, hunting)


def test_a_leaf_springs_rate_falls_and_its_friction_rises_with_amplitude():
    rows = lab("leaf-spring")["rows"]
    assert (np.diff(column(rows, "rate_kn_m")) < 0).all()
    assert (np.diff(column(rows, "friction_kn")) > 0).all()


def test_the_viscous_leaf_spring_is_a_linear_damper_at_low_speed():
    small, double = lab("leaf-spring", "--set=vehicles.wagon.leaf.model=viscous")["rows"][:2]
    assert small["rate_kn_m"] == pytest.approx(double["rate_kn_m"]) == 1100
    assert double["friction_kn"] == pytest.approx(2 * small["friction_kn"], rel=0.001)


def test_gauging_finds_the_bodys_size_on_the_straight():
    assert lab("gauging", "metro-car") == pytest.approx({"left_mm": 1400, "right_mm": 1400, "top_mm": 4040}, abs=5)


def test_gauging_shows_the_throw_on_a_curve():
    found, between = lab("gauging", "metro-car", "--curve-radius-m=100"), 11.1**2 + 2.2**2
    throws = np.array([between, 17.4**2 - between]) / (8 * 100) * 1000
    # The wheelsets' play on the rails is not in the formula.
    assert [found["left_mm"], found["right_mm"]] == pytest.approx(1400 + throws, abs=7)


@pytest.mark.parametrize(
    "arguments",
    [
        ("contact", "s1002", "60e1", "--inclination=40"),
        ("hertz", "--along-per-mm=0.001", "--across-per-mm=0.002", "--load-n=1e5"),
        ("wheelset",),
        ("flange-climb",),
        ("derailment", "wheelset", "--curve-radius-m=50"),
        ("gauging", "leaf-wagon", "--speed-kmh=40"),
        ("leaf-spring",),
    ],
)
def test_rigs_print_and_plot(tmp_path, arguments):
    done = CliRunner().invoke(app, [*arguments, f"--plot={tmp_path / 'plot.png'}"], catch_exceptions=False)
    assert len(done.stdout.splitlines()) > 1
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("contact", "s1002", "60e1", "--gauge-mm=1000"), "flanges ride on the rails"),
        (("contact", "s1002", "60e1", "--inclination=steep"), "is not a slope"),
        (("contact", "s102", "60e1"), "Did you mean 's1002'"),
        (("wheelset", "--conicity=nan"), "out of range"),
        (("wheelset", "--plot=plot.doc"), "is not a picture's name"),
        (("derailment", "study-20", "--curve-radius-m=100"), "is not a rail machine"),
        (("gauging", "bogie"), "has no body"),
        (("leaf-spring", "metro"), "has no leaf springs"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        lab(*arguments)


def test_the_real_command_prints_only_json():
    assert as_json("lab", "wheelset", apart=True)["wavelength_m"] == pytest.approx(16.5, rel=0.02)


def test_an_unreadable_profile_gives_exit_2_with_its_line(tmp_path):
    (tmp_path / "wheel.txt").write_text("0 0\n1 1\n2 oops\n3 3\n")
    assert "line 3: '2 oops' is not a point" in refusal("lab", "contact", tmp_path / "wheel.txt", "60e1")


def test_a_table_too_wide_for_the_terminal_breaks_its_headings_between_words(monkeypatch, capsys):
    monkeypatch.setenv("COLUMNS", "30")
    row = {"load_kg": 0, "top_speed_kmh": 15.94, "regenerated_kj": 31.55}
    Report("Drive", {"rows": [row]}, []).show(as_json=False, plot=None)
    assert {"top", "speed", "kmh", "15.94", "31.55"} <= set(capsys.readouterr().out.split())
