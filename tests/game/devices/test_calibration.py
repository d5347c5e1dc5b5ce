import tomllib

import pytest
import tomli_w

from cabtime_game.devices import Bindings
from cabtime_game.devices.bindings import Binding, Layout
from cabtime_game.devices.calibration import SETTLING, Capture, Editor
from cabtime_game.devices.presets import EXTREME_3D, G29, GAMEPAD
from cabtime_game.settings import SettingsFile
from tests.game.devices.virtual import Virtual

PEDAL = Binding(input="axis 1", rest=1.0, full=-1.0)


def captured(devices, lever, axis, path):
    capture = Capture()
    for step, raw in enumerate(path):
        lever.move(axis, raw)
        lever.move(1 - axis, 0.05 * (step % 2))  # Another axis trembles throughout.
        devices.poll()
        assert not capture.watch(devices.plugged, step * 0.1)
    return capture.watch(devices.plugged, len(path) * 0.1 + SETTLING)[1]


@pytest.mark.parametrize(
    ("path", "rest", "full"),
    [
        pytest.param((1, 0, -1, 0, 1), 1, -1, id="a pedal that falls"),
        pytest.param((-0.8, 0, 0.6, -0.8), -0.8, 0.6, id="a worn pedal that rises"),
        pytest.param((0, 0.9, 0, -1, 1), 1, -1, id="a pedal that reads 0 until it first moves"),
        pytest.param((0, -0.3, -0.6, 0.05), 0, -0.6, id="a wheel turned part of its way, and roughly back"),
        pytest.param((0.1, 0.5, 1), 0.1, 1, id="a lever that stays"),
    ],
)
def test_moving_an_axis_finds_its_ends(devices, path, rest, full):
    assert captured(devices, Virtual("lever"), 0, path) == Binding(input="axis 0", rest=rest, full=full)


def test_the_press_that_asks_for_a_binding_is_not_taken_for_the_answer(devices):
    lever, capture, answers = Virtual("lever"), Capture(), []
    devices.poll()
    for button in (0, 3):
        lever.tap(button)
        devices.poll()
        answers.append(capture.watch(devices.plugged, 0))
    assert answers == [None, (devices.plugged[0], Binding(input="button 3"))]


def positions(layout, raw):
    return {name: round(binding.position(raw), 2) for name, binding in layout.forklift.items()}


def test_combined_pedals_share_an_axis_and_invert_together():
    layout = Editor(Layout(), "forklift", "accelerate").bind(PEDAL)
    assert positions(layout, 0) == {"accelerate": 0.49}
    assert positions(Editor(layout, "forklift", "accelerate").invert(), 1) == {"accelerate": 1}
    combined = Editor(layout, "forklift", "accelerate").combine(True)
    assert [positions(combined, raw) for raw in (-1, 0.03, 1)] == [
        {"accelerate": 1, "brake": 0},
        {"accelerate": 0, "brake": 0},
        {"accelerate": 0, "brake": 1},
    ]
    assert positions(Editor(combined, "forklift", "brake").invert(), -1) == {"accelerate": 0, "brake": 1}
    assert positions(Editor(combined, "forklift", "brake").adjust(dead_zone=0.25), -0.2)["accelerate"] == 0
    assert Editor(combined, "forklift", "accelerate").combine(False) == layout


def test_an_input_does_one_thing_at_a_time():
    layout = Editor(G29.layout, "forklift", "horn").bind(G29.layout.forklift["forward"])
    assert "forward" not in layout.forklift
    layout = Editor(G29.layout, "game", "view").bind(G29.layout.game["accept"])
    assert layout.game["view"] == layout.game["accept"]


def test_each_half_of_an_axis_keeps_its_own_end():
    layout = Editor(Layout(), "forklift", "lift").bind(Binding(input="axis 0", full=0.9))
    layout = Editor(layout, "forklift", "lower").bind(Binding(input="axis 0", full=-0.6))
    assert (layout.forklift["lift"].full, layout.forklift["lower"].full) == (0.9, -0.6)


def test_binding_one_trigger_or_pedal_leaves_the_other_alone():
    for name in ("righttrigger", "lefty"):
        layout = Editor(GAMEPAD.layout, "forklift", "accelerate").bind(Binding(input=name))
        assert layout.forklift["brake"] == GAMEPAD.layout.forklift["brake"]
    assert list(Editor(Layout(), "rail", "power_lever").bind(Binding(input="righttrigger")).rail) == ["power_lever"]


def test_a_reverser_has_an_action_at_each_end():
    layout = Editor(Layout(), "rail", "forward").bind(Binding(input="axis 0"))
    assert list(Editor(layout, "rail", "reverse").bind(Binding(input="axis 0", full=-1.0)).rail) == [
        "forward",
        "reverse",
    ]


def test_bindings_survive_the_settings_file():
    layouts = {"Pad": GAMEPAD.layout, 'Wheel "2.0" é': G29.layout, "Stick": EXTREME_3D.layout, "Cleared": Layout()}
    bindings = Bindings(rumble=0.0, layouts=layouts)
    text = tomli_w.dumps(bindings.model_dump(mode="json", exclude_defaults=True, exclude_none=True))
    assert Bindings.model_validate(tomllib.loads(text)) == bindings


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('acelerate = { input = "axis 1" }', "accelerate"),
        ('lift = { input = "axle 1" }', "there is no input 'axle 1'"),
        ('lift = { input = "axis 1", rest = 1 }', "is the same as at rest"),
        ('lift = { input = "axis 1", dead_zone = 1 }', "dead_zone"),
    ],
)
def test_a_faulty_binding_is_named(home, line, complaint):
    home.mkdir()
    (home / "settings.toml").write_text(f"[devices.layouts.Wheel.forklift]\n{line}\n")
    settings = SettingsFile()
    assert "settings.toml" in settings.problem and complaint in settings.problem
    assert settings.values.devices == Bindings()
