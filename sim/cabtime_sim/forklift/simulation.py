"""A forklift in a yard."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from cabtime_core import stability
from cabtime_core.declaration import WEATHER_CONTROL
from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Pose
from cabtime_core.sample import MACHINE, Contact
from cabtime_core.stability import Weight
from cabtime_core.units import GRAVITY, Floats
from cabtime_core.weather import weather_now
from cabtime_core.yard import Load, Yard
from cabtime_sim.compiled import compile_for
from cabtime_sim.engine import Engine, bullet
from cabtime_sim.forklift import bodies
from cabtime_sim.forklift.bodies import CARRIAGE, CHASSIS, MAST, SIDE_SHIFT, STAGE, STEEL_FRICTION, STEERING
from cabtime_sim.forklift.declaration import declare
from cabtime_sim.forklift.drive import command_drive
from cabtime_sim.forklift.forces import build_mechanics, step_truck
from cabtime_sim.forklift.hydraulics import build_hydraulics, command_hydraulics
from cabtime_sim.forklift.people import DriverOnFoot, Pedestrians
from cabtime_sim.forklift.surroundings import STEPS_A_LOOK, Loose, Surroundings
from cabtime_sim.forklift.terrain import build_terrain, set_rain
from cabtime_sim.forklift.tyres import fit_tyres
from cabtime_sim.forklift.world import Cargo, RackingRow, scenery

# Bullet's own end stops give way at 100 kN or 100 kN·m, which the tilt cylinders exceed at relief pressure.
END_STOP_STRENGTH = 1e9

# Steps in which the truck sinks onto its tyres before the run's clock starts.
SETTLING_STEPS = 2000


class ForkliftSimulation:
    """The `seed` shapes the ground's roughness."""

    def __init__(self, truck: Forklift, yard: Yard, seed: int = 0) -> None:
        self.declaration = declare(truck, yard)
        self._truck, self._yard, self._support = truck, yard, stability.support_polygon(truck)
        self._slabs = yard.raised
        self._mechanics, self._terrain = build_mechanics(truck), build_terrain(yard, seed)
        self._hydraulics = build_hydraulics(truck.hydraulics, bodies.linkages(truck))
        self._lumps = [Weight(lump.mass_kg, lump.centre_m) for lump in bodies.lumps(truck).values()]
        self._joints = tuple(range(len(self._lumps) - 1))
        # Five joints are read whether or not there is a side shift, so that one compiled step serves every truck.
        self._joints_read = *self._joints[:SIDE_SHIFT], self._joints[-1]

        self._engine = engine = Engine()
        start = yard.standing(truck.chassis.wheelbase_m)
        self._body = engine.add_moving(MACHINE, start, bodies.truck_urdf(truck), STEEL_FRICTION)
        for joint, (low, high) in bodies.end_stops(truck).items():
            stops = {"jointLowerLimit": low, "jointUpperLimit": high, "jointLimitForce": END_STOP_STRENGTH}
            bullet.changeDynamics(self._body, joint, **stops, physicsClientId=engine.client)
        loose, fixed = list[Loose](), list(scenery(yard))
        self._cargo = {load.part: Cargo(load, loose) for load in yard.loads}
        self._racking = [RackingRow(row, fixed) for row in yard.racking]
        self._surroundings = Surroundings(engine, self._body, loose, fixed)
        self._models = tuple(self._mechanics), tuple(self._hydraulics), tuple(self._terrain)
        self._step_truck = compile_for(step_truck, *self._state(), *self._models)
        self._watched = [self._body]
        self._carried: list[Cargo] = []
        self._speed, self._steps = 0.0, 0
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

    def reweigh(self, load: Load, mass: float) -> None:
        """Gives a pallet and what is strapped to it another mass [kg]."""
        cargo = self._cargo[load.part]
        cargo.mass += mass - cargo.pieces[0].mass
        cargo.pieces[0] = cargo.pieces[0]._replace(mass=mass)
        self._surroundings.reweigh(cargo.first, cargo.pieces[0])

    def advance(self, steps: int) -> None:
        body, client, joints, models = self._body, self._engine.client, self._joints, self._models
        for step in range(self._steps + 1, self._steps + steps + 1):
            state = self._state()
            force, torque, efforts = self._step_truck(*state, *models)
            bullet.applyExternalForce(body, CHASSIS, force, state[0][0], bullet.WORLD_FRAME, client)
            bullet.applyExternalTorque(body, CHASSIS, torque, bullet.WORLD_FRAME, client)
            bullet.setJointMotorControlArray(
                body, joints, bullet.TORQUE_CONTROL, forces=efforts[: len(joints)], physicsClientId=client
            )
            self._engine.step(self._watched)
            if step % STEPS_A_LOOK == 0:
                self._surroundings.look()
        self._steps += steps
        self._pedestrians.advance(steps, self._controls)
        if self._driver:
            self._driver.advance(steps)

    def observe(self) -> Floats:
        chassis = self._engine.origin(self._body, self._mechanics.centre_of_mass)
        client = self._engine.client
        states = bullet.getLinkStates(self._body, self._joints, computeForwardKinematics=True, physicsClientId=client)
        links = [Pose(*state[4], *state[5]) for state in states]
        cargo = self._surroundings.poses()
        carried = [weight for load in self._carried for weight in load.weights(cargo)]
        values = [*self._motion(chassis, links), *self._balance(chassis, links, carried), *self._systems()]
        for row in self._racking:
            values += row.dents.values()
        values += self._pedestrians.walked()
        for pose in (chassis, *links[:CARRIAGE], links[-1], *self._wheel_poses(chassis, links[STEERING])):
            values += pose
        on_foot = self._pedestrians.poses(self._controls) + ([self._driver.eye(chassis)] if self._driver else [])
        return np.concatenate([values, cargo.ravel(), *on_foot])

    def take_contacts(self) -> tuple[Contact, ...]:
        """The truck's contacts, and those of any pallet that it touches. Racking takes its damage here."""
        contacts = self._engine.take_contacts()
        touched = sorted(contact.other for contact in contacts if contact.body == MACHINE)
        handled = [self._cargo[part] for part in touched if part in self._cargo]
        pallets = (self._surroundings.body(load.first) for load in handled)
        self._watched = [self._body, *(body for body in pallets if body is not None)]
        if self._racking:
            self._damage_racking(contacts)
        self._carried = [load for load in handled if load.is_carried(contacts)]
        return contacts

    def close(self) -> None:
        self._engine.close()

    def _state(self) -> tuple[Any, ...]:
        """What `step_truck` starts from."""
        body, client = self._body, self._engine.client
        joints = bullet.getJointStates(body, self._joints_read, client)
        positions, speeds, _, torques = zip(*joints, strict=True)
        pose, motion = bullet.getBasePositionAndOrientation(body, client), bullet.getBaseVelocity(body, client)
        return pose, motion, positions, speeds, torques[STEERING]

    def _damage_racking(self, contacts: tuple[Contact, ...]) -> None:
        before, self._speed = self._speed, math.hypot(*bullet.getBaseVelocity(self._body, self._engine.client)[0])
        mass = self._truck.mass_kg + sum(load.mass for load in self._carried)
        for row in self._racking:
            for part in row.absorb(contacts, mass / 2 * (before**2 - self._speed**2)):
                self._surroundings.demolish(part)

    def _motion(self, chassis: Pose, links: list[Pose]) -> list[float]:
        """The declaration's MOTION."""
        body, client, drive = self._body, self._engine.client, self._mechanics.drive[0]
        joints = [state[0] for state in bullet.getJointStates(body, self._joints, client)] + [0.0]
        velocity, turning = map(Pose(0, 0, 0, *chassis.quaternion).to_local, bullet.getBaseVelocity(body, client))
        centre = self._mechanics.centre_of_mass
        speed = velocity[0] + turning[2] * centre[1]
        steer, rock = (drive["steer"], joints[STEERING]) if drive["pivots"] else (joints[STEERING], 0.0)
        lifts = joints[CARRIAGE], joints[STAGE], joints[CARRIAGE] + joints[STAGE]
        height = links[-1].z - max((slab.height_at(chassis.x, chassis.y) for slab in self._slabs), default=0.0)
        return [speed, turning[2], steer, rock, joints[MAST], *lifts, height, joints[SIDE_SHIFT]]

    def _balance(self, chassis: Pose, links: list[Pose], carried: list[Weight]) -> list[float]:
        """The declaration's BALANCE. The tyres' centre of pressure is where weight and inertia together act."""
        lumps = zip((chassis, *links), self._lumps, strict=True)
        whole = stability.together([*(Weight(mass, pose.to_world(centre)) for pose, (mass, centre) in lumps), *carried])
        loads, centre = self._mechanics.wheels["load"].tolist(), chassis.to_local(whole.centre)
        pressed = map(Weight, loads, self._mechanics.tyre_points.tolist())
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
