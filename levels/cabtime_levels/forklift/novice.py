"""A learner at the controls: the demo's intentions, with a person's delay, misjudgements and lapses.

It is a model for trying out rubrics and machines. Its figures are estimates, and are fitted to no real learners.
"""

from random import Random

from cabtime_levels.forklift.demo import ForkliftDemo
from cabtime_levels.forklift.driving.hands import Manner, Mistake
from cabtime_levels.forklift.level import ForkliftLevel

# At skill 0 and at skill 1.
BEGINNER = Manner(reaction_s=0.4, pace=0.75, lever_gain=0.45, slack=2.0, foresight=0.6)
PRACTISED = Manner(reaction_s=0.2, pace=1.0, lever_gain=0.7, slack=1.3)

# The chance of each mistake at skill 0, each time that it could be made. It falls to none at skill 1.
ODDS: dict[Mistake, float] = {
    "belt": 0.6,
    "looking": 0.14,
    "brake": 0.08,
    "speed": 0.15,
    "braking": 0.15,
    "securing": 0.12,
    "height": 0.18,
    "tilt": 0.5,
    "level": 0.2,
    "heel": 0.35,
    "landing": 0.6,
    "parking": 0.7,
}

# One person differs from the next by up to this share, in reaction time and in how often they slip.
VARIETY = 0.2
# Even at skill 1, this share of a beginner's misjudgement is left.
LEAST_ERROR = 0.15


class ForkliftNovice(ForkliftDemo):
    """The seed makes the person and their lapses. With the same seed, less `skill` adds lapses to the same ones."""

    def __init__(self, level: ForkliftLevel, seed: int, skill: float) -> None:
        super().__init__(level)
        self._seed, self._skill = seed, skill
        self._dice: dict[str, Random] = {}
        slowness, self._carelessness = (1 + self._die("person").uniform(-VARIETY, VARIETY) for _ in range(2))
        traits = (
            poor if poor == good else poor + skill * (good - poor)
            for poor, good in zip(BEGINNER, PRACTISED, strict=True)
        )
        manner = Manner(*traits)
        self.manner = manner._replace(reaction_s=manner.reaction_s * slowness)

    def slips(self, mistake: Mistake) -> bool:
        return self._die(mistake).random() < ODDS[mistake] * self._carelessness * (1 - self._skill)

    def misjudged(self, usual: float) -> float:
        return self._die("eye").gauss(0, usual * (1 - (1 - LEAST_ERROR) * self._skill))

    def _die(self, name: str) -> Random:
        """Each kind of lapse has its own, so that one more of one kind does not change all the others."""
        if name not in self._dice:
            self._dice[name] = Random(f"{self._seed} {name}")
        return self._dice[name]
