"""A forklift in a yard."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from cabtime_core import stability
from cabtime_core.declaration import POSE_COLUMNS, WEATHER_CONTROL
from cabtime_core.forklift import Forklift
from cabtime_core.geometry import Pose
from cabtime_core.sample import MACHINE, Contact
from cabtime_core.units import GRAVITY, Floats
from cabtime_core.weather import weather_now
from cabtime_core.yard import Load, Yard
from cabtime_sim.compiled import compile_for
from cabtime_sim.engine import Engine, bullet
from cabtime_sim.forklift import bodies
from cabtime_sim.forklift.bodies import CHASSIS, SIDE_SHIFT, STEEL_FRICTION, STEERING
from cabtime_sim.forklift.declaration import FORK_HEIGHT, TRUCK_PARTS, declare, truck_channels
from cabtime_sim.forklift.drive import command_drive
from cabtime_sim.forklift.forces import build_mechanics, step_truck
from cabtime_sim.forklift.hydraulics import build_hydraulics, command_hydraulics
from cabtime_sim.forklift.people import DriverOnFoot, Pedestrians
from cabtime_sim.forklift.readings import build_frame, read_truck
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
        self._truck, self._yard, self._slabs = truck, yard, yard.raised
        self._mechanics, self._terrain = build_mechanics(truck), build_terrain(yard, seed)
        self._hydraulics = build_hydraulics(truck.hydraulics, bodies.linkages(truck))
        self._joints = tuple(range(len(bodies.joints(truck))))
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
        self._frame = tuple(build_frame(truck))
        self._values, self._poses = np.zeros(len(truck_channels(truck))), np.zeros(len(POSE_COLUMNS) * len(TRUCK_PARTS))
        self._state = self._read_state()
        self._step_truck = compile_for(step_truck, *self._state, *self._models)
        self._watched = [self._body]
        self._carried: list[Cargo] = []
        self._speed, self._steps = 0.0, 0
        self._tyre_faults = False, False
        self._pedestrians, self._driver = Pedestrians(yard), DriverOnFoot(truck) if yard.walk_round else None

        self.set_controls(self.declaration.initial_controls())
        self._read_truck = compile_for(read_truck, *self._reading(self._surroundings.poses()))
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
            force, torque, efforts = self._step_truck(*self._state, *models)
            bullet.applyExternalForce(body, CHASSIS, force, self._state[0][0], bullet.WORLD_FRAME, client)
            bullet.applyExternalTorque(body, CHASSIS, torque, bullet.WORLD_FRAME, client)
            bullet.setJointMotorControlArray(
                body, joints, bullet.TORQUE_CONTROL, forces=efforts[: len(joints)], physicsClientId=client
            )
            self._engine.step(self._watched)
            self._state = self._read_state()
            if step % STEPS_A_LOOK == 0:
                self._surroundings.look()
        self._steps += steps
        self._pedestrians.advance(steps, self._controls)
        if self._driver:
            self._driver.advance(steps)

    def observe(self) -> Floats:
        values, cargo = self._values, self._surroundings.poses()
        self._read_truck(*self._reading(cargo))
        chassis = Pose._make(self._poses[: len(POSE_COLUMNS)].tolist())
        if self._slabs:
            values[FORK_HEIGHT] -= max(slab.height_at(chassis.x, chassis.y) for slab in self._slabs)
        dents = [dent for row in self._racking for dent in row.dents.values()]
        on_foot = self._pedestrians.poses(self._controls) + ([self._driver.eye(chassis)] if self._driver else [])
        return np.concatenate([values, dents + self._pedestrians.walked(), self._poses, cargo.ravel(), *on_foot])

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

    def _read_state(self) -> tuple[Any, ...]:
        """What `step_truck` starts from."""
        body, client = self._body, self._engine.client
        joints = bullet.getJointStates(body, self._joints_read, client)
        positions, speeds, _, torques = zip(*joints, strict=True)
        pose, motion = bullet.getBasePositionAndOrientation(body, client), bullet.getBaseVelocity(body, client)
        return pose, motion, positions, speeds, torques[STEERING]

    def _reading(self, cargo: Floats) -> tuple[Any, ...]:
        """What `read_truck` takes."""
        (pose, motion, positions, *_), (mechanics, circuit, _), controls = self._state, self._models, self._controls
        carried = [weight for load in self._carried for weight in load.weights(cargo)]
        load = tuple(stability.together(carried)) if carried else (0.0, (0.0, 0.0, 0.0))
        signals = controls["horn"] * (1.0 - controls["fault_dead_horn"]), 1.0 - controls["fault_dead_lamp"]
        return pose, motion, positions, load, signals, self._frame, mechanics, circuit, self._values, self._poses

    def _damage_racking(self, contacts: tuple[Contact, ...]) -> None:
        before, self._speed = self._speed, math.hypot(*self._state[1][0])
        mass = self._truck.mass_kg + sum(load.mass for load in self._carried)
        for row in self._racking:
            for part in row.absorb(contacts, mass / 2 * (before**2 - self._speed**2)):
                self._surroundings.demolish(part)
