"""Reads a list of trainees from a spreadsheet, and enrols them."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from cabtime_core.errors import InputError
from cabtime_core.tables import HEADER_DEPTH, Grid, overflows, plain_heading, read_grids
from cabtime_telemetry.names import LONGEST_NAME, name_key, tidy_name
from cabtime_telemetry.records import enrol, player_called
from cabtime_telemetry.schema import ClassRow, MemberRow, PlayerRow
from cabtime_telemetry.school import releases
from cabtime_telemetry.school.classes import add_class, class_called

MOST_TRAINEES = 500
LONGEST_REFERENCE = 40

_WHO = "(trainee|student|learner|employee|staff|operator|driver|participant|candidate|delegate|worker)"
_NUMBER = "(id|no|nr|number|ref|reference)"

# What each column may be headed, once its spaces and punctuation are gone. Other columns are passed over.
HEADINGS = {
    "whole": f"({_WHO}?full|display)names?",
    "name": f"({_WHO}s?)?names?|{_WHO}s?",
    "first": f"{_WHO}?((first|given|fore)names?|first)|vorname|prénom|nombre",
    "last": f"{_WHO}?((last|family|sur)names?|last)|nachname|nom|apellidos?",
    "class": "(class|group|cohort)(name)?|klasse|classe|grupo",
    "reference": f"({_WHO}|emp|person|personnel|payroll|badge|card|clock|works){_NUMBER}|id(no|number)?|ref|reference"
    "|personal(nr|nummer)|matricule",
}

_TOTAL = re.compile(r"(grand |sub)?total\b(?!\s+[^\W\d]+$)|total (trainees|students)", re.IGNORECASE)
_NO_VALUE = re.compile(r"#(?:N/A|[A-ZÜ/0]+[!?])|n/a|null|\W+", re.IGNORECASE)


class Entry(BaseModel):
    name: str
    reference: Annotated[str, Field(max_length=LONGEST_REFERENCE)] = ""
    class_name: str = ""


class Enrolment(NamedTuple):
    classes: list[ClassRow]
    new: int
    known: int


def read_roster(path: Path) -> list[Entry]:
    grid, place = _find_header(path)
    (_, header), *rows = grid.rows[place:]
    columns, entries = _columns(header), []
    for line, row in rows:
        if overflows(row, header, grid.delimiter) and not any(header[1:]):  # The comma is part of the name.
            row = [", ".join(filter(None, row))]
        if overflows(row, header, grid.delimiter):
            remedy = 'Put a name with a comma in quotes, as "Smith, Jo", or save the list as an Excel workbook.'
            raise InputError(path, f"line {line}", "there are more cells than columns", remedy)
        if _columns(row) != columns and not _TOTAL.match(next(filter(None, row))):
            cells = {
                role: row[at] for role, at in columns.items() if at < len(row) and not _NO_VALUE.fullmatch(row[at])
            }
            if any(cells.values()):
                entries.append(_entry(cells, path, f"line {line}"))
    if not 0 < len(entries) <= MOST_TRAINEES:
        raise InputError(path, "", f"it lists {len(entries)} trainees", f"List from 1 to {MOST_TRAINEES}.")
    return entries


def doubts(entries: Sequence[Entry]) -> list[str]:
    """A name that stands twice in a class, with no IDs to tell whether that is two people."""
    counts = Counter((name_key(entry.name), entry.class_name) for entry in entries if not entry.reference)
    names = {entry.name for entry in entries if counts[name_key(entry.name), entry.class_name] > 1}
    return [f"'{name}' is listed again, and is taken as one person. Give namesakes an ID." for name in sorted(names)]


def enrol_all(session: Session, entries: Sequence[Entry], usual_class: str) -> Enrolment:
    """Puts each in the class that the entry names, or else in the usual one. To do so twice changes nothing."""
    classes: dict[int, ClassRow] = {}
    before, enrolled = set(session.scalars(select(PlayerRow.id))), set()
    for entry in entries:
        class_name = entry.class_name or usual_class
        row, player = class_called(session, class_name) or add_class(session, class_name), _player(session, entry)
        session.merge(MemberRow(class_id=row.id, player_id=player.id))
        classes[row.id] = row
        enrolled.add(player.id)
    releases.bring_up_to_date(session)
    return Enrolment(list(classes.values()), len(enrolled - before), len(enrolled & before))


def _find_header(path: Path) -> tuple[Grid, int]:
    """A title may look like a heading too, so the header is the row with the most of them."""
    for grid in read_grids(path):
        found = [(index, _columns(row), row) for index, (_, row) in enumerate(grid.rows[:HEADER_DEPTH])]
        if named := [candidate for candidate in found if candidate[1].keys() & {"whole", "name", "first", "last"}]:
            return grid, max(named, key=lambda candidate: (len(candidate[1]), sum(map(bool, candidate[2]))))[0]
    remedy = "Put 'Name' above the names, or 'First name' and 'Last name' above two columns."
    raise InputError(path, "", "no column is headed as the trainees' names", remedy)


def _columns(row: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, cell in enumerate(row):
        heading = plain_heading(re.sub("[#№]|[nN][°º]", " no", cell)).replace("_", "")
        for role, pattern in HEADINGS.items():
            if re.fullmatch(pattern, heading):
                columns.setdefault(role, index)
    return columns


def _name(cells: dict[str, str]) -> str:
    whole, name, first, last = (cells.get(role, "") for role in ("whole", "name", "first", "last"))
    if first and last:
        return f"{first} {last}"
    if whole or _words(first or last) < _words(name):
        return whole or name
    # Beside just one of the two parts, "Name" is the other.
    return (f"{first} {name}" if first else f"{name} {last}").strip()


def _words(name: str) -> set[str]:
    return set(name_key(name).replace(",", " ").split())


def _entry(cells: dict[str, str], path: Path, place: str) -> Entry:
    if not (name := _name(cells)):
        raise InputError(path, place, "the name is missing", "Fill it in, or delete the row.")
    # Spreadsheets keep a number as text in these ways, and some add a decimal.
    reference = re.sub(r"""^'|^="|"$|(?<=\d)[.,]0+$""", "", cells.get("reference", ""))
    if len(reference) > LONGEST_REFERENCE:
        raise InputError(path, place, "the ID is too long", f"Use at most {LONGEST_REFERENCE} characters.")
    class_name = tidy_name(cells["class"], path, place) if cells.get("class") else ""
    return Entry(name=tidy_name(name, path, place), reference=reference, class_name=class_name)


def _player(session: Session, entry: Entry) -> PlayerRow:
    """Known by name, unless the IDs differ: then this is a namesake, whose name gets the ID after it.

    With the same ID, the name's words may stand in any order. An ID alone proves nothing, as it may be a row's number.
    """
    name, reference = tidy_name(entry.name, "Name"), entry.reference
    alike = session.scalars(select(PlayerRow).where(PlayerRow.reference == reference)) if reference else ()
    player = next((one for one in alike if _words(one.name) == _words(name)), None) or player_called(session, name)
    if player and reference and player.reference and _bare(player.reference) != _bare(reference):
        suffix = f" ({reference[-LONGEST_NAME // 2 :]})"
        player = player_called(session, name := name[: LONGEST_NAME - len(suffix)] + suffix)
    player = player or enrol(session, name)
    player.reference = player.reference or reference
    return player


def _bare(reference: str) -> str:
    """A spreadsheet drops leading zeros."""
    return name_key(reference).lstrip("0")
