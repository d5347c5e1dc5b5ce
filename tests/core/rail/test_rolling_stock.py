import pytest

import cabtime_assets
from cabtime_core.documents import Library
from cabtime_core.errors import InputError
from cabtime_core.rail.train import Train
from tests.support.rolling_stock import PATH, STOCK

G = 9.81
COEFFICIENTS = "\n    base_resistance: 2\n    rolling_resistance: 1\n    air_resistance: 5"

NEWER = """
schema_version: "2024.07"
trains: [{id: 7, formation: [engine, car, car], loading_factor: [1, 0.5, 1]}]
vehicles:
  - id: engine
    vehicle_type: traction_unit
    length: 19
    mass: 80
    resistance: {rotation_mass: 1.2, base_resistance: 2.5}
    traction: {tractive_effort: [{speed: 0, force: 250}, {speed: 160, force: 90}]}
    brakes: {deceleration: -0.6}
  - {id: car, vehicle_type: passenger, length: 26, mass: 40, load_limit: 10}
"""


@pytest.fixture
def read(tmp_path):
    def train(text, encoding="utf-8"):
        (tmp_path / "stock.yaml").write_text(text, encoding)
        return Library(cabtime_assets.SHELVES, tmp_path).load(Train, "machine", "stock.yaml")

    return train


def resistance(vehicle, kmh):
    speed = kmh / 3.6
    rolling = vehicle.rolling_resistance * vehicle.mass_kg * G
    return rolling + vehicle.linear_drag_n_s_m * speed + 0.6 * vehicle.drag_area_m2 * speed**2


def inertia(train):
    return sum(vehicle.mass_kg + vehicle.rotating_mass_kg for vehicle in train.lineup)


def test_a_train_is_laden_and_turns_the_mean_rotating_mass(read):
    train = read(STOCK)
    assert (train.title, train.mass_kg, train.top_speed_kmh) == ("Short goods", pytest.approx(100_000), 80)
    assert inertia(train) == pytest.approx(100_000 * (1.3 * 60 + 1.1 * 20) / 80)
    assert (train.starting_effort_kn, train.is_diesel, train.length_m) == (100, True, 39.5)


@pytest.mark.parametrize("kmh", [0, 30, 120])
@pytest.mark.parametrize("kind", ["freight", "passenger"])
def test_resistance_is_that_of_the_formats_formulas(read, kind, kmh):
    text = STOCK.replace("mass: 60", "mass: 60" + COEFFICIENTS).replace("mass: 20", "mass: 20" + COEFFICIENTS)
    engine, van = read(text.replace("freight", kind)).lineup
    windy = ((kmh + 15) / 100) ** 2
    assert resistance(engine, kmh) == pytest.approx(G * (2 * 40 + 1 * 20 + 5 * 60 * windy))
    permille = 2 + 5 * (kmh / 100) ** 2 if kind == "freight" else 2 + kmh / 100 + 5 * windy
    assert resistance(van, kmh) == pytest.approx(G * 40 * permille)


def test_only_the_required_keys_are_needed(read):
    train = read("trains: [{formation: [a]}]\nvehicles: [{id: a, vehicle_type: multiple unit, length: 8, mass: 20}]")
    assert train.starting_effort_kn == pytest.approx(0.2 * 20 * G)
    assert inertia(train) == pytest.approx(1.09 * 20_000)


def test_a_key_without_a_value_is_as_good_as_absent(read):
    assert read(STOCK.replace("load_limit: 20", "load_limit:")).mass_kg == pytest.approx(80_000)


def test_the_newer_schema_is_read(read):
    train = read(NEWER)
    assert [vehicle.mass_kg for vehicle in train.lineup] == pytest.approx([80_000, 45_000, 50_000])
    assert train.motors[0].curves == (((0, 250), (160, 90)),)
    assert resistance(train.lineup[0], 50) == pytest.approx(2.5 * 80 * G)
    assert train.service_deceleration > 0.6


def test_a_simplified_train_has_its_acceleration(read):
    simplified = "{speed_limit: 120, length: 150, acceleration: 0.7, deceleration: -0.5}"
    train = read(f"trains: [{{id: a, simplified_characteristics: {simplified}}}]")
    assert train.starting_effort_kn * 1000 / inertia(train) == pytest.approx(0.7)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_like_a_clean_one(read, encoding):
    assert read(STOCK.replace("\n", "\r\n"), encoding) == read(STOCK)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[engine, van]", "[engine, vann]", r"line 8, trains\[1\].formation\[2\]: there is no vehicle 'vann'.*'van'"),
        ("[engine, van]", "[van]", "nothing drives the train"),
        ("[engine, van]", "[engine" + ", van" * 300 + "]", "limit of 300"),
        ("id: van", "id: engine", r"vehicles\[2\].id: two vehicles are called"),
        ("mass: 60", "mass: 60000", r"line 15, vehicles\[1\].mass"),
        ("mass_traction: 40", "mass_traction: 400", "more than the vehicle weighs"),
        ("vehicle_type: freight", "vehicle_type: fright", "Did you mean 'freight'"),
        ("    length: 25\n", "", r"vehicles\[2\].length: is missing"),
        ("trains:", "trams:", "trains: is missing"),
        (STOCK, PATH, "does not describe a train"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_told_with_its_place(read, old, new, message):
    with pytest.raises(InputError, match=message):
        read(STOCK.replace(old, new))
