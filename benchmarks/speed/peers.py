"""The same boxes and masses in plain PyBullet and in MuJoCo, on four wheels and one slide, with no models of ours.

Both let their still pallets sleep, which plain PyBullet would not by default.
"""

from contextlib import contextmanager
from types import SimpleNamespace

from benchmarks.speed.warehouse import orders
from cabtime_core.geometry import Box
from cabtime_core.units import GRAVITY, STEP, STEPS_PER_SECOND
from cabtime_sim.engine import bullet

WHEEL_KG, CARRIAGE_KG = 30.0, 200.0
SETTLING_S = 3
LIFT_SPEED, ACCELERATION = 0.6, 1.5  # m/s, m/s²


def _truck(level):
    truck = level.machine
    radius, y, back = truck.front.tyre_radius_m, truck.front.track_m / 2, -truck.chassis.wheelbase_m
    return SimpleNamespace(
        mass=truck.mass_kg - 4 * WHEEL_KG - CARRIAGE_KG,
        centre=(0.6 * back, 0, 0.6),
        body=truck.solids()["chassis"],
        forks=truck.solids()["carriage"],
        heel=(truck.forks.heel_m[0], 0, truck.forks.heel_m[1]),
        radius=radius,
        hubs=[(x, side * y, radius) for x in (0, back) for side in (-1, 1)],
    )


def _follower():
    """For each tenth of a second, the speed and the height, on their ways to what is ordered."""
    speed = height = 0.0

    def tenths(second):
        nonlocal speed, height
        for _ in range(10):
            wanted_speed, wanted_height = orders(second)
            speed += max(-ACCELERATION / 10, min(wanted_speed - speed, ACCELERATION / 10))
            height += max(-LIFT_SPEED / 10, min(wanted_height - height, LIFT_SPEED / 10))
            yield speed, height

    return tenths


