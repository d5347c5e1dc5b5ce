"""`cabtime lab`. Each command imports its rig when it runs, so that `--help` stays fast."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cabtime.lab.options import Friction, Json, Machine, Plot, Settings, within

app = typer.Typer(help="Test rigs: measure the models that the game drives.", no_args_is_help=True)

Radius = Annotated[float, within(100, 1400, "The wheels' radius")]
Speed = Annotated[float, within(1, 500, "Running speed")]


@app.command()
def contact(
    wheel: Annotated[str, typer.Argument(help="cone, s1002, or a profile file.")],
    rail: Annotated[str, typer.Argument(help="60e1, 60e2, 54e1, 49e1, or a profile file.")],
    gauge_mm: Annotated[float, within(380, 3000, "Between the rails, 14 mm below their tops")] = 1435,
    back_to_back_mm: Annotated[float, within(300, 3000, "Between the flanges' backs")] = 1360,
    radius_mm: Radius = 460,
    inclination: Annotated[str, typer.Option(help="Added to the rail's own: 1:40, 40 or 0.025.")] = "0",
    load_n: Annotated[float | None, within(100, 1e6, "Load each wheel, roll the wheelset, and give forces")] = None,
    yaw_mrad_per_mm: Annotated[float, within(-5, 5, "Yaw towards the flanging side, for each mm of shift")] = 0,
    friction: Friction = 0.3,
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Shift a wheelset to the right across its rails: rolling radii, contact angles and conicity."""
    from cabtime.lab import contact as rig

    pair = rig.Pair.of(wheel, rail, gauge_mm, back_to_back_mm, radius_mm, rig.parse_inclination(inclination))
    rig.sweep(pair, load_n or 0.0, yaw_mrad_per_mm, friction).show(as_json, plot)


