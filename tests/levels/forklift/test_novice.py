"""The novice's lapses follow its seed and skill, and its lever work feels the machine."""

import numpy as np
import pytest

from cabtime_levels.forklift.novice import ODDS, ForkliftNovice
from tests.support.rigs import Rig, open_yard


def test_less_skill_adds_lapses_to_the_same_ones_and_another_seed_has_others():
    level = open_yard()

    def lapses(seed, skill):
        novice = ForkliftNovice(level, seed, skill)
        return {(mistake, chance) for mistake in ODDS for chance in range(20) if novice.slips(mistake)}

    assert set() == lapses(1, 1) < lapses(1, 0.8) < lapses(1, 0.5) < lapses(1, 0) == lapses(1, 0)
    assert lapses(2, 0.5) != lapses(1, 0.5)


class Lifter(ForkliftNovice):
    done = False

    def script(self):
        for height in (1.5, 0.3, 0.1):
            yield from self.forks_to(height)
        self.done = True


def lifting(valve_lag_s):
    """The time that it takes, and how often the lever is reversed."""
    with Rig(level := open_yard(settings=[f"hydraulics.spool_time_constant_s={valve_lag_s}"])) as rig:
        rig.driver = Lifter(level, 1, 0.5)
        while not rig.driver.done:
            rig.hold(0.1)
    assert rig.sample["fork_height_m"] == pytest.approx(0.1, abs=0.03)
    ways = np.sign([sample["lift"] for sample in rig.samples if sample["lift"]])
    return rig.sample.time_s, np.count_nonzero(np.diff(ways))


@pytest.mark.slow
def test_a_slow_valve_costs_time_and_corrections():
    (time, reversals), (slow_time, slow_reversals) = lifting(0.06), lifting(0.35)
    assert slow_time > 1.2 * time
    assert slow_reversals > reversals
