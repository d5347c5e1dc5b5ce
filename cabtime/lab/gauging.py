"""The rig for gauging: three gates, each close on one side only, tell how far the bodies reach that way."""

from cabtime.lab import bench
from cabtime.lab.report import Chart, Report
from cabtime_core.errors import InputError
from cabtime_core.rail.train import Train
from cabtime_core.units import MM

# A gate stands this far [m] outside a body on the straight, and its other sides this far away.
MARGIN, FAR = 0.5, 10.0
TRANSITION = 40.0  # m


def sweep(train: Train, radius: float | None, speed_kmh: float) -> Report:
    bodies = [vehicle.body for vehicle in train.lineup if vehicle.body]
    if not bodies:
        raise InputError(train.id, "", "has no body to gauge", "Name a machine such as 'metro-car'.")
    half = max(body.size_m[1] for body in bodies) / 2
    top = max(body.underside_m + body.size_m[2] for body in bodies)
    # Each side's gate: how far it stands from the track, and its left, right and top.
    sides = {
        "left_mm": (half + MARGIN, (half + MARGIN, -FAR, FAR)),
        "right_mm": (half + MARGIN, (FAR, -half - MARGIN, FAR)),
        "top_mm": (top + MARGIN, (FAR, -FAR, top + MARGIN)),
    }
    pitch = train.length_m + 4
    first = bench.start_of(train) + TRANSITION + pitch
    gates = [
        {"at_m": first + index * pitch, "outline_m": [(left, -FAR), (left, roof), (right, roof), (right, -FAR)]}
        for index, (_, (left, right, roof)) in enumerate(sides.values())
    ]
    length = 4 * pitch + bench.RUN_OFF
    curve = [{"kind": "transition", "length_m": TRANSITION}, {"kind": "arc", "length_m": length, "radius_m": radius}]
    segments = curve if radius else [bench.straight(TRANSITION + length)]
    run = bench.run(train, bench.railway_for(train, segments, speed_kmh, gates=gates))
    if run["distance_m"][-1] < first + 3 * pitch - 2:
        raise InputError("--speed-kmh", "", "the machine does not get through the curve", "Go slower, or ease it.")

    figures, series = {}, {}
    for index, (name, (wall, _)) in enumerate(sides.items()):
        past = run["distance_m"] - (first + index * pitch)
        passing = (past > -2) & (past < pitch - 2) & (run["gauge_clearance_m"] < 1)
        series[name] = past[passing], (wall - run["gauge_clearance_m"][passing]) / MM
        figures[name] = float(series[name][1].max())
    del series["top_mm"]
    title = f"{train.title}, gauged on " + (f"a {radius:g} m curve to the left" if radius else "the straight")
    return Report(title, figures, [Chart("Behind the front [m]", "Reach from the track's centre [mm]", series)])
