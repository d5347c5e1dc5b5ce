"""The shared memory between the window and the dynamics. Neither side ever waits for the other."""

import ctypes
import multiprocessing
import struct
import zlib
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from pydantic import TypeAdapter

from cabtime_core.declaration import Declaration
from cabtime_core.progress import Event, Progress, Remark
from cabtime_core.sample import Contact, Sample
from cabtime_core.units import Floats

# A window that misses more events than these still finds them in the result.
RECENT_EVENTS = 8
VERDICT_BYTES = 2**18
# It is made before the machine is known. This holds the poses of 70,000 parts, more than any level can have.
MEMORY_BYTES = 2**22

Memory: TypeAlias = "ctypes.Array[ctypes.c_ubyte]"

_FLOAT_BYTES = 8
_FRAME = struct.Struct("<II")  # length, checksum
_STATE = struct.Struct("<qdd")  # step, due, pace


@dataclass(frozen=True)
class State:
    """`due` is its moment on `time.perf_counter`'s clock, and `pace` the recent simulated time over real time."""

    sample: Sample
    due: float
    pace: float


@dataclass(frozen=True)
class Verdict:
    """The progress, with the latest events and remarks, and the latest impacts by step: contacts that just began."""

    progress: Progress
    recent: tuple[Event, ...]
    impacts: tuple[tuple[int, Contact], ...] = ()
    remarks: tuple[Remark, ...] = ()


class Slot:
    """One writer's latest message. A checksum exposes a half-written one, however the processor orders its stores."""

    def __init__(self, buffer: memoryview, start: int, capacity: int) -> None:
        self._buffer, self._start, self._capacity = buffer, start, capacity
        self._body = start + _FRAME.size
        self.end = self._body + capacity

    def write(self, message: bytes) -> None:
        assert len(message) <= self._capacity
        frame = _FRAME.pack(len(message), zlib.crc32(message)) + message
        self._buffer[self._start : self._start + len(frame)] = frame

    def read(self) -> bytes | None:
        """None before the first message, and during a write."""
        length, checksum = _FRAME.unpack_from(self._buffer, self._start)
        message = bytes(self._buffer[self._body : self._body + min(length, self._capacity)])
        return message if message and zlib.crc32(message) == checksum else None


def shared_memory() -> Memory:
    """To hand to a process as it is started. It has no name, so nothing is left behind however the two sides end."""
    return multiprocessing.get_context("spawn").RawArray(ctypes.c_ubyte, MEMORY_BYTES)


class Link:
    """Each side makes one on the same `memory`."""

    def __init__(self, declaration: Declaration, memory: "Memory | None" = None) -> None:
        self._declaration = declaration
        buffer = memoryview(shared_memory() if memory is None else memory).cast("B")
        self._controls = Slot(buffer, 0, len(declaration.driver_controls) * _FLOAT_BYTES)
        self._state = Slot(buffer, self._controls.end, _STATE.size + len(declaration.columns) * _FLOAT_BYTES)
        self._verdict = Slot(buffer, self._state.end, VERDICT_BYTES)
        assert self._verdict.end <= len(buffer)
        self._verdict_json = TypeAdapter(Verdict)

    def write_controls(self, controls: dict[str, float]) -> None:
        values = [controls.get(control.name, control.initial) for control in self._declaration.driver_controls]
        self._controls.write(np.array(values, float).tobytes())

    def read_controls(self) -> dict[str, float]:
        values = _floats(self._controls.read() or b"").tolist()
        controls = self._declaration.driver_controls
        return {control.name: value for control, value in zip(controls, values, strict=False)}

    def write_state(self, state: State) -> None:
        self._state.write(_STATE.pack(state.sample.step, state.due, state.pace) + state.sample.values.tobytes())

    def read_state(self) -> State | None:
        if (message := self._state.read()) is None:
            return None
        step, due, pace = _STATE.unpack_from(message)
        return State(Sample(self._declaration, step, _floats(message[_STATE.size :])), due, pace)

    def write_verdict(self, verdict: Verdict) -> None:
        self._verdict.write(self._verdict_json.dump_json(verdict))

    def read_verdict(self) -> Verdict | None:
        message = self._verdict.read()
        return self._verdict_json.validate_json(message) if message else None


def _floats(message: bytes) -> Floats:
    return np.frombuffer(message, float)
