"""What `cabtime check` tells a school about its own rubric."""

import pytest

from tests.support.command import as_json, cabtime

LEVEL = """format = 1
kind = "forklift"
title = "Across"
briefing = "Drive to the bay."
machine = "study-20"
rubric = "sheet.toml"
time_limit_s = 900
goals = [{ kind = "finish", text = "Stop in the bay", at_m = [10, 0] }]
world = { size_m = [40, 24], start = { at_m = [-11, 0] } }
"""
LAX = 'format = 1\nkind = "forklift"\nrules.seat_belt = { title = "Belt", points = -1 }\n'
SOUND = 'extends = "forklift-safety"\n'


@pytest.fixture
def level(tmp_path):
    def written(rubric, text=LEVEL):
        (tmp_path / "sheet.toml").write_text(rubric)
        (path := tmp_path / "level.toml").write_text(text)
        return path

    return written


def test_check_names_the_safety_rules_that_a_rubric_leaves_unwatched(level):
    for file in (path := level(LAX), path.with_name("sheet.toml")):
        told = cabtime("check", file).stdout
        assert 'extends = "forklift-safety"' in told and "raised_travel: Travelling with a load raised high" in told
        assert "seat_belt" not in told
    assert as_json("check", level(SOUND))[0]["unwatched"] == []


@pytest.mark.parametrize("kind", ["forklift", "rail"])
def test_a_new_level_leaves_nothing_unwatched(tmp_path, kind):
    cabtime("new", "level", "--kind", kind, "-o", path := tmp_path / "new.toml")
    assert as_json("check", path)[0]["unwatched"] == []


@pytest.mark.slow
def test_a_trial_tells_which_habits_would_pass(level):
    trial = "--rubric-trial", "--habit", "unbelted", "--habit", "holds_the_horn"
    told = cabtime("check", level(LAX), *trial).stdout
    assert "Dangerous habits that would pass:\n  Drives without the belt (give seat_belt fails or most)" in told
    assert "Bad habits that would not be marked:\n  Holds the horn down (list horn_held)" in told
    habits = as_json("check", level(SOUND), *trial)[0]["habits"]
    assert [(each["name"], each["ending"], each["flaw"]) for each in habits] == [
        ("demo", "passed", None),
        ("holds_the_horn", "stopped", None),
        ("unbelted", "failed", None),
    ]


@pytest.mark.slow
def test_a_level_that_the_demo_cannot_pass_is_not_tried(level):
    path = level(SOUND, LEVEL.replace("= 900", "= 2"))
    assert "the demo driver does not pass it" in cabtime("check", path, "--rubric-trial", status=2).stderr


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["forklift-safety", "--rubric-trial"], "Name a level with goals"),
        (["free-driving", "--rubric-trial"], "cannot be passed"),
        (["controls", "--rubric-trial", "--habit", "huries"], "Did you mean 'hurries'"),
        (["controls", "--habit", "hurries"], "Add --rubric-trial"),
    ],
)
def test_a_trial_that_cannot_be_made_is_refused(words, told):
    assert told in cabtime("check", *words, status=2).stderr
