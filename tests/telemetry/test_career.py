"""Stars, leaderboards, open levels and badges."""

from datetime import UTC, datetime, timedelta
from itertools import product

from cabtime_core.progress import Event
from cabtime_levels.catalogue import built_in_levels, load_level
from cabtime_telemetry.career import WEEK, Career, leaderboard, standing, stars
from cabtime_telemetry.summary import RunSummary

LEVEL = load_level("forklift-exam")
PAR = LEVEL.par_time_s
UNSAFE, CLUMSY = ("safety", 5), ("precision", 3)


def run(player="Guest", seconds=PAR, faults=(), level=LEVEL, day=0, **other):
    events = [Event(0, "rule", points, "", "", 0, 0, group) for group, points in faults]
    facts = {"outcome": "passed", "synthetic": False, "caveats": [], "rubric_version": level.rubric.version} | other
    return RunSummary.model_construct(
        level=level.id,
        player=player,
        started_at=datetime(2026, 1, 1, tzinfo=UTC) + timedelta(day),
        score=sum(event.points for event in events),
        score_kind=level.rubric.score_kind,
        sim_seconds=seconds,
        events=events,
        comparable=not facts["caveats"],
        **facts,
    )


def test_stars_ask_for_a_pass_then_safety_and_only_then_speed():
    runs = run(outcome="failed"), run(faults=[UNSAFE]), run(faults=[CLUMSY]), run(seconds=PAR + 1), run()
    assert [stars(each, LEVEL) for each in runs] == [0, 1, 2, 2, 3]


def test_haste_never_outscores_care():
    for faults, extra in product([[], [CLUMSY], [UNSAFE, CLUMSY]], [UNSAFE, CLUMSY, ("care", 0)]):
        hasty, careful = run(seconds=1, faults=[*faults, extra]), run(seconds=10 * PAR, faults=faults)
        assert standing(careful) < standing(hasty)
        assert stars(careful, LEVEL) >= stars(hasty, LEVEL)


def test_the_leaderboard_ranks_safe_before_fast_and_holds_each_persons_best_comparable_pass():
    runs = [
        run("fast", 100, [UNSAFE]),
        run("clumsy", 200, [CLUMSY] * 4),
        run("slow", 900),
        run("clean", 500),
        run("clean", 400),
        run("robot", 1, synthetic=True),
        run("failed", 1, outcome="failed"),
        run("tuned", 1, caveats=["changed_machine"]),
        run("lenient", 1, rubric_version="other"),
        run("elsewhere", 1, level=load_level("chicane")),
    ]
    ranked = [(each.player, each.sim_seconds) for each in leaderboard(runs, LEVEL)]
    assert ranked == [("clean", 400), ("slow", 900), ("clumsy", 200), ("fast", 100)]


def test_only_a_persons_pass_of_the_level_as_it_is_opens_the_next():
    levels = built_in_levels()
    before = load_level(LEVEL.requires[0])
    for other in (
        {"synthetic": True},
        {"outcome": "abandoned"},
        {"caveats": ["changed_level"]},
        {"caveats": ["study"]},
    ):
        assert Career([run(level=before, **other)], levels).missing(LEVEL) == [before]
    assert Career([run(level=before, caveats=["slow", "retried"])], levels).missing(LEVEL) == []


def test_badges_are_earned_and_the_week_ends_with_both_exams():
    levels = built_in_levels()
    assert Career([run(synthetic=True)], levels).earned == set()
    assert "Back in the seat" not in Career([run(), run(outcome="failed", day=1)], levels).earned
    runs = [run(outcome="failed"), run(faults=[UNSAFE], day=1)]
    assert Career(runs, levels).earned == {"First day", "Back in the seat", "Keys to the truck"}
    assert WEEK in Career([*runs, run(level=load_level("rail-exam"))], levels).earned
    runs += [run(level=level, seconds=1) for level in levels]
    assert all(badge.earned for badge in Career(runs, levels).badges())
