import json
import re
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest

from cabtime.checking import KINDS, check_file
from cabtime.file_schema import json_schema
from cabtime_levels.catalogue import LIBRARY
from tests.support.command import as_json, cabtime

PAGE = (Path(__file__).parents[2] / "docs" / "authoring.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def passes_cleanly(path):
    run = as_json("run", path)
    return run["outcome"] == "passed" and not any(event["group"] for event in run["events"])


@pytest.mark.slow
def test_the_pages_example_goes_as_it_says(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (level, chance), path = blocks("toml"), Path("rack.toml")
    path.write_text(level)
    assert cabtime("check", path, "--plan", "plan.svg", status=2).stderr == blocks("text")[0]
    assert {"1", "2"} <= {element.text for element in ElementTree.parse("plan.svg").iter()}
    for wrong, right in re.findall(r"-(.*)\n\+(.*)\n", blocks("diff")[0]):
        level = level.replace(wrong, right)
    path.write_text(level + chance)
    assert not check_file(str(path)).problems
    path.write_text(level)
    assert passes_cleanly(path)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["forklift", "rail"])
def test_a_new_level_is_sound_and_runs(tmp_path, kind):
    cabtime("new", "level", "--kind", kind, "-o", path := tmp_path / "my depot.toml")
    assert not check_file(str(path)).problems
    assert passes_cleanly(path)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["level", "rubric", "machine", "track"])
def test_the_schema_accepts_every_built_in_file_as_it_is_written(kind):
    schema = json.loads(json.dumps(json_schema(KINDS[kind], kind)))
    validator = jsonschema.validators.validator_for(schema)(schema)
    for name in LIBRARY.names(kind):
        table = tomllib.loads(LIBRARY.find(kind, name).read_text("utf-8"))
        assert (error := jsonschema.exceptions.best_match(validator.iter_errors(table))) is None, (
            name,
            error.json_path,
        )
    assert not validator.is_valid(table | {"titel": "A slip"})


@pytest.mark.slow
def test_the_written_schema_marks_a_wrong_value_deep_in_a_level(tmp_path):
    cabtime("new", "schema", "-o", path := tmp_path / "level.json")
    validator = jsonschema.Draft202012Validator(json.loads(path.read_text()))
    text = LIBRARY.find("level", "pedestrians").read_text("utf-8")
    assert validator.is_valid(tomllib.loads(text))
    for right, wrong in (
        ("mass_kg = 450", 'mass_kg = "450"'),
        ("mass_kg = 450", "mass_kg = -4"),
        ('"railing"', '"rail"'),
    ):
        assert not validator.is_valid(tomllib.loads(text.replace(right, wrong))), wrong


@pytest.mark.slow
def test_a_plan_is_only_of_one_level_and_never_overwrites_it(tmp_path):
    cabtime("new", "level", path := tmp_path / "depot.toml")
    assert "is not named as an SVG" in cabtime("check", path, "--plan", path, status=2).stderr
    assert "has no plan" in cabtime("check", "study-20", "--plan", tmp_path / "plan.svg", status=2).stderr
    assert not check_file(str(path)).problems
