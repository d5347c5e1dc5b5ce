"""The forklift's part of `cabtime lab`. Each command imports its rig when it runs, so that `--help` stays fast."""

from typing import Annotated

import typer

from cabtime.lab.options import Json, Machine, Plot, Settings, within

app = typer.Typer()


@app.command()
def datasheet(machine: Machine, settings: Settings = None, as_json: Json = False, plot: Plot = None) -> None:
    """Measure a forklift's weight, axle loads, turning radius, speed, lift and tipping load."""
    from cabtime.lab.forklift import bench, datasheet

    datasheet.measure(bench.load_truck(machine, settings)).show(as_json, plot)


@app.command()
def tilt_table(machine: Machine, settings: Settings = None, as_json: Json = False, plot: Plot = None) -> None:
    """Tilt a forklift until it tips, in four postures: each slope beside statics and the least that is required."""
    from cabtime.lab.forklift import bench, tipping

    tipping.tilt_table(bench.load_truck(machine, settings)).show(as_json, plot)


@app.command()
def drive(machine: Machine, settings: Settings = None, as_json: Json = False, plot: Plot = None) -> None:
    """Accelerate a forklift and let it coast, empty and laden: speed, acceleration and energy."""
    from cabtime.lab.forklift import bench, driving

    driving.drive(bench.load_truck(machine, settings)).show(as_json, plot)


@app.command()
def mast(machine: Machine, settings: Settings = None, as_json: Json = False, plot: Plot = None) -> None:
    """Raise a forklift's mast, empty and laden: strokes, speeds, pressure and sway."""
    from cabtime.lab.forklift import bench, datasheet

    datasheet.mast(bench.load_truck(machine, settings)).show(as_json, plot)


@app.command()
def raised_turn(
    machine: Machine,
    radius_m: Annotated[float, within(0.5, 100, "Of the front axle's path")] = 4,
    slow_kmh: Annotated[float, within(0.5, 60, "The first speed to try")] = 3,
    fast_kmh: Annotated[float, within(0.5, 60, "The second")] = 16,
    settings: Settings = None,
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Turn a forklift with its rated load at full height and its speed reductions off: whether it tips."""
    from cabtime.lab.forklift import bench, tipping

    tipping.turn(bench.load_truck(machine, settings), radius_m, (slow_kmh, fast_kmh)).show(as_json, plot)


@app.command()
def headings(machine: Machine, settings: Settings = None, as_json: Json = False, plot: Plot = None) -> None:
    """A forklift's turning radius and braking distance on 16 headings, which should make no difference."""
    from cabtime.lab.forklift import bench, driving

    driving.headings(bench.load_truck(machine, settings)).show(as_json, plot)


@app.command()
def parking(
    machine: Machine,
    slope_percent: Annotated[float, within(1, 30, "The ramp's rise over its run")] = 15,
    settings: Settings = None,
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Drive a laden forklift up a ramp and park it: how far it creeps in a minute."""
    from cabtime.lab.forklift import bench, driving

    driving.parking(bench.load_truck(machine, settings), slope_percent / 100).show(as_json, plot)


@app.command()
def random_runs(
    machine: Machine,
    runs: Annotated[int, within(1, 10_000, "How many")] = 100,
    seconds: Annotated[float, within(1, 600, "The length of each")] = 10,
    seed: Annotated[int, within(0, 1e9, "The first run's seed")] = 0,
    settings: Settings = None,
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Drive a forklift round a pen by random controls and faults: nothing may explode or pass through a wall."""
    from cabtime.lab.forklift import bench, random_runs

    random_runs.random_runs(bench.load_truck(machine, settings), runs, seconds, seed).show(as_json, plot)
