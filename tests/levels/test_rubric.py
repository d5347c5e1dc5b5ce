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
