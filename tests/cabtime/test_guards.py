"""What a file cannot do: put NaN into the physics, run code, or have the server read outside its folder."""

import json
import math
import os
import re
import tomllib

import numpy as np
import pytest
import tomli_w
from pydantic import TypeAdapter, ValidationError

from cabtime.checking import check_file
from cabtime.parameters import with_parameters
from cabtime.run import Run
from cabtime.sweep.plan import load_plan
from cabtime_core.errors import InputError
from cabtime_core.link import Link
from cabtime_levels.catalogue import LIBRARY, load_level
from cabtime_levels.level import Level
from cabtime_levels.own import own_levels
from cabtime_telemetry.school import shelf
from cabtime_telemetry.studies.study import load_design
from cabtime_telemetry.surveys.survey import offered_surveys
from tests.support.command import as_json, cabtime
from tests.support.peoples_files import FILES, glb, read

NOT_FINITE = math.nan, math.inf, -math.inf


def numbers_in(value, key=()):
    """One place for each kind of number: the entries of a list are alike."""
    for part, inner in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(inner, dict | list):
            yield from numbers_in(inner, (*key, part if isinstance(part, str) else "*"))
        elif type(inner) in (int, float):
            yield (*key[-1:], part if isinstance(part, str) else key[-2:]), (value, part)


@pytest.mark.slow
def test_no_number_of_a_level_or_a_machine_may_be_nan_or_infinite():
    levels, tried = TypeAdapter(Level), set()
    pairs = [("yard", "diesel-30"), ("test-track", "leaf-wagon"), *((name, None) for name in LIBRARY.names("level"))]
    for name, machine in pairs:
        table = load_level(name, machine).model_dump(mode="json")
        for kind, (holder, slot) in numbers_in(table):
            for value in () if kind in tried else NOT_FINITE[:2]:
                right, holder[slot] = holder[slot], value
                with pytest.raises(ValidationError):
                    levels.validate_python(table)
                holder[slot] = right
            tried.add(kind)
    assert len(tried) > 300


@pytest.mark.slow
@pytest.mark.parametrize("word", ["nan", "inf", "1e999"])
def test_nor_may_one_from_anywhere_else(tmp_path, word):
    def in_place_of(name, right):
        written = (
            word if word == "1e999" else {".yaml": f".{word}", ".json": json.dumps(float(word))}.get(name[-5:], word)
        )
        return lambda: read(tmp_path, name, FILES[name].text.replace(right, written, 1))

    def from_file(load, text):
        (tmp_path / f"{load.__name__}.toml").write_text(f'format = 1\ntitle = "x"\nlevel = "controls"\n{text}', "utf-8")
        return lambda: load(str(tmp_path / f"{load.__name__}.toml"))

    for attempt in (
        *(in_place_of(*each) for each in [("inputs.csv", "0.5"), ("sheet.csv", "7900"), ("creep.csv", "0.001")]),
        *(in_place_of(*each) for each in [("irregular.csv", "1.5"), ("path.yaml", "400.5"), ("stock.yaml", "40.5")]),
        *(in_place_of(*each) for each in [("track.json", "4.5"), ("wheel.prw", "0.5"), ("settings.toml", "0.8")]),
        lambda: load_level("controls", settings=[f"drive.power_kw={word}"]),
        lambda: with_parameters(load_level("controls"), {"drive.power_kw": np.float32(float(word))}, "parameters"),
        from_file(load_plan, f"vary.drive.power_kw = [5, {word}]"),
        from_file(load_design, f'variants = [{{ name = "a" }}, {{ name = "b", set.drive.power_kw = {word} }}]'),
    ):
        with pytest.raises(InputError, match=r"(?i)nan|inf|1e999"):
            attempt()