@contextmanager
def pybullet_peer(level):
    client, truck, tenths = bullet.connect(bullet.DIRECT), _truck(level), _follower()
    here = {"physicsClientId": client}
    bullet.setGravity(0, 0, -GRAVITY, **here)
    bullet.setPhysicsEngineParameter(fixedTimeStep=STEP, numSolverIterations=20, **here)

    def shape(boxes):
        halves, centres = [[side / 2 for side in box.size] for box in boxes], [box.centre for box in boxes]
        kinds = [bullet.GEOM_BOX] * len(boxes)
        return bullet.createCollisionShapeArray(kinds, halfExtents=halves, collisionFramePositions=centres, **here)

    bullet.createMultiBody(0, shape([Box((0, 0, -1), (*level.world.size_m, 2))]), **here)
    for prop in level.world.props:
        bullet.createMultiBody(0, shape(prop.solids()), basePosition=prop.pose.position, **here)
    loads = [
        bullet.createMultiBody(
            load.mass_kg, shape(load.solids()), -1, load.pose.position, baseInertialFramePosition=(0, 0, 0.4), **here
        )
        for load in level.world.loads
    ]
    for load in loads[1:]:
        bullet.changeDynamics(load, -1, activationState=bullet.ACTIVATION_STATE_ENABLE_SLEEPING, **here)
    wheel, square = bullet.createCollisionShape(bullet.GEOM_SPHERE, truck.radius, **here), [(0, 0, 0, 1)] * 5
    body = bullet.createMultiBody(
        truck.mass,
        shape(truck.body),
        baseInertialFramePosition=truck.centre,
        linkMasses=[WHEEL_KG] * 4 + [CARRIAGE_KG],
        linkCollisionShapeIndices=[wheel] * 4 + [shape(truck.forks)],
        linkVisualShapeIndices=[-1] * 5,
        linkPositions=[*truck.hubs, truck.heel],
        linkOrientations=square,
        linkInertialFramePositions=[(0, 0, 0)] * 5,
        linkInertialFrameOrientations=square,
        linkParentIndices=[0] * 5,
        linkJointTypes=[bullet.JOINT_REVOLUTE] * 4 + [bullet.JOINT_PRISMATIC],
        linkJointAxis=[(0, 1, 0)] * 4 + [(0, 0, 1)],
        **here,
    )
    for thing, link in ((loads[0], -1), *((body, link) for link in range(5))):
        bullet.changeDynamics(thing, link, lateralFriction=1, frictionAnchor=1, **here)

    def drive(second):
        for speed, height in tenths(second):
            spins = [speed / truck.radius] * 4
            bullet.setJointMotorControlArray(
                body, range(4), bullet.VELOCITY_CONTROL, targetVelocities=spins, forces=[2000] * 4, **here
            )
            bullet.setJointMotorControl2(
                body, 4, bullet.POSITION_CONTROL, height, force=40_000, maxVelocity=LIFT_SPEED, **here
            )
            for _ in range(STEPS_PER_SECOND // 10):
                bullet.stepSimulation(client)

    def load_place():
        x, _, z = bullet.getBasePositionAndOrientation(loads[0], **here)[0]
        return x, z - 0.4

    for _ in range(SETTLING_S * STEPS_PER_SECOND):
        bullet.stepSimulation(client)
    yield SimpleNamespace(drive=drive, load_place=load_place)
    bullet.disconnect(client)


@contextmanager
def mujoco_peer(level):
    import mujoco

    truck, tenths = _truck(level), _follower()

    def words(numbers):
        return " ".join(map(str, numbers))

    def geoms(boxes, pose=None, more=""):
        return "".join(
            f'<geom type="box" pos="{words(pose.to_world(centre) if pose else centre)}" '
            f'size="{words(side / 2 for side in size)}" {more}/>'
            for centre, size in boxes
        )

    def body(name, place, mass, centre, inside, joint="<freejoint/>"):
        inertial = f'<inertial pos="{words(centre)}" mass="{mass}" diaginertia="{words([0.25 * mass] * 3)}"/>'
        return f'<body name="{name}" pos="{words(place)}">{joint}{inertial}{inside}</body>'

    own = 'contype="0"'  # The truck's parts do not collide with each other.
    tyre = f'<geom type="sphere" size="{truck.radius}" {own}/>'
    parts = [
        body(f"wheel{n}", hub, WHEEL_KG, (0, 0, 0), tyre, f'<joint name="wheel{n}" axis="0 1 0"/>')
        for n, hub in enumerate(truck.hubs)
    ]
    slide = '<joint name="lift" type="slide" axis="0 0 1" range="0 4"/>'
    parts.append(body("forks", truck.heel, CARRIAGE_KG, (0, 0, 0), geoms(truck.forks, more=own), slide))
    things = [body("truck", (0, 0, 0), truck.mass, truck.centre, geoms(truck.body, more=own) + "".join(parts))]
    things += [geoms(prop.solids(), prop.pose) for prop in level.world.props]
    things += [
        body(load.name, load.pose.position, load.mass_kg, (0, 0, 0.4), geoms(load.solids()))
        for load in level.world.loads
    ]
    motors = "".join(f'<velocity joint="wheel{n}" kv="1000"/>' for n in range(4))
    model = mujoco.MjModel.from_xml_string(
        '<mujoco><size memory="400M"/>'
        f'<option timestep="{STEP}" cone="elliptic" impratio="10" integrator="implicitfast">'
        '<flag sleep="enable"/></option><default><geom solref="0.005 1"/></default>'
        f'<worldbody><geom type="plane" size="0 0 1"/>{"".join(things)}</worldbody>'
        f'<actuator>{motors}<position joint="lift" kp="300000" kv="100000"/></actuator></mujoco>'
    )
    data = mujoco.MjData(model)

    def drive(second):
        for speed, height in tenths(second):
            data.ctrl[:] = [speed / truck.radius] * 4 + [height]
            mujoco.mj_step(model, data, STEPS_PER_SECOND // 10)

    mujoco.mj_step(model, data, SETTLING_S * STEPS_PER_SECOND)
    yield SimpleNamespace(drive=drive, load_place=lambda: data.body("carried").xpos[[0, 2]])
