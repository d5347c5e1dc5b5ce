import pytest
from openpyxl import Workbook

from cabtime_core.errors import InputError
from cabtime_telemetry.school import classes
from cabtime_telemetry.school.roster import Entry, doubts, enrol_all, read_roster

READ = [("Zoë O'Neil", "41", "Morning"), ("Jo Müller", "107", "Evening")]


def read(folder, text, encoding="utf-8"):
    (folder / "roster.csv").write_bytes(text.encode(encoding))
    return [(entry.name, entry.reference, entry.class_name) for entry in read_roster(folder / "roster.csv")]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name,id,class\nZoë O'Neil,41,Morning\nJo Müller,107,Evening\n", "utf-8"),
        ("sep=;\r\nNachname;Vorname;ID;Klasse\r\nO'Neil;Zoë;41;Morning\r\nMüller;Jo;107;Evening", "cp1252"),
        (
            "Trainees\n\n#\tGroup\tFull name\tEmployee No.\n1\tMorning\tZoë O'Neil\t41.0\n"
            "2\tEvening\t Jo\xa0 Müller\t'107",
            "utf-16",
        ),
        (
            "Name,Surname,Staff ID,Class\nZoe\u0308,O'Neil,41,Morning\n,,,\n"
            "Name,Surname,Staff ID,Class\nJo,Müller,107,Evening\nTotal,2\n",
            "utf-8-sig",
        ),
        ("Employee #,Full name,First name,Class\n41,Zoë O'Neil,Zo,Morning\n107,Jo Müller,Jo,Evening\n", "utf-8"),
        ("Name,Surname,Personnel no.,Class\nZoë O'Neil,O'Neil,41,Morning\nJo,Müller,107,Evening\n", "utf-8"),
        ("Vorname;Name;Personal-Nr.;Klasse\nZoë;O'Neil;41;Morning\nJo;Jo Müller;107;Evening\n", "cp1252"),
        ('Student,ID,Notes,Cohort\n"Zoë O\'Neil",41,"one,\ntwo",Morning\n"Jo\nMüller",107,,Evening\n', "utf-8"),
    ],
)
def test_a_roster_as_people_save_it_reads_like_a_clean_one(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == READ


def test_a_staff_number_with_a_hash_is_no_note(tmp_path):
    rows = read(tmp_path, "ID,Name\n# March\n#1042,Trainee A\n#B-7,Trainee B\n")
    assert rows == [("Trainee A", "#1042", ""), ("Trainee B", "#B-7", "")]


def test_with_one_column_a_comma_is_part_of_the_name(tmp_path):
    assert read(tmp_path, "Trainees\nName\n\u200bLee, Ann\nBo Ray\n---\n") == [("Lee, Ann", "", ""), ("Bo Ray", "", "")]


@pytest.mark.parametrize(("first_sheet", "opened_at"), [("Name", 1), ("Read me", 0)])
def test_a_workbook_is_read_from_the_sheet_that_was_open_or_else_the_first_with_names(tmp_path, first_sheet, opened_at):
    book = Workbook()
    book.active.append([first_sheet])
    sheet, book.active = book.create_sheet("March"), opened_at
    for row in (["Forklift induction, March"], [], [None, "First name", "Last name", "ID", "Class"]):
        sheet.append(row)
    sheet.append([None, "Zoë", "O'Neil", 41, "Morning"])
    sheet.append([None, "Jo", "Müller", 107.0, "Evening"])
    sheet.merge_cells("A1:E1")
    book.save(path := tmp_path / "no suffix")
    assert [(entry.name, entry.reference, entry.class_name) for entry in read_roster(path)] == READ

    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(InputError, match="not a workbook that can be read"):
        read_roster(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ann Lee\nBo Ray\n", "no column is headed"),
        ("Name,ID\nLee, Ann,1\n", "line 2: there are more cells than columns"),
        ("Name,ID,\nLee, Ann,1,\n", "line 2: there are more cells than columns"),
        ("Name,ID\nAnn,1\n,2\n", "line 3: the name is missing"),
        ("Name,ID\n#REF!,1\n", "line 2: the name is missing"),
        (f"Name\n{'x' * 41}\n", "line 2: .* cannot be a name"),
        ("Name\n", "it lists 0 trainees"),
        ("Name\n" + "Ann\n" * 501, "it lists 501 trainees"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_roster_is_refused_with_its_place(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_importing_again_adds_no_one_and_namesakes_stay_apart(records):
    earlier = records.player_id("ann  LEE")
    entries = [Entry(name="Ann Lee"), Entry(name="Jo Smith", reference="007"), Entry(name="Jo Smith", reference="8")]
    with records.session() as session:
        assert enrol_all(session, entries, "March")[1:] == (2, 1)
        assert enrol_all(session, [*entries[::-1], Entry(name="Jo Smith", reference="7")], "march")[1:] == (0, 3)
        roster = classes.roster(session)
    assert [(each.name, each.classes) for each in roster] == [
        (name, ["March"]) for name in ("ann LEE", "Jo Smith", "Jo Smith (8)")
    ]
    assert roster[0].id == earlier


def test_an_id_finds_a_name_written_the_other_way_round_but_not_another_name(records):
    with records.session() as session:
        enrol_all(session, [Entry(name="Ed Fox", reference="9")], "March")
        assert enrol_all(session, [Entry(name="Fox, Ed", reference="9")], "March")[1:] == (0, 1)
        assert enrol_all(session, [Entry(name="Al Wu", reference="9")], "April")[1:] == (1, 0)


def test_a_name_that_is_listed_twice_without_ids_is_told_of():
    assert "'Al Wu' is listed again" in doubts([Entry(name="Al Wu")] * 2)[0]
    assert not doubts([Entry(name="Al Wu", reference=id_) for id_ in "12"])
    assert not doubts([Entry(name="Al Wu", class_name=name) for name in ("March", "April")])