@pytest.mark.slow
@pytest.mark.parametrize("level", ["controls", "shunting"])
def test_controls_that_are_not_finite_come_to_rest_in_their_range(level):
    """The link, a log's inputs, a driver and the instructor all move controls through `Run.set_controls`."""
    with Run(load_level(level)) as run:
        link = Link(run.declaration)
        for value in NOT_FINITE:
            link.write_controls({control.name: value for control in run.declaration.driver_controls})
            run.set_controls(link.read_controls())
            run.set_controls({control.name: value for control in run.declaration.controls[-8:]})
            run.advance(30)
            assert np.isfinite(run.sample.values).all()
            assert all(control.low <= run.sample[control.name] <= control.high for control in run.declaration.controls)


def test_yaml_makes_no_python_objects(tmp_path):
    with pytest.raises(InputError, match=r"path\.yaml: line 1: .*tag"):
        read(tmp_path, "path.yaml", f"paths: !!python/object/apply:os.mkdir ['{tmp_path / 'made'}']")
    assert not (tmp_path / "made").exists()


def test_a_translation_cannot_reach_into_a_value(tmp_path):
    with pytest.raises(InputError, match="the English has no"):
        read(tmp_path, "de.po", FILES["de.po"].text.replace("Gegen {thing}", "Gegen {thing.__class__}"))


