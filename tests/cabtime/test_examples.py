"""Every example of the Python API runs as it is written."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet
import pytest

import cabtime

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```\n(?:```text\n(.*?)```)?", MANUAL, re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize(("program", "printed"), EXAMPLES, ids=range(1, len(EXAMPLES) + 1))
def test_example_in_the_manual_prints_what_it_says(program, printed, capfd):
    exec(program, {"__name__": "__main__"})
    assert tuple(capfd.readouterr()) == (printed, "")


def test_manual_describes_all_that_is_public():
    members = [name for name in vars(cabtime.Simulation) if not name.startswith("_")]
    assert EXAMPLES
    assert [name for name in (*cabtime.__all__, *members) if not re.search(rf"(\||###) `{name}[`(]", MANUAL)] == []


@pytest.mark.slow
def test_example_scripts(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for script in (ROOT / "examples").glob("*.py"):
        runpy.run_path(str(script), run_name="__main__")
    found = {name: float(value) for name, value in re.findall(r"(.+): \D*([\d.]+)", capsys.readouterr().out)}
    assert found["dry"] < found["worn brakes"]
    assert found["slippery"] > max(found["dry"], 3**2 / (2 * 0.2 * 9.81))
    assert found["60 km/h"] < found["180 km/h"]
    assert len(pyarrow.parquet.read_table("bogie-60.parquet")) == 801


@pytest.mark.slow
def test_a_program_gets_no_graphics_no_output_and_no_records(home, tmp_path):
    program = """
import sys
import cabtime

assert not {"numpy", "pydantic"} & sys.modules.keys()
for level in ("yard", "test-track"):
    sim = cabtime.Simulation(level, driver="demo")
    sim.step(0.1)
    sim.table()
assert not {"panda3d", "direct", "cabtime_game", "matplotlib", "OpenGL", "sdl2", "sqlalchemy"} & sys.modules.keys()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert list(tmp_path.iterdir()) == []
