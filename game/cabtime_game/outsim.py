"""The cab's motion as OutSim packets over UDP, which is what motion rigs' software listens for.

OutSim's world has x to the right and y forward at a heading of zero, where ours has x forward and y to the left.
"""

import ipaddress
import math
import socket
import struct
from contextlib import suppress
from typing import Annotated

import numpy as np
from pydantic import Field, field_validator

from cabtime_core.geometry import Pose
from cabtime_core.sample import Sample
from cabtime_core.spec import Fault, Spec
from cabtime_core.units import Floats
from cabtime_game.moment import Moment

# Time [ms]; angular velocity; heading, pitch, roll; acceleration; velocity; position.
PACKET = struct.Struct("<I12f3i")
COUNTS_A_METRE = 65536

# Rates come from differences between frames, and are smoothed over this time [s].
SMOOTHING = 0.05
# No crash asks a rig for more than this [m/s²].
MOST_ACCELERATION = 30.0


class OutSimTarget(Spec):
    host: str = "127.0.0.1"
    port: Annotated[int, Field(strict=True, ge=1, le=65535)] = 4123

    @field_validator("host")
    @classmethod
    def _is_an_address(cls, host: str) -> str:
        """Looking a name up could hold the window for seconds."""
        try:
            ipaddress.ip_address(host)
        except ValueError:
            raise Fault(f"'{host}' is not an IP address", "Give one; this computer's is 127.0.0.1.") from None
        return host


class OutSim:
    """Nothing is raised or waited for if nobody listens."""

    def __init__(self, target: OutSimTarget) -> None:
        self._address = target.host, target.port
        self._socket: socket.socket | None = None
        with suppress(OSError):
            self._socket = socket.socket(socket.AF_INET6 if ":" in target.host else socket.AF_INET, socket.SOCK_DGRAM)
            self._socket.setblocking(False)
        self._last: Sample | None = None
        self._velocity = self._acceleration = self._spin = np.zeros(3)

    def send(self, moment: Moment) -> None:
        sample, last = moment.sample, self._last
        if sample.declaration.parts[0].startswith("wheelset") or not np.isfinite(sample.machine).all():
            return  # A lone wheelset spins, and no rig should follow it.
        if last is None or sample.step < last.step:
            self._velocity = sample["speed_m_s"] * _axes(sample.machine)[0]
            self._acceleration = self._spin = np.zeros(3)
        elif sample.step > last.step:
            self._follow(last, sample)
        self._last = sample
        self._transmit(sample)

    def rest(self) -> None:
        """Tells the rig that all has stopped, so that it does not hold a lean through a pause."""
        if last := self._last:
            self._velocity = self._acceleration = self._spin = np.zeros(3)
            self._last = None
            self._transmit(last)

    def close(self) -> None:
        self.rest()
        if self._socket:
            self._socket.close()

    def _follow(self, last: Sample, sample: Sample) -> None:
        before, pose, seconds = last.machine, sample.machine, sample.time_s - last.time_s
        axes, former_axes = _axes(pose), _axes(before)
        # A sample's time is rounded to a millisecond, which is too coarse for the forward speed: that has a channel.
        moved = np.subtract(pose.position, before.position)
        _, sideways, upward = (axes + former_axes) @ moved / (2 * seconds)
        velocity = np.array([sample["speed_m_s"], sideways, upward]) @ axes
        closing = 1 - math.exp(-seconds / SMOOTHING)
        acceleration = self._acceleration + closing * ((velocity - self._velocity) / seconds - self._acceleration)
        self._acceleration = acceleration / max(float(np.linalg.norm(acceleration)) / MOST_ACCELERATION, 1)
        self._spin = self._spin + closing * (np.cross(former_axes, axes).sum(axis=0) / (2 * seconds) - self._spin)
        self._velocity = velocity

    def _transmit(self, sample: Sample) -> None:
        pose = sample.machine
        forward, left, up = _axes(pose)
        attitude = pose.heading, math.atan2(forward[2], math.hypot(*forward[:2])), math.atan2(left[2], up[2])
        rates = *_theirs(self._spin), *attitude, *_theirs(self._acceleration), *_theirs(self._velocity)
        # The position wraps round every 65 km.
        place = ((round(length * COUNTS_A_METRE) + 2**31) % 2**32 - 2**31 for length in _theirs(np.array(pose[:3])))
        if self._socket:
            with suppress(OSError):
                self._socket.sendto(PACKET.pack(sample.step, *rates, *place), self._address)


def _axes(pose: Pose) -> Floats:
    """Rows: forward, left and up, in the world."""
    turn = Pose(0, 0, 0, *pose.quaternion)
    return np.array([turn.to_world(axis) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))])


def _theirs(vector: Floats) -> tuple[float, float, float]:
    return -vector[1], vector[0], vector[2]
