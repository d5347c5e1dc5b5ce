"""A forklift in a yard."""

import math
from collections.abc import Mapping

import numpy as np

from cabtime_core import stability
from cabtime_core.declaration import WEATHER_CONTROL
from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Pose
from cabtime_core.sample import MACHINE, Contact
from cabtime_core.stability import Weight
from cabtime_core.units import GRAVITY, Floats
from cabtime_core.weather import weather_now
from cabtime_core.yard import Yard
from cabtime_sim.engine import Engine, bullet
from cabtime_sim.forklift import bodies
from cabtime_sim.forklift.bodies import CARRIAGE, CHASSIS, MAST, SIDE_SHIFT, STAGE, STEEL_FRICTION, STEERING
from cabtime_sim.forklift.declaration import declare
from cabtime_sim.forklift.drive import command_drive
from cabtime_sim.forklift.forces import build_mechanics, step_truck
from cabtime_sim.forklift.hydraulics import build_hydraulics, command_hydraulics
from cabtime_sim.forklift.people import DriverOnFoot, Pedestrians
from cabtime_sim.forklift.terrain import build_terrain, set_rain
from cabtime_sim.forklift.tyres import fit_tyres
from cabtime_sim.forklift.world import Cargo, RackingRow, add_scenery, origin

# Bullet's own end stops give way at 100 kN or 100 kN·m, which the tilt cylinders exceed at relief pressure.
END_STOP_STRENGTH = 1e9

# Steps in which the truck sinks onto its tyres before the run's clock starts.
SETTLING_STEPS = 2000

# The loads are sorted into near and far again when the truck has moved this far [m].
ROUSING_TRAVEL = 0.5

_WHEEL_LINKS = (CHASSIS, CHASSIS, STEERING, STEERING)


