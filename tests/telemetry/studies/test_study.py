import shutil

import numpy as np
import pytest

from cabtime_core.errors import InputError
from cabtime_telemetry.studies.measures import Measure, reversals
from cabtime_telemetry.studies.study import LIBRARY, Design, load_design
from cabtime_telemetry.surveys.survey import FOLDER
from tests.support.studies import valve

STUDY = """format = 1
title = "Steering"
level = "yard"
{more}
[[variants]]
name = "a"
[[variants]]
name = "b"
{variant}
"""


@pytest.fixture
def design(tmp_path):
    def load(more="", variant=""):
        (tmp_path / "mine.toml").write_text(STUDY.format(more=more, variant=variant))
        return load_design(str(tmp_path / "mine.toml"))

    return load


@pytest.mark.parametrize("name", LIBRARY.names("study"))
def test_a_design_needs_no_file_once_it_is_loaded(name):
    design = load_design(name)
    assert Design.model_validate_json(design.model_dump_json()).fingerprint == design.fingerprint


def test_variants_differ_by_their_settings_alone_and_are_driven_blind():
    requests = [valve().request("id", 1, step) for step in valve().steps(1)]
    assert [request.level.machine.hydraulics.spool_time_constant_s for request in requests] == [0.3, 0.5, 0.06]
    assert [request.tags["variant"] for request in requests] == ["warm-up", "slow", "fast"]
    assert all(request.level.blind and request.level.world == requests[0].level.world for request in requests)


def test_files_are_found_beside_the_study(design, tmp_path):
    shutil.copy(LIBRARY.find("machine", "three-wheel-20"), tmp_path / "ours.toml")
    shutil.copy(FOLDER / "sus.toml", tmp_path / "asked.toml")
    found = design('survey = "asked.toml"\nruns_each = 2', 'machine = "ours.toml"')
    assert [level.machine.id for level in found.levels.values()] == ["study-20", "study-20", "ours"]
    assert [measure.name for measure in found.measures][-2:] == ["control_reversals", "sus"]
    assert [(step.variant, step.position) for step in found.steps(1)[1:]] == [("b", 1)] * 2 + [("a", 2)] * 2


@pytest.mark.parametrize(
    ("more", "variant", "message"),
    [
        ("", "set = { hydraulics.spool_time = 1 }", r"variants\[2\].set.*Did you mean 'spool_time_constant_s'"),
        ("", 'set = { "hydraulics.spool_time_constant_s" = -1 }', r"variants\[2\].set.*greater than"),
        ("", 'machine = "study-2"', r"variants\[2\].machine.*Did you mean 'study-20'"),
        ("", 'machine = "emu"', r"variants\[2\].machine: 'emu' does not suit the level"),
        (
            'channels = [{ name = "step", channel = "lift_m", statistic = "final" }]',
            "",
            "columns would be called 'step'",
        ),
        ('measures = ["tme"]', "", r"line 4, measures\[1\].*Did you mean 'time'"),
        ('survey = "train-theory"', "", "is a quiz"),
        ('channels = [{ name = "time", channel = "lift_m", statistic = "max" }]', "", "two measures"),
    ],
)
def test_a_faulty_study_is_refused_with_its_place(design, more, variant, message):
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        design(more, variant)


@pytest.mark.parametrize(
    ("name", "unit", "heading"),
    [("top", "m/s", "top_m_s"), ("top_pa", "Pa", "top_pa"), ("top", "", "top"), ("top", "% of all", "top")],
)
def test_a_column_ends_in_its_unit_once(name, unit, heading):
    assert Measure(name, "", unit).heading == heading


def test_a_sine_reverses_twice_a_cycle_and_a_tremor_adds_nothing():
    angle = np.linspace(0, 5 * 2 * np.pi, 5000)
    tremor = 0.04 * np.sin(97 * angle)
    assert [reversals(line, 0.2) for line in (np.sin(angle), np.sin(angle) + tremor, tremor, angle)] == [10, 10, 0, 0]
