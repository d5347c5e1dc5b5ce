"""The things of a yard: what is fixed, the loads, and racking that a blow can bring down."""

from collections.abc import Iterator, Sequence

from cabtime_core.geometry import Box, Pose
from cabtime_core.ground import SKIN
from cabtime_core.racking import COLLAPSE_DENT, Racking
from cabtime_core.sample import FLOOR, MACHINE, Contact
from cabtime_core.stability import Weight
from cabtime_core.units import GRAVITY, KN, Floats
from cabtime_core.yard import PALLET_DECK, Load, Yard
from cabtime_sim.forklift.bodies import STEEL_FRICTION
from cabtime_sim.forklift.surroundings import Fixed, Loose
from cabtime_sim.forklift.terrain import floor_size


def scenery(yard: Yard) -> Iterator[Fixed]:
    yield Fixed(FLOOR, Pose(), Box((0, 0, -1), (*floor_size(yard), 2)), yard.friction)
    for slab in yard.raised:
        yield Fixed(FLOOR, slab.top, slab.skin(), yard.friction)
        yield Fixed(slab.kind, slab.top, slab.bulk(), yard.friction)
    for prop in yard.props:
        footing = yard.footing(prop)
        yield from (Fixed(prop.kind, footing, box, STEEL_FRICTION) for box in prop.solids())


class Cargo:
    """One load. It adds its pieces to the yard's `loose` things, where the first, its pallet, has the place `first`."""

    def __init__(self, load: Load, loose: list[Loose]) -> None:
        self.part, self.mass, self.first, self.pieces = load.part, load.mass_kg, len(loose), load.pieces()
        loose += (Loose(piece, load.pose.shifted(piece.place), load.friction) for piece in self.pieces)

    def is_carried(self, contacts: Sequence[Contact]) -> bool:
        """Whether its pallet is off the floor, and the truck bears most of it."""
        forces = {contact.other: contact.force_n for contact in contacts if contact.body == self.part}
        return FLOOR not in forces and forces.get(MACHINE, 0.0) > self.pieces[0].mass * GRAVITY / 2

    def weights(self, all_poses: Floats) -> list[Weight]:
        """In the world, of the pallet and the pieces that are still on it."""
        length, width, _ = self.pieces[0].size
        poses, weights = [Pose(*row) for row in all_poses[self.first :][: len(self.pieces)].tolist()], []
        for piece, pose in zip(self.pieces, poses, strict=True):
            centre = pose.to_world(piece.centre)
            x, y, z = poses[0].to_local(centre)
            if piece.part == self.part or (abs(x) < length / 2 and abs(y) < width / 2 and z > PALLET_DECK):
                weights.append(Weight(piece.mass, centre))
        return weights


class RackingRow:
    """It adds its steel to the yard's `fixed` things, which is rigid until a frame buckles."""

    def __init__(self, spec: Racking, fixed: list[Fixed]) -> None:
        self._spec = spec
        self.dents = dict.fromkeys(spec.frames, 0.0)

        def add(name: str, box: Box) -> int:
            fixed.append(Fixed(name, spec.pose, box, STEEL_FRICTION))
            return len(fixed) - 1

        bays = [[add(*part) for beam in spec.beams(bay) for part in self._beam(beam)] for bay in range(spec.bays)]
        self._holds = {
            name: [add(name, spec.frame(x))] + [part for bay in bays[max(index - 1, 0) : index + 1] for part in bay]
            for index, (name, x) in enumerate(spec.frames.items())
        }

    def absorb(self, contacts: Sequence[Contact], energy: float) -> list[int]:
        """Gives the `energy` [J] that the truck has just lost to the frame that it struck hardest, if that yielded.

        Returns the fixed things that fall: a frame that has buckled, and the beams that it held.
        """
        strength = self._spec.yield_force_kn * KN
        blows = [(contact.force_n, contact.other) for contact in contacts if contact.other in self.dents]
        force, frame = max(blows, default=(0.0, ""))
        if force > strength and energy > 0:
            self.dents[frame] += energy / strength
            if self.dents[frame] >= COLLAPSE_DENT:
                return self._holds[frame]
        return []

    def _beam(self, beam: Box) -> list[tuple[str, Box]]:
        (x, y, z), (length, width, depth) = beam
        top = Box((x, y, z + (depth - SKIN) / 2), (length, width, SKIN))
        rest = Box((x, y, z - SKIN / 2), (length, width, depth - SKIN))
        return [(FLOOR, top), (f"racking_{self._spec.name}", rest)]
