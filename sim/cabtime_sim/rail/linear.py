"""The six equations of a wheelset's step, in one array: the matrix, then two right-hand sides.

The first, CHANGE, holds the impulses and becomes the change of velocity and spin. The second, BRAKE, becomes the change
that a unit impulse about the axle would add. NumPy's solver would allocate, and cost more than the rest of the step.
"""

from cabtime_core.units import Floats
from cabtime_sim.compiled import subroutine
from cabtime_sim.vectors import Vec, cross

UNKNOWNS = 6
CHANGE, BRAKE, COLUMNS = 6, 7, 8


@subroutine
def clear(system: Floats, mass: float, inertia: Vec) -> None:
    for row in range(UNKNOWNS):
        for column in range(COLUMNS):
            system[row, column] = 0.0
        system[row, row] = mass if row < 3 else inertia[row - 3]
    system[4, BRAKE] = 1.0


@subroutine
def add_load(system: Floats, force: Vec, torque: Vec, step: float) -> None:
    for axis in range(3):
        system[axis, CHANGE] += force[axis] * step
        system[3 + axis, CHANGE] += torque[axis] * step


@subroutine
def add_damper(system: Floats, arm: Vec, direction: Vec, weight: float) -> None:
    """One that acts along `direction`, at `arm` from the centre. Only the matrix's upper half is kept."""
    lever = direction + cross(arm, direction)
    for row in range(UNKNOWNS):
        for column in range(row, UNKNOWNS):
            system[row, column] += weight * lever[row] * lever[column]


@subroutine
def solve(system: Floats) -> None:
    """Gauss's elimination. The matrix is symmetric and positive definite, so it needs no pivoting."""
    for pivot in range(UNKNOWNS):
        for row in range(pivot + 1, UNKNOWNS):
            factor = system[pivot, row] / system[pivot, pivot]
            for column in range(row, COLUMNS):
                system[row, column] -= factor * system[pivot, column]
    for row in range(UNKNOWNS - 1, -1, -1):
        for side in range(CHANGE, COLUMNS):
            for column in range(row + 1, UNKNOWNS):
                system[row, side] -= system[row, column] * system[column, side]
            system[row, side] /= system[row, row]
