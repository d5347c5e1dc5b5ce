"""Properties of the parsers: what another writer wrote comes back, and anything else is a value or an InputError."""

import copy
import csv
import io
import json
import re
import tomllib
from contextlib import suppress

import pytest
import tomli_w
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from cabtime_core.complaints import place_of
from cabtime_core.errors import InputError
from cabtime_core.foreign import read_foreign
from cabtime_core.models import check_model
from cabtime_core.overrides import override
from cabtime_core.rail.profile_files import read_points
from cabtime_core.rail.real_lines import read_line
from cabtime_core.tables import read_grids, read_table
from cabtime_core.text import read_text
from cabtime_levels.catalogue import adjusted, load_level
from tests.support.peoples_files import DOCUMENTS, FILES, FOREIGN, glb, read

pytestmark = pytest.mark.slow


def seeded(examples):
    return settings(derandomize=True, deadline=None, database=None, max_examples=examples)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
WORDS = st.text("abcéü€ -_'\",;#=[]{}", max_size=8)
FLOATS = st.floats(-1e9, 1e9)
SCRAPS = st.sampled_from(
    [*"\"'[]{}#=,;:.-\n\t\\&*!|%\0é", "", "0", "-1", "1e999", "1e-320", "nan", "inf", "9" * 400, "true", "null"]
)  # fmt: skip
ODD_VALUES = st.sampled_from(
    [0, -1, 2**62, 1e-320, 1e30, -1e30, 0.5, float("nan"), float("inf"), True, "", "x", "../x.toml", "\0", "x" * 300]
).flatmap(lambda value: st.sampled_from([value, value, [value], [[value, value]], {"kind": value}, [], {}]))


@pytest.mark.parametrize("name", FILES)
@seeded(30)
@given(data=st.data())
def test_a_file_with_slips_of_the_hand_is_read_or_refused(folder, name, data):
    pieces = re.split(r"(\W)", FILES[name].text)
    for place, scrap in data.draw(st.lists(st.tuples(st.integers(0, 10**6), SCRAPS), min_size=1, max_size=3)):
        pieces[place % len(pieces)] = scrap
    with suppress(InputError):
        read(folder, name, "".join(pieces))


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@pytest.mark.parametrize("name", DOCUMENTS | FOREIGN)
@seeded(30)
@given(place=st.integers(0, 10**6), value=ODD_VALUES)
def test_any_value_in_any_place_is_taken_or_refused(folder, name, place, value):
    table = (tomllib.loads if name in DOCUMENTS else yaml.safe_load)(FILES[name].text)
    holder, key = (places := list(slots(table)))[place % len(places)]
    holder[key] = copy.deepcopy(value)
    with suppress(InputError):
        read(folder, name, (tomli_w.dumps if name in DOCUMENTS else json.dumps)(table))


@seeded(40)
@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"PK\x03\x04"]), st.binary(max_size=60))
def test_any_bytes_are_read_or_refused(folder, start, rest):
    for name in "rubric.toml", "path.yaml", "track.json", "inputs.csv", "roster.csv", "rail.ban", "de.po":
        with suppress(InputError):
            read(folder, name, start + rest)


@seeded(60)
@given(st.integers(0, 10**6), ODD_VALUES, st.integers(0, 400))
def test_any_model_is_taken_or_refused(folder, place, value, length):
    contents = {
        "buffers": [{"uri": "data:;base64,AA=="}],
        "accessors": [{"count": 3}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}],
    }
    holder, key = (places := list(slots(contents)))[place % len(places)]
    holder[key] = value
    for content in glb(contents), glb(contents)[:length]:
        (folder / "model.glb").write_bytes(content)
        with suppress(InputError):
            check_model(folder / "model.glb")


@seeded(60)
@given(
    st.lists(st.sampled_from(["level", "machine", "world", "loads", "goals", "drive", "1", "0", "", "["]), max_size=4),
    SCRAPS,
)
def test_any_setting_is_taken_or_refused(parts, value):
    with suppress(InputError):
        adjusted(load_level("controls"), [f"{'.'.join(parts)}={value}"])


@seeded(60)
@given(st.recursive(FLOATS | st.integers(-(2**62), 2**62) | st.booleans() | WORDS, st.lists, max_leaves=4))
def test_a_setting_gives_the_value_that_toml_wrote(value):
    table = {"rows": [{"name": "first", "key": 0}]}
    override(table, "rows.first.key=" + tomli_w.dumps({"key": value}).removeprefix("key = "))
    assert table["rows"][0]["key"] == value


