"""The safety systems act at the rule book's figures, which are those of Sifa, AWS and ETCS."""

import pytest

from cabtime_core.rail.rule_book import AUTHORITIES, PROTECTIONS
from tests.support.railways import Cab, book, signals

pytestmark = pytest.mark.slow


def acting(sample):
    return PROTECTIONS[round(sample["protection"])]


def answer(cab):
    cab.press("call_signaller")
    return AUTHORITIES[round(cab.hold(5.2)[-1]["authority"])]


def test_vigilance_lights_sounds_and_brakes_and_the_log_keeps_both_hands():
    with Cab(speed=40, rule_book=book(vigilance=True)) as cab:
        times = [
            cab.until(lambda sample, stage=stage: sample["vigilance"] == stage, power=0.1).time_s for stage in (1, 2)
        ]
        braked = cab.until(lambda sample: acting(sample) == "vigilance")
        assert [*times, braked.time_s] == pytest.approx([30, 32.5, 35], abs=0.11)
        assert [braked[name] for name in ("power", "applied_power")] == [0.1, 0]
        assert [braked[name] for name in ("emergency_brake", "applied_emergency_brake")] == [0, 1]
        cab.press("acknowledge")
        assert acting(cab.stop()) == "vigilance"
        cab.press("acknowledge")
        assert acting(cab.sample) == "vigilance"
        cab.hold(0.1, power=0)
        cab.press("acknowledge")
        assert cab.hold(40, power=1)[-1000]["speed_m_s"] > 1


def test_a_handle_or_the_button_keeps_the_vigilance_quiet_but_a_tremor_does_not():
    with Cab(speed=60, rule_book=book(vigilance=True)) as cab:
        cab.hold(29)
        cab.hold(29, power=0.1)
        cab.press("acknowledge")
        cab.hold(29)
        assert not any(sample["vigilance"] for sample in cab.samples)
        assert cab.hold(2, power=0.11)[-1]["vigilance"]


@pytest.mark.parametrize(("after_s", "system"), [(2.5, "none"), (2.9, "signal_warning")])
def test_the_signal_warning_sounds_183_m_before_a_caution(after_s, system):
    with Cab(speed=36, rule_book=book(signal_warning=True), signals=signals(1200, 2000)) as cab:
        sounded = cab.until(lambda sample: sample["signal_warning"], world_signal_b=1)
        assert sounded["distance_m"] == pytest.approx(1200 - 183 + 0.5, abs=0.6)
        cab.hold(after_s)
        cab.press("acknowledge")
        assert (acting(cab.sample), cab.sample["signal_warning"]) == (system, 2)


def test_a_clear_signal_is_silent_and_a_temporary_limit_is_not():
    limit = {"from_m": 1750, "to_m": 1800, "limit_kmh": 20}
    with Cab(speed=72, rule_book=book(signal_warning=True), signals=signals(1200), temporary_limits=[limit]) as cab:
        assert cab.until(lambda sample: sample["signal_warning"])["distance_m"] == pytest.approx(1751 - 600, abs=1.1)


@pytest.mark.parametrize(
    ("speed", "warns", "system"),
    [(63.8, 0, "none"), (64.3, 1, "none"), (65.8, 1, "overspeed_service"), (67.8, 1, "overspeed_emergency")],
)
def test_supervision_warns_and_brakes_at_its_margins(speed, warns, system):
    with Cab(speed=speed, rule_book=book(supervision=True), speed_limits=[{"from_m": 0, "limit_kmh": 60}]) as cab:
        sample = cab.hold(0.1)[-1]
        assert (sample["overspeed_warning"], acting(sample)) == (warns, system)
        end = cab.hold(30)[-1]
    assert (end["speed_m_s"] < 0.01) == (system == "overspeed_emergency")
    assert system != "overspeed_service" or (acting(end) == "none" and end["speed_m_s"] < 60 / 3.6)


