import pytest
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from cabtime_core.errors import InputError
from cabtime_core.notation import Notation, parse_number
from cabtime_core.tables import read_table

seeded = settings(derandomize=True, deadline=None, database=None)


def column(folder, text):
    (folder / "table.csv").write_text(text, "utf-8")
    return read_table(folder / "table.csv", ["x"]).numbers("x").tolist()


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x,y\n1.250,1\n", 1.25),
        ("x;y\n1,250;0,5\n", 1.25),
        ("x;y\n1.250;0.5\n", 1.25),
        ("x;y\n0,250;1\n", 0.25),
        ("x;y\n1.250;2.500,75\n", 1250),
        ('x,y\n"1,250","1,000,000"\n', 1250),
        ("x;y\n1\xa0250,5;1\n", 1250.5),
        ("x;y\n1'250.5;1\n", 1250.5),
    ],
)
def test_the_other_numbers_tell_what_a_mark_means(tmp_path, text, first):
    assert column(tmp_path, text) == [first]


@pytest.mark.parametrize(
    "text", ["x;y\n1.250;1\n", "x;y\n1,250;1\n", "x;y\n1.250;0,5\n", 'x,y\n"1,250",0.5\n', "x;y;z\n1.250;0.5;0,5\n"]
)
def test_a_mark_that_could_mean_either_is_not_guessed(tmp_path, text):
    with pytest.raises(InputError, match=r"line 2, column x: '1.250' is ambiguous.*Write 1250, or 1.2500"):
        column(tmp_path, text)


@seeded
@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(".,"))
def test_any_float_comes_back_exactly(number, mark):
    assert parse_number(repr(number).replace(".", mark)) == number


@pytest.mark.slow
@seeded
@given(
    st.lists(st.decimals(-(10**7), 10**7, places=3) | st.integers(-20_000, 20_000), min_size=1, max_size=4),
    st.sampled_from(["en_US", "de_DE", "fr_FR", "de_CH", "sv_SE"]),
    st.booleans(),
)
def test_numbers_as_any_country_writes_them_are_read_right_or_called_ambiguous(numbers, locale, grouped):
    cells = [format_decimal(number, locale=locale, group_separator=grouped) for number in numbers]
    notation = Notation([cells])
    for number, cell in zip(numbers, cells, strict=True):
        assert (read := notation.number(cell)) == float(number) or (
            read is None and "ambiguous" in notation.complaint(cell)[0]
        )