@seeded(60)
@given(st.lists(WORDS, min_size=1), st.sampled_from(["\n", "\r\n", "\r"]), ENCODINGS)
def test_text_comes_back(folder, lines, newline, encoding):
    (folder / "text").write_bytes(newline.join(lines).encode(encoding))
    assert read_text(folder / "text", 1000) == "\n".join(lines)


@seeded(100)
@given(
    st.lists(st.tuples(FLOATS, WORDS.map(str.strip), FLOATS), min_size=1, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ENCODINGS,
)
def test_a_table_that_the_csv_module_wrote_comes_back(folder, rows, delimiter, mark, quoting, encoding):
    cells = [[f"{x:.17e}".replace(".", mark), note, f"{y:.17e}".replace(".", mark)] for x, note, y in rows]
    csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows([["X", "Note", "Y"], *cells])
    (path := folder / "table.csv").write_bytes(text.getvalue().encode(encoding))
    table = read_table(path, ["x", "y"])
    assert list(zip(table.numbers("x"), table.cells["note"], table.numbers("y"), strict=True)) == rows
    assert [row for _, row in next(read_grids(path)).rows[1:]] == cells


@seeded(60)
@given(
    st.lists(st.tuples(FLOATS, FLOATS), min_size=5, max_size=8),
    st.sampled_from([(" ", "."), ("\t", ","), (",", "."), (", ", "."), (";", ","), ("   ", ",")]),
    st.sampled_from([("", ""), ("Serial=12\nPoints=5\n", "End\n"), ("point.begin\n", "point.end\n")]),
)
def test_a_profiles_points_come_back(folder, points, marks, frame):
    rows = "".join(marks[0].join(repr(value).replace(".", marks[1]) for value in point) + "\n" for point in points)
    (folder / "profile").write_text(frame[0] + rows + frame[1], "utf-8")
    up = -1 if "begin" in frame[0] else 1
    assert read_points(folder / "profile", "wheel").rows.tolist() == [[y, up * z] for y, z in points]


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**17), 10**17) | FLOATS | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)


@seeded(60)
@given(VALUES, ENCODINGS)
def test_yaml_and_json_come_back(folder, value, encoding):
    table = {"value": value, "again": value}  # which YAML writes as an alias
    for name, text in ("a.yaml", yaml.safe_dump(table, allow_unicode=True)), ("a.json", json.dumps(table)):
        (folder / name).write_bytes(text.encode(encoding))
        assert read_foreign(folder / name) == table


@seeded(30)
@given(st.lists(st.tuples(st.integers(20, 5000), st.integers(5, 300), st.integers(-40, 40)), min_size=1, max_size=5))
def test_a_line_is_the_same_in_both_formats(folder, sections):
    places = [sum(length for length, _, _ in sections[:count]) for count in range(len(sections) + 1)]
    limits, slopes = ([(at, row[n]) for at, row in zip(places, sections, strict=False)] for n in (1, 2))
    rows = [[at, *row[1:]] for at, row in zip(places, [*sections, sections[-1]], strict=True)]
    (folder / "line.yaml").write_text(yaml.safe_dump({"paths": [{"characteristic_sections": rows}]}), "utf-8")
    track = {
        "stops": {"unit": "m", "values": [0, places[-1]]},
        "speed limits": {"units": {"position": "m", "velocity": "km/h"}, "values": limits},
        "gradients": {"units": {"position": "m", "slope": "permil"}, "values": slopes},
    }
    (folder / "line.json").write_text(json.dumps(track), "utf-8")
    for line in read_line(folder / "line.yaml"), read_line(folder / "line.json"):
        assert (line.length_m, list(line.limits), list(line.gradients)) == (places[-1], limits, slopes)


@seeded(30)
@given(st.lists(st.integers(1, 3), min_size=1, max_size=3), st.data())
def test_a_key_is_found_on_the_line_where_it_was_written(counts, data):
    lines = [(None, "")]
    for outer, count in enumerate(counts):
        lines += [(None, "[[rows]]"), (("rows", outer, "a"), "a = 1")]
        for inner in range(count):
            lines += [(None, "[[ rows.cells ]]  # a note"), (("rows", outer, "cells", inner, "a"), "  a=2")]
    number, key = data.draw(st.sampled_from([(number, key) for number, (key, _) in enumerate(lines, 1) if key]))
    assert place_of(key, "\n".join(text for _, text in lines)).startswith(f"line {number}, ")
