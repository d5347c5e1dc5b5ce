"""Real output through PortAudio, recorded from the null sink of a private PulseAudio."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest

from cabtime_game.sound.forklift import TEETH_A_METRE
from cabtime_game.sound.sound import Sound, Volumes, report
from cabtime_game.sound.synthesis import SAMPLE_RATE
from cabtime_game.sound.timbres import HORN_HZ
from tests.game.sound.listening import in_the_cab, level, pitch, power_near
from tests.support.rigs import Rig, open_yard
from tests.support.window import wait_for

pytestmark = pytest.mark.slow

FRAME_BYTES = 8


class Sink:
    def __init__(self, server, recording):
        self.server, self._recording = server, recording

    @property
    def length(self):
        return self._recording.stat().st_size // FRAME_BYTES

    def last(self, seconds):
        count = int(seconds * SAMPLE_RATE)
        start = max(self.length - count, 0)
        return np.fromfile(self._recording, "<f4", 2 * count, offset=start * FRAME_BYTES).reshape(-1, 2)


@pytest.fixture
def alsa(tmp_path, monkeypatch):
    """Hides the computer's own sound devices. The only one on offer is a PulseAudio that is not running."""
    (configuration := tmp_path / "alsa.conf").write_text("pcm.default { type pulse }\nctl.default { type pulse }\n")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(configuration))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/absent")


@pytest.fixture
def sink(alsa, monkeypatch):
    assert shutil.which("pulseaudio") and shutil.which("parec"), "install pulseaudio and pulseaudio-utils"
    # A socket's path must be short, which pytest's folders are not.
    with TemporaryDirectory() as folder:
        socket, recording = Path(folder, "socket"), Path(folder, "recording")
        monkeypatch.setenv("PULSE_SERVER", f"unix:{socket}")
        monkeypatch.setenv("PULSE_COOKIE", f"{folder}/cookie")
        private = os.environ | dict.fromkeys(
            ["HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "PULSE_RUNTIME_PATH"], folder
        )
        command = ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no"]
        command += ["--high-priority=no", "-L", f"module-null-sink sink_name=test rate={SAMPLE_RATE} format=float32le"]
        command += ["-L", f"module-native-protocol-unix socket={socket} auth-anonymous=1"]
        record = ["parec", "-d", "test.monitor", "--format=float32le", f"--rate={SAMPLE_RATE}", "--latency-msec=50"]
        with subprocess.Popen(command, env=private, stderr=subprocess.DEVNULL) as server, recording.open("wb") as file:
            try:
                wait_for(lambda: socket.exists() or server.poll() is not None)
                with subprocess.Popen(record, env=private, stdout=file, stderr=subprocess.DEVNULL) as recorder:
                    try:
                        wait_for(lambda: recording.stat().st_size or recorder.poll() is not None)
                        assert recorder.poll() is None, "nothing could be recorded"
                        yield Sink(server, recording)
                    finally:
                        recorder.kill()
            finally:
                server.kill()


@pytest.fixture
def sound(alsa):
    made = []
    yield lambda: made.append(Sound(Volumes())) or made[-1]
    for each in made:
        each.close()


def heard(sink, sound, sample, seconds=1.5):
    """Holds the machine in one state until the sink has had that much of it, and returns the last half second."""

    def playing(condition):
        assert not sound.problem
        sound.play(in_the_cab(sample))
        return condition

    wait_for(lambda: playing(level(sink.last(0.05)) > 0))
    end = sink.length + seconds * SAMPLE_RATE
    wait_for(lambda: playing(sink.length > end and level(sink.last(0.5)) > 0))
    return sink.last(0.5)


def test_the_motor_rises_in_pitch_with_speed_and_the_horn_sounds(sink, sound):
    with Rig(open_yard()) as rig:
        speeds = [rig.drive(2, throttle)[-1] for throttle in (0.35, 0.6, 1.0)]
        hooting = rig.hold(0.1, horn=1)[-1]
    sound = sound()
    sound.start(rig.level)
    recordings = [heard(sink, sound, sample) for sample in speeds]
    pitches = [pitch(recording) for recording in recordings]
    assert pitches[0] < pitches[1] / 1.4 < pitches[2] / 2
    assert pitches == pytest.approx([sample["speed_m_s"] * TEETH_A_METRE for sample in speeds], rel=0.03)

    horn = heard(sink, sound, hooting)
    for harmonic in (1, 2, 6):
        assert power_near(horn, harmonic * HORN_HZ) > 30 * power_near(recordings[-1], harmonic * HORN_HZ)

    sound.hush()
    wait_for(lambda: level(sink.last(0.2)) == 0)


def test_sound_goes_on_while_a_frame_holds_the_interpreter(sink, sound):
    with Rig(open_yard()) as rig:
        moving = rig.drive(3, 1)[-1]
    sound = sound()
    sound.start(rig.level)
    heard(sink, sound, moving, seconds=0.5)
    start, interval = sink.length, sys.getswitchinterval()
    sys.setswitchinterval(1000)  # No other thread of this process runs until this one waits.
    try:
        end = time.monotonic() + 1.5
        while time.monotonic() < end:
            pass
    finally:
        sys.setswitchinterval(interval)
    during = sink.last((sink.length - start) / SAMPLE_RATE)
    # A busy computer may starve the player too, but a player in this process would have given next to nothing.
    assert np.mean(during != 0) > 0.5


def test_the_player_ends_when_the_game_is_killed(sink):
    program = """
import time
from cabtime_game.sound.output import Output
output = Output()
while not (output.device or output.problem):
    time.sleep(0.01)
print(output.problem, flush=True)
time.sleep(600)
"""

    def streams():
        return subprocess.run(["pactl", "list", "short", "sink-inputs"], capture_output=True, check=True).stdout

    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as game:
        try:
            assert game.stdout.readline() == b"None\n"
            wait_for(streams)
            player = Path("/proc", Path(f"/proc/{game.pid}/task/{game.pid}/children").read_text().strip())
        finally:
            game.kill()
    wait_for(lambda: not streams())
    wait_for(lambda: not (player / "fd" / "1").exists())


def test_a_device_that_fails_is_reported(sink, sound):
    assert report() == "Plays on 'default'."
    sound = sound()
    with Rig(open_yard()) as rig:
        sound.start(rig.level)
        heard(sink, sound, rig.sample, seconds=0.1)
    sink.server.kill()
    assert wait_for(lambda: sound.problem).startswith("There is no sound: 'default' failed")


def test_with_no_device_it_says_why_and_plays_on(sound):
    sound = sound()
    with Rig(open_yard()) as rig:
        sound.start(rig.level)
        wait_for(lambda: sound.play(in_the_cab(rig.sample)) or sound.problem)
        sound.play(in_the_cab(rig.sample))
    sound.hush()
    assert "no speakers or headphones were found" in sound.problem
