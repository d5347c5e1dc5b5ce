import copy
import math

import numpy as np
import pytest

import cabtime
from cabtime import CabtimeError, InputError, Simulation
from cabtime.verification import verify
from cabtime_core.forklift import WHEELS
from cabtime_core.units import GRAVITY
from cabtime_levels.catalogue import LIBRARY, load_level
from cabtime_sim.engine import bullet
from cabtime_telemetry.records import Records

GO = {"parking_brake": 0, "direction": 1, "throttle": 1}


@pytest.fixture(scope="module")
def truck():
    with Simulation(machine="four-wheel-20") as sim:
        yield sim


@pytest.mark.parametrize(
    ("misuse", "told"),
    [
        (lambda sim: sim.read("sped_m_s"), "Did you mean 'speed_m_s'"),
        (lambda sim: sim.channels["lift_height"], "there is no channel"),
        (lambda sim: sim.set_controls(trottle=1), "Did you mean 'throttle'"),
        (lambda sim: sim.set_controls(horn=1, throttle=1.01), "Keep it from 0 to 1"),
        (lambda sim: sim.set_controls(steer=math.nan), "finite number"),
        (lambda sim: sim.set_controls(steer="1"), "finite number"),
        (lambda sim: sim.set_controls(steer=10**400), "finite number"),
        (lambda sim: sim.set_controls(direction=0.4), "the nearest is 0"),
        (lambda sim: sim.set_controls(fault_blowout=1), r"set_fault\('blowout'\)"),
        (lambda sim: sim.set_controls("throttle"), "Give a dict"),
        (lambda sim: sim.set_fault("blow_out"), "Did you mean 'blowout'"),
        (lambda sim: sim.set_fault("blowout", "no"), "not allowed"),
        (lambda sim: sim.set_driver("dmeo"), "Did you mean 'demo'"),
        (lambda sim: sim.set_driver({"throttle": 1}), "cannot drive"),
        (lambda sim: sim.step(0.0001), "less than one step"),
        (lambda sim: sim.step(-1), "less than one step"),
        (lambda sim: sim.step(math.inf), "finite number"),
        (lambda sim: sim.step_to(-1), "in the past"),
        (lambda sim: sim.run(5), "use step_to"),
        (lambda sim: sim.parameters["drive.top_speed"], "Did you mean 'drive.top_speed_kmh'"),
    ],
)
def test_misuse_is_refused_and_changes_nothing(truck, misuse, told):
    with pytest.raises(InputError, match=told):
        misuse(truck)
    assert truck.time_s == 0
    assert all(truck.read(name) == control.initial for name, control in truck.controls.items())


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({"level": None}, "Name a level, a machine, or both"),
        ({"level": "yrad"}, "Did you mean 'yard'"),
        ({"level": 3}, "a built-in name, or a path"),
        ({"machine": "metro-car"}, "not the kind"),
        ({"seed": -1}, "whole number"),
        ({"seed": 1.5}, "whole number"),
        ({"parameters": ["drive.top_speed_kmh=9"]}, "Give a dict"),
        ({"parameters": {"top_speed_kmh": 9}}, "Did you mean 'drive.top_speed_kmh'"),
        ({"parameters": {"world.friction": 0.5}}, "Did you mean 'level.world.friction'"),
        ({"parameters": {"drive.top_speed_kmh": math.nan}}, "^parameters: drive.top_speed_kmh: nan is not allowed"),
        ({"parameters": {"level.world.friction": 3}}, "^parameters: level.world.friction: 3 is not allowed"),
    ],
)
def test_bad_arguments_are_refused(arguments, told):
    with pytest.raises(InputError, match=told):
        Simulation(**{"level": "yard"} | arguments)


def test_only_the_public_names_are_offered(truck):
    assert dir(cabtime) == cabtime.__all__
    assert all(getattr(cabtime, name) for name in cabtime.__all__)
    with pytest.raises(AttributeError, match="It offers"):
        cabtime.Simulator  # noqa: B018
    with pytest.raises(AttributeError):
        truck.driver = "demo"
    with pytest.raises(TypeError):
        truck.parameters["drive.top_speed_kmh"] = 9
    with pytest.raises(TypeError):
        copy.copy(truck)


def test_settled_wheels_carry_the_mass_that_a_parameter_adds(truck):
    def weigh(**arguments):
        with Simulation(machine="four-wheel-20", **arguments) as sim:
            sim.settle()
            return sum(sim.read(f"{wheel}_load_n") for wheel in WHEELS) / GRAVITY

    key = next(key for key in truck.parameters if key.startswith("chassis.") and key.endswith("mass_kg"))
    assert weigh(parameters={key: np.int64(truck.parameters[key] + 300)}) - weigh() == pytest.approx(300, abs=3)


@pytest.mark.parametrize("level", ["proving-ground", "signals"])
def test_every_listed_parameter_can_be_set(level):
    from cabtime.parameters import parameters_of, with_parameters

    listed = parameters_of(loaded := load_level(level))
    assert parameters_of(with_parameters(loaded, listed, "test")) == listed


