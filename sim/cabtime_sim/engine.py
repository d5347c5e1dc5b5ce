"""One PyBullet world: its settings, its boxes, and the contacts between them."""

import locale
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from cabtime_core.geometry import Box, Pose, Triple
from cabtime_core.sample import Contact
from cabtime_core.units import GRAVITY, STEP


@contextmanager
def _silenced_stderr() -> Iterator[None]:
    sys.stderr.flush()
    saved = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


# PyBullet prints its build time as it loads.
with _silenced_stderr():
    import pybullet as bullet

# Bullet opens files with C's fopen, and is given their paths as UTF-8.
if sys.platform == "win32":
    locale.setlocale(locale.LC_CTYPE, ".UTF8")

__all__ = ["Engine", "bullet"]

# The contact solver's passes a step. With fewer, a heavy load creeps on the forks; more only cost time.
SOLVER_ITERATIONS = 20

# Bullet's own clamp of 100 would brake a fast wheel or train.
SPEED_CLAMP = 1e4

_BODIES, _POINT_ON_FIRST, _POINT_ON_SECOND, _NORMAL_FORCE = slice(1, 3), 5, 6, 9


class Engine:
    """Pass `client` as `physicsClientId` to every call of `bullet`, so that several worlds can share a process."""

    def __init__(self) -> None:
        self.client: int = bullet.connect(bullet.DIRECT)
        self._names: dict[int, str] = {}
        self._shapes: dict[tuple[Box, ...], int] = {}
        self._hardest: dict[tuple[str, str], Contact] = {}
        bullet.configureDebugVisualizer(bullet.COV_ENABLE_TINY_RENDERER, 0, physicsClientId=self.client)
        bullet.setGravity(0, 0, -GRAVITY, physicsClientId=self.client)
        bullet.setPhysicsEngineParameter(
            fixedTimeStep=STEP,
            numSolverIterations=SOLVER_ITERATIONS,
            deterministicOverlappingPairs=1,
            enableFileCaching=0,
            physicsClientId=self.client,
        )

    def add_fixed(self, name: str, pose: Pose, box: Box, friction: float) -> int:
        """Adds an immovable box, given in the frame `pose`. Bullet multiplies two bodies' `friction`."""
        body: int = bullet.createMultiBody(
            baseMass=0,
            baseCollisionShapeIndex=self._shape((Box((0, 0, 0), box.size),)),
            basePosition=pose.to_world(box.centre),
            baseOrientation=pose.quaternion,
            useMaximalCoordinates=True,
            physicsClientId=self.client,
        )
        bullet.changeDynamics(body, -1, lateralFriction=friction, physicsClientId=self.client)
        self._names[body] = name
        return body

    def add_moving(self, name: str, pose: Pose, urdf: str, friction: float) -> int:
        """Adds a body with the URDF's own inertias, and without Bullet's air drag or joint motors."""
        with TemporaryDirectory() as folder:
            path = Path(folder) / "body.urdf"
            path.write_text(urdf, encoding="utf-8")
            flags = bullet.URDF_USE_INERTIA_FROM_FILE | bullet.URDF_MAINTAIN_LINK_ORDER
            body: int = bullet.loadURDF(
                str(path), pose.position, pose.quaternion, flags=flags, physicsClientId=self.client
            )
        return self._freed(name, body, friction)

    def add_loose(self, name: str, pose: Pose, boxes: Sequence[Box], centre: Triple, friction: float) -> int:
        """Adds one rigid body, much faster than from a URDF. It is still to be weighed."""
        body = bullet.createMultiBody(
            baseMass=1,
            baseCollisionShapeIndex=self._shape(tuple(boxes)),
            basePosition=pose.position,
            baseOrientation=pose.quaternion,
            baseInertialFramePosition=centre,
            physicsClientId=self.client,
        )
        return self._freed(name, body, friction)

    def weigh(self, body: int, mass: float, inertia: Sequence[float]) -> None:
        bullet.changeDynamics(body, -1, mass=mass, localInertiaDiagonal=inertia, physicsClientId=self.client)

    def origin(self, body: int, centre_of_mass: Triple) -> Pose:
        """Bullet gives the pose of a base's centre of mass."""
        position, orientation = bullet.getBasePositionAndOrientation(body, self.client)
        x, y, z = centre_of_mass
        return Pose(*Pose(*position, *orientation).to_world((-x, -y, -z)), *orientation)

    def remove(self, body: int) -> None:
        bullet.removeBody(body, physicsClientId=self.client)
        del self._names[body]

    def step(self, watched: Sequence[int]) -> None:
        """Takes one step, and notes what the `watched` bodies touched."""
        bullet.stepSimulation(self.client)
        forces: dict[tuple[int, int], float] = {}
        points = {}
        # One call for all is the quickest, as there are few bodies and most of their contacts are with each other.
        for point in bullet.getContactPoints(physicsClientId=self.client) if watched else ():
            if (force := point[_NORMAL_FORCE]) > 0:
                one, another = point[_BODIES]
                bodies = (one, another) if one < another else (another, one)
                forces[bodies], points[bodies] = forces.get(bodies, 0.0) + force, point
        for bodies, force in forces.items():
            one, another = (point := points[bodies])[_BODIES]
            for body, other, place in ((one, another, _POINT_ON_SECOND), (another, one, _POINT_ON_FIRST)):
                if body in watched:
                    pair = self._names[body], self._names[other]
                    if pair not in self._hardest or force > self._hardest[pair].force_n:
                        self._hardest[pair] = Contact(*pair, force, *point[place])

    def take_contacts(self) -> tuple[Contact, ...]:
        contacts = tuple(self._hardest.values())
        self._hardest.clear()
        return contacts

    def close(self) -> None:
        bullet.disconnect(self.client)

    def _shape(self, boxes: tuple[Box, ...]) -> int:
        """Bullet never frees a shape, so each is made once."""
        if boxes not in self._shapes:
            halves, client = [[side / 2 for side in box.size] for box in boxes], self.client
            if len(boxes) == 1 and not any(boxes[0].centre):
                shape = bullet.createCollisionShape(bullet.GEOM_BOX, halfExtents=halves[0], physicsClientId=client)
            else:
                kinds, centres = [bullet.GEOM_BOX] * len(boxes), [box.centre for box in boxes]
                shape = bullet.createCollisionShapeArray(
                    kinds, halfExtents=halves, collisionFramePositions=centres, physicsClientId=client
                )
            self._shapes[boxes] = shape
        return self._shapes[boxes]

    def _freed(self, name: str, body: int, friction: float) -> int:
        joints = range(bullet.getNumJoints(body, physicsClientId=self.client))
        bullet.changeDynamics(
            body, -1, linearDamping=0, angularDamping=0, maxJointVelocity=SPEED_CLAMP, physicsClientId=self.client
        )
        for link in (-1, *joints):
            bullet.changeDynamics(body, link, lateralFriction=friction, frictionAnchor=1, physicsClientId=self.client)
        for joint in joints:
            bullet.setJointMotorControl2(body, joint, bullet.VELOCITY_CONTROL, force=0, physicsClientId=self.client)
        self._names[body] = name
        return body