@pytest.mark.slow
def test_a_levels_and_a_rubrics_words_are_never_taken_for_a_template(tmp_path):
    words = "{0.__class__} {{ 7919 * 7907 }} %(x)s <script>"
    table = tomllib.loads(FILES["rail-level.toml"].text.replace("Mühl Lane", words).replace("My line", words))
    table["rubric"] = tomllib.loads(re.sub(r'(title|advice) = ".*?"', rf'\1 = "{words}"', FILES["rubric.toml"].text))
    table["machine"], table["world"]["start_m"], table["goals"][0]["dwell_s"] = "diesel", 499, 0.5
    (tmp_path / "level.toml").write_text(tomli_w.dumps(table), "utf-8")
    run = as_json("run", tmp_path / "level.toml", "--driver", "idle", "--seconds", 2)
    assert any(words in event["text"] for event in run["events"])
    cabtime("report", run["run_id"], "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert words.replace("<script>", "&lt;script&gt;") in page
    assert words not in page and str(7919 * 7907) not in page


# Each key that names a file: in which level, what it takes the place of, and a sound file for it to name.
NAMING = {
    "machine": ("yard-level.toml", 'machine = "three-wheel-20"', "machine = {}", "forklift.toml"),
    "rubric": ("rail-level.toml", 'rubric = "metro"', "rubric = {}", "rubric.toml"),
    "model": ("yard-level.toml", '{ kind = "cone",', '{ kind = "cone", model = {},', "cone.glb"),
    "stock": ("rail-level.toml", 'machine = "metro"', "machine = {}", "stock.yaml"),
    "track": ("rail-level.toml", 'track = "metro-line"', "track = {}", "track.toml"),
    "line": ("rail-level.toml", 'track = "metro-line"', "track = {}", "path.yaml"),
    "rule book": ("rail-level.toml", "start_m = 100", "start_m = 100\nrule_book = {}", "rule-book.toml"),
    "profile": ("rail-level.toml", 'track = "metro-line"', "track = { STRAIGHT, rail = {} }", "rail.ban"),
    "table": ("rail-level.toml", 'track = "metro-line"', "track = { STRAIGHT, irregularities = {} }", "irregular.csv"),
}
STRAIGHT = 'format = 1, segments = [{ kind = "straight", length_m = 900 }]'


def link_to(target, link):
    try:
        link.symlink_to(target)
    except OSError:
        pytest.skip("this user may not make links")


@pytest.mark.slow
@pytest.mark.parametrize("key", NAMING)
def test_a_schools_level_names_no_file_outside_its_folder(tmp_path, home, key):
    level, right, naming, name = NAMING[key]
    (folder := home / "levels").joinpath("parts").mkdir(parents=True)
    for place in tmp_path, folder / "parts":
        (place / name).write_bytes(FILES[name].text.encode() if name in FILES else glb({}))
    link_to(tmp_path, folder / "linked")

    def left_out(reference):
        line = naming.replace("{}", json.dumps(reference)).replace("STRAIGHT", STRAIGHT)
        (folder / "mine.toml").write_text(FILES[level].text.replace(right, line, 1), "utf-8")
        return [str(error) for error in own_levels(folder).left_out]

    assert left_out(f"parts/{name}") == left_out(f"parts\\{name}") == []
    for reference in f"../../{name}", str(tmp_path / name), f"linked/{name}", f"parts/../../../missing-{name}":
        (message,) = left_out(reference)
        assert re.match(r".*mine\.toml: line \d+, .* is outside the folder", message)
    assert "mine" not in shelf.levels(home)
    assert "is outside the folder" in str(check_file(str(folder / "mine.toml")).problems)


def test_a_link_is_no_level_or_survey_of_the_schools(tmp_path, home):
    for kind, name in ("levels", "yard-level.toml"), ("surveys", "survey.toml"):
        (tmp_path / name).write_text(FILES[name].text, "utf-8")
        (home / kind).mkdir(parents=True)
        link_to(tmp_path / name, home / kind / "mine.toml")
    assert not own_levels(home / "levels").levels
    assert "mine" not in offered_surveys()


def test_a_schools_level_is_found_by_name_and_its_machine_is_not_taken_for_one(home):
    (folder := home / "levels").mkdir(parents=True)
    (folder / "Depot.TOML").write_text(FILES["yard-level.toml"].text.replace("three-wheel-20", "e16.toml"), "utf-8")
    (folder / "e16.toml").write_text(FILES["forklift.toml"].text, "utf-8")
    (folder / "._Depot.TOML").write_bytes(b"\0\5\26\7")
    assert own_levels(folder) == ({folder / "Depot.TOML": load_level("depot")}, [])


@pytest.mark.parametrize("key", NAMING)
def test_a_level_from_a_log_or_a_station_reads_no_file(tmp_path, monkeypatch, key):
    level, right, naming, name = NAMING[key]
    line = naming.replace("{}", json.dumps(str(tmp_path / name))).replace("STRAIGHT", STRAIGHT)
    table = tomllib.loads(FILES[level].text.replace(right, line, 1))
    (tmp_path / name).write_bytes(FILES[name].text.encode() if name in FILES else glb({}))
    opened = []
    monkeypatch.setattr(type(tmp_path), "open", lambda path, *_: opened.append(path))
    with pytest.raises(ValidationError, match="a file cannot be named here"):
        TypeAdapter(Level).validate_python(table)
    assert not opened


@pytest.mark.parametrize("kind", ["buffers", "images"])
@pytest.mark.parametrize("uri", ["beside.bin", "../outside.bin", "data:x/../../outside.bin"])
def test_a_model_names_no_other_file(tmp_path, kind, uri):
    (tmp_path / "model.glb").write_bytes(glb({kind: [{"uri": uri}]}))
    assert "needs another file" in str(check_file(str(tmp_path / "model.glb")).problems)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes here")
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.toml")
    with pytest.raises(InputError, match="is not a file"):
        read(tmp_path, "yard-level.toml", FILES["yard-level.toml"].text.replace("three-wheel-20", "pipe.toml"))


def test_a_choice_names_no_file(tmp_path):
    choice = 'choices = [{ title = "Truck", key = "level.machine", options = { Ours = "../ours.toml" } }]\n'
    with pytest.raises(InputError, match=r"choices\[1\].options.Ours: a choice cannot name a file"):
        read(tmp_path, "yard-level.toml", choice + FILES["yard-level.toml"].text)


def test_a_levels_id_is_no_path(tmp_path):
    with pytest.raises(InputError, match="Leave out slashes"):
        read(tmp_path, "yard-level.toml", 'id = "../../x"\n' + FILES["yard-level.toml"].text)
