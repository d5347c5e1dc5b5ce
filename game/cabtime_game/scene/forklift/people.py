"""Walking figures."""

import math

from cabtime_core.people import Pedestrian
from cabtime_core.sample import Sample
from cabtime_core.yard import Yard
from cabtime_game.scene.forklift.loads import SHADE
from cabtime_game.scene.parts import part
from cabtime_game.scene.shapes import WHOLE_PICTURE, about, patch
from cabtime_game.scene.stage import Stage, put

HIP, SHOULDER = (0.09, 0.9), (0.235, 1.44)  # m out and up
TWO_STEPS_M = 1.45
LEG_SWING_DEG, ARM_SWING_DEG = 24.0, 18.0


class Figure:
    """Faces along x, with its feet on the origin of `node`."""

    def __init__(self, stage: Stage, vest: str, name: str) -> None:
        self.node = stage.add(part("yard", "walker_body", vest), "machine", name=name)
        stage.add(patch(about(1.0), about(1.1), 0.014, SHADE._replace(alpha=0.45), WHOLE_PICTURE), "ground", self.node)
        self._limbs = []
        for limb, (out, up), swing in (("walker_leg", HIP, LEG_SWING_DEG), ("walker_arm", SHOULDER, -ARM_SWING_DEG)):
            for side in (-1, 1):
                node = stage.add(part("yard", limb), "machine", self.node, name=limb)
                node.set_pos(0, side * out, up)
                self._limbs.append((node, side * swing))

    def stride(self, walked: float) -> None:
        for node, swing in self._limbs:
            node.set_r(swing * math.sin(math.tau * walked / TWO_STEPS_M))


class DrawnPedestrian:
    def __init__(self, stage: Stage, person: Pedestrian) -> None:
        self._person, self._figure = person, Figure(stage, person.colour, person.part)

    def rest(self, yard: Yard) -> None:
        pose = self._person.pose_at(0)
        put(self._figure.node, pose._replace(z=yard.height_at(pose.x, pose.y)))

    def show(self, sample: Sample) -> None:
        person = self._person
        put(self._figure.node, sample.pose(person.part))
        self._figure.stride(sample[person.walked] * sample[person.walking])
