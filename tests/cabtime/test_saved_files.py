"""Every kind of file gives the same result however it was saved."""

import csv
import io
import re
import unicodedata

import pytest
from openpyxl import Workbook

from cabtime_core.errors import InputError
from cabtime_core.notation import parse_number
from tests.support.peoples_files import FILES, FOREIGN, PROFILES, TABLES, read

pytestmark = pytest.mark.slow


def as_workbook(text):
    book, saved = Workbook(), io.BytesIO()
    for row in [["Trial three"], [], *csv.reader(text.splitlines())]:
        book.active.append([cell or None if parse_number(cell) is None else float(cell) for cell in row])
    book.save(saved)
    return saved.getvalue()


def european(text):
    return text.replace(",", ";").replace(".", ",")


def with_header(change):
    return lambda text: change(text.partition("\n")[0]) + "\n" + text.partition("\n")[2]


ANY_FILE = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "UTF-16 without a BOM": lambda text: text.encode("utf-16-le"),
    "UTF-16 without a BOM, big-endian": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252", "ignore"),
    "accents apart": lambda text: unicodedata.normalize("NFD", text),
    "empty lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no last newline": lambda text: text.rstrip("\n"),
}
ANY_TABLE = {
    "capitals": with_header(str.upper),
    "words": with_header(lambda header: header.replace("_", " ").title()),
    "semicolons": lambda text: text.replace(",", ";"),
    "decimal commas": european,
    "tabs": lambda text: text.replace(",", "\t"),
    "quotes": lambda text: re.sub(r"[^,\n]+", lambda cell: f'"{cell[0].replace(".", ",")}"', text),
    "a title": lambda text: "Northgate, March\nMade by hand\n\n" + text,
    "rows of separators": lambda text: text.replace("\n", "\n,,\n"),
    "a last, empty column": lambda text: text.replace("\n", ",\n"),
    "all that Excel does": lambda text: ("Prüfung;;\n;;\n" + european(text)).replace("\n", "\r\n").encode("cp1252"),
    "a workbook": as_workbook,
}
ANY_PROFILE = {"capitals": str.upper, "decimal commas": lambda text: re.sub(r"(?<=\d)\.(?=\d)", ",", text)}


def ways(name):
    special = ANY_TABLE if name in TABLES else ANY_PROFILE if name in PROFILES else {}
    return ANY_FILE | special | ({"capitals": str.upper} if name in FOREIGN else {})


@pytest.mark.parametrize("name", FILES)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name):
    text = FILES[name].text.encode("cp1252", "ignore").decode("cp1252")
    clean = read(tmp_path, name, text)
    assert clean
    for way, save in ways(name).items():
        assert read(tmp_path, name, save(text)) == clean, way


@pytest.mark.parametrize(
    ("name", "right", "wrong", "message"),
    [
        ("rubric.toml", '"rail"', "“rail”", r"line \d+, column \d+: .*straight quotes"),
        ("rubric.toml", '"rail"', '"rail”', "straight quotes"),
        ("rubric.toml", "kind = ", "kind =\xa0", "no-break space"),
        ("rubric.toml", "kind = ", "KIND = ", "KIND: unknown key. Did you mean 'kind'"),
        ("rubric.toml", "format = 1", "```toml\nformat = 1", "Remove this line"),
        ("rubric.toml", "format = 1", 'format = "1"', "'1' is text. Write the number without quotes"),
        ("rubric.toml", "format = 1", "format = 1\nformat = 1", "each key .* once"),
        ("yard-level.toml", 'kind = "forklift"', 'id = "forklift"', "kind: is missing"),
        ("yard-level.toml", "exam = false", "exam = False", "true and false in lower case"),
        ("yard-level.toml", "[-9, 0]", "[−9, 0]", "minus sign as a hyphen"),
        ("yard-level.toml", '"three-wheel-20"', r'"C:\Users\truck.toml"', "forward slashes"),
        ("yard-level.toml", 'name = "cartons"', 'name = "Red cartons"', "Use small letters"),
        ("inputs.csv", "départ", '"5 inch', "line 2: a quotation mark is never closed"),
        ("irregular.csv", "1000,", '"1,000",', "line 4, column distance_m: '1,000' is ambiguous"),
        ("sheet.csv", "model,capacity_kg,load_centre_mm", "model,Q,c", "headings across the top.*wheelbase_mm"),
        ("wheel.csv", "\n-70.000", "\n#DIV/0!", "line 2: .* is not a point"),
        ("wheel.csv", "\n-70.000", "\n#N/A", "line 2: .* is not a point"),
        ("stock.yaml", "mass: 15", "MASS: -15", r"line 6, vehicles\[2\].MASS: -15 is not allowed"),
        ("stock.yaml", "mass: 15", "mass: 15, mass: 51", "'mass' is given twice"),
        ("track.json", '"unit": "km"', '"unit": "km", "unit": "m"', "'unit' is given twice"),
        ("de.po", "(n != 1)", "(n % 0)", "Plural-Forms"),
    ],
)
def test_what_cannot_be_read_has_its_cause_named(tmp_path, name, right, wrong, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(tmp_path, name, FILES[name].text.replace(right, wrong, 1))
