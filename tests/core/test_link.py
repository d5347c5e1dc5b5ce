import multiprocessing
from multiprocessing.shared_memory import SharedMemory

import numpy as np
import pytest

from cabtime_core.declaration import Channel, Control, Declaration
from cabtime_core.link import Link, State
from cabtime_core.sample import Sample

DECLARATION = Declaration((Control("lift", "", -1),), tuple(Channel(f"c{n}", "", "") for n in range(2000)), ())
WRITES = 50_000


def write_states(pipe):
    link = Link(DECLARATION)
    pipe.send(link.name)
    pipe.recv()
    for step in range(WRITES + 1):
        link.write_state(State(Sample(DECLARATION, step, np.full(len(DECLARATION.columns), float(step))), 0, 1))


def test_a_reader_never_sees_half_a_write_and_joining_removes_the_name():
    context = multiprocessing.get_context("spawn")
    near, far = context.Pipe()
    (writer := context.Process(target=write_states, args=(far,))).start()
    link = Link(DECLARATION, name := near.recv())
    with pytest.raises(FileNotFoundError):
        SharedMemory(name)
    assert link.read_state() is None
    near.send("go")
    while writer.is_alive():
        if state := link.read_state():
            assert (state.sample.values == state.sample.step).all()
    assert link.read_state().sample.step == WRITES
    link.close()


@pytest.mark.parametrize(("asked", "taken"), [(0.4, 0), (0.6, 1), (-7, -1), (float("inf"), 1), (float("nan"), 0)])
def test_a_control_takes_only_its_own_positions(asked, taken):
    assert Control("direction", "", -1, notches=3).limit(asked) == taken
