from statistics import stdev

import openpyxl
import pytest
from pytest import approx

from cabtime_core.errors import InputError
from cabtime_telemetry.surveys.scoring import score_table
from cabtime_telemetry.surveys.survey import load_survey

SUS, TLX, SSQ = map(load_survey, ("sus", "tlx", "ssq"))

# By hand: (3 + 3 + 4 + 4 + 3 + 3 + 4 + 4 + 2 + 3) × 2.5 = 82.5, and (1 + 2 + 2 + 1 + 0 + 2 + 1 + 1 + 2 + 0) × 2.5 = 30.
PEOPLE = [4, 2, 5, 1, 4, 2, 5, 1, 3, 2], [2, 3, 3, 4, 1, 3, 2, 4, 3, 5]
Q = [f"q{number}" for number in range(1, 11)]
WORDED = [question.text.replace("this system", "the app") for question in SUS.questions]
LABELS = "", "Strongly Disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"


@pytest.fixture
def scored(tmp_path):
    def score(survey, rows, delimiter=",", **options):
        (path := tmp_path / "answers.csv").write_text("\n".join(delimiter.join(map(str, row)) for row in rows))
        return score_table(survey, path, **options).as_json()

    return score


def numbered(*headings):
    return [list(headings), *([number, *person] for number, person in enumerate(PEOPLE, 1))]


def test_sus_means_match_the_reference(reference):
    result = score_table(SUS, reference / "surveys" / "sus_answers.csv").as_json()
    found = {name: (group["n"], group["mean"], round(group["sd"], 3)) for name, group in result["groups"].items()}
    assert found == {"Example A": (10, 85.0, 8.498), "Example B": (10, 74.75, 11.208)}
    assert (result["n"], result["mean"]) == (20, 79.875)


SAVED = {
    "plain": [Q, *PEOPLE],
    "no header": PEOPLE,
    "no header, with ids": [[1, *PEOPLE[0]], [17, *PEOPLE[1]]],
    "an id that could be an answer": numbered("Participant", *Q),
    "an unnamed index": numbered("", *"abcdefghij"),
    "bare numbers": numbered("ID", *range(1, 11)),
    "padded codes": numbered("#", *(f"SUS{number:02}" for number in range(1, 11))),
    "sorted as text": [sorted(Q), *([person[Q.index(name)] for name in sorted(Q)] for person in PEOPLE)],
    "a block of a longer survey": [
        ["Q1", "Q2", *(f"Q3_{number}" for number in range(1, 11)), "Q4"],
        *([1, 2, *person, 5] for person in PEOPLE),
    ],
    "beside another instrument": [
        [f"{name}_{number}" for name in ("ueq", "sus") for number in range(1, 11)],
        *([3] * 10 + person for person in PEOPLE),
    ],
    "the wording, backwards": [["Timestamp", *WORDED[::-1]], *(["2024/1/2 10:00", *one[::-1]] for one in PEOPLE)],
    "in German": numbered("Nr.", *(f"{number}. Ich fand das System so und so" for number in range(1, 11))),
    "answers in words": [Q, *([LABELS[answer] for answer in person] for person in PEOPLE)],
    "numbers with words": [Q, *([f"{answer} - {LABELS[answer]}" for answer in person] for person in PEOPLE)],
    "three header rows": [["Date", *Q], ["When", *WORDED], ["{}"] * 11, *(["x", *person] for person in PEOPLE)],
    "a title and a row of means": [["Study 4"], [], *numbered("id", *Q), ["Mean", *[3] * 10]],
    "a labelled summary": [*numbered("id", *Q), ["Mean score", *[3] * 10], ["Mittelwert", *[4] * 10]],
    "unlabelled means": [*numbered("id", *Q), ["", *((one + other) / 2 for one, other in zip(*PEOPLE, strict=True))]],
    "a spread in French": [
        *numbered("id", *Q),
        ["Écart type", *(f"{stdev(q):.2f}" for q in zip(*PEOPLE, strict=True))],
    ],
    "extremes": [*numbered("id", *Q), ["Min", *map(min, *PEOPLE)], ["Max", *map(max, *PEOPLE)]],
    "a remark beside the table": [[*Q, ""], [*PEOPLE[0], "came late"], [*PEOPLE[1], ""]],
    "a column of scores": [[*Q, "SUS score"], [*PEOPLE[0], 82.5], [*PEOPLE[1], 30]],
}


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("form", SAVED)
def test_sus_reads_as_people_save_it(scored, form, delimiter):
    assert [row["sus"] for row in scored(SUS, SAVED[form], delimiter)["rows"]] == [82.5, 30]


def test_a_workbook_reads_like_a_csv(tmp_path):
    book = openpyxl.Workbook()
    for row in numbered("id", *Q):
        book.active.append(row)
    book.save(tmp_path / "answers.xlsx")
    assert score_table(SUS, tmp_path / "answers.xlsx").as_json()["mean"] == 56.25


def test_people_who_only_look_like_a_summary_are_counted(scored):
    assert scored(SUS, [*numbered("Name", *Q), ["Max", *PEOPLE[0]]])["n"] == 3
    assert scored(TLX, [Q[:6], [10] * 6, [20] * 6, [60.3] * 6])["mean"] == approx(30.1)