def test_a_parameter_can_lie_inside_a_file_that_another_names():
    parameters = {"level.world.track.segments.curve.radius_m": 444, "level.world.track": "test-curve"}
    with Simulation(machine=LIBRARY.find("machine", "bogie"), parameters=parameters) as sim:
        assert sim.parameters["level.world.track.segments.curve.radius_m"] == 444


@pytest.mark.slow
def test_interleaved_simulations_give_what_each_gives_alone():
    makers = [
        lambda: Simulation("yard", driver=lambda sim: GO | {"lift": 0.5}),
        lambda: Simulation("test-track", seed=1),
        lambda: Simulation(machine="diesel-30", driver=lambda sim: GO | {"steer": math.sin(sim.time_s)}),
        lambda: Simulation("test-track", machine="bogie", seed=2),
        lambda: Simulation(machine="freight", driver=lambda sim: {"power": 1}),
    ]
    alone = []
    for make in makers:
        with make() as sim:
            sim.step(1.5)
        alone.append(sim.table())
    together, random = [make() for make in makers], np.random.default_rng(0)
    while running := [sim for sim in together if sim.time_s < 1.5]:
        sim = running[random.integers(len(running))]
        sim.step_to(min(sim.time_s + random.integers(1, 40) / 1000, 1.5))
        assert math.isfinite(sim.read("speed_m_s"))
        if sim.time_s == 1.5:
            sim.close()
            together.append(makers[1]())  # It takes over the closed one's engine.
            together[-1].step(0.01)
            sim.close()
            together.pop().step(0.01)
    assert [sim.table().equals(table) for sim, table in zip(together, alone, strict=True)] == [True] * len(makers)
    assert all(len(table) == 151 for table in alone)
    assert all(table["speed_m_s"][-1].as_py() > 0 for table in alone[:4])


def test_reading_gives_the_present_even_between_samples_and_after_closing():
    with Simulation(machine="bogie", parameters={"level.world.start_speed_kmh": 36}, keep="distance_m") as sim:
        start = sim.read("distance_m")
        sim.set_controls(horn=np.True_)
        sim.set_fault("stuck_brake")
        sim.set_fault("stuck_brake", False)
        assert (sim.read("horn"), sim.read("fault_stuck_brake")) == (1, 0)
        early = sim.table()
        sim.step(0.025)
    assert sim.read("distance_m") - start == pytest.approx(0.25, abs=1e-3)
    assert (len(early), sim.table()["time_s"].to_pylist()) == (1, [0, 0.01, 0.02])
    with pytest.raises(CabtimeError, match="closed"):
        sim.step()


def test_a_level_ends_and_tells_its_events():
    with Simulation("test-track", machine="bogie", parameters={"level.goals.1.distance_m": 90}) as sim:
        assert (sim.step(0.1), sim.outcome) == ([], None)
        (event,) = sim.step(100)
        assert (event.rule, sim.events, sim.score, sim.outcome) == ("reach", (event,), 10, "passed")
        assert sim.time_s == event.time_s == pytest.approx(10 / (60 / 3.6), abs=0.02)
        assert sim.table()["score"].to_pylist()[-2:] == [0, 10]
        for go_on in (sim.step, sim.run, lambda: sim.set_controls(horn=1)):
            with pytest.raises(CabtimeError, match="over: passed"):
                go_on()


def test_a_wait_that_runs_out_is_an_error():
    with Simulation("test-track", machine="bogie") as sim, pytest.raises(CabtimeError, match=r"within 1\.2 s"):
        sim.settle(1.2)
    assert sim.time_s == 1.2


def test_a_drivers_mistake_leaves_the_run_fit_to_go_on():
    with Simulation(machine="bogie") as sim:
        for driver, error in [
            (lambda sim: {"power": 2}, InputError),
            (lambda sim: 1, InputError),
            (lambda sim: sim.step(), CabtimeError),
            (lambda sim: sim.close(), CabtimeError),
            (lambda sim: 1 / 0, ZeroDivisionError),
        ]:
            sim.set_driver(driver)
            with pytest.raises(error):
                sim.step()
        times = []
        sim.set_driver(lambda sim: times.append(sim.time_s))
        sim.step(0.03)
    assert times == [0, 0.01, 0.02]


def test_a_forgotten_or_refused_simulation_frees_its_engine():
    def first_free_engine():
        bullet.disconnect(client := bullet.connect(bullet.DIRECT))
        return client

    free = first_free_engine()
    Simulation(machine="study-20", driver=lambda sim: GO).step()
    with pytest.raises(InputError, match="Did you mean 'speed_m_s'"):
        Simulation(machine="study-20", keep=["speed"])
    assert first_free_engine() == free


@pytest.mark.slow
def test_a_recorded_run_is_synthetic_and_verifies():
    with Simulation(machine="study-20", parameters={"drive.top_speed_kmh": 9}, record=True) as sim:
        sim.step(0.013)
        sim.set_controls(GO)
        sim.set_fault("blowout")
        sim.step_to(0.5)
    records = Records()
    assert [(run.run_id, run.synthetic, run.sim_seconds) for run in records.runs()] == [(sim.run_id, True, 0.5)]
    assert verify(records.log(sim.run_id)).matches
