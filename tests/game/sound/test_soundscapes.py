"""What the state of a run sounds like, mixed without a device."""

import copy
import math
from dataclasses import replace

import numpy as np
import pytest

from cabtime_core.geometry import Pose
from cabtime_core.progress import Event
from cabtime_core.sample import Contact, Sample
from cabtime_game.sound.mix import Mix, Voice
from cabtime_game.sound.mixer import ABANDONED, BLOCK_TIME, Mixer
from cabtime_game.sound.rail import RAIL_LENGTH
from cabtime_game.sound.sound import soundscape
from cabtime_game.sound.timbres import ALARM_HZ, SQUEAL_HZ, loops, strikes
from cabtime_levels.catalogue import load_level
from tests.game.scene.test_railway import declared
from tests.game.sound.listening import in_the_cab, level, pitch, power_near, spectrum
from tests.support.rigs import Rig, bricks, open_yard

YARD, LINE = open_yard(loads=[bricks()]), load_level("first-stop")


@pytest.fixture(scope="module")
def play():
    """Plays mixes, each for a frame of that length, on a fresh mixer."""
    fresh = Mixer()

    def play(mixes, frame):
        mixer, blocks = copy.deepcopy(fresh), []
        for mix in mixes:
            mixer.take(mix)
            blocks += [mixer.render() for _ in range(round(frame / BLOCK_TIME))]
        return np.concatenate(blocks)

    return play


@pytest.fixture(scope="module")
def truck():
    """States of a truck that lifts 2 t to the top, and holds the lever there."""
    with Rig(YARD) as rig:
        return {"parked": rig.sample, "lifting": rig.hold(1.2, lift=1)[-1], "at the top": rig.hold(5)[-1]}


def altered(sample, step=0, **values):
    numbers = sample.values.copy()
    numbers[[sample.declaration.columns[name] for name in values]] = list(values.values())
    return Sample(sample.declaration, step, numbers)


def train(seconds=0.0, on=LINE, **values):
    declaration = declared(on)
    poses = np.tile(Pose(), len(declaration.parts))
    sample = Sample(declaration, 0, np.concatenate([np.zeros(declaration.first_pose), poses]))
    return altered(sample, round(seconds * 1000), **values)


def mix_of(level, sample, **more):
    return soundscape(level).hear(in_the_cab(sample, **more))


def test_loops_have_no_seam_and_strikes_start_and_end_in_silence():
    for name, wave in loops().items():
        assert abs(wave[0] - wave[-1]) <= np.quantile(np.abs(np.diff(wave)), 0.999), name
    for name, wave in strikes().items():
        assert max(abs(wave[0]), abs(wave[-1])) < 1e-4, name


@pytest.mark.parametrize("frame", [0.011, 0.2, 1.0])
def test_nothing_clicks_however_slow_the_frames(play, frame):
    """The timbre has nothing above 2.5 kHz, so all that is far above came from a step."""
    voices = [Voice("gears", rate, gain, gain) for rate, gain in ((0.2, 0.3), (1, 0.05), (0.5, 0.4), (0.9, 0.1))]
    sound = play([*(Mix({"motor": voice}) for voice in voices), Mix()] * 3, frame)
    hertz, power = spectrum(sound)
    assert power[hertz > 8000].sum() < 1e-6 * power.sum()
    # Nor is any one instant much rougher than the loudest voice is when it holds still.
    steady = play([Mix({"motor": Voice("gears", 0.51, 0.4, 0.4)})], 8)
    assert np.abs(np.diff(sound[:, 0], 4)).max() < 1.5 * np.abs(np.diff(steady[:, 0], 4)).max()


