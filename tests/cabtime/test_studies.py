"""The `survey`, `study` and `export` commands."""

import csv
import json

import pyarrow.parquet as pq
import pytest

from cabtime_core.errors import InputError
from cabtime_telemetry.records import Records
from cabtime_telemetry.school.address import JOINED, Address
from cabtime_telemetry.studies.study import LIBRARY, load_design
from tests.support.command import as_json, cabtime, refusal
from tests.support.studies import cohort

pytestmark = pytest.mark.slow

EXAMPLE = LIBRARY.find("study", "valve")


def test_survey_score_prints_one_json_value_and_its_notes_apart(tmp_path):
    (table := tmp_path / "sus.csv").write_text("5;1;5;1;5;1;5;1;5;1\n3;3;3;3;3;3;3;3;3;3\n")
    done = cabtime("survey", "score", "SUS", table, "--json")
    assert [json.loads(done.stdout)[key] for key in ("n", "mean")] == [2, 75]
    assert "taken as the questions" in done.stderr
    assert "Did you mean 'tlx'" in refusal("survey", "score", "tlxx", table)


def test_a_study_is_reported_exported_and_stays_frozen(tmp_path):
    cohort(Records(), players=6)
    text = cabtime("study", "valve", "-o", tmp_path / "report.html").stdout
    assert "higher with Slow valve than with Fast valve" in text
    assert "Devices: keyboard 6" in text
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.count("<svg") > 15
    assert not any(outside in page for outside in ("href=", "src=", "url(", "Player 0"))

    edited = EXAMPLE.read_text().replace("0.5", "0.6").replace('"levels/', f'"{EXAMPLE.parent.as_posix()}/levels/')
    (tmp_path / "valve.toml").write_text(edited)
    assert "was frozen" in refusal("study", tmp_path / "valve.toml", "--open")
    done = cabtime("study", tmp_path / "valve.toml", "--close", "--json", "-o", tmp_path / "runs.parquet")
    assert "files have changed" in done.stderr
    assert [json.loads(done.stdout)[key] for key in ("players", "verdict", "open")] == [6, "differs", False]
    assert pq.read_table(tmp_path / "runs.parquet")["variant"].to_pylist().count("slow") == 6
    assert {str(kind) for kind in pq.read_schema(tmp_path / "runs.parquet").types} == {
        "string",
        "int64",
        "double",
        "bool",
    }

    cabtime("export", "results", "--player", "player 1", "-o", tmp_path / "results.csv")
    with (tmp_path / "results.csv").open(encoding="utf-8-sig") as file:
        assert [row["player"] for row in csv.DictReader(file)] == ["Player 1"] * 3
    cabtime("export", "latest", "--format", "xapi", "-o", tmp_path / "run.json")
    assert [one["actor"]["name"] for one in json.loads((tmp_path / "run.json").read_text())] == ["Player 5"]


def test_novices_are_slower_with_a_slow_valve(tmp_path):
    """The example, cut down to the pick-up alone, and with no warm-up to speak of.

    One seed gives each novice the same lapses with both valves. With fresh ones, six are too few for so short a task.
    """
    level = (EXAMPLE.parent / "levels" / "valve-trial.toml").read_text()
    placing = level[level.rindex("[[goals]]") : level.index("[world]")]
    (tmp_path / "levels").mkdir()
    (tmp_path / "levels" / "valve-trial.toml").write_text(level.replace(placing, "").replace("[-5, 0]", "[-4, 0]"))
    study = "seed = 0\n" + EXAMPLE.read_text().replace(
        "hydraulics.spool_time_constant_s = 0.3", "level.time_limit_s = 0.1"
    )
    (tmp_path / "short.toml").write_text(
        study.replace(', "faults", "energy", "stability_margin", "control_reversals"', "")
    )

    report = as_json("study", tmp_path / "short.toml", "--synthetic", 6)
    (time,) = report["measures"]  # and no ratings
    assert (time["differences"][0]["variant"], time["differences"][0]["verdict"]) == ("slow", "differs")
    assert time["differences"][0]["low"] > 0
    assert (report["synthetic"], report["frozen"], report["devices"]) == (True, False, {"novice driver (synthetic)": 6})
    assert not any([*report["preferences"].values(), report["experience"], *(run.answers for run in Records().runs())])


HOP = """format = 1
kind = "rail"
title = "A hop"
briefing = "Stop at the next station."
machine = "emu"
rubric = "metro"
time_limit_s = 90
goals = [{ kind = "stop", station = "Next", text = "Stop there" }]
[world]
track = "metro-line"
start_m = 100
stations = [{ name = "Here", stop_m = 100 }, { name = "Next", stop_m = 160 }]
"""
LOADS = """format = 1
title = "Two trains"
level = "hop.toml"
seed = 0
warm_up = { set = { level.time_limit_s = 1 } }
variants = [{ name = "light" }, { name = "heavy", set = { vehicles.motor.body.mass_kg = 70000 } }]
"""


def test_a_study_of_trains_measures_what_a_train_has(tmp_path):
    (tmp_path / "hop.toml").write_text(HOP)
    (study := tmp_path / "loads.toml").write_text(LOADS)
    report = as_json("study", study, "--synthetic", 1, "-o", tmp_path / "loads.html")
    measures = {measure["name"]: measure["variants"] for measure in report["measures"]}
    assert list(measures) == ["time", "faults", "energy", "control_reversals"], "a 1D train has no stability margin"
    assert measures["energy"]["heavy"]["mean"] > measures["energy"]["light"]["mean"] > 0
    assert report["reached"] == dict.fromkeys(("agreed", "warm_up", "machine_a", "machine_b", "finished"), 1)
    assert "esitat" not in (tmp_path / "loads.html").read_text(encoding="utf-8")

    study.write_text('measures = ["stability_margin"]\n' + LOADS)
    with pytest.raises(InputError, match="only if a vehicle of it is 3D"):
        load_design(str(study))


def test_a_station_tells_no_one_of_its_studies():
    Address(url="http://127.0.0.1:1", public_url="", token="").save(Records().folder / JOINED)
    assert "Run the command there" in refusal("study", "valve")


def test_a_channel_that_the_machine_lacks_is_found_with_its_line(tmp_path):
    (tmp_path / "hop.toml").write_text(HOP)
    (study := tmp_path / "loads.toml").write_text(
        LOADS + 'channels = [{ name = "top", channel = "sped_m_s", statistic = "max" }]\n'
    )
    for message in (refusal("check", study), refusal("study", study, "--open")):
        assert f"{study}: line 7, channels[1].channel" in message and "Did you mean 'speed_m_s'" in message
