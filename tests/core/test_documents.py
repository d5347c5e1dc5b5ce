import pytest

from cabtime_core.errors import InputError
from cabtime_levels.catalogue import LIBRARY, load_level

YARD = LIBRARY.find("level", "yard").read_text()


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "yard.toml").write_bytes(text.encode(encoding))
    return load_level(str(tmp_path / "yard.toml"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(tmp_path, encoding):
    assert load(tmp_path, YARD.replace("\n", "\r\n"), encoding) == load(tmp_path, YARD)


@pytest.mark.parametrize(
    ("right", "wrong", "key", "words"),
    [
        ("time_limit_s = 900", "time_limit = 900", "time_limit", "Did you mean 'time_limit_s'?"),
        ("time_limit_s = 900", "time_limit_s = nan", "time_limit_s", "finite"),
        ("time_limit_s = 900", "time_limit_s = true", "time_limit_s", "valid number"),
        ("time_limit_s = 900", "time_limit_s = 9,5", "column", "point in decimals"),
        ("format = 1", "format = 2", "format", "Upgrade Cabtime"),
        ('machine = "study-20"', 'machine = "stud-20"', "machine", "Did you mean 'study-20'?"),
        ('kind = "full_lift"', 'kind = "ful_lift"', "goals[8].kind", "Did you mean 'full_lift'?"),
        ('kind = "finish"', 'knid = "finish"', "goals[9].knid", "Did you mean 'kind'?"),
        ("at_m = [5, 15]", "at_m = [5, 15, 0]", "goals[4].at_m", "at most 2"),
        ('load = "bricks"', 'load = "brick"', "goals[2].load", "Did you mean 'bricks'?"),
        ("at_m = [-13, -15]", "at_m = [-130, -15]", "goals[1].at_m", "within ±34"),
        ("size_m = [68, 48]", "size_m = [68, -48]", "world.size_m[2]", "greater than or equal to 2"),
    ],
)
def test_a_fault_is_told_with_its_line_key_and_remedy(tmp_path, right, wrong, key, words):
    line = YARD[: YARD.index(right)].count("\n") + 1
    with pytest.raises(InputError) as caught:
        load(tmp_path, YARD.replace(right, wrong, 1))
    assert str(caught.value).startswith(f"{tmp_path / 'yard.toml'}: line {line}, {key}")
    assert words in caught.value.remedy


def test_a_level_finds_its_own_machine_beside_it(tmp_path):
    (tmp_path / "mine.toml").write_text(LIBRARY.find("machine", "study-20").read_text().replace("= 16", "= 9"))
    level = load(tmp_path, YARD.replace('"study-20"', '"mine.toml"'))
    assert (level.machine.id, level.machine.drive.top_speed_kmh) == ("mine", 9)


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\0\0", b"a = " + b"[" * 5000, b"#" * 3_000_000, b""])
def test_what_is_no_level_at_all_is_refused(tmp_path, content):
    (tmp_path / "odd.toml").write_bytes(content)
    with pytest.raises(InputError, match=r"odd\.toml"):
        load_level(str(tmp_path / "odd.toml"))


def test_settings_reach_machine_and_level_by_name_and_by_number():
    level = load_level(
        "yard", settings=["hydraulics.valves.relief.cracking_mpa=19", "level.goals[1].width_m=3", "level.title=Dépôt"]
    )
    assert (level.machine.hydraulics.valves[0].cracking_mpa, level.goals[0].width_m, level.title) == (19, 3, "Dépôt")


@pytest.mark.parametrize(
    "setting",
    [
        "drive",
        "=3",
        "drive.power_kw=-1",
        "drive.power_kw=fast",
        "drive.power_kw.x=1",
        "chassis.wheelbase_m=1422",
        "chassis.masses.battery.mass_kg=1.1e6",
        "chassis.masses.frame.centre_m=[2.5,0,0.5]",
        "hydraulics.cylinders.free_lift.bore_mm=0.063",
        "level.goals.7.size_m=[0.5,0.5]",
    ],
)
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(InputError, match="--set"):
        load_level("yard", settings=[setting])
