from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from cabtime_core.errors import InputError
from cabtime_core.tables import read_grid, read_table
from cabtime_core.toml_files import read_toml


def read(folder, text, encoding="utf-8"):
    (folder / "table.csv").write_bytes(text.encode(encoding))
    table = read_table(folder / "table.csv", ["time_s"])
    return {name: table.numbers(name).tolist() for name in table.cells}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("time_s,lift\n0,0.5\n1.5,-1\n", "utf-8"),
        ("time_s;lift\r\n0;0,5\r\n1,5;-1\r\n", "utf-8-sig"),
        ("time_s\tlift\r\n0\t0.5\r\n1.5\t−1", "utf-16"),
        ('Prüfung 3\n\n"Time (s)", LIFT ,\n0,"0,5",\n,,\n# a note\n1.5E+00, -1,\n\n', "cp1252"),
        ("sep=;\ntime_s;lift\n0;.5\ntime_s;lift\n1.5;-1\n", "utf-8"),
        ('"Time\n(s)",lift\n0,0.5\n1.5,-1\n', "utf-8"),
        ("time_s;lift;;\n0;0,5;;checked\n1,5;-1;;\n", "utf-8"),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == {"time_s": [0, 1.5], "lift": [0.5, -1]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time_s,lift\n0,nan\n", "line 2, column lift: 'nan' is not a number"),
        ("time_s,lift\n#REF!,1\n", "line 2, column time_s: '#REF!' is not a number"),
        ("time_s,lift\n0,1e999\n", "is not a number"),
        ("time_s,lift\n0,1\n0,5,0,5\n", "line 3: there are more cells than columns"),
        ("time_s,lift,\n0,1,\n1,0,5,\n", "line 3: there are more cells than columns"),
        ("time_s,lift,,\n0,1,,\n1,0,5,\n", "line 3: there are more cells than columns"),
        ("time,lift\n0,1\n", "line 1: there is no column 'time_s'. Head one 'time_s' in place of 'time'"),
        ("time_s,lift,Lift\n0,1,1\n", "two columns are called 'lift'"),
        ("time_s,lift\n", "no rows"),
        ("", "no column"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@settings(derandomize=True, deadline=None, database=None)
@given(st.text('time_s,;\t"\n\r01.e-#'))
def test_any_text_is_read_or_refused_but_never_crashes(tmp_path_factory, text):
    with suppress(InputError):
        columns = read(tmp_path_factory.getbasetemp(), f"time_s,x\n{text}")
        assert len({len(numbers) for numbers in columns.values()}) == 1


def test_a_workbook_reads_like_text(tmp_path):
    sheet = (book := Workbook()).create_sheet()
    for row in (["Trial 3"], [], ["Time (s)", "Lift"], [0, 0.5], [1.5, "-1"]):
        sheet.append(row)
    book.save(tmp_path / "table.xlsx")
    table = read_table(tmp_path / "table.xlsx", ["time_s"])
    assert (table.lines, table.numbers("time_s").tolist(), table.numbers("lift").tolist()) == (
        [4, 5],
        [0, 1.5],
        [0.5, -1],
    )


@pytest.mark.parametrize("text", ["1,5;2\n\n3,5;a,b", '"1,5",2\n# note\n"3,5","a,b"'])
def test_a_grid_needs_no_header(tmp_path, text):
    (tmp_path / "table.csv").write_text(text)
    assert read_grid(tmp_path / "table.csv").rows == [(1, ["1,5", "2"]), (3, ["3,5", "a,b"])]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("sep=,\na;b,c\nd;e,f", [["a;b", "c"], ["d;e", "f"]]),
        ("name;id;note\nLee, A;1\nRay, B;2\nFox, C;3;late", [["name", "id", "note"], ["Lee, A", "1"]]),
    ],
)
def test_a_grid_is_parted_as_it_says_or_as_fits_its_header(tmp_path, text, rows):
    (tmp_path / "table.csv").write_text(text)
    assert [cells for _, cells in read_grid(tmp_path / "table.csv").rows[:2]] == rows


def test_a_table_in_place_of_a_toml_file_is_called_a_table(tmp_path):
    (tmp_path / "answers.csv").write_text("q1,q2\n1,2\n")
    with pytest.raises(InputError, match="is a table, where a TOML file belongs"):
        read_toml(tmp_path / "answers.csv")