class ForkliftSimulation:
    """The `seed` shapes the ground's roughness."""

    def __init__(self, truck: Forklift, yard: Yard, seed: int = 0) -> None:
        self.declaration = declare(truck, yard)
        self._truck, self._yard, self._support = truck, yard, stability.support_polygon(truck)
        self._mechanics, self._terrain = build_mechanics(truck), build_terrain(yard, seed)
        self._hydraulics = build_hydraulics(truck.hydraulics, bodies.linkages(truck))
        self._lumps = [Weight(lump.mass_kg, lump.centre_m) for lump in bodies.lumps(truck).values()]
        self._joints = tuple(range(len(self._lumps) - 1))

        self._engine = engine = Engine()
        add_scenery(engine, yard)
        self._racking = [RackingRow(engine, row) for row in yard.racking]
        start = yard.standing(truck.chassis.wheelbase_m)
        self._body = engine.add_moving(MACHINE, start, bodies.truck_urdf(truck), STEEL_FRICTION)
        for joint, (low, high) in bodies.end_stops(truck).items():
            stops = {"jointLowerLimit": low, "jointUpperLimit": high, "jointLimitForce": END_STOP_STRENGTH}
            bullet.changeDynamics(self._body, joint, **stops, physicsClientId=engine.client)
        self.cargo = {load.name: Cargo(engine, load) for load in yard.loads}
        self._watched = [self._body]
        self._carried: list[Cargo] = []
        self._speed, self._roused_from = 0.0, (math.inf, 0.0, 0.0)
        self._tyre_faults = False, False
        self._pedestrians, self._driver = Pedestrians(yard), DriverOnFoot(truck) if yard.walk_round else None

        self.set_controls(self.declaration.initial_controls())
        self.advance(SETTLING_STEPS)
        self._mechanics.drive["energy_drawn"] = 0.0
        self.take_contacts()

    def set_controls(self, controls: Mapping[str, float]) -> None:
        controls = self._driver.reaching_the_truck(controls) if self._driver else controls
        truck, self._controls = self._truck, controls
        set_rain(self._terrain, weather_now(self._yard.weather, controls[WEATHER_CONTROL.name]) == "rain")
        command_drive(self._mechanics.drive, truck, controls)
        command_hydraulics(self._hydraulics, controls, not truck.options.seat_interlock or bool(controls["seated"]))
        if (faults := (bool(controls["fault_blowout"]), bool(controls["fault_soft_tyre"]))) != self._tyre_faults:
            self._tyre_faults = faults
            fit_tyres(self._mechanics.wheels, truck, *faults)
        if not truck.steering.pivots:
            bullet.setJointMotorControl2(
                self._body,
                STEERING,
                bullet.POSITION_CONTROL,
                targetPosition=self._mechanics.drive["steer_target"][0],
                maxVelocity=math.radians(truck.steering.rate_deg_s),
                force=truck.steering.torque_n_m,
                physicsClientId=self._engine.client,
            )

    def incline(self, slope: float, downhill: tuple[float, float]) -> None:
        """Tilts the whole yard, as a tilt table does, by turning gravity the other way."""
        normal = GRAVITY / math.hypot(1, slope)
        along = (normal * slope * component for component in downhill)
        bullet.setGravity(*along, -normal, physicsClientId=self._engine.client)

    def advance(self, steps: int) -> None:
        body, client, joints = self._body, self._engine.client, self._joints
        models = tuple(self._mechanics), tuple(self._hydraulics), tuple(self._terrain)
        tyre_forces, efforts = self._mechanics.tyre_forces, self._mechanics.efforts[: len(joints)]
        # Five joints are read whether or not there is a side shift, so that one compiled step serves every truck.
        read = *joints[:SIDE_SHIFT], joints[-1]
        for _ in range(steps):
            pose, motion = bullet.getBasePositionAndOrientation(body, client), bullet.getBaseVelocity(body, client)
            positions, speeds, _, torques = zip(*bullet.getJointStates(body, read, client), strict=True)
            step_truck(pose, motion, positions, speeds, torques[STEERING], *models)
            # Bullet takes a force's arm from where it last worked the link out to be: a step ago, unless it is asked.
            bullet.getLinkState(body, STEERING, False, True, client)
            for link, (force, point) in zip(_WHEEL_LINKS, tyre_forces.tolist(), strict=True):
                bullet.applyExternalForce(body, link, force, point, bullet.WORLD_FRAME, client)
            bullet.setJointMotorControlArray(
                body, joints, bullet.TORQUE_CONTROL, forces=efforts.tolist(), physicsClientId=client
            )
            self._engine.step(self._watched)
        self._pedestrians.advance(steps, self._controls)
        if self._driver:
            self._driver.advance(steps)

    def observe(self) -> Floats:
        chassis = origin(self._engine, self._body, self._mechanics.centre_of_mass)
        client = self._engine.client
        states = bullet.getLinkStates(self._body, self._joints, computeForwardKinematics=True, physicsClientId=client)
        links = [Pose(*state[4], *state[5]) for state in states]
        cargo = {load: load.poses() for load in self.cargo.values()}
        carried = [weight for load in self._carried for weight in load.weights(cargo[load])]
        values = [*self._motion(chassis, links), *self._balance(chassis, links, carried), *self._systems()]
        for row in self._racking:
            values += row.dents.values()
        values += self._pedestrians.walked()
        for pose in (chassis, *links[:CARRIAGE], links[-1], *self._wheel_poses(chassis, links[STEERING])):
            values += pose
        on_foot = self._pedestrians.poses(self._controls) + ([self._driver.eye(chassis)] if self._driver else [])
        for poses in (*cargo.values(), on_foot):
            for pose in poses:
                values += pose
        return np.array(values)

    def take_contacts(self) -> tuple[Contact, ...]:
        """The truck's contacts, and those of any pallet that it touches. Racking takes its damage here."""
        contacts = self._engine.take_contacts()
        touched = {contact.other for contact in contacts if contact.body == MACHINE}
        handled = [load for load in self.cargo.values() if load.part in touched]
        self._watched = [self._body, *(load.bodies[0] for load in handled)]
        place = bullet.getBasePositionAndOrientation(self._body, self._engine.client)[0]
        if math.dist(place, self._roused_from) > ROUSING_TRAVEL:
            self._roused_from = place
            for load in self.cargo.values():
                load.rouse(place)
        if self._racking:
            self._damage_racking(contacts)
        self._carried = [load for load in handled if load.is_carried(contacts)]
        return contacts

    def close(self) -> None:
        self._engine.close()

    def _damage_racking(self, contacts: tuple[Contact, ...]) -> None:
        before, self._speed = self._speed, math.hypot(*bullet.getBaseVelocity(self._body, self._engine.client)[0])
        mass = self._truck.mass_kg + sum(load.mass for load in self._carried)
        for row in self._racking:
            if row.absorb(contacts, mass / 2 * (before**2 - self._speed**2)):
                for load in self.cargo.values():
                    load.rouse(None)

    def _motion(self, chassis: Pose, links: list[Pose]) -> list[float]:
        """The declaration's MOTION."""
        body, client, drive = self._body, self._engine.client, self._mechanics.drive[0]
        joints = [state[0] for state in bullet.getJointStates(body, self._joints, client)] + [0.0]
        velocity, turning = map(Pose(0, 0, 0, *chassis.quaternion).to_local, bullet.getBaseVelocity(body, client))
        centre = self._mechanics.centre_of_mass
        speed = velocity[0] + turning[2] * centre[1]
        steer, rock = (drive["steer"], joints[STEERING]) if drive["pivots"] else (joints[STEERING], 0.0)
        lifts = joints[CARRIAGE], joints[STAGE], joints[CARRIAGE] + joints[STAGE]
        height = links[-1].z - self._yard.height_at(chassis.x, chassis.y)
        return [speed, turning[2], steer, rock, joints[MAST], *lifts, height, joints[SIDE_SHIFT]]

    def _balance(self, chassis: Pose, links: list[Pose], carried: list[Weight]) -> list[float]:
        """The declaration's BALANCE. The tyres' centre of pressure is where weight and inertia together act."""
        lumps = zip((chassis, *links), self._lumps, strict=True)
        whole = stability.together([*(Weight(mass, pose.to_world(centre)) for pose, (mass, centre) in lumps), *carried])
        loads, centre = self._mechanics.wheels["load"].tolist(), chassis.to_local(whole.centre)
        pressed = map(Weight, loads, self._mechanics.tyre_forces[:, 1].tolist())
        x, y, _ = chassis.to_local(stability.together(pressed).centre) if any(loads) else centre
        margin = stability.margin(self._support, x, y) if any(loads) else 0.0
        return [*loads, sum(weight.mass for weight in carried), *centre, x, y, margin]

    def _systems(self) -> list[float]:
        """The declaration's SYSTEMS, the drive's own channels, and the circuit's."""
        mechanics, hydraulics, controls = self._mechanics, self._hydraulics, self._controls
        drive, wheels = mechanics.drive[0], mechanics.wheels
        if len(mechanics.motors):
            own = [charge := mechanics.motors["charge"][0]]
            powered = charge > 0
        else:
            engine = mechanics.engine[0]
            own = [engine["speed"], engine["fuel"] / engine["tank"], engine["fuel_flow"]]
            powered = not controls["fault_flat_battery"]
        return [
            wheels["drive_torque"] @ wheels["spin"],
            hydraulics.supply["flow"][0],
            drive["speed_limit"],
            drive["supply_power"],
            drive["energy_drawn"],
            float(powered and controls["horn"] and not controls["fault_dead_horn"]),
            float(powered and not controls["fault_dead_lamp"]),
            *own,
            *hydraulics.volumes["pressure"][:-1].tolist(),
            *hydraulics.valves["flow"].tolist(),
        ]

    def _wheel_poses(self, chassis: Pose, rear_axle: Pose) -> list[Pose]:
        front_axle, poses = chassis.shifted((0, 0, self._truck.front.tyre_radius_m)), []
        states = self._mechanics.wheels[["y", "steer", "angle"]].tolist()
        for axle, (y, steer, angle) in zip((front_axle, front_axle, rear_axle, rear_axle), states, strict=True):
            turned = Pose.on_ground((0, y), -steer).pitched(-angle)
            hub, orientation = bullet.multiplyTransforms(axle[:3], axle[3:], turned[:3], turned[3:])
            poses.append(Pose(*hub, *orientation))
        return poses
