"""docs/limits.md is true, and what is past a limit is refused."""

import importlib
import io
import re
import tomllib
import zipfile
from pathlib import Path

import pytest
import tomli_w
from openpyxl import Workbook

from cabtime.checking import check_file
from cabtime_core.errors import InputError
from cabtime_core.models import check_model
from cabtime_core.text import MEGABYTE
from cabtime_levels.catalogue import load_level
from tests.support.command import refusal
from tests.support.peoples_files import FILES, glb, read

ROOT = Path(__file__).parents[2]
UNITS = {"": 1, "MB": MEGABYTE, "km": 1000, "hours": 3600}

# These shape a message, a channel or a search, and refuse nothing by its size.
NOT_LIMITS = r"errors\.|rail\.alignment\.|link\.|folders\.|.*\.(MOST_SECTIONS|MOST_MISCLOSURE)"


def stated():
    rows = re.findall(r"^\|.*\| (\d.*) \| (`.*`) \|$", (ROOT / "docs" / "limits.md").read_text("utf-8"), re.MULTILINE)
    for figures, names in rows:
        for figure, name in zip(figures.split("; "), re.findall("`(.*?)`", names), strict=True):
            number, _, unit = figure.partition(" ")
            yield name, float(number.replace(",", "")) * UNITS[unit]


def test_the_page_gives_the_codes_limits():
    for name, figure in stated():
        module, _, constant = (name if name.startswith("cabtime") else f"cabtime_core.{name}").rpartition(".")
        assert getattr(importlib.import_module(module), constant) == figure, name


def test_the_page_leaves_out_none_of_the_readers_limits():
    core, defined = ROOT / "core" / "cabtime_core", set()
    for path in core.rglob("*.py"):
        module = ".".join(path.relative_to(core).with_suffix("").parts)
        for names in re.findall(r"^([A-Z_0-9, ]+) = ", path.read_text("utf-8"), re.MULTILINE):
            defined |= {f"{module}.{name}" for name in names.split(", ") if name.startswith(("MOST", "LONGEST"))}
    assert len(defined) > 50
    assert {name for name in defined if not re.match(NOT_LIMITS, name)} <= dict(stated()).keys()


def workbook(cell):
    book, saved = Workbook(), io.BytesIO()
    book.active["A1"], book.active[cell] = "time_s", 1
    book.save(saved)
    return saved.getvalue()


def swollen_workbook():
    saved = io.BytesIO(workbook("A2"))
    with zipfile.ZipFile(saved, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/media/picture.bmp", bytes(65 * MEGABYTE))
    return saved.getvalue()


def aliases(depth):
    return "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}x]\n" for n in range(depth))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "make", "limit"),
    [
        ("rubric.toml", lambda: "#" * (2 * MEGABYTE + 1), "2 MB"),
        ("rubric.toml", lambda: "a." * 500_000 + "a = 1", "32 deep"),
        ("rubric.toml", lambda: "a = " + "[" * 40 + "]" * 40, "32 deep"),
        ("rubric.toml", lambda: "a = " + "{ a = " * 5000, "32 deep"),
        ("path.yaml", lambda: aliases(20), "500,000 values"),
        ("path.yaml", lambda: "a: &a [*a]", "32 deep"),
        ("track.json", lambda: "[" * 100_000, "32 deep"),
        ("inputs.csv", lambda: "time_s\n" + "0\n" * 1_500_000, "1,500,000 lines"),
        ("inputs.csv", lambda: "time_s\n" + "0" * 100_001, "100,000 characters"),
        ("inputs.csv", lambda: "time_s" + ",a" * 1000, "1,000 columns"),
        ("inputs.csv", lambda: "time_s" + "," * 999 + "\n0" * 20_000, "20,000,000 cells"),
        ("roster.csv", lambda: "Name" + ",a" * 1000, "1,000 columns"),
        ("inputs.csv", lambda: workbook("A1048576"), "100,000 rows"),
        ("inputs.csv", swollen_workbook, "64 MB"),
        ("sheet.csv", lambda: FILES["sheet.csv"].text + "x\n" * 10_000, "10,000 rows"),
        ("rail.ban", lambda: "1 2\n" * 500_000, "20,000"),
    ],
)
def test_a_file_past_a_limit_is_refused_with_it(tmp_path, name, make, limit):
    with pytest.raises(InputError, match=f"{name}.*{limit}"):
        read(tmp_path, name, make())


def loads(count, **keys):
    return [{"name": f"l{n}" if n else "cartons", "mass_kg": 500, "at_m": [0, 0], **keys} for n in range(count)]


