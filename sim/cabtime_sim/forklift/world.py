"""The yard in PyBullet: what is fixed, the loads, and racking that a blow can bring down."""

import math
from collections.abc import Sequence

from cabtime_core.geometry import Box, Pose, Triple
from cabtime_core.ground import SKIN
from cabtime_core.racking import COLLAPSE_DENT, Racking
from cabtime_core.sample import FLOOR, MACHINE, Contact
from cabtime_core.stability import Weight
from cabtime_core.units import GRAVITY, KN
from cabtime_core.yard import PALLET_DECK, Load, Yard
from cabtime_sim.engine import Engine, bullet
from cabtime_sim.forklift.bodies import STEEL_FRICTION, piece_inertia, piece_urdf
from cabtime_sim.forklift.terrain import floor_size

# A load this far [m] from the truck may fall asleep once it is still, and then costs little.
OUT_OF_REACH = 7.0


def add_scenery(engine: Engine, yard: Yard) -> None:
    engine.add_fixed(FLOOR, Pose(), Box((0, 0, -1), (*floor_size(yard), 2)), yard.friction)
    for slab in yard.raised:
        engine.add_fixed(FLOOR, slab.top, slab.skin(), yard.friction)
        engine.add_fixed(slab.kind, slab.top, slab.bulk(), yard.friction)
    for prop in yard.props:
        for box in prop.solids():
            engine.add_fixed(prop.kind, yard.footing(prop), box, STEEL_FRICTION)


def origin(engine: Engine, body: int, centre_of_mass: Triple) -> Pose:
    """Bullet gives the pose of a base's centre of mass."""
    position, orientation = bullet.getBasePositionAndOrientation(body, engine.client)
    return Pose(*position, *orientation).shifted([-length for length in centre_of_mass])


class Cargo:
    """One load's bodies. The first is its pallet."""

    def __init__(self, engine: Engine, load: Load) -> None:
        self._engine, self._pieces = engine, load.pieces()
        self.part, self.mass = load.part, load.mass_kg
        self._roused = True
        self.bodies = [
            engine.add_moving(piece.part, load.pose.shifted(piece.place), piece_urdf(piece), load.friction)
            for piece in self._pieces
        ]

    def rouse(self, truck: Triple | None) -> None:
        """Keeps it awake near the `truck`, or without one wakes it anyway: asleep, it would not miss its support."""
        client = self._engine.client
        places = (bullet.getBasePositionAndOrientation(body, client)[0] for body in self.bodies)
        wanted = truck is None or any(math.dist(place, truck) < OUT_OF_REACH for place in places)
        if wanted != self._roused:
            self._roused = wanted
            awake = bullet.ACTIVATION_STATE_DISABLE_SLEEPING | bullet.ACTIVATION_STATE_WAKE_UP
            for body in self.bodies:
                state = awake if wanted else bullet.ACTIVATION_STATE_ENABLE_SLEEPING
                bullet.changeDynamics(body, -1, activationState=state, physicsClientId=client)

    def poses(self) -> list[Pose]:
        return [origin(self._engine, body, piece.centre) for body, piece in zip(self.bodies, self._pieces, strict=True)]

    def is_carried(self, contacts: Sequence[Contact]) -> bool:
        """Whether its pallet is off the floor, and the truck bears most of it."""
        forces = {contact.other: contact.force_n for contact in contacts if contact.body == self.part}
        return FLOOR not in forces and forces.get(MACHINE, 0.0) > self._pieces[0].mass * GRAVITY / 2

    def weights(self, poses: Sequence[Pose]) -> list[Weight]:
        """In the world, of the pallet and the pieces that are still on it."""
        length, width, _ = self._pieces[0].size
        weights = []
        for piece, pose in zip(self._pieces, poses, strict=True):
            centre = pose.to_world(piece.centre)
            x, y, z = poses[0].to_local(centre)
            if piece.part == self.part or (abs(x) < length / 2 and abs(y) < width / 2 and z > PALLET_DECK):
                weights.append(Weight(piece.mass, centre))
        return weights

    def reweigh(self, mass: float) -> None:
        """Gives the pallet and what is strapped to it another mass [kg]."""
        self.mass += mass - self._pieces[0].mass
        self._pieces[0] = piece = self._pieces[0]._replace(mass=mass)
        inertia, client = piece_inertia(piece), self._engine.client
        bullet.changeDynamics(self.bodies[0], -1, mass=mass, localInertiaDiagonal=inertia, physicsClientId=client)


class RackingRow:
    """Its steel is rigid until a frame buckles. That frame and the beams that it held then stop being solid."""

    def __init__(self, engine: Engine, spec: Racking) -> None:
        self._engine, self._spec = engine, spec
        self.dents = dict.fromkeys(spec.frames, 0.0)
        bays = [[body for beam in spec.beams(bay) for body in self._add_beam(beam)] for bay in range(spec.bays)]
        self._holds = {
            name: [engine.add_fixed(name, spec.pose, spec.frame(x), STEEL_FRICTION)]
            + [body for bay in bays[max(index - 1, 0) : index + 1] for body in bay]
            for index, (name, x) in enumerate(spec.frames.items())
        }
        self._fallen: set[int] = set()

    def absorb(self, contacts: Sequence[Contact], energy: float) -> bool:
        """Gives the `energy` [J] that the truck has just lost to the frame that it struck hardest, if that yielded.

        Returns whether the frame fell.
        """
        strength = self._spec.yield_force_kn * KN
        blows = [(contact.force_n, contact.other) for contact in contacts if contact.other in self.dents]
        force, frame = max(blows, default=(0.0, ""))
        if force > strength and energy > 0:
            self.dents[frame] += energy / strength
            if self.dents[frame] >= COLLAPSE_DENT:
                for body in sorted(set(self._holds[frame]) - self._fallen):
                    self._engine.remove(body)
                self._fallen.update(self._holds[frame])
                return True
        return False

    def _add_beam(self, beam: Box) -> list[int]:
        (x, y, z), (length, width, depth) = beam
        top = Box((x, y, z + (depth - SKIN) / 2), (length, width, SKIN))
        rest = Box((x, y, z - SKIN / 2), (length, width, depth - SKIN))
        named = (FLOOR, top), (f"racking_{self._spec.name}", rest)
        return [self._engine.add_fixed(name, self._spec.pose, box, STEEL_FRICTION) for name, box in named]
