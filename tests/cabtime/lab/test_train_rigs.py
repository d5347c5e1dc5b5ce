import csv
import json

import pytest
from typer.testing import CliRunner

from cabtime.lab.commands import app
from cabtime_core.errors import InputError
from tests.support.rolling_stock import PATH, STOCK

pytestmark = pytest.mark.slow

AGREEING = {"TABLDSS", "UM", "CRE-LTS", "TDEAS", "TsDyn", "CARS"}
UIC = {"P": ((3, 5), (15, 20)), "G": ((18, 30), (45, 60))}


def lab(*arguments):
    return json.loads(CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False).stdout)


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.fixture
def files(tmp_path):
    def write(path=PATH, stock=STOCK):
        (tmp_path / "path.yaml").write_text(path)
        (tmp_path / "stock.yaml").write_text(stock)
        return tmp_path / "path.yaml", tmp_path / "stock.yaml"

    return write


def test_a_running_time_is_that_of_constant_accelerations(files, tmp_path):
    """100 kN pull 125 t of inertia; 36 km/h holds until the 40 m train has cleared it."""
    pulling, braking = 0.8, 0.5
    phases = [(0, 20, pulling), (20, 10, -braking), (10, 20, pulling), (20, 0, -braking)]
    changing = sum((end - start) / rate for start, end, rate in phases)
    cruised = 5000 - 540 - sum((end**2 - start**2) / (2 * rate) for start, end, rate in phases)
    figures = lab("running-time", *files(), "--plot", tmp_path / "run.png")
    assert figures["time_s"] == pytest.approx(changing + 540 / 10 + cruised / 20, abs=0.15)
    assert (tmp_path / "run.png").stat().st_size


def test_a_train_that_stalls_has_no_running_time(files):
    with pytest.raises(InputError, match=r"stalls 2\d\d\d m along path.yaml"):
        lab("running-time", *files(PATH.replace("[2500, 72, 0]", "[2500, 72, 140]")))


def test_files_in_the_wrong_order_are_refused(files):
    with pytest.raises(InputError, match="does not describe a line"):
        lab("running-time", *reversed(files()))


def test_running_times_agree_with_trainruns(reference):
    routes = reference / "routes"
    for row in rows(routes / "expected_running_times.csv"):
        figures = lab("running-time", routes / f"path_{row['path']}.yaml", routes / f"train_{row['train']}.yaml")
        assert -0.001 <= figures["time_s"] / float(row["time_s"]) - 1 <= 0.008, row


@pytest.mark.parametrize("train", ["1", "3"])
def test_benchmark_trains_fall_among_the_agreeing_programs(reference, train):
    figures, results = (
        lab("long-train", reference / "long-trains", "--train", train),
        reference / "long-trains/results.csv",
    )
    others = [row for row in rows(results) if row["train"] == train and row["simulator"] in AGREEING]
    for ours, theirs, margin in (
        ("top_speed_kmh", "max_speed_kmh", 0.005),
        ("mean_speed_kmh", "avg_speed_kmh", 0.005),
        ("peak_tension_kn", "largest_tension_kn", 0.1),
        ("peak_compression_kn", "largest_comp_kn", 0.1),
        ("mean_peak_tension_kn", "mean_max_tension_kn", 0.05),
        ("mean_peak_compression_kn", "mean_max_comp_kn", 0.05),
    ):
        values = [abs(float(row[theirs])) for row in others]
        assert (1 - margin) * min(values) <= figures[ours] <= (1 + margin) * max(values), ours


@pytest.mark.parametrize(
    "arguments",
    [
        ["intercity"],
        ["freight"],
        ["heavy-freight"],
        ["box-wagon", "--set=vehicles.box.brake.mode=G"],
        ["heavy-freight", "--set=vehicles.hopper.brake.mode=P"],
    ],
)
def test_cylinders_fill_and_empty_inside_the_uic_bands(arguments):
    for row in lab("air-brake", *arguments)["rows"]:
        for key, (low, high) in zip(("fill_time_s", "release_time_s"), UIC[row["mode"]], strict=True):
            assert low <= row[key] <= high, row


@pytest.mark.parametrize(("machine", "wagon"), [("heavy-freight", "hopper"), ("freight", "box")])
def test_a_service_application_reaches_wagon_116_in_time(machine, wagon):
    consist = f'--set=consist=["diesel", {{vehicle="{wagon}", count=116}}]'
    assert 6 <= lab("air-brake", machine, consist)["application_delay_s"] <= 10


def test_a_train_without_air_has_no_timings():
    with pytest.raises(InputError, match="has no air brake"):
        lab("air-brake", "metro")


def test_a_direct_brake_stops_a_train_in_the_distance_of_its_lag_and_force():
    free = [f"--set=vehicles.motor.{key}=0" for key in ("rolling_resistance", "drag_area_m2")]
    rate, lag = 37_000 / (32_000 + 4 * 35 / 0.43**2), 0.6
    distance = lab("stopping", "metro-car", "--speed-kmh=72", "--set=model=1d", *free)["distance_m"]
    assert distance == pytest.approx(20**2 / (2 * rate) + 20 * lag - rate * lag**2 / 2, rel=2e-3)


@pytest.mark.parametrize("arguments", [["emu"], ["freight", '--set=consist=["diesel", "box", "box"]', "--emergency"]])
def test_a_train_brakes_alike_in_1d_and_in_3d(arguments):
    flat, full = (lab("stopping", *arguments, "--speed-kmh=50", f"--set=model={model}") for model in ("1d", "3d"))
    assert full["distance_m"] == pytest.approx(flat["distance_m"], rel=0.03)
