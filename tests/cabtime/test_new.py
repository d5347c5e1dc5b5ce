"""A twin from a data sheet: what is read, what is refused, and how the twin measures."""

import csv
import errno
import json
import tomllib

import pytest
from pytest import approx
from typer.testing import CliRunner

from cabtime import new
from cabtime.lab.forklift import commands
from cabtime_core.errors import InputError

# Made-up trucks, at the ends of the range.
LARGE = {
    "model": "Big 50", "capacity_kg": 5000, "load_centre_mm": 600, "load_distance_x_mm": 510, "wheelbase_mm": 2000,
    "service_weight_kg": 7900, "laden_front_kg": 11600, "laden_rear_kg": 1300, "unladen_front_kg": 3750,
    "unladen_rear_kg": 4150, "track_front_mm": 1160, "track_rear_mm": 1000, "length_to_fork_face_mm": 2870,
    "width_mm": 1450, "lift_mm": 4500, "tilt_fwd_deg": 6, "tilt_back_deg": 8,
}  # fmt: skip
SMALL = {
    "model": "Small 10", "capacity_kg": 1000, "load_centre_mm": 500, "load_distance_x_mm": 330, "wheelbase_mm": 1040,
    "service_weight_kg": 2500, "turning_radius_mm": 1290, "length_to_fork_face_mm": 1620, "width_mm": 990,
    "track_front_mm": 840, "track_rear_twin_mm": 0, "travel_speed_kmh": 12.5, "drive_motors_kW": "4",
    "lift_motor_kW": 6,
}  # fmt: skip


def sheet_text(*rows, delimiter=","):
    return "".join(delimiter.join(map(str, cells)) + "\n" for cells in (rows[0], *(row.values() for row in rows)))


