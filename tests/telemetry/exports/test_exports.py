import csv
import io
import json
import re
import uuid
from datetime import UTC, datetime

import pyarrow.parquet as pq
import pytest
from jsonschema import Draft202012Validator

from cabtime_core.errors import InputError
from cabtime_telemetry.exports.results import COLUMNS, gather, result_rows
from cabtime_telemetry.exports.samples import samples_as_parquet
from cabtime_telemetry.exports.sheets import as_csv, as_parquet
from cabtime_telemetry.exports.xapi import as_xapi
from cabtime_telemetry.schema import ClassRow, MemberRow, RunRow
from cabtime_telemetry.school.overruling import overrule
from cabtime_telemetry.school.roster import Entry, enrol_all
from cabtime_telemetry.surveys.answers import Response
from cabtime_telemetry.surveys.survey import load_survey
from tests.support.school import enter_run
from tests.support.studies import consent, drive, open_study


def only(required="", **properties):
    """2.2: no other property, no null, and no empty object."""
    closed = {"type": "object", "additionalProperties": False, "minProperties": 1}
    return closed | {"properties": properties, "required": required.split()}


# What xAPI 1.0.3 demands, in the sections of its Part Two, of those properties that Cabtime uses.
TEXT, NUMBER, FLAG = ({"type": kind} for kind in ("string", "number", "boolean"))
IRI = TEXT | {"pattern": r"^[a-z][a-z0-9+.-]*:[^\s<>\"{}|\\^`]+$"}
UUID = TEXT | {"pattern": "^[0-9a-f]{8}-[0-9a-f]{4}-[1-5][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$"}  # 2.4.1
LANGUAGES = {"propertyNames": {"pattern": "^[a-z]{2,3}(-[A-Za-z0-9]{2,8})*$"}, "additionalProperties": TEXT}  # 4.2
EXTENSIONS = {"type": "object", "minProperties": 1, "propertyNames": IRI}  # 4.1
ACCOUNT = only("homePage name", homePage=IRI, name=TEXT)  # 2.4.2.4
ACTIVITY = only("id", objectType={"const": "Activity"}, id=IRI, definition=only(name=LANGUAGES, type=IRI))  # 2.4.4.1
REFERENCE = only("objectType id", objectType={"const": "StatementRef"}, id=UUID)  # 2.4.4.3
SCORE = only(scaled=NUMBER | {"minimum": -1, "maximum": 1}, raw=NUMBER, min=NUMBER, max=NUMBER)  # 2.4.5.1
DURATION = TEXT | {"pattern": r"^PT\d+(\.\d\d?)?S$"}  # 4.6: no finer than 0.01 s
STATEMENT = only(
    "id actor verb object",
    id=UUID,
    actor=only("account", objectType={"const": "Agent"}, name=TEXT, account=ACCOUNT),  # 2.4.2.1: one identifier
    verb=only("id display", id=IRI, display=LANGUAGES),  # 2.4.3
    object={"oneOf": [ACTIVITY, REFERENCE]},
    result=only(score=SCORE, success=FLAG, completion=FLAG, duration=DURATION, extensions=EXTENSIONS),  # 2.4.5
    context=only(registration=UUID, platform=TEXT, extensions=EXTENSIONS),  # 2.4.6
    timestamp=TEXT | {"pattern": r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$"},  # 4.5
)


def statements(records, **options):
    found = json.loads(as_xapi(gather(records), **options))
    for statement in found:
        Draft202012Validator(STATEMENT).validate(statement)
        voids = statement["verb"]["id"] == "http://adlnet.gov/expapi/verbs/voided"
        assert voids == (statement["object"]["objectType"] == "StatementRef")  # 2.3.2
        assert not (voids and "context" in statement)  # 2.4.6: a platform only with an activity
        score = statement.get("result", {}).get("score", {})
        assert "max" not in score or score["min"] <= score["raw"] <= score["max"] > score["min"]
    assert len({uuid.UUID(statement["id"]) for statement in found}) == len(found)
    return found


def test_xapi_statements_meet_the_specification_and_say_what_happened(sqlite_records):
    enter_run(records := sqlite_records, "Zoë", ["collision"], level="my level/2")
    enter_run(records, "Zoë", ["tip_over"], completed=False)
    enter_run(records, "Zoë", driver="demo")
    open_study(records)
    drive(records, consent(records, "Zoë"), 0, outcome="abandoned")
    quiz = load_survey("train-theory")
    answers = {question.name: question.right for question in quiz.marked[:9]}
    records.post(Response(survey=quiz, answers=answers, player_id=records.player_id("Zoë")))

    found = statements(records, home_page="https://school.example/")
    told = [(one["actor"]["name"], one["verb"]["display"]["en"], one["result"]["completion"]) for one in found]
    assert told == [
        ("Zoë", "passed", True),
        ("Zoë", "failed", False),
        ("demo driver (synthetic)", "passed", True),
        ("Zoë", "attempted", False),
        ("Zoë", "failed", True),
    ]
    assert found[0]["object"]["id"] == "https://school.example/levels/my%20level%2F2"
    assert (found[0]["result"]["score"], found[0]["result"]["duration"]) == ({"raw": 5}, "PT60.00S")
    assert found[4]["result"]["score"] == {"scaled": 0.75, "raw": 9, "min": 0, "max": 12}
    assert datetime.fromisoformat(found[4]["timestamp"]) <= datetime.now(UTC)  # 2.4.7
    assert found == statements(records, home_page="https://school.example")
    with pytest.raises(InputError, match="not a web address"):
        statements(records, home_page="school.example")


def test_an_overrule_voids_the_first_statement(sqlite_records):
    run_id = enter_run(sqlite_records, "Ann", ["collision"] * 3)
    (first,) = statements(sqlite_records)
    with sqlite_records.session() as session:
        run = session.get(RunRow, run_id)
        overrule(session, run, run.results[0].events[0], None, "A cone blew over", "Instructor")
    standing, voiding = statements(sqlite_records)
    assert (first["result"]["success"], standing["result"]["success"]) == (False, True)
    assert voiding["object"]["id"] == first["id"]


def test_results_of_a_class_keep_names_as_text(records):
    name = '=HYPERLINK("x","Zoë")'
    enter_run(records, name, ["collision", "blind_reverse"])
    enter_run(records, "Someone else")
    player_id = records.player_id(name)
    with records.session() as session:
        session.add(group := ClassRow(name="Mondays"))
        session.flush()
        session.add(MemberRow(class_id=group.id, player_id=player_id))
    content = as_csv(result_rows(gather(records, class_id=group.id)), COLUMNS)
    (row,) = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert [row[key] for key in ("player", "outcome", "score", "faults")] == [f"'{name}", "passed", "6.0", "2"]
    assert re.fullmatch(r"2026-03-\d\dT\d\d:\d\d:00Z", row["started_at"])
    assert as_csv([{"number": -1.5}]).endswith(b"\r\n-1.5\r\n")


def test_parquet_gives_every_column_its_unit(sqlite_records):
    open_study(sqlite_records)
    log = sqlite_records.log(drive(sqlite_records, consent(sqlite_records, "Ann"), 0))
    units = {field.name: field.metadata[b"unit"] for field in pq.read_schema(io.BytesIO(samples_as_parquet(log)))}
    asked = "time_s", "lift", "speed_m_s", "energy_drawn_j", "chassis.x_m", "chassis.qw", "score"
    assert [units[name] for name in asked] == [b"s", b"1", b"m/s", b"J", b"m", b"1", b"penalties"]


def test_results_have_the_same_types_whether_or_not_there_are_any(sqlite_records):
    def exported():
        return pq.read_table(io.BytesIO(as_parquet(result_rows(gather(sqlite_records)), COLUMNS)))

    empty = exported()
    run = sqlite_records.run(enter_run(sqlite_records, "Ann"))
    assert exported().schema == empty.schema and "null" not in map(str, empty.schema.types)
    assert exported()["started_at"].to_pylist() == [run.started_at]


def test_two_people_with_one_id_do_not_share_an_account(records):
    with records.session() as session:
        enrol_all(session, [Entry(name=name, reference=id_) for name, id_ in ("A1", "B1", "C2")], "March")
    ids = [records.player_id(name) for name in "ABC" if enter_run(records, name)]
    accounts = [json.loads(as_xapi(gather(records, id_)))[0]["actor"]["account"]["name"] for id_ in ids]
    assert accounts == [*ids[:2], "2"]