def test_a_workbooks_commas_part_nothing(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Name, first name", *Q], *([f"Trainee, {n}", *person] for n, person in enumerate(PEOPLE))]:
        book.active.append(row)
    book.active["M2"] = 3
    book.save(tmp_path / "answers.xlsx")
    assert score_table(SUS, tmp_path / "answers.xlsx").as_json()["mean"] == 56.25


def test_an_incomplete_row_is_left_out_and_said_so(scored):
    result = scored(SUS, [Q, PEOPLE[0], [*PEOPLE[1][:9], "NA"]])
    assert (result["n"], result["mean"]) == (1, 82.5)
    assert result["notes"] == ["Line 3 has no answer under 'q10', and is left out."]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([Q, PEOPLE[0], [*PEOPLE[1][:9], 7]], "line 3, column q10: 7 is outside the scale, 1 to 5"),
        ([Q, PEOPLE[0], [*PEOPLE[1][:9], "yes"]], "line 3, column q10: 'yes' is not an answer"),
        ([["id", *Q[:9]], *([1, *person[:9]] for person in PEOPLE)], "the 10 questions cannot be found"),
        ([[f"{when}{n}" for when in ("pre", "post") for n in Q], PEOPLE[0] + PEOPLE[1]], "more than one set"),
        ([[*Q, "q11"], [*PEOPLE[0], 3]], "cannot be found"),
        ([Q, ["Agree", "Somewhat agree", "Disagree", *[3] * 7]], "both 'agree' and 'somewhat agree'"),
        ([["name", *Q], ["A", *PEOPLE[0]], ["B", "2,5", *PEOPLE[1][1:]]], "line 3: there are more cells than columns"),
        ([["item", *"abcdefghij"], *([name, *PEOPLE[0]] for name in Q)], "the questions run down the side"),
        ([Q], "no rows under the header"),
        ([], "has no row of 10 answers"),
    ],
)
def test_what_would_be_a_guess_is_refused(scored, rows, message):
    with pytest.raises(InputError, match=message):
        scored(SUS, rows)


def test_options_settle_what_is_ambiguous(scored):
    both = [[f"{when}{name}" for when in ("pre", "post") for name in Q], PEOPLE[0] + PEOPLE[1]]
    assert scored(SUS, both, first="postq1")["mean"] == 30
    assert scored(SUS, [Q, [answer - 1 for answer in PEOPLE[0]]], ends=(0, 4))["mean"] == 82.5


@pytest.mark.parametrize(
    "headings",
    [
        ["Mental Demand", "Physical Demand", "Temporal Demand", "Own Performance", "Effort", "Frustration Level"],
        ["MD", "PD", "TD", "OP", "EF", "FR"],
        ["tlx_mental", "tlx_physical", "tlx_temporal", "tlx_performance", "tlx_effort", "tlx_frustration"],
        ["mentalScore", "physicalScore", "temporalScore", "performanceScore", "effortScore", "frustrationScore"],
        [question.text.partition(": ")[2] for question in TLX.questions],
    ],
)
def test_raw_tlx_is_the_mean_of_six_scales_with_none_reversed(scored, headings):
    rows = [["Subject", "Age", *headings, "Mental weight"], [1, 33, 70, 10, "52,5", 20, 60, "27,5", 4]]
    assert scored(TLX, rows, ";")["mean"] == 40


def test_tlx_on_a_short_scale_is_pointed_out(scored):
    rows = [Q[:6], [1, 21, 11, 11, 6, 16]]
    assert "--range" in scored(TLX, rows)["notes"][0]
    assert scored(TLX, rows, ends=(1, 21))["mean"] == 50


def test_ssq_that_may_be_counted_from_one_is_pointed_out(scored):
    rows = [[f"s{number}" for number in range(1, 17)], [1] * 15 + [2]]
    assert "--range" in scored(SSQ, rows)["notes"][0]
    assert scored(SSQ, rows, ends=(1, 4))["mean"] == approx(3.74)


def test_groups_are_one_however_they_are_spaced_or_capitalised(scored):
    rows = [[*Q, "System"], [*PEOPLE[0], "Truck A"], [*PEOPLE[1], "truck\N{NO-BREAK SPACE}a"]]
    assert [(name, group["n"]) for name, group in scored(SUS, rows)["groups"].items()] == [("Truck A", 2)]


def test_ssq_reaches_kennedys_maxima(scored):
    names = [question.text for question in SSQ.questions]
    rows = [["Nausea score", *names], [99, *["Severe"] * 16]]
    means = [score["mean"] for score in scored(SSQ, rows)["scores"].values()]
    assert means == approx([235.62, 200.34, 159.18, 292.32])


def test_each_symptom_counts_in_its_own_subscales(scored):
    rows = scored(SSQ, [[f"ssq{n}" for n in range(1, 17)], *([int(n == m) for m in range(16)] for n in range(16))])[
        "rows"
    ]
    counted = {
        name: [number for number, row in enumerate(rows, 1) if row[f"ssq_{name}"]]
        for name in ("nausea", "oculomotor", "disorientation")
    }
    assert counted == {
        "nausea": [1, 6, 7, 8, 9, 15, 16],
        "oculomotor": [1, 2, 3, 4, 5, 9, 11],
        "disorientation": [5, 8, 10, 11, 12, 13, 14],
    }
    assert [rows[0]["ssq"], rows[1]["ssq"]] == approx([2 * 3.74, 3.74])
