import random
from contextlib import contextmanager

import pytest

from cabtime_core.errors import InputError
from cabtime_levels.catalogue import load_level
from cabtime_telemetry.career import leaderboard, standing
from cabtime_telemetry.debrief.findings import GROUPS
from cabtime_telemetry.schema import RunRow
from cabtime_telemetry.school import leaders, overruling, progress
from cabtime_telemetry.school.desk import Desk
from tests.support.school import SHEET, enter_run


@contextmanager
def mark(records, run_id, index):
    with records.session() as session:
        run = session.get(RunRow, run_id)
        yield session, run, run.results[0].events[index]


def overrule(records, run_id, index, points=None, reason="A glitch"):
    with mark(records, run_id, index) as chosen:
        overruling.overrule(*chosen, points, reason, "Ines")
    run = records.run(run_id)
    return run.outcome, run.score


def test_an_overrule_changes_the_verdict_everywhere_and_keeps_the_original(records):
    run_id, ann = enter_run(records, "Ann", ["collision"] * 3), records.player_id("Ann")
    before = records.run(run_id)

    def everywhere():
        with records.session() as session:
            runs = progress.attempts(session, [ann])
            return (
                len(Desk(records).level_runs("yard")),
                len(progress.by_level(runs, {})[ann, "yard"].passes),
                progress.skills(session, runs, GROUPS)[ann]["care"].recent,
                progress.commonest_faults(session, [ann], {})[0].times,
            )

    assert (before.outcome, before.score, everywhere()) == ("failed", 15, (0, 0, 3, 3))
    assert overrule(records, run_id, 0, 1) == ("failed", 11)
    assert overrule(records, run_id, 0) == ("passed", 10)
    assert everywhere() == (1, 1, 2, 2)
    run = records.run(run_id)
    assert (run.original.outcome, run.original.score) == ("failed", 15)
    assert [(made.event, made.points, made.by) for made in run.overrules] == [(before.events[0], None, "Ines")]
    assert run.events == before.events[1:]

    with mark(records, run_id, 0) as chosen:
        overruling.restore(*chosen, "Ian")
    run = records.run(run_id)
    assert run.model_copy(update={"notes": []}) == before
    assert [note.by for note in run.notes] == ["Ines", "Ian"], "both withdrawn overrules leave a trace"


def test_an_overrule_can_fail_a_pass(sqlite_records):
    assert overrule(sqlite_records, enter_run(sqlite_records, "Ann", ["collision"]), 0, 11) == ("failed", 11)


def test_a_run_that_was_cut_short_cannot_be_overruled_into_a_pass(sqlite_records):
    run_id = enter_run(sqlite_records, "Ann", ["tip_over"], completed=False)
    assert overrule(sqlite_records, run_id, 0, 0) == ("failed", 0)
    assert overrule(sqlite_records, run_id, 0) == ("abandoned", 0)


def test_striking_out_an_earlier_fault_lifts_the_disqualification_for_one_too_many(sqlite_records):
    run_id = enter_run(sqlite_records, "Ann", ["blind_reverse"] * 3)
    assert sqlite_records.run(run_id).outcome == "failed"
    assert overrule(sqlite_records, run_id, 0) == ("passed", 2)
    assert not any(event.fails for event in sqlite_records.run(run_id).events)


@pytest.mark.parametrize(
    ("points", "reason", "message"),
    [(-5, "Why", "would reward a fault"), (float("nan"), "Why", "out of range"), (None, " ", "Reason")],
)
def test_a_senseless_overrule_changes_nothing(sqlite_records, points, reason, message):
    run_id = enter_run(sqlite_records, "Ann", ["collision"])
    with pytest.raises(InputError, match=message):
        overrule(sqlite_records, run_id, 0, points, reason)
    assert sqlite_records.run(run_id).original is None


def test_progress_counts_peoples_passes_of_the_level_as_it_was_set(records):
    for rules in [["collision"] * 2] * 2 + [["collision"]] + [[]] * 4:
        enter_run(records, "Ann", rules)
    enter_run(records, "Bo", driver="demo")
    enter_run(records, "Bo", ["blind_reverse"], caveats=["changed_machine"])
    enter_run(records, "Bo", ["blind_reverse"], caveats=["instructor"], level="other")
    enter_run(records, "Ann", ["blind_reverse"], level="other", driver="novice")
    ann, bo = people = [records.player_id(name) for name in ("Ann", "Bo")]
    with records.session() as session:
        done = progress.by_level(runs := progress.attempts(session, people), {})
        assert progress.skills(session, runs, GROUPS)[ann]["care"] == (0.2, 2)
        faults = progress.commonest_faults(session, people, {})
    assert {key: len(entry.passes) for key, entry in done.items()} == {
        (ann, "yard"): 7,
        (bo, "yard"): 0,
        (bo, "other"): 1,
    }
    assert done[ann, "yard"].best.score == 0
    assert [(fault.title, fault.trainees, fault.times) for fault in faults] == [
        ("Collision", 1, 5),
        ("Blind reverse", 1, 2),
    ]


@pytest.mark.slow
def test_the_leading_runs_give_the_top_of_the_leaderboard_that_all_runs_would(records, monkeypatch):
    dice, level = random.Random(1), load_level("yard").model_copy(update={"rubric": SHEET})
    for _ in range(40):
        rules = dice.choices(["collision", "blind_reverse"], k=dice.randint(1, 3))
        run_id = enter_run(records, dice.choice("ABCDEFGHIJKL"), rules, caveats=["slow"] * (dice.random() < 0.2))
        if dice.random() < 0.4:
            overrule(records, run_id, 0, dice.choice([None, 3]))
    monkeypatch.setattr(leaders, "LEADERS", 8)
    few, every = (leaderboard(runs, level) for runs in (leaders.leading_runs(records, "yard"), records.runs()))
    assert len(every) > 8
    assert list(map(standing, few)) == list(map(standing, every[:8]))