@app.command()
def hertz(
    along_per_mm: Annotated[float, within(1e-6, 1, "A in the gap A·x² + B·y²")],
    across_per_mm: Annotated[float, within(1e-6, 1, "B")],
    load_n: Annotated[float, within(1e-3, 1e7, "Normal force")],
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Press steel on steel: the contact ellipse, the approach and the peak pressure."""
    from cabtime.lab import creep as rig

    rig.press(along_per_mm, across_per_mm, load_n).show(as_json, plot)


@app.command()
def creep(
    csv: Annotated[Path, typer.Argument(help="Columns a_mm, b_mm, creep_x, creep_y and spin_rad_mm.")],
    load_n: Annotated[float, within(1e-3, 1e7, "Normal force")],
    friction: Annotated[float, within(0.001, 2, "Coefficient of friction")],
    theory: Annotated[Literal["fastsim", "kalker"], typer.Option(help="As a machine's `creep`.")] = "fastsim",
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Creep forces for each row of a table of ellipses and creepages."""
    from cabtime.lab import creep as rig

    rig.roll(csv, load_n, friction, theory).show(as_json, plot)


@app.command()
def wheelset(
    conicity: Annotated[float, within(0.002, 0.4, "The treads' slope")] = 0.05,
    radius_mm: Radius = 460,
    contact_spacing_mm: Annotated[float, within(500, 3000, "Between the two contact points")] = 1500,
    speed_kmh: Speed = 20,
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Roll a free coned wheelset along perfect track: the wavelength of its hunting."""
    from cabtime.lab import hunting as rig

    rig.wavelength(conicity, radius_mm, contact_spacing_mm, speed_kmh).show(as_json, plot)


@app.command()
def critical_speed(machine: Machine, settings: Settings = None, as_json: Json = False, plot: Plot = None) -> None:
    """The speed above which a small disturbance grows, by running and by the linearised model."""
    from cabtime.lab import bench, hunting

    hunting.critical_speed(bench.load_in_3d(machine, settings)).show(as_json, plot)


@app.command()
def ride(
    machine: Machine,
    speed_kmh: Speed = 160,
    distance_km: Annotated[float, within(0.1, 100, "Length of the rough track")] = 20,
    quality: Annotated[Literal["good", "bad"], typer.Option(help="The track's irregularities.")] = "good",
    settings: Settings = None,
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Run along rough straight track, then along perfect track, on which any motion that is left is hunting."""
    from cabtime.lab import bench, hunting

    hunting.ride(bench.load_in_3d(machine, settings), speed_kmh, distance_km, quality).show(as_json, plot)


@app.command()
def flange_climb(
    machine: Machine = "wheelset",
    yaw_mrad: Annotated[float, within(-50, 100, "The angle of attack that is held")] = 50,
    friction: Friction = 0.3,
    settings: Settings = None,
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Push a machine's leading wheelset, alone, sideways until it climbs: its L/V beside Nadal's."""
    from cabtime.lab import bench, climbing

    climbing.climb(bench.load_in_3d(machine, settings), yaw_mrad, friction).show(as_json, plot)


@app.command()
def derailment(
    machine: Machine,
    curve_radius_m: Annotated[float, within(25, 10_000, "The curve's radius")],
    cant_mm: Annotated[float, within(-300, 300, "The outer rail's height above the inner")] = 0,
    friction: Friction = 0.3,
    settings: Settings = None,
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Take a perfect curve faster and faster: the speed at which the machine derails, and how."""
    from cabtime.lab import bench, curving

    curving.derailment(bench.load_in_3d(machine, settings), curve_radius_m, cant_mm, friction).show(as_json, plot)


@app.command()
def gauging(
    machine: Machine,
    curve_radius_m: Annotated[
        float | None, within(50, 10_000, "A curve to the left, in place of straight track")
    ] = None,
    speed_kmh: Speed = 10,
    settings: Settings = None,
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Pass through gates: the room that the bodies sweep to the left, to the right and above."""
    from cabtime.lab import bench, gauging

    gauging.sweep(bench.load_in_3d(machine, settings), curve_radius_m, speed_kmh).show(as_json, plot)


@app.command()
def leaf_spring(
    machine: Machine = "leaf-wagon",
    frequency_hz: Annotated[float, within(0.01, 50, "Only the viscous model depends on it")] = 2,
    settings: Settings = None,
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Work a leaf spring up and down about its static load: its loops, rate and friction, by amplitude."""
    from cabtime.lab import bench, leaf

    leaf.loops(bench.load_in_3d(machine, settings), frequency_hz).show(as_json, plot)


@app.command()
def running_time(
    path: Annotated[Path, typer.Argument(help="A railtoolkit running path, or a TTOBench track.")],
    train: Annotated[Path, typer.Argument(help="railtoolkit rolling stock.")],
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Drive a train over a line as fast as its limits allow, from a stand to a stand."""
    from cabtime.lab import running_time as rig

    rig.fastest_run(path, train).show(as_json, plot)


@app.command()
def long_train(
    folder: Annotated[Path, typer.Argument(help="Holds the benchmark's setup.json and its tables.")],
    train: Annotated[str, typer.Option(help="One of the set-up's trains.")] = "1",
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Run a train of the international benchmark of longitudinal dynamics: speeds and coupler forces."""
    from cabtime.lab import long_train as rig

    rig.run_benchmark(folder, train).show(as_json, plot)


@app.command()
def air_brake(machine: Machine, settings: Settings = None, as_json: Json = False, plot: Plot = None) -> None:
    """Apply and release at a stand: each kind of cylinder's times, and the delay to the last vehicle."""
    from cabtime.lab import bench, braking

    braking.timings(bench.load_train(machine, settings)).show(as_json, plot)


@app.command()
def stopping(
    machine: Machine,
    speed_kmh: Speed = 80,
    emergency: Annotated[bool, typer.Option(help="In place of a full service application.")] = False,
    friction: Friction = 0.3,
    settings: Settings = None,
    as_json: Json = False,
    plot: Plot = None,
) -> None:
    """Brake a train to a stand on the level: the distance and the time."""
    from cabtime.lab import bench, braking

    braking.stop(bench.load_train(machine, settings), speed_kmh, emergency, friction).show(as_json, plot)
