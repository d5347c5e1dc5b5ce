"""The textbook linear model of a coned vehicle's lateral motion (Wickens, Fundamentals of Rail Vehicle Dynamics).

It shares the springs with the running model, but none of its contact: each wheelset has a shift y and a yaw ψ, rolls by
Γ·y, and feels Kalker's linear forces. Frames and bodies shift, roll and yaw.
"""

import numpy as np
from scipy.linalg import eigvals
from scipy.spatial.transform import Rotation

from cabtime_core.rail.shapes import RAIL_HEADS
from cabtime_core.rail.track import Track
from cabtime_core.rail.train import Train
from cabtime_core.units import MM, Floats
from cabtime_sim.compiled import records
from cabtime_sim.rail import hertz, kalker
from cabtime_sim.rail.assembly import Assembly
from cabtime_sim.rail.leaf import LEAF
from cabtime_sim.rail.parts import PART
from cabtime_sim.rail.springs import SPRING, apply_spring

# A part's motions, among the six of position and rotation.
SHIFT, ROLL, YAW = 1, 3, 5
NUDGE = 1e-7


def is_linear(train: Train) -> bool:
    vehicle = train.lineup[0]
    profile = vehicle.wheelset.profile
    return len(train.lineup) == 1 and vehicle.primary is not None and profile.shape == "cone" and profile.conicity > 0


class LinearModel:
    """For a vehicle that `is_linear`, on rails that are inclined like its treads, so that they touch at the crown."""

    def __init__(self, train: Train, track: Track) -> None:
        rows, wheelset = Assembly.of(train), train.lineup[0].wheelset
        head, slope = track.rail.outline(track.rail_inclination), wheelset.profile.conicity
        crown = RAIL_HEADS[track.rail.shape][0][0] * MM
        self._half = track.gauge_mm * MM / 2 + head[np.argmax(head[:, 1] - slope * head[:, 0]), 0]
        self._radius = wheelset.radius_m - slope * (self._half - wheelset.half_spacing)
        self._roll = slope / (self._half - self._radius * slope)
        self._conicity = self._roll * (self._half + crown * slope)
        self._slope, self._weight, self._spin_inertia = (
            slope,
            2 * rows.axles[0]["wheel_load"],
            wheelset.spin_inertia_kg_m2,
        )

        a, b = hertz.ellipse(1 / (2 * self._radius), 1 / (2 * crown)).semi_axes(self._weight / 2)
        self._creep = hertz.SHEAR_MODULUS * kalker.coefficients(a / b) * (a * b) ** np.array([1, 1, 1.5, 2])

        # Columns: the model's coordinates, wheelsets first. Rows: every part's six motions.
        axles, motions = (
            [axle["part"] for axle in rows.axles],
            np.eye(6 * len(rows.parts)).reshape(len(rows.parts), 6, -1),
        )
        columns = [m for at in axles for m in (motions[at, SHIFT] + self._roll * motions[at, ROLL], motions[at, YAW])]
        columns += [motions[at, m] for at in range(len(rows.parts)) if at not in axles for m in (SHIFT, ROLL, YAW)]
        basis, self._axles = np.transpose(columns), len(axles)
        masses = np.concatenate([(part["mass"],) * 3 + part["inertia"] for part in rows.parts])
        self._mass = basis.T @ (masses[:, None] * basis)
        self._stiffness, self._damping = (basis.T @ matrix for matrix in _springs(train, rows, basis))

    def growth_rate(self, speed: float) -> float:
        """Of its least damped mode [1/s], at `speed` [m/s]."""
        f11, f22, f23, f33 = 2 * self._creep
        half, lever = self._half, 1 + self._radius * self._roll
        gyroscopic = self._spin_inertia * speed / self._radius * self._roll
        stiffness = [
            [self._weight * self._roll, -lever * f22],
            [f11 * half * self._conicity / self._radius, f23 - self._weight * half * self._slope],
        ]
        damping = np.array([[lever**2 * f22, lever * f23], [-lever * f23, f11 * half**2 + f33]]) / speed
        damping += [[0, -gyroscopic], [gyroscopic, 0]]
        count = len(self._mass)
        spare = (0, count - 2 * self._axles)
        contact = [np.pad(np.kron(np.eye(self._axles), block), spare) for block in (stiffness, damping)]
        forces = np.hstack([self._stiffness + contact[0], self._damping + contact[1]])
        system = np.vstack([np.eye(count, 2 * count, count), -np.linalg.solve(self._mass, forces)])
        return float(eigvals(system).real.max())


def _springs(train: Train, rows: Assembly, basis: Floats) -> tuple[Floats, Floats]:
    """How the load on every part falls with each coordinate, and with its rate."""
    parts, springs, no_leaves = records(PART, rows.parts), records(SPRING, rows.springs), records(LEAF, [])
    rest = np.array([(-part.behind_m, 0, part.height_m) for part in train.parts]) - parts["origin"]

    def loads(moved: Floats, moving: Floats) -> Floats:
        moved, moving = moved.reshape(-1, 6), moving.reshape(-1, 6)
        parts["position"], parts["orientation"] = rest + moved[:, :3], Rotation.from_rotvec(moved[:, 3:]).as_quat()
        parts["velocity"], parts["spin"] = moving[:, :3], moving[:, 3:]
        parts["force"] = parts["torque"] = 0
        for spring in springs:
            apply_spring(spring, parts[spring.frame], parts[spring.other], no_leaves)
        return np.hstack([parts["force"], parts["torque"]]).ravel()

    still = np.zeros(len(basis))
    at_rest = loads(still, still)
    stiffness = np.transpose([at_rest - loads(NUDGE * column, still) for column in basis.T]) / NUDGE
    return stiffness, np.transpose([at_rest - loads(still, column) for column in basis.T])
