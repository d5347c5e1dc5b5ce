import json
import math

import numpy as np
import pytest

import cabtime_assets
from cabtime_core.documents import Library
from cabtime_core.errors import InputError
from cabtime_core.rail.line import Line
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.real_lines import railway_table, read_line

LIBRARY = Library(cabtime_assets.SHELVES)

ROWS = """%YAML 1.2
---
schema: https://railtoolkit.org/schema/running-path.json
schema_version: "2022.05"
paths:
  - name: Süd
    id: 7
    characteristic_sections:
      - [ 5000, 80, 0 ]
      - [ 6e3,  80, 010 ]
      - [ 7000, 40, -2.5 ]
      - [ 8000, 40, 0 ]
"""

TABLES = """schema_version: "2024.07"
paths:
  - id: Süd
    points_of_interest: [{position: 850, id: view, measure: middle}]
    characteristic_sections:
      - {position: 0, speed: 80}
      - {position: 1000, resistance: 10, section_id: hill}
      - &slow {position: 2000, speed: 40, resistance: -2.5}
      - {<<: *slow, position: 3000}
"""


def benchmark(**changes):
    return json.dumps(
        {
            "metadata": {"id": "Süd"},
            "stops": {"unit": "km", "values": [0, 1.2, 3]},
            "speed limits": {"units": {"position": "m", "velocity": "m/s"}, "values": [[0, 200 / 9], [2000, 100 / 9]]},
            "gradients": {"units": {"position": "km", "slope": "permil"}, "values": [[0, 0], [1, 10], [2, -2.5]]},
        }
        | {key.replace("_", " "): value for key, value in changes.items()},
        indent="\t",
    )


def limits(*rows):
    return benchmark(speed_limits={"units": {"position": "m", "velocity": "km/h"}, "values": rows})


def curves(*rows):
    units = {"position": "m", "radius at start": "m", "radius at end": "m"}
    return benchmark(curvatures={"units": units, "values": rows})


def railway(path, train_length_m=100):
    return LIBRARY.check(Railway, railway_table(read_line(path), train_length_m), path)


def saved(folder, name, text, encoding="utf-8"):
    (path := folder / name).write_text(text, encoding)
    return path


COUNTING_DOWN = ROWS.replace("5000", "9000").replace("8000", "6000").replace("6e3", "8e3")


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("rows.yaml", ROWS, "utf-8"),
        ("ROWS.YML", ROWS.replace("\n", "\r\n"), "utf-16"),
        ("down.yaml", COUNTING_DOWN, "cp1252"),
        ("tables.yaml", TABLES, "utf-8-sig"),
        ("track.json", benchmark(), "utf-8-sig"),
    ],
)
def test_every_form_gives_the_same_line(tmp_path, name, text, encoding):
    world = railway(saved(tmp_path, name, text, encoding))
    assert (world.track.title, world.start_m, world.stations[-1].stop_m) == ("Süd", 1000, 4000)
    assert [(limit.from_m, round(limit.limit_kmh, 9)) for limit in world.speed_limits] == [(0, 80), (3000, 40)]
    assert Line(world.track).frames(4100).origin[0, 2] == pytest.approx(10 - 2.5, abs=0.01)


def test_a_long_train_gets_room_to_stand(tmp_path):
    assert railway(saved(tmp_path, "rows.yaml", ROWS), 2500).start_m == 3000


@pytest.mark.parametrize("straight", ["infinity", 0, math.inf])
def test_a_positive_radius_turns_right_and_a_transition_half_as_far(tmp_path, straight):
    text = curves([0, straight, straight], [900, straight, 500], [1100.4, 500, 500], [1500, straight, straight])
    track = railway(saved(tmp_path, "bend.json", text)).track
    assert track.design(np.array([4000.0]))[0][0] == pytest.approx(-(200.4 / 2 + 399.6) / 500)


BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join(['*' + old] * 9)}]\n" for old, new in zip("abcdefghi", "bcdefghij", strict=True)
)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("gap.json", limits([500, 80]), "speed limits.values[1]: there is a gap"),
        ("far.json", limits([0, 80], [3500, 60]), "speed limits.values[2]: is beyond the last stop"),
        ("order.json", limits([0, 80], [900, 60], [800, 40]), "values[3]: is not beyond the one before"),
        ("unit.json", benchmark().replace("permil", "percent"), "gradients.units.slope: 'percent' is unknown"),
        ("tight.json", curves([0, 0.5, 0.5]), "curvatures.values[1]: the radius is under 25 m"),
        ("cut.json", benchmark()[:60], "line 6: not valid JSON"),
        ("gap.yaml", TABLES.replace("0, speed: 80", "0, resistance: 1"), "line 6, paths[1].characteristic_sections[1]"),
        ("back.yaml", ROWS.replace("7000", "5500"), "line 11, paths[1].characteristic_sections[3]: the position turns"),
        ("short.yaml", ROWS.replace("40, -2.5", "40"), "line 11, paths[1].characteristic_sections[3]: does not have"),
        ("still.yaml", ROWS.replace("40, -2.5", "0, 0"), "line 11, paths[1].characteristic_sections[3]"),
        ("nan.yaml", ROWS.replace("-2.5", ".nan"), "line 11"),
        ("tab.yaml", ROWS.replace("    id", "\tid"), "line 7: cannot be read"),
        ("code.yaml", "paths: !!python/object/apply:os.getcwd []", "line 1: cannot be read"),
        ("stock.yaml", "trains: []", "does not describe a line"),
        ("empty.yaml", "", "holds no table"),
        ("bomb.yaml", BOMB, "over the limit of 500,000 values"),
        ("self.yaml", "paths: &a [*a]", "contains itself"),
        ("deep.json", "[" * 100_000, "nested over the limit"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_is_refused_with_the_place(tmp_path, name, text, said):
    with pytest.raises(InputError) as refusal:
        read_line(saved(tmp_path, name, text))
    assert name in str(refusal.value)
    assert said in str(refusal.value)


@pytest.mark.parametrize(("name", "stations"), [("CH_StGallen_Wil", 2), ("CN_Songjiazhuang_Yizhuang", 14)])
def test_a_published_line_keeps_its_stops_and_its_climb(reference, name, stations):
    path = reference / "routes" / f"{name}.json"
    table, world = json.loads(path.read_text()), railway(path)
    places, slopes = np.array(table["gradients"]["values"]).T
    climb = np.diff([*places, table["stops"]["values"][-1]]) @ slopes / 1000
    assert len(world.stations) == stations
    assert [station.stop_m - 1000 for station in world.stations] == pytest.approx(table["stops"]["values"])
    assert Line(world.track).frames(world.track.length_m).origin[0, 2] == pytest.approx(climb, abs=0.1)
