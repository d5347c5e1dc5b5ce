import json

import pytest

import cabtime_assets
from cabtime_core.documents import Library
from cabtime_core.errors import InputError
from cabtime_core.overrides import override
from cabtime_core.rail.profiles import WheelProfile
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.train import Train

LIBRARY = Library(cabtime_assets.SHELVES)


def stored(description):
    return json.loads(json.dumps(description.model_dump(mode="json")))


@pytest.mark.parametrize("name", LIBRARY.names("track"))
def test_every_track_stands_alone(name):
    railway = LIBRARY.check(Railway, {"track": name}, "test")
    assert Railway.model_validate(stored(railway)) == railway


def test_a_train_outlives_its_profiles_file(tmp_path):
    points = WheelProfile(shape="s1002").outline()[::5]
    (tmp_path / "worn.txt").write_text("\n".join(f"{y} {z}" for y, z in points))
    text = LIBRARY.find("machine", "bogie").read_text().replace('"cone"', '"worn.txt"')
    (tmp_path / "mine.toml").write_text(text)
    train = LIBRARY.load(Train, "machine", str(tmp_path / "mine.toml"))
    (tmp_path / "worn.txt").unlink()
    assert Train.model_validate(stored(train)) == train
    assert train.lineup[0].wheelset.profile.source == "worn.txt"


def test_a_stored_train_can_name_no_file():
    table = stored(LIBRARY.load(Train, "machine", "bogie"))
    table["vehicles"]["bogie"]["wheelset"]["profile"] = "worn.txt"
    with pytest.raises(ValueError, match="a file cannot be named here"):
        Train.model_validate(table)


@pytest.mark.parametrize("name", ["emu", "intercity", "freight", "heavy-freight"])
def test_a_whole_train_stands_alone(name):
    train = LIBRARY.load(Train, "machine", name)
    assert Train.model_validate(stored(train)) == train


def test_the_metro_has_simpsons_sizes():
    metro = LIBRARY.load(Train, "machine", "metro")
    assert [vehicle.mass_kg for vehicle in metro.lineup] == [32_000, 29_000, 32_000]
    places = {part.name: part.behind_m for part in metro.parts}
    assert (metro.parts[0].name, len(places)) == ("body_1", 21)
    assert places["bogie_2"] - places["bogie_1"] == pytest.approx(11.1)
    assert places["wheelset_2"] - places["wheelset_1"] == pytest.approx(2.2)
    assert places["body_3"] + 17.4 / 2 == pytest.approx(metro.length_m) == 3 * 17.4 + 2 * 0.52


def test_the_test_curves_radius_is_one_key():
    table = stored(LIBRARY.check(Railway, {"track": "test-curve"}, "test"))
    override(table, "track.segments.curve.radius_m=75")
    assert Railway.model_validate(table).track.segments[-1].radius_m == 75


@pytest.mark.parametrize(
    ("name", "setting", "message"),
    [
        ("metro", 'consist=["motor", "traler"]', r"consist\[2\].*Did you mean 'trailer'"),
        ("freight", 'consist=["diesel", {vehicle="bx", count=9}]', r"consist\[2\].*Did you mean 'box'"),
        ("freight", 'consist=["diesel", {vehicle="box", count=300}]', "has 301 vehicles"),
        ("freight", "coupler=knucle", "Did you mean 'knuckle'"),
        ("freight", "coupler.gear.unloading_kn=[0, 8, 600]", r"unloading_kn\[3\]: gives back more than it took"),
        ("heavy-freight", 'consist=[{vehicle="hopper", count=65, model="3d"}]', "more than 64 vehicles are 3D"),
        ("heavy-freight", "vehicles.hopper.brake.holding=0.5", "holding: needs a brake that can be eased"),
        ("tank-wagon", "vehicles.tank.tank.liquid_kg=60000", "liquid_kg: is not less than the body's mass"),
        ("diesel", "vehicles.diesel.traction.curves=[[[9, 1], [5, 1]]]", "its speeds do not rise"),
        ("bogie", "model=1d", "has no body"),
        ("bogie", 'consist=["bogie", "bogie"]', "has no body to couple"),
        ("metro-car", "vehicles.motor.body.support_spacing_m=17", "the wheels stand beyond the body"),
        ("leaf-wagon", "vehicles.wagon.leaf.force_kn=[0, 50, 40, 125, 260]", "force_kn: does not rise"),
    ],
)
def test_a_machine_that_cannot_be_built_is_refused(name, setting, message):
    table = stored(LIBRARY.load(Train, "machine", name))
    override(table, setting)
    with pytest.raises(InputError, match=message):
        LIBRARY.check(Train, table, "--set")


def test_a_machine_made_of_itself_is_refused(tmp_path):
    text = 'format = 1\nkind = "rail"\ntitle = ""\neye_m = [0, 0, 1]\nconsist = ["a"]\nvehicles.a = "loop.toml"'
    (tmp_path / "loop.toml").write_text(text)
    with pytest.raises(InputError, match="made of itself"):
        LIBRARY.load(Train, "machine", str(tmp_path / "loop.toml"))


def test_a_station_beyond_the_track_is_refused():
    with pytest.raises(InputError, match=r"stations\[1\].stop_m: is beyond the end"):
        LIBRARY.check(Railway, {"track": "metro-line", "stations": [{"name": "Far", "stop_m": 5000}]}, "test")
