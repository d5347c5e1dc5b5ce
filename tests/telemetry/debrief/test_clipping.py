import numpy as np
import pytest

from cabtime_levels.catalogue import load_level
from cabtime_telemetry.debrief.clipping import clipped
from cabtime_telemetry.debrief.plan import plan

LOW, HIGH = np.array([-1.0, -1.0]), np.array([1.0, 1.0])


def clockwise_area(points):
    x, y = points.T
    return (y @ np.roll(x, -1) - x @ np.roll(y, -1)) / 2


def test_a_diamond_loses_its_four_tips():
    diamond = 1.5 * np.array([(0, 1), (1, 0), (0, -1), (-1, 0)], float)
    (octagon,) = clipped(diamond, True, LOW, HIGH)
    assert (len(octagon), clockwise_area(octagon)) == (8, pytest.approx(4.5 - 4 * 0.25))
    assert clipped(diamond + 5, True, LOW, HIGH) == []


def test_a_line_that_leaves_and_comes_back_is_not_joined_up():
    there_and_back = np.array([(0, 0), (3, 0), (3, 0.5), (-3, 0.5)], float)
    pieces = clipped(there_and_back, False, LOW, HIGH)
    assert [piece.tolist() for piece in pieces] == [[[0, 0], [1, 0]], [[1, 0.5], [-1, 0.5]]]


def test_a_map_closes_in_on_the_path_and_keeps_every_goal():
    whole, path = plan(load_level("stacking")), np.zeros((1, 2))
    near = whole.around(path)
    goals = [[shape.points.tolist() for shape in each.shapes if shape.role == "goal"] for each in (whole, near)]
    assert goals[0] == goals[1] != []
    assert near.bounds(path)[2] < whole.bounds(path)[2]