@pytest.mark.parametrize("fitted", [True, False])
def test_the_train_stop_trips_a_train_that_passes_a_red(fitted):
    with Cab(speed=36, rule_book=book(train_stop=True) if fitted else book(), signals=signals(1050)) as cab:
        end = cab.hold(25, world_signal_a=1)[-1]
    assert (end["signals_passed_at_stop"], end["speed_m_s"] < 0.01) == (1, fitted)


def test_authority_is_for_a_failed_signal_and_holds_the_speed_down_to_the_next():
    with Cab(rule_book=book(train_stop=True), signals=signals(1020, 1100)) as cab:
        assert answer(cab) == "noted"
        cab.hold(0.2, world_signal_a=1)
        assert answer(cab) == "wait"
        cab.hold(0.2, world_signal_a=2)
        assert answer(cab) == "granted"
        past = cab.to(1030, direction=1, power=0.5)
        assert (past["signals_passed_at_stop"], acting(past), past["limit_m_s"] * 3.6) == (0, "none", pytest.approx(40))
        assert cab.to(1105)["limit_m_s"] == 0


def test_authority_stands_through_a_second_call_unless_that_asks_to_set_back():
    with Cab(rule_book=book(), signals=signals(1150)) as cab:
        cab.hold(0.2, world_signal_a=2)
        assert answer(cab) == "granted"
        granted = len(cab.samples)
        cab.hold(2, direction=1, power=0.3)
        assert answer(cab) == "granted" and cab.sample["calls_answered"] == 2
        assert {sample["authority"] for sample in cab.samples[granted:]} == {cab.sample["authority"]}
        cab.stop(power=0, brake=1)
        cab.hold(0.1, direction=-1)
        assert answer(cab) == "set_back"


def test_there_is_no_authority_into_an_occupied_block():
    ahead = {"name": "local", "train": "emu", "from_m": 1300, "to_m": 4000, "depart_s": 999}
    with Cab(rule_book=book(), signals=signals(1020, 2000), services=[ahead]) as cab:
        cab.hold(0.2, world_signal_a=2)
        assert answer(cab) == "wait"


def test_authority_to_set_back_is_for_a_train_that_stands_in_reverse_and_lapses():
    with Cab(rule_book=book(authority={"set_back_m": 100})) as cab:
        cab.hold(0.1, direction=-1)
        assert answer(cab) == "set_back" and cab.sample["limit_m_s"] * 3.6 == pytest.approx(40)
        assert cab.until(lambda sample: not sample["authority"], power=0.5)["distance_m"] == pytest.approx(900, abs=1)
        assert answer(cab) == "noted"


def test_there_is_no_authority_to_set_back_toward_another_train():
    behind = {"name": "local", "train": "emu", "from_m": 500, "to_m": 4000, "depart_s": 999}
    with Cab(rule_book=book(), services=[behind]) as cab:
        cab.hold(0.1, direction=-1)
        assert answer(cab) == "refused"


def test_doors_cut_the_power_and_do_not_open_on_the_move():
    with Cab() as cab:
        cab.hold(1, doors=1, direction=1)
        assert cab.hold(5, power=1)[-1]["speed_m_s"] == pytest.approx(0, abs=0.001)
        assert cab.hold(10, doors=0)[-1]["speed_m_s"] > 2
        assert cab.hold(3, doors=1)[-1]["doors_open"] == 0


def test_an_instructors_rain_wets_the_rail_and_leaves_lie_where_they_are_put():
    with Cab(speed=36, slippery=[{"from_m": 1100, "to_m": 1300, "rail": "leaves"}]) as cab:
        dry, wet = cab.hold(1)[-1]["adhesion"], cab.hold(1, world_weather=3)[-1]["adhesion"]
        leaves, beyond = cab.to(1200)["adhesion"], cab.to(1400)["adhesion"]
    assert leaves < wet < dry
    assert beyond == pytest.approx(wet, rel=0.05)