def test_pitch_glides_between_slow_frames(play):
    sound = play([Mix({"motor": Voice("gears", 0.5 + 0.1 * step, 0.3, 0.3)}) for step in range(8)], 0.2)
    pitches = [pitch(np.pad(part, ((4000, 4000), (0, 0)))) for part in np.array_split(sound[-len(sound) // 4 :], 10)]
    assert 0 < min(np.diff(pitches)) < max(np.diff(pitches)) < 30  # Each frame asks for 60 Hz more.


def test_a_game_that_hangs_falls_silent(play):
    sound = play([Mix({"horn": Voice("horn", 1, 0.5, 0.5)})], ABANDONED + 1)
    assert level(sound[48_000:96_000]) > 0.1
    assert level(sound[-4800:]) == 0


def test_the_horn_is_placed_by_the_listener(play, truck):
    moment = in_the_cab(altered(truck["parked"], horn=1, horn_sounding=1))

    def ears(at, heading):
        mix = soundscape(YARD).hear(replace(moment, listener=Pose.on_ground(at, heading), in_cab=False))
        return [level(ear) for ear in play([mix], 0.3).T]

    left, right = ears((0, -5), 0)
    assert left > 2 * right
    left, right = ears((0, -5), math.pi)
    assert right > 2 * left
    assert sum(ears((0, -40), math.pi)) < (left + right) / 3


def test_a_dead_horn_is_silent_and_reverse_beeps(play, truck):
    assert "horn" not in mix_of(YARD, altered(truck["parked"], horn=1, horn_sounding=0)).loops
    sound = play([mix_of(YARD, altered(truck["parked"], direction=-1))], 0.8)
    assert power_near(sound[:16_000], ALARM_HZ) > 20 * power_near(sound[-14_000:], ALARM_HZ)


def test_the_pump_labours_and_the_relief_valve_screams_at_the_top(truck):
    parked, lifting, top = (mix_of(YARD, sample).loops for sample in truck.values())
    assert not {"pump", "relief"} & parked.keys()
    assert "relief" in top and "relief" not in lifting
    assert top["pump_strain"].left > 1.2 * lifting["pump_strain"].left


def test_a_load_scrapes_while_it_is_pushed_along_the_ground_but_not_while_carried():
    def scrapes(lift):
        sounds = soundscape(YARD)
        with Rig(YARD) as rig:
            rig.hold(1, lift=lift)
            return [
                any(voice.timbre == "scrape" for voice in sounds.hear(in_the_cab(sample)).loops.values())
                for sample in rig.drive(2, 0.3, lift=0)
            ]

    assert scrapes(0)[-1] and not any(scrapes(0.5))


@pytest.mark.parametrize("throttle", [0, 1])
def test_a_diesel_fires_twice_a_turn(play, throttle):
    with Rig(open_yard(settings=["level.machine=diesel-30"])) as rig:
        sample = rig.hold(2, throttle=throttle)[-1]
    sound, firing = play([mix_of(rig.level, sample)], 2), 2 * sample["engine_speed_rad_s"] / math.tau
    for harmonic in (1, 2, 3):
        assert power_near(sound, harmonic * firing, 0.04) > 5 * power_near(sound, (harmonic + 0.25) * firing, 0.03)


def test_harder_knocks_are_louder_and_a_crash_does_not_clip(play, truck):
    peaks = []
    for force in (0, 2e3, 20e3, 2e6):
        impacts = (Contact("machine", "rack", force, 1, 0, 0.5),) * 5
        peaks.append(np.abs(play([mix_of(YARD, truck["parked"], impacts=impacts)], 0.3)).max())
    assert peaks[0] < peaks[1] / 2 < peaks[2] / 4 and peaks[2] < peaks[3] < 1


@pytest.mark.parametrize(
    ("scoring", "rule", "points", "cue"),
    [
        ("points", "gate", 8, "reward"),
        ("points", "pick_up", 0, "goal"),
        ("points", "collision", -1, "penalty"),
        ("penalties", "collision", 3, "penalty"),
        ("points", "tip_over", 0, "failure"),
    ],
)
def test_each_kind_of_mark_has_its_cue_at_its_own_volume(truck, scoring, rule, points, cue):
    yard = YARD.model_copy(update={"rubric": YARD.rubric.model_copy(update={"score_kind": scoring})})
    mix = soundscape(yard).hear(in_the_cab(truck["lifting"], (Event(0, rule, points, "", "", 0, 0),)), machine_gain=0)
    voices = [*mix.loops.values(), *(voice for _, voice in mix.strikes)]
    assert [voice.timbre for voice in voices if voice.left] == [cue]


@pytest.mark.parametrize(("speed", "frame"), [(20, 0.007), (20, 0.3), (-6, 0.05)])
def test_each_axle_strikes_each_joint_once_and_on_time(speed, frame):
    sounds, times = soundscape(LINE), []
    for now in np.arange(0, 5.5, frame):
        mix = sounds.hear(in_the_cab(train(now, speed_m_s=speed, distance_m=300 + speed * now)))
        times += [now + delay for delay, voice in mix.strikes if voice.timbre == "joint"]
    axles = [300 - part.behind_m for part in LINE.machine.parts if part.kind == "wheelset"]
    due = sorted(
        time for axle in axles for joint in range(40) if 0 < (time := (joint * RAIL_LENGTH - axle) / speed) < 5
    )
    assert len(due) > 10
    assert sorted(time for time in times if time < 5) == pytest.approx(due)


def test_a_rubbing_flange_squeals_on_its_own_side(play):
    free = play([mix_of(LINE, train(speed_m_s=10))], 1)
    rubbing = play([mix_of(LINE, train(speed_m_s=10, left_flange_force_n=30e3, left_flange_wear_w=5e3))], 1)
    assert power_near(rubbing, SQUEAL_HZ) > 50 * power_near(free, SQUEAL_HZ)
    assert power_near(rubbing[:, :1], SQUEAL_HZ) > 2 * power_near(rubbing[:, 1:], SQUEAL_HZ)


def test_a_train_is_louder_when_faster_and_in_a_tunnel(play):
    places = (5, 900), (15, 900), (15, 1100)
    slow, fast, tunnel = (level(play([mix_of(LINE, train(speed_m_s=v, distance_m=at))], 1.5)) for v, at in places)
    assert 1.5 * slow < fast < tunnel / 1.4


def test_a_diesel_fires_six_times_a_turn(play):
    freight = load_level("brake-test")
    for rpm in (320, 900):
        sound = play([mix_of(freight, train(on=freight, engine_speed_rad_s=rpm * math.pi / 30))], 2)
        firing = 6 * rpm / 60
        assert power_near(sound, 2 * firing) > 5 * power_near(sound, 2.5 * firing)


def test_each_coupler_clanks_once_as_the_slack_runs_out_and_more_faintly_further_back():
    freight = load_level("brake-test")
    sounds, heard = soundscape(freight), []
    places = {f"vehicle_{number}_behind_m": 16.5 * number for number in range(2, 22)}
    for taut in (0, 1, 2, 3, 4, 4, 4):
        forces = {f"section_{number + 1}_coupler_n": 80e3 for number in range(taut)}
        mix = sounds.hear(in_the_cab(train(on=freight, **places, **forces)))
        heard += [voice.left + voice.right for _, voice in mix.strikes if voice.timbre == "coupler"]
    assert len(heard) == 4 and heard == sorted(heard, reverse=True)


@pytest.mark.parametrize(
    ("state", "timbres"),
    [
        ({"vigilance": 1, "signal_warning": 2}, set()),
        ({"vigilance": 2}, {"vigilance"}),
        ({"signal_warning": 1}, {"signal_warning"}),
        ({"wheel_slip_m_s": 2}, {"spin"}),
        ({"wheel_slip_m_s": -2}, {"slide"}),
        ({"brake_pipe_pa": -5e3}, {"airvalve"}),
    ],
)
def test_the_cab_hears_its_warnings_its_wheels_and_its_brake_valve(state, timbres):
    signals = load_level("signals")
    sounds = soundscape(signals)
    quiet, changed = (sounds.hear(in_the_cab(train(t, signals, **values))) for t, values in ((0, {}), (0.1, state)))
    assert changed.loops.keys() - quiet.loops.keys() == timbres


def test_the_cab_warns_of_overspeed_and_air_follows_the_brake():
    sounds = soundscape(LINE)
    states = (0, 16, 50e3), (0.1, 17, 50e3), (0.2, 16, 40e3)  # The limit is 16.7 m/s.
    mixes = [sounds.hear(in_the_cab(train(t, speed_m_s=v, brake_effort_n=n, limit_m_s=16.7))) for t, v, n in states]
    assert [{"overspeed", "air"} & mix.loops.keys() for mix in mixes] == [set(), {"overspeed"}, {"air"}]
