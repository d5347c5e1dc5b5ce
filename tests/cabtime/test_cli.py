import csv
import json
import re
import shutil
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image, ImageStat

from cabtime_levels.catalogue import LIBRARY, load_level
from tests.support.command import as_json, cabtime, command, refusal

pytestmark = pytest.mark.slow

RUN_KEYS = {"run_id", "level", "machine", "player", "outcome", "score", "score_kind", "sim_seconds", "state_hash"}


def test_the_demo_passes_a_level_and_is_stored_as_synthetic():
    first_gate = f"level.goals=[{{kind = 'gate', text = 'On', at_m = {list(load_level('yard').goals[0].at_m)}}}]"
    run = as_json("run", "yard", "--set", first_gate, "--player", "Zoë O'Neil", apart=True)
    assert run.keys() >= RUN_KEYS | {"loop_ratio", "events"}
    assert (run["outcome"], run["score"], run["player"], run["synthetic"]) == ("passed", 8, "Zoë O'Neil", True)
    assert [event["rule"] for event in run["events"]] == ["gate"]
    assert as_json("runs", apart=True) == [run]


def test_idle_scores_nothing():
    run = as_json("run", "yard", "--driver", "idle", "--set", "level.time_limit_s=5")
    assert (run["outcome"], run["score"], run["sim_seconds"]) == ("failed", 0, 5)


def test_the_state_hash_repeats_paced_or_not_and_follows_the_machine():
    short = "run", "yard", "--seconds", 6, "--seed", 7
    first, paced = as_json(*short), as_json(*short, "--realtime", apart=True)
    other = as_json(*short, "--set", "drive.power_kw=3")
    assert first["state_hash"] == paced["state_hash"] != other["state_hash"]
    assert first["outcome"] == "abandoned"
    assert [run["run_id"] for run in as_json("runs")] == [other["run_id"], paced["run_id"], first["run_id"]]


def test_verify_confirms_a_run_and_finds_a_changed_sample(home, tmp_path):
    run_id = as_json("run", "yard", "--seconds", 2)["run_id"]
    assert as_json("verify", run_id[:8])["matches"]
    table = pq.read_table(home / "runs" / f"{run_id}.parquet")
    speeds = table["speed_m_s"].to_pylist()
    speeds[150] += Decimal("0.00001")
    changed = table.set_column(table.column_names.index("speed_m_s"), "speed_m_s", pa.array(speeds))
    pq.write_table(changed, tmp_path / "changed.parquet")
    verdict = as_json("verify", tmp_path / "changed.parquet")
    assert (verdict["matches"], verdict["first_difference_s"]) == (False, 1.5)


def test_an_input_file_drives_and_exports_show_it(tmp_path):
    (tmp_path / "in.csv").write_text("time_s,parking_brake,direction,throttle\n0,0,1,1\n6,,,0\n")
    run = as_json("run", "yard", "--inputs", tmp_path / "in.csv", "--seconds", 7)
    assert (run["score"], run["driver"]) == (8, "inputs")
    cabtime("export", "latest", "--format", "csv", "-o", tmp_path / "out.csv")
    cabtime("export", run["run_id"], "-o", tmp_path / "out.parquet")
    with (tmp_path / "out.csv").open() as file:
        rows = [{name: float(cell) for name, cell in row.items()} for row in csv.DictReader(file)]
    assert rows == pq.read_table(tmp_path / "out.parquet").to_pylist()
    assert len(rows) == 701
    assert (rows[600]["throttle"], rows[601]["throttle"], rows[0]["score"], rows[-1]["score"]) == (1, 0, 0, 8)
    assert rows[600]["speed_m_s"] == pytest.approx(16 / 3.6, rel=0.01)


def test_a_schools_own_level_takes_the_place_of_the_built_in_one(home, monkeypatch):
    (home / "levels").mkdir(parents=True)
    own = LIBRARY.find("level", "yard").read_text("utf-8")
    (path := home / "levels" / "yard.toml").write_text(re.sub(r"time_limit_s = \d+", "time_limit_s = 1", own), "utf-8")
    listed = json.loads(command("levels", "--json")[1])
    assert [level["path"] for level in listed if level["id"] == "yard"] == [str(path)]
    assert json.loads(command("run", "yard", "--json")[1])["sim_seconds"] == 1
    monkeypatch.chdir(home)
    assert command("new", "level", "-o", ".")[0] == 2


def test_levels_lists_files_that_check_accepts():
    levels = as_json("levels")
    assert {(level["id"], level["kind"]) for level in levels} >= {("yard", "forklift"), ("first-stop", "rail")}
    shelved = [path for shelf in LIBRARY.shelves.values() for path in shelf.glob("*.toml")]
    assert {level["path"] for level in levels} <= set(map(str, shelved))
    assert {found["kind"] for found in as_json("check", *shelved)} == {
        "level",
        "machine",
        "rubric",
        "rule book",
        "track",
    }


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("wheelbase_m =", "weelbase_m =", ["line 13, chassis.weelbase_m", "Did you mean 'wheelbase_m'?"]),
        ("mass_kg = 1100", "mass_kg = -1100", ["chassis.masses.battery.mass_kg", "greater than"]),
    ],
)
def test_a_bad_machine_is_refused_with_file_key_and_remedy(tmp_path, right, wrong, words):
    path = tmp_path / "truck.toml"
    path.write_text(LIBRARY.find("machine", "study-20").read_text().replace(right, wrong))
    for message in (refusal("check", path), refusal("run", "yard", "--machine", path)):
        assert all(word in message for word in [str(path), *words]), message


def test_a_missing_file_or_name_is_refused_with_the_nearest(tmp_path):
    shutil.copy(LIBRARY.find("level", "yard"), tmp_path / "depot.toml")
    assert "Did you mean 'depot.toml'?" in refusal("run", tmp_path / "depto.toml")
    assert "Did you mean 'depot.toml'?" in refusal("check", tmp_path / "depto.toml")
    assert "Did you mean 'yard'?" in refusal("play", "yrad", apart=True)
    assert "Did you mean 'study-20'?" in refusal("run", "yard", "--machine", "study20")
    assert "Did you mean 'power_kw'?" in refusal("run", "yard", "--set", "drive.power=1")
    assert "Did you mean 'demo'?" in refusal("run", "yard", "--driver", "dmeo")
    assert "Use one of: forklift" in refusal("run", "yard", "--machine", "metro")
    assert "there are no runs yet" in refusal("verify", "abc")


def test_shot_draws_each_view_without_a_display(tmp_path, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    pictures = []
    for view in ("cab", "chase"):
        path = tmp_path / f"{view}.png"
        cabtime("shot", "yard", "--at", 3, "--view", view, "--quality", "low", "-o", path, apart=True)
        pictures.append(Image.open(path))
        assert (pictures[-1].size, pictures[-1].mode) == ((1280, 720), "RGB")
        assert min(ImageStat.Stat(pictures[-1]).stddev) > 20
    assert pictures[0].tobytes() != pictures[1].tobytes()