def people(count, prefix):
    return [{"name": f"{prefix}{n}", "path_m": [[0, 0], [1, 1]]} for n in range(count)]


def cuts(count):
    train = {"format": 1, "kind": "rail", "title": "", "eye_m": [0, 0, 0], "model": "1d"}
    train |= {"vehicles": {"van": "box-wagon"}, "consist": [{"vehicle": "van", "count": 300}]}
    track = {"format": 1, "segments": [{"kind": "straight", "length_m": 100_000}]}
    return {
        "track": track,
        "cuts": [{"name": f"c{n}", "train": train, "front_m": 9000 * (n + 1)} for n in range(count)],
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "keys", "world", "message"),
    [
        ("yard-level.toml", {"time_limit_s": 14_401}, {}, "time_limit_s.*14400"),
        ("yard-level.toml", {"title": "x" * 2001}, {}, "title.*2,000 characters"),
        ("yard-level.toml", {}, {"size_m": [1e30, 20]}, r"size_m\[1\].*5000"),
        ("yard-level.toml", {}, {"props": [{"kind": "cone", "at_m": [0, 0]}] * 5001}, "props.*5,000 entries"),
        ("yard-level.toml", {}, {"loads": loads(100, loose=[2, 2, 3])}, "loads.*1,300 .* limit of 1,000"),
        ("yard-level.toml", {}, {"racking": [{"name": "a", "at_m": [0, 0], "bays": -1}]}, "bays: -1"),
        (
            "yard-level.toml",
            {"chance": {"surprises": [{"odds": 0.01, "pedestrians": people(16, "a")}]}},
            {"pedestrians": people(15, "b")},
            "chance: could make 31 pedestrians",
        ),
        ("rail-level.toml", {"machine": "diesel"}, cuts(4), "1,201 vehicles, over the limit of 1,000"),
    ],
)
def test_a_level_past_a_limit_is_refused_with_its_place(tmp_path, name, keys, world, message):
    table = tomllib.loads(FILES[name].text) | keys
    with pytest.raises(InputError, match=rf"{name}: line \d+, .*{message}"):
        read(tmp_path, name, tomli_w.dumps(table | {"world": table["world"] | world}))


@pytest.mark.parametrize(
    ("level", "setting"),
    [
        ("controls", "chassis.masses.battery.mass_kg=1e30"),
        ("controls", "chassis.wheelbase_m=0"),
        ("controls", "front.tyre_radius_m=1e-300"),
        ("controls", "front.vertical_stiffness_kn_m=2000000"),
        ("controls", "mast.outer.inertia_kg_m2=[100, 10, 10]"),
        ("controls", "drive.power_kw=0x" + "f" * 5000),
        ("first-stop", "consist.1.count=-3"),
    ],
)
def test_an_absurd_figure_is_refused_by_its_key(level, setting):
    with pytest.raises(InputError, match=setting.partition("=")[0].rpartition(".")[2]):
        load_level(level, settings=[setting])


def borrowing(folder, name, *others):
    vehicles = {f"v{number}": other for number, other in enumerate(others)}
    table = {"format": 1, "kind": "rail", "title": "", "eye_m": [0, 0, 0], "consist": ["v0"], "vehicles": vehicles}
    (folder / name).write_text(tomli_w.dumps(table), "utf-8")
    return str(folder / name)


@pytest.mark.slow
def test_files_that_name_each_other_come_to_an_end(tmp_path):
    borrowing(tmp_path, "b.toml", "a.toml")
    assert "is made of itself" in str(check_file(borrowing(tmp_path, "a.toml", "b.toml")).problems)
    for copies in 1, 30:
        borrowing(tmp_path, "0.toml", "wheelset")
        for depth in range(1, 10 if copies == 1 else 6):
            top = borrowing(tmp_path, f"{depth}.toml", *[f"{depth - 1}.toml"] * copies)
        assert "8 files that each name the next, or 1,000 in all" in str(check_file(top).problems)


def test_a_mesh_counts_as_often_as_it_is_used(tmp_path):
    contents = {"accessors": [{"count": 100_000}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]}
    (path := tmp_path / "model.glb").write_bytes(glb(contents | {"nodes": [{"mesh": 0}] * 50}))
    check_model(path)
    path.write_bytes(glb(contents | {"nodes": [{"mesh": 0}] * 51}))
    with pytest.raises(InputError, match="5,000,000 vertices"):
        check_model(path)


@pytest.mark.slow
def test_the_command_says_so_with_status_2(tmp_path):
    (tmp_path / "line.yaml").write_text(aliases(20), "utf-8")
    assert "line.yaml: is over the limit of 500,000 values. Use fewer" in refusal("run", tmp_path / "line.yaml")
