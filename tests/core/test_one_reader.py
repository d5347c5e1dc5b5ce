"""Each format is parsed in one module, so that whatever is mended there is mended for every file."""

import ast
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SOURCES = [*ROOT.glob("cabtime/**/*.py"), *ROOT.glob("*/cabtime_*/**/*.py")]


@cache
def names_in(path):
    """All that a module imports, and each name and `name.attribute` that it uses."""
    found = set()
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Import():
                found.update(alias.name.partition(".")[0] for alias in node.names)
            case ast.ImportFrom(module=str(module)):
                found.update([module.partition(".")[0], *(f"{module}.{alias.name}" for alias in node.names)])
            case ast.Attribute(value=ast.Name(id=owner)):
                found.update([f"{owner}.{node.attr}", f".{node.attr}"])
            case ast.Attribute():
                found.add(f".{node.attr}")
            case ast.Name():
                found.add(node.id)
    return found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("names", "homes"),
    [
        ({"csv.reader", "csv.DictReader", "csv.Sniffer", ".loadtxt", ".genfromtxt", ".read_csv", "pandas"}, {"tables"}),
        ({"openpyxl.load_workbook"}, {"workbooks"}),
        ({"tomllib"}, {"toml_files"}),
        ({"yaml"}, {"foreign"}),
        ({"eval", "exec", "__import__", "yaml.load", "yaml.unsafe_load", "yaml.full_load"}, set()),
    ],
)
def test_only_its_own_module_parses_a_format(names, homes):
    assert {path for path in SOURCES if names & names_in(path)} == {
        ROOT / "core" / "cabtime_core" / f"{home}.py" for home in homes
    }
