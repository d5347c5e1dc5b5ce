import multiprocessing

import numpy as np
import pytest

from cabtime_core.declaration import Channel, Control, Declaration
from cabtime_core.link import Link, State, shared_memory
from cabtime_core.sample import Sample

DECLARATION = Declaration((Control("lift", "", -1),), tuple(Channel(f"c{n}", "", "") for n in range(2000)), ())
WRITES = 50_000


def write_states(memory):
    link = Link(DECLARATION, memory)
    for step in range(WRITES + 1):
        link.write_state(State(Sample(DECLARATION, step, np.full(len(DECLARATION.columns), float(step))), 0, 1))


def test_a_reader_never_sees_half_a_write():
    link = Link(DECLARATION, memory := shared_memory())
    assert link.read_state() is None
    (writer := multiprocessing.get_context("spawn").Process(target=write_states, args=(memory,))).start()
    while writer.is_alive():
        if state := link.read_state():
            assert (state.sample.values == state.sample.step).all()
    assert link.read_state().sample.step == WRITES


@pytest.mark.parametrize(("asked", "taken"), [(0.4, 0), (0.6, 1), (-7, -1), (float("inf"), 1), (float("nan"), 0)])
def test_a_control_takes_only_its_own_positions(asked, taken):
    assert Control("direction", "", -1, notches=3).limit(asked) == taken
