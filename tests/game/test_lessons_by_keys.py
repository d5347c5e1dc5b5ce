"""The rules are fair to a careful person on a keyboard: two keys at a time, a quarter of a second late."""

import pytest

from cabtime_levels.catalogue import load_level
from tests.support.keyboardist import Keyboard


@pytest.mark.slow
@pytest.mark.parametrize("name", ["yard", "stacking"])
def test_a_lesson_is_passed_by_keys_alone_with_no_fault_and_within_par(name):
    with Keyboard(load_level(name)) as person:
        person.drive_carefully()
    assert [(event.time_s, event.text) for event in person.events if event.group] == []
    assert person.referee.outcome == "passed"
    assert person.sample.time_s < person.level.par_time_s
