"""A train driver who is still learning. Its runs are synthetic: the lapses are drawn from the seed."""

from collections.abc import Mapping

import numpy as np

from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_levels.rail.demo import Attention, RailDemo
from cabtime_levels.rail.level import RailLevel
from cabtime_levels.rail.pilot import Style

# Its mind changes this often [s]. With no skill at all, it has each lapse for this share of the time.
SPELL_S, LAPSE_SHARE = 40.0, 0.35


class RailNovice(RailDemo):
    """`skill` runs from 0 to 1, at which it drives as the demo does."""

    def __init__(self, level: RailLevel, seed: int, skill: float) -> None:
        super().__init__(level)
        self._random, self._chance = np.random.default_rng([seed, 1]), LAPSE_SHARE * (1 - skill)
        self._changes_at = 0.0

    def __call__(self, sample: Sample, progress: Progress) -> Mapping[str, float]:
        if sample.time_s >= self._changes_at:
            self._changes_at += SPELL_S
            self._change_mind()
        return super().__call__(sample, progress)

    def _change_mind(self) -> None:
        style, attention = Style(), Attention()
        self.pilot.style = Style(
            under_limit_kmh=self._lapse(style.under_limit_kmh, -6.0, -3.0),
            braking=self._lapse(style.braking, 0.7, 0.95),
            gentle=not self._lapses(),
            minds_the_rail=not self._lapses(),
        )
        self.attention = Attention(
            reaction_s=self._lapse(attention.reaction_s, 2.0, 4.5),
            misjudged_m=self._lapse(attention.misjudged_m, 3.0, 18.0),
            coupling_kmh=self._lapse(attention.coupling_kmh, 5.0, 9.0),
            keeps_time=not self._lapses(),
            reads_gauges=not self._lapses(),
        )

    def _lapses(self) -> bool:
        return bool(self._random.random() < self._chance)

    def _lapse(self, careful: float, low: float, high: float) -> float:
        """Both numbers are always drawn, so that one seed gives a lower skill all the lapses of a higher."""
        value = float(self._random.uniform(low, high))
        return value if self._lapses() else careful
