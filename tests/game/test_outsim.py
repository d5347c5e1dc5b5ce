import math
import socket
import struct

import numpy as np
import pytest
from pydantic import ValidationError

from cabtime_core.declaration import Channel, Declaration
from cabtime_core.geometry import Pose
from cabtime_core.sample import Sample
from cabtime_game.moment import Moment
from cabtime_game.outsim import OutSim, OutSimTarget

CAB = Declaration((), (Channel("speed_m_s", "m/s", ""),), ("chassis",))


@pytest.fixture
def rig():
    """Sends a state, and returns the packet that a rig gets: time, spin, attitude, acceleration, velocity, place."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.settimeout(60)
        outsim = OutSim(OutSimTarget(port=listener.getsockname()[1]))

        def exchange(seconds=None, speed=0.0, pose=None):
            if pose:
                outsim.send(Moment(Sample(CAB, round(seconds * 1000), np.array([speed, *pose])), (), (), pose, True))
            else:
                outsim.rest()
            time, *rest = struct.unpack("<I12f3i", listener.recv(100))
            return time, *np.reshape(rest, (5, 3))

        yield exchange
        outsim.close()


def test_a_steady_curve_pulls_to_its_centre_although_times_are_rounded(rig):
    speed, radius = 20.0, 200.0
    for seconds in np.arange(0, 2, 1 / 144):
        turned = speed * seconds / radius
        pose = Pose.on_ground((radius * math.sin(turned), radius * (1 - math.cos(turned))), turned)
        time, spin, attitude, acceleration, velocity, place = rig(seconds, speed, pose)
        if seconds > 0.5:
            ahead, left = np.array(
                [[-math.sin(turned), math.cos(turned), 0], [-math.cos(turned), -math.sin(turned), 0]]
            )
            assert acceleration == pytest.approx(speed**2 / radius * left, abs=0.05)
            assert velocity == pytest.approx(speed * ahead, abs=0.01)
            assert spin == pytest.approx([0, 0, speed / radius], abs=0.003)
            assert attitude == pytest.approx([turned, 0, 0], abs=1e-6)
            assert place / 65536 == pytest.approx([-pose.y, pose.x, 0], abs=1e-4)
    last = rig()
    assert last[0] == time and not np.any([last[1], last[3], last[4]])


def test_nose_up_and_right_side_down_are_positive(rig):
    sin, cos = math.sin(0.05), math.cos(0.05)
    assert rig(0, 0, Pose(qy=-sin, qw=cos))[2] == pytest.approx([0, 0.1, 0])
    assert rig(1, 0, Pose(qx=sin, qw=cos))[2] == pytest.approx([0, 0, 0.1])


def test_a_crash_is_limited_and_a_long_line_wraps(rig):
    rig(0, 30, Pose(x=40_000))
    _, _, _, acceleration, _, place = rig(0.01, 0, Pose(x=40_000))
    assert acceleration == pytest.approx([0, -30, 0])
    assert place[1] / 65536 == 40_000 - 65536


def test_a_new_run_does_not_jolt_the_rig(rig):
    rig(5, 4, Pose(x=20, y=7))
    assert not rig(0, 0, Pose())[3].any()


def test_the_host_must_be_an_address():
    with pytest.raises(ValidationError, match="not an IP address"):
        OutSimTarget(host="127.0.0")
