import re
from pathlib import Path

import pytest

from cabtime.checking import check_file
from cabtime.sweep.file import EXAMPLES
from cabtime.sweep.plan import SWEEPS, load_plan
from cabtime_core.errors import InputError
from tests.support.sweeps import own_files

CURVE = 'format = 1\nrig = "curve"\nmachine = "bogie"\n'
AT_SPEED = CURVE + "set.rig.speed_kmh = 50\n"
TURN = 'format = 1\nrig = "turn"\nmachine = "four-wheel-20"\n'
YARD = 'format = 1\nlevel = "yard"\n'
MANUAL = (Path(__file__).parents[3] / "docs" / "sweeps.md").read_text(encoding="utf-8")


@pytest.fixture
def plan(tmp_path):
    def load(text):
        (file := tmp_path / "trial.toml").write_text(text, encoding="utf-8")
        return load_plan(str(file))

    return load


def keys(plan):
    return [case.key for case in plan.cases]


@pytest.mark.parametrize("name", SWEEPS.names("sweep"))
def test_examples_are_sound(name):
    finding = check_file(str(EXAMPLES / f"{name}.toml"))
    assert (finding.kind, finding.problems) == ("sweep", [])


@pytest.mark.slow
@pytest.mark.parametrize("text", re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL), ids=lambda _: "")
def test_files_in_the_manual_are_sound(plan, text):
    assert len(plan(text).cases) > 1


def test_ranges_are_counted_in_decimals_and_cases_come_in_the_files_order(plan):
    cases = plan(AT_SPEED + "seeds = [7, 3]\nvary.rig.friction = { from = 0.1, to = 0.35, step = 0.1 }").cases
    assert [(case.values["rig.friction"], case.seed) for case in cases] == [
        (friction, seed) for friction in (0.1, 0.2, 0.3) for seed in (7, 3)
    ]


def test_how_a_file_is_spelt_changes_no_case(plan):
    dotted = plan(YARD + "[vary]\ndrive.top_speed_kmh = { from = 8, to = 10, step = 2 }")
    quoted = plan(YARD + 'title = "New"\ntimeout_s = 5\n[vary]\n"machine.drive.top_speed_kmh" = [8.0, 10.0, 12.0]')
    assert keys(dotted) == keys(quoted)[:2]


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("parts/truck.toml", "mass_kg = 6000", "mass_kg = 6001"),
        ("parts/line.toml", "seed = 1", "seed = 2"),
        ("parts/ours.toml", "start_m = 80", "start_m = 81"),
        ("trial.toml", "seconds = 0.3", "seconds = 0.4"),
    ],
)
def test_a_change_in_any_file_changes_every_case(tmp_path, file, old, new):
    before = load_plan(sweep := str(own_files(tmp_path, 1)))
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    assert not set(keys(before)) & set(keys(load_plan(sweep)))


def test_machines_and_files_can_be_varied_together_with_their_keys(plan, tmp_path):
    own_files(tmp_path, 1)
    varied = 'level.machine = ["bogie", "parts/truck.toml"]\nvehicles.bogie.bogie.mass_kg = [5000, 7000]\n'
    text = 'format = 1\nlevel = "test-track"\nset.level.world.track = "parts/line.toml"\n[vary]\n' + varied
    assert len(set(keys(plan(text)))) == 4


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("format = 1", "names nothing to run"),
        (CURVE + 'level = "yard"', "line 2, rig: cannot be run together"),
        (CURVE.replace("curve", "curv"), "Did you mean 'curve'"),
        (CURVE.replace("bogie", "bogey"), "line 3, machine: .* Did you mean 'bogie'"),
        (CURVE.replace("bogie", "study-20"), "line 2, rig: is for a rail machine"),
        ('format = 1\nrig = "curve"', "machine: is missing"),
        (CURVE, r"rig.speed_kmh: is missing. Add it to \[set\]"),
        (CURVE + "[vary]\nrig.speed_kmh = [50, 5000]", "line 5, rig.speed_kmh: 5000 is not allowed"),
        (CURVE + "[vary]\nrig.speed_kmh = [50, nan]", "nan is not allowed"),
        (CURVE + "[vary]\nrig.speed_kmh = [50, 50.0]", "twice"),
        (CURVE + "[vary]\nrig.speed_kmh = 50", "line 5, rig.speed_kmh: is not a list"),
        (CURVE + '[vary]\n"rig.speed_kmh" = []', "line 5, rig.speed_kmh: is not a list"),
        (CURVE + "[vary]\nrig.speed_kmh = { from = 9, to = 5, step = 1 }", "does not rise"),
        (CURVE + "[vary]\nrig.speed_kmh = { from = 5, to = 9, step = 0 }", "does not rise"),
        (CURVE + "[vary]\nrig.speed_kmh = { from = 5, to = inf, step = 1 }", "inf is not allowed"),
        (CURVE + "[vary]\nrig.speed_kmh = { from = 5, to = 9, step = 1e-300 }", "more than 5000 values"),
        (CURVE + "[vary]\nrig.speed_kmh = { from = 5, to = 9, steps = 1 }", "Did you mean 'step'"),
        (CURVE + "[vary]\nrig.speed_kmh = { from = 5, to = 9 }", "step: is missing"),
        (CURVE + "seeds = 1000\n[vary]\nrig.speed_kmh = { from = 5, to = 99, step = 1 }", "95000 cases"),
        (AT_SPEED + "vary.rig.speed_kmh = [5]", "both set and varied"),
        (AT_SPEED + "vary.rig.radius = [100]", "Did you mean 'radius_m'"),
        (AT_SPEED + "vary.wheelbase_m = [2]", "Did you mean 'vehicles.bogie.bogie.wheelbase_m'"),
        (AT_SPEED + "set.level.world.friction = 0.2", "not a key for a rig"),
        (AT_SPEED + "seeds = 0", "Give how many"),
        (AT_SPEED + "seeds = [1, 1]", "a seed twice"),
        (AT_SPEED + 'seeds = 2\nset.rig.quality = "perfect"', "nothing in this rig is left to chance"),
        (AT_SPEED + "seconds = 3", "is for a level"),
        (TURN + "vary.rig.speed_kmh = [5, 30]", "above the truck's top speed"),
        (TURN + "set.rig = { speed_kmh = 5, lift_m = 9 }", "above the top of the mast"),
        (YARD + "[vary]\ndrive.top_speed_kmh = [8, -1]", "line 4, drive.top_speed_kmh: -1 is not allowed"),
        (YARD + "vary.driver.skill = [0.1]", "only the novice"),
        (YARD + "vary.level.machine = [3]", "Give a machine's name"),
        (YARD + 'measures = ["max_speed"]', "line 3, measures.1.: .* Did you mean 'max_speed_m_s'"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_file_is_refused_before_anything_runs(plan, text, told):
    with pytest.raises(InputError, match=told):
        plan(text)