def twin(folder, text, *options):
    (source := folder / "sheet.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    arguments = ["machine", "--from-datasheet", str(source), "-o", str(output := folder / "twin.toml"), *options]
    CliRunner().invoke(new.app, arguments, catch_exceptions=False)
    return output


def check_against(sheet, machine):
    measured = json.loads(CliRunner().invoke(commands.app, ["datasheet", str(machine), "--json"]).stdout)
    assert measured["service_weight_kg"] == approx(float(sheet["service_weight_kg"]), rel=0.01)
    for column in sheet.keys() & measured.keys():
        tolerance = {"abs": 90} if column.endswith("_kg") else {"rel": 0.03}
        assert measured[column] == approx(float(sheet[column]), **tolerance), column
    assert measured["lift_time_laden_s"] > measured["lift_time_unladen_s"]
    assert measured["tipping_load_kg"] == approx(measured["static_tipping_load_kg"], rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("sheet", [LARGE, SMALL], ids=["large", "small"])
def test_a_twin_measures_as_its_sheet_says(tmp_path, sheet):
    check_against(sheet, twin(tmp_path, sheet_text(sheet)))


@pytest.mark.slow
@pytest.mark.parametrize("file", ["three_wheel.csv", "four_wheel.csv"])
def test_the_twins_of_published_trucks_measure_as_their_sheets_say(tmp_path, reference, file):
    text = (reference / "forklifts" / file).read_text()
    for sheet in csv.DictReader(text.splitlines()):
        check_against(sheet, twin(tmp_path, text, "--model", sheet["model"]))


def test_the_file_marks_what_is_estimated(tmp_path):
    lines = {line.split(" =")[0]: line for line in twin(tmp_path, sheet_text(LARGE)).read_text().splitlines()}
    assert lines["wheelbase_m"] == "wheelbase_m = 2  # sheet"
    assert lines["top_speed_kmh"].endswith("# estimate")


def test_five_figures_are_enough(tmp_path):
    table = tomllib.loads(twin(tmp_path, sheet_text(dict(list(LARGE.items())[1:6]))).read_text())
    assert table["title"] == "sheet: 5 t four-wheel electric"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeffForklifts\n\n" + sheet_text(SMALL | {"travel_speed_kmh": "12,5"}, delimiter=";").replace("\n", "\r\n"),
        sheet_text(SMALL, delimiter="\t").encode("utf-16"),
        sheet_text(SMALL | {"service_weight_kg": '"2,500"', "wheelbase_mm": "1 040 mm", "drive_motors_kW": "2 × 2.0"}),
        sheet_text(SMALL | {"travel_speed_kmh": "12/12.5", "lift_mm": "n/a", "notes": "as new"}),
        sheet_text(SMALL).replace("travel_speed_kmh", "Travel speed (km/h)"),
        sheet_text(SMALL).replace("capacity_kg", "Capacity (kg)") + ",,,,\n",
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert twin(tmp_path, saved).read_text() == twin(tmp_path, sheet_text(SMALL)).read_text()


@pytest.mark.parametrize(
    ("sheet", "column", "value"),
    [
        (LARGE, "wheelbase_mm", 2.0),
        (LARGE, "service_weight_kg", -7900),
        (LARGE, "capacity_kg", ""),
        (LARGE, "lift_mm", "high"),
        (LARGE, "unladen_front_kg", 5000),
        (LARGE, "load_centre_mm", 1200),
        (LARGE, "track_front_mm", 1500),
        (LARGE, "length_to_fork_face_mm", 2400),
        (SMALL, "capacity_kg", 3000),
        (SMALL, "turning_radius_mm", 1150),
        (SMALL, "drive_motors_kW", 1),
    ],
)
def test_an_impossible_figure_is_refused_by_name(tmp_path, sheet, column, value):
    with pytest.raises(InputError, match=f"sheet.csv: line 2.*{column.lower()}"):
        twin(tmp_path, sheet_text(sheet | {column: value}))
    assert not (tmp_path / "twin.toml").exists()


@pytest.mark.parametrize("slip", ["lift_m", "widht_mm"])
def test_a_column_that_was_surely_meant_is_not_passed_over(tmp_path, slip):
    text = sheet_text(LARGE).replace("lift_mm" if slip == "lift_m" else "width_mm", slip)
    with pytest.raises(InputError, match=f"unknown column '{slip}'. Did you mean"):
        twin(tmp_path, text)


def test_one_of_several_trucks_must_be_named(tmp_path):
    text = sheet_text(LARGE, LARGE | {"model": "Big 50 high", "lift_mm": 6000})
    with pytest.raises(InputError, match="--model: 'Big 50', 'Big 50 high'"):
        twin(tmp_path, text)
    with pytest.raises(InputError, match="Did you mean 'Big 50'"):
        twin(tmp_path, text, "--model", "Bug 50")
    assert "Big 50 high" in twin(tmp_path, text, "--model", "big50 HIGH").read_text()


def test_a_file_in_the_way_is_kept(tmp_path):
    (tmp_path / "twin.toml").write_text("my edits")
    twin(tmp_path, sheet_text(SMALL))
    assert (tmp_path / "twin.toml.1.bak").read_text() == "my edits"


def test_a_full_disk_leaves_the_file_in_the_way_as_it_was(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "twin.toml").write_text("my edits", "utf-8")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="Make room on the disk"):
        twin(tmp_path, sheet_text(SMALL))
    assert {path.name for path in tmp_path.iterdir()} == {"sheet.csv", "twin.toml"}
    assert (tmp_path / "twin.toml").read_text("utf-8") == "my edits"


def test_other_columns_are_listed_beside_those_that_are_missing(tmp_path):
    figures = {name: value for name, value in LARGE.items() if name != "lift_mm"} | {
        "Lift speed": 0.4,
        "lift_height_mm": 5000,
    }
    (tmp_path / "sheet.csv").write_text(sheet_text(figures))
    arguments = ["machine", "--from-datasheet", str(tmp_path / "sheet.csv"), "-o", str(tmp_path / "twin.toml")]
    said = CliRunner().invoke(new.app, arguments, catch_exceptions=False).stdout
    assert "not used: lift_speed, lift_height_mm." in said
    assert "lift_mm" in said.partition("does not give them")[2]
