"""A forklift in a yard."""

import math
from collections.abc import Mapping

import numpy as np

from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Box, Pose, Triple
from cabtime_core.sample import FLOOR, MACHINE, Contact
from cabtime_core.units import Floats
from cabtime_core.yard import Yard
from cabtime_sim.engine import Engine, bullet
from cabtime_sim.forklift import bodies
from cabtime_sim.forklift.bodies import CARRIAGE, CHASSIS, MAST, STAGE, STEERING
from cabtime_sim.forklift.declaration import declare
from cabtime_sim.forklift.drive import build_drive
from cabtime_sim.forklift.forces import step_truck
from cabtime_sim.forklift.hydraulics import build_hydraulics
from cabtime_sim.forklift.tyres import build_wheels

# Bullet multiplies two bodies' values: wood on steel comes to 0.42, and wood on dry concrete to 0.56.
STEEL_FRICTION = 0.6
WOOD_FRICTION = 0.7

# The ground reaches this far [m] past the yard, for a level without a fence.
GROUND_MARGIN = 1000.0

# Bullet's own end stops give way at 100 kN or 100 kN·m, which the tilt cylinders exceed at relief pressure.
END_STOP_STRENGTH = 1e9

# Steps in which the truck sinks onto its tyres before the run's clock starts.
SETTLING_STEPS = 2000

_JOINTS = (STEERING, MAST, STAGE, CARRIAGE)
_WHEEL_LINKS = (CHASSIS, CHASSIS, STEERING, STEERING)


class ForkliftSimulation:
    def __init__(self, truck: Forklift, yard: Yard) -> None:
        self.declaration = declare(truck, yard)
        self._truck = truck
        self._wheels = build_wheels(truck, yard.friction)
        self._drive = build_drive(truck)
        self._hydraulics = build_hydraulics(truck.hydraulics, bodies.linkages(truck))
        self._centre_of_mass = bodies.combined(truck.chassis.masses.values()).centre_m
        self._tyre_forces = np.zeros((len(self._wheels), 2, 3))
        self._efforts = np.zeros(len(_JOINTS))

        self._engine = engine = Engine()
        length, width = (side + 2 * GROUND_MARGIN for side in yard.size_m)
        engine.add_fixed(FLOOR, Pose(), Box((0, 0, -1), (length, width, 2)), yard.friction)
        for prop in yard.props:
            for box in prop.solids():
                engine.add_fixed(prop.kind, prop.pose, box, STEEL_FRICTION)
        self._body = engine.add_moving(MACHINE, yard.start.pose, bodies.truck_urdf(truck), STEEL_FRICTION)
        for joint, _, low, high in bodies.linkages(truck).values():
            stops = {"jointLowerLimit": low, "jointUpperLimit": high, "jointLimitForce": END_STOP_STRENGTH}
            bullet.changeDynamics(self._body, joint, **stops, physicsClientId=engine.client)
        self._loads = {
            load.part: (engine.add_moving(load.part, load.pose, bodies.load_urdf(load), WOOD_FRICTION), load)
            for load in yard.loads
        }
        self._watched = [self._body]

        self.set_controls(self.declaration.initial_controls())
        self.advance(SETTLING_STEPS)
        self.take_contacts()

    def set_controls(self, controls: Mapping[str, float]) -> None:
        drive, supply, steering = self._drive, self._hydraulics.supply, self._truck.steering
        drive["throttle"], drive["direction"] = controls["throttle"], controls["direction"]
        drive["brake"], drive["parked"] = controls["brake"], controls["parking_brake"]
        supply["lift_lever"], supply["tilt_lever"] = controls["lift"], controls["tilt"]
        bullet.setJointMotorControl2(
            self._body,
            STEERING,
            bullet.POSITION_CONTROL,
            targetPosition=controls["steer"] * math.radians(steering.lock_deg),
            maxVelocity=math.radians(steering.rate_deg_s),
            force=steering.torque_n_m,
            physicsClientId=self._engine.client,
        )

    def advance(self, steps: int) -> None:
        body, client = self._body, self._engine.client
        models = self._centre_of_mass, self._wheels, self._drive, tuple(self._hydraulics)
        for _ in range(steps):
            pose, motion = bullet.getBasePositionAndOrientation(body, client), bullet.getBaseVelocity(body, client)
            positions, speeds, _, _ = zip(*bullet.getJointStates(body, _JOINTS, client), strict=True)
            step_truck(pose, motion, positions, speeds, *models, self._tyre_forces, self._efforts)
            for link, (force, point) in zip(_WHEEL_LINKS, self._tyre_forces.tolist(), strict=True):
                bullet.applyExternalForce(body, link, force, point, bullet.WORLD_FRAME, client)
            bullet.setJointMotorControlArray(
                body, _JOINTS, bullet.TORQUE_CONTROL, forces=self._efforts.tolist(), physicsClientId=client
            )
            self._engine.step(self._watched)

    def observe(self) -> Floats:
        body, client, wheels = self._body, self._engine.client, self._wheels
        chassis = self._origin(body, self._centre_of_mass)
        states = bullet.getLinkStates(body, _JOINTS, computeForwardKinematics=True, physicsClientId=client)
        links = [Pose(*state[4], *state[5]) for state in states]
        steer, tilt, stage, free_lift = (state[0] for state in bullet.getJointStates(body, _JOINTS, client))
        unturned = Pose(0, 0, 0, *chassis.quaternion)
        velocity, turning = map(unturned.to_local, bullet.getBaseVelocity(body, client))
        values = [
            velocity[0],
            turning[2],
            steer,
            tilt,
            free_lift,
            stage,
            free_lift + stage,
            links[CARRIAGE].z,
            wheels["drive_torque"] @ wheels["spin"],
            self._hydraulics.supply["flow"][0],
            *wheels["load"].tolist(),
            *self._hydraulics.volumes["pressure"][:-1].tolist(),
        ]
        for pose in (chassis, *links):
            values += pose
        front_axle = Pose(*chassis.to_world((0, 0, self._truck.front.tyre_radius_m)), *chassis.quaternion)
        axles = front_axle, front_axle, links[STEERING], links[STEERING]
        for axle, y, angle in zip(axles, wheels["y"].tolist(), wheels["angle"].tolist(), strict=True):
            spun = 0, math.sin(angle / 2), 0, math.cos(angle / 2)
            hub, orientation = bullet.multiplyTransforms(axle.position, axle.quaternion, (0, y, 0), spun)
            values += hub + orientation
        for load_body, load in self._loads.values():
            values += self._origin(load_body, bodies.load_centre(load))
        return np.array(values)

    def take_contacts(self) -> tuple[Contact, ...]:
        """The truck's contacts, and those of any load that it touches."""
        contacts = self._engine.take_contacts()
        handled = (contact.other for contact in contacts if contact.body == MACHINE and contact.other in self._loads)
        self._watched = [self._body, *(self._loads[part][0] for part in handled)]
        return contacts

    def close(self) -> None:
        self._engine.close()

    def _origin(self, body: int, centre_of_mass: Triple) -> Pose:
        """Bullet gives the pose of a base's centre of mass."""
        position, orientation = bullet.getBasePositionAndOrientation(body, self._engine.client)
        return Pose(*Pose(*position, *orientation).to_world([-length for length in centre_of_mass]), *orientation)
