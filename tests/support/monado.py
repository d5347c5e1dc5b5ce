"""A real OpenXR runtime, Monado, with a simulated player whom a test moves."""

import math
import os
import socket
import struct
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.support.window import wait_for

ROOT = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cabtime" / "monado"
LIBRARIES = ROOT / "usr/lib/x86_64-linux-gnu"
_SEARCHED = [LIBRARIES, *(LIBRARIES / name for name in ("pulseaudio", "blas", "lapack")), ROOT / "usr/lib"]
LOADER = [LIBRARIES / "ld-linux-x86-64.so.2", "--library-path", ":".join(map(str, _SEARCHED))]

# The packet of Monado's remote driver: where each pose starts, and each control within a hand.
PACKET_BYTES, PORT = 376, 4242
POSES = {"head": 104, "left": 136, "right": 256}
CONTROLS = {"trigger": (72, "f"), "squeeze": (76, "f"), "stick_x": (84, "f"), "stick_y": (88, "f")}
CONTROLS |= {"active": (105, "?"), "primary": (108, "?"), "secondary": (110, "?"), "stick_click": (114, "?")}

# Runs inside the runtime's network, and passes its connection out.
_CONNECT = f"""
import socket, sys
remote = socket.create_connection(("127.0.0.1", {PORT}))
socket.send_fds(socket.socket(fileno=int(sys.argv[1])), [b"!"], [remote.fileno()])
"""


class Runtime(NamedTuple):
    """`environment` and LOADER make a program use it."""

    service: subprocess.Popen
    environment: dict


@contextmanager
def monado(display, shown=False):
    """With `shown`, the compositor draws both eyes on the display."""
    if not ROOT.is_dir() or subprocess.run(["unshare", "--net", "true"], capture_output=True).returncode:
        reason = "Monado needs scripts/install-monado, and the right to make a network namespace"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as stack:
        environment = {
            "XDG_RUNTIME_DIR": folder,
            "XR_RUNTIME_JSON": str(ROOT / "usr/share/openxr/1/openxr_monado.json"),
            "VK_ICD_FILENAMES": str(next((ROOT / "usr/share/vulkan/icd.d").glob("lvp_icd*.json"))),
        }
        own = {"DISPLAY": display, "XDG_CONFIG_HOME": folder, "P_OVERRIDE_ACTIVE_CONFIG": "remote", "XRT_NO_STDIN": "1"}
        own |= {"XRT_COMPOSITOR_FORCE_XCB": "1", "XRT_COMPOSITOR_NULL": str(int(not shown))}
        own |= {"XRT_COMPOSITOR_SCALE_PERCENTAGE": "50"}
        # The remote driver listens on every interface, so it gets a network of its own with nothing else on it.
        # Nor may it take real-time priority, with which it would starve the game.
        apart = [
            "unshare",
            "--net",
            "sh",
            "-c",
            'ip link set lo up && exec "$@"',
            "-",
            "setpriv",
            "--bounding-set=-sys_nice",
        ]
        command = [*apart, *LOADER, ROOT / "usr/bin/monado-service"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        service = stack.enter_context(subprocess.Popen(command, env=os.environ | environment | own, **quiet))
        stack.callback(service.kill)
        wait_for(lambda: service.poll() is not None or Path(folder, "monado_comp_ipc").exists())
        assert service.poll() is None, "Monado did not start"
        yield Runtime(service, environment)


class Player:
    """Wears the headset and holds the controllers. Places are in the game's room, with z up and y ahead."""

    def __init__(self, runtime, window):
        self.window = window
        near, far = socket.socketpair()
        with near, far:
            command = [
                "nsenter",
                "--net",
                "--target",
                str(runtime.service.pid),
                sys.executable,
                "-c",
                _CONNECT,
                str(far.fileno()),
            ]
            wait_for(lambda: subprocess.run(command, pass_fds=[far.fileno()], capture_output=True).returncode == 0)
            self._socket = socket.socket(fileno=socket.recv_fds(near, 1, 1)[1][0])
        self._packet = bytearray(self._socket.recv(2 * PACKET_BYTES, socket.MSG_WAITALL)[:PACKET_BYTES])
        self._packet[:8] = b"mndrmt3\0"
        # The room's origin is where the head was when the runtime started.
        self._origin = np.array(struct.unpack_from("3f", self._packet, POSES["head"] + 16))
        for side, x in (("left", -0.2), ("right", 0.2)):
            self.move(side, (x, 0.3, -0.4), active=True)

    def close(self):
        self._socket.close()

    def move(self, part, place, yaw=0.0, pitch=0.0, **controls):
        x, y, z = place
        turn = Rotation.from_euler("YX", (yaw, pitch)).as_quat()
        struct.pack_into("7f", self._packet, POSES[part], *turn, *(self._origin + np.array((x, z, -y))))
        self.set(part, **controls)

    def set(self, side, **controls):
        for name, value in controls.items():
            offset, kind = CONTROLS[name]
            struct.pack_into(kind, self._packet, POSES[side] + offset, value)
        self._socket.sendall(self._packet)
        self.window.frames(3)

    def tap(self, side, button):
        self.set(side, **{button: 1})
        self.set(side, **{button: 0})

    def point_at(self, label, across=0.5):
        left, right = map(np.array, self.window.until(lambda seen: label in seen.get("targets", ()))["targets"][label])
        hand = np.array((0.15, 0.3, -0.3))
        x, y, z = left + across * (right - left) - hand
        self.move("right", hand, math.atan2(-x, y), math.atan2(z, math.hypot(x, y)))

    def click(self, label, across=0.5):
        self.point_at(label, across)
        self.tap("right", "trigger")

    def on(self, control, point):
        """A point of a handle, as it is drawn now."""
        return (np.array((*point, 1)) @ self.window.seen["grips"][control])[:3]

    def pull(self, side, control, forward):
        """Takes a lever by its knob, and moves it [m] without letting go."""
        knob = self.on(control, (0, 0, 0.165))
        self.move(side, knob)
        self.set(side, squeeze=1)
        self.move(side, knob + forward * np.array(self.window.seen["seat"][1][:3]))
