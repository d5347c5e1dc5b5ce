"""The rigs, and what is made of their results."""

import math
import re
from concurrent.futures import Executor, Future
from contextlib import nullcontext

import pytest

from cabtime.bare import load_machine
from cabtime.lab.forklift.bench import UNASSISTED
from cabtime.lab.machines import adjusted
from cabtime.sweep import journal, worker
from cabtime.sweep.page import page, wilson
from cabtime.sweep.plan import load_plan
from cabtime.sweep.rigs import Curve, Turn
from cabtime.sweep.running import run_sweep
from cabtime.sweep.table import Table
from cabtime.sweep.worker import Result
from cabtime_core.errors import CabtimeError, InputError
from cabtime_core.units import GRAVITY, KMH

SWEEP = """
format = 1
title = "<b>$x_$</b>"
rig = "curve"
machine = "bogie"
seeds = 2
vary.rig.cant_mm = [0, 50.5, 100, 150]
vary.rig.speed_kmh = [30, 10, 20]
"""
RESULTS = {
    ".": Result("ok", "", {"derailed": False}),
    "x": Result("ok", "", {"derailed": True}),
    "?": Result("error", "<i>", {}),
}


@pytest.fixture
def file(tmp_path):
    (file := tmp_path / "trial.toml").write_text(SWEEP)
    return file


@pytest.fixture
def table(file):
    marks = "xx .. x." + ".. x. .." + ".. .. ?." + ".. .. .."
    return Table(load_plan(str(file)), [RESULTS[mark] for mark in marks.replace(" ", "")])


def test_stable_speed_ends_at_the_first_accident_or_the_first_doubt(table):
    assert [tuple(row.values()) for row in table.stable_speeds] == [
        (0, 10, 20),
        (50.5, None, 10),
        (100, 10, None),
        (150, 30, None),
    ]
    assert [row["derailment_probability"] for row in table.rows[:6]] == [1, 1, 0, 0, 0.5, 0.5]


def test_wilsons_interval_is_the_published_one():
    """Newcombe's examples (Statistics in Medicine 17, 1998)."""
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=5e-5)


@pytest.mark.slow
def test_page_loads_nothing_and_takes_no_text_for_markup(table):
    html = page(table)
    assert re.findall(r'alt="Plot: (.*?)"', html) == ["Stable speed", "Derailment probability"]
    assert set(re.findall(r'(?:src|href)="(.{5})', html)) == {"data:", "#fail"}
    assert not re.search("<(b|i|script|link)[ >]", html)


class Answering(Executor):
    def __init__(self, answer):
        self.answer = answer

    def submit(self, function, job, seed, *_):
        (future := Future()).set_result(self.answer(seed))
        return future


def test_only_what_has_changed_or_is_asked_for_runs_again(file, capsys, monkeypatch):
    monkeypatch.setattr("cabtime.sweep.running.page", lambda table: "")

    def ran(again=None):
        pool = nullcontext(Answering(lambda seed: RESULTS["?" if seed else "."]))
        return run_sweep(load_plan(str(file)), file.parent, pool, again)["ran"]

    assert [ran(), ran(), ran("failed"), ran("all")] == [24, 0, 12, 24]
    assert "has changed" not in capsys.readouterr().err
    file.write_text(SWEEP.replace("30, 10", "40, 10"))
    assert ran() == 8
    assert "has changed: 8 stored results" in capsys.readouterr().err
    monkeypatch.setattr(journal, "build", lambda: "another")
    assert ran() == 24
    assert "another version" in capsys.readouterr().err


def test_a_folder_that_is_in_use_or_holds_someones_table_is_refused(file):
    plan, theirs = load_plan(str(file)), file.with_suffix(".csv")
    theirs.write_text("mine")
    with pytest.raises(InputError, match="is in the way"):
        run_sweep(plan, file.parent, nullcontext(), None)
    assert theirs.read_text() == "mine"
    with journal.open_journal(file.with_suffix(".journal"), False), pytest.raises(InputError, match="in use"):
        run_sweep(plan, file.parent, nullcontext(), None)
    with pytest.raises(InputError, match="cannot be written"):
        run_sweep(plan, theirs, nullcontext(), None)


def test_a_worker_that_is_unfit_stops_the_sweep_and_fails_no_case(file, monkeypatch):
    job = load_plan(str(file)).cases[0].job
    with pytest.raises(CabtimeError, match="Install the same"):
        worker.attempt(job, 0, 10, "cabtime 0.0")
    monkeypatch.setattr(worker, "_PROGRAM", "import absent")
    with pytest.raises(CabtimeError, match="No module named 'absent'"):
        worker.attempt(job, 0, 10, worker.build())


@pytest.mark.slow
def test_a_car_overturns_on_the_curve_near_the_speed_that_statics_gives():
    """Its centre of gravity is 1.302 m up, and the rails 0.75 m to either side. Its springs cost it some of that."""
    rigid_kmh, car = math.sqrt(200 * GRAVITY * 0.75 / 1.302) / KMH, load_machine("metro-car")
    modes = [Curve(speed_kmh=share * rigid_kmh, arc_m=80).measure(car, 0)["mode"] for share in (0.8, 1.02)]
    assert modes == ["none", "overturn"]


@pytest.mark.slow
def test_a_raised_load_tips_a_truck_in_a_turn_that_it_takes_with_the_load_low():
    truck = adjusted(load_machine("four-wheel-20"), *UNASSISTED)
    low, high = (Turn(speed_kmh=11, load_kg=2000, lift_m=lift, radius_m=3).measure(truck, 0) for lift in (0.3, 3))
    assert (low["tipped_over"], high["tipped_over"]) == (False, True)
    assert low["entry_speed_kmh"] == pytest.approx(11, rel=0.05)
