"""Marking sheets as a school edits them, and the verdicts that follow."""

import pytest

from cabtime_core.errors import InputError
from cabtime_core.progress import Event
from cabtime_levels.catalogue import LIBRARY, load_level
from cabtime_levels.level import Level
from cabtime_levels.rubric import Rubric
from tests.support.rigs import Rig, open_yard

SHEET = """format = 1
kind = "forklift"
score_kind = "penalties"
pass_mark = 40

[rules.collision]
title = "Touching"
points = 5
most = 3

[rules.overtime]
title = "Late"
points = 1
thresholds = { every_s = 1 }

[rules.tip_over]
title = "Tipping"
fails = true
"""


@pytest.fixture
def sheet(tmp_path):
    def edited(old="", new=""):
        (path := tmp_path / "sheet.toml").write_text(SHEET.replace(old, new))
        return LIBRARY.load(Rubric, "rubric", str(path))

    return edited


def marked(rule, points, times=1):
    return [Event(0, rule, points, "", "", 0, 0, "care")] * times


@pytest.mark.parametrize(
    ("events", "verdict"),
    [
        (marked("overtime", 1, 40), "passed"),
        (marked("overtime", 1, 41), "failed"),
        (marked("collision", 5, 3), "passed"),
        (marked("collision", 5, 4), "failed"),
        (marked("tip_over", 0), "failed"),
    ],
)
def test_forty_passes_and_forty_one_or_a_disqualification_fails(sheet, events, verdict):
    assert sheet().verdict(events, completed=True) == verdict
    assert sheet().verdict(events, completed=False) == "failed"


def test_the_version_follows_the_marking_and_not_the_wording(sheet):
    assert sheet("Touching", "Contact").version == sheet().version
    edits = ("points = 5", "points = 4"), ("every_s = 1", "every_s = 2"), ("= 40", "= 39"), ("most = 3", "most = 2")
    assert len({sheet().version, *(sheet(*edit).version for edit in edits)}) == 5


def test_groups_and_thresholds_that_are_left_out_are_spelled_out(sheet):
    late = sheet("thresholds = { every_s = 1 }", "").rules["overtime"]
    assert (late.group, late.thresholds) == ("efficiency", {"every_s": 60})


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("rules.collision", "rules.colision", "line 6, rules.colision: .* Did you mean 'collision'"),
        ("every_s", "evry_s", "line 14, .*Did you mean 'every_s'"),
        ("points = 5", "points = -5", "line 8, rules.collision.points: would reward a fault"),
        ('"forklift"', '"rail"', "there is no rule 'tip_over'"),
    ],
)
def test_a_slip_is_named_with_its_line(sheet, old, new, told):
    with pytest.raises(InputError, match=told):
        sheet(old, new)


def test_a_level_refuses_the_other_machines_rubric():
    with pytest.raises(InputError, match="is a rail rubric"):
        load_level("yard", settings=["level.rubric=test-track"])


def late_level(sheet, pass_mark):
    table = open_yard([{"kind": "gate", "text": "Go", "at_m": [1, 0]}]).model_dump(mode="json")
    table |= {"par_time_s": 1, "rubric": sheet("= 40", f"= {pass_mark}").model_dump(mode="json")}
    return LIBRARY.check(Level, table, "test")


@pytest.mark.parametrize(("pass_mark", "outcome"), [(2, "passed"), (1, "failed")])
def test_overtime_is_marked_as_each_interval_begins_and_counts_against_the_pass_mark(sheet, pass_mark, outcome):
    with Rig(late_level(sheet, pass_mark)) as rig:
        rig.hold(1)
        assert rig.rules == []
        rig.hold(0.01)
        assert rig.rules == ["overtime"]
        rig.drive(5, 1)
    assert (rig.rules, rig.referee.outcome) == (["overtime", "overtime", "gate"], outcome)


def test_the_time_limit_ends_the_run_on_the_dot():
    with Rig(open_yard(time_limit_s=1)) as rig:
        rig.hold(0.99)
        assert rig.rules == []
        rig.hold(5)
    assert (rig.rules, rig.referee.outcome, rig.sample.time_s) == (["time_limit"], "failed", 1)


@pytest.fixture
def extended(sheet, tmp_path):
    def load(text):
        sheet("thresholds = { every_s = 1 }", "thresholds = { every_s = 5 }")
        (path := tmp_path / "own.toml").write_text(f'extends = "sheet.toml"\n{text}')
        return LIBRARY.load(Rubric, "rubric", str(path))

    return load


def test_a_rubric_that_extends_another_changes_only_the_keys_that_it_sets(sheet, extended):
    own = extended('without = ["tip_over"]\nrules.overtime.points = 2\nrules.gate = { title = "A gate" }')
    assert (own.id, own.pass_mark, list(own.rules)) == ("own", 40, ["collision", "overtime", "gate"])
    assert own.rules["collision"] == sheet().rules["collision"]
    assert (own.rules["overtime"].points, own.rules["overtime"].thresholds) == (2, {"every_s": 5})
    assert Rubric.model_validate_json(own.model_dump_json()) == own, "it stands alone, with no file to name"


def test_inherited_penalties_cost_as_many_points_and_leave_their_pass_mark_behind(extended):
    own = extended('score_kind = "points"')
    assert (own.pass_mark, own.rules["collision"].points) == (None, -5)


def test_fails_and_most_each_take_the_place_of_both(extended):
    rules = extended("rules.collision.fails = false\nrules.tip_over.most = 1").rules
    assert not rules["collision"].disqualifies(99)
    assert [rules["tip_over"].disqualifies(times) for times in (1, 2)] == [False, True]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('without = ["colision"]', r"line 2, without\[1\]: .*Did you mean 'collision'"),
        ('without = "collision"', "line 2, without: .*a list"),
        ('without = ["collision"]\nrules.collision.points = 1', "is also among the rules"),
        ('kind = "rail"', "line 1, extends: is a forklift rubric"),
        ("rules.shunt.points = 1", "rules.shunt.title: is missing"),
        ("rules.collision = 3", "line 2, rules.collision: .*a table"),
        ("rules.overtime.thresholds = 3", "line 2, rules.overtime.thresholds: .*a table"),
        ("pass_mrak = 3", "Did you mean 'pass_mark'"),
    ],
)
def test_a_slip_in_an_extension_is_named_with_its_line(extended, text, told):
    with pytest.raises(InputError, match=told):
        extended(text)


@pytest.mark.parametrize(("name", "told"), [("own.toml", "is made of itself"), ("yrad", "extends: .*mean 'yard'")])
def test_a_rubric_cannot_extend_itself_or_what_is_not_there(tmp_path, name, told):
    (path := tmp_path / "own.toml").write_text(f'extends = "{name}"')
    with pytest.raises(InputError, match=told):
        LIBRARY.load(Rubric, "rubric", str(path))
