import math

import numpy as np
import pytest
from pytest import approx

from cabtime_core.people import WalkRound
from tests.support.rigs import Rig, open_yard


def test_a_pedestrian_keeps_their_pace_round_a_corner_and_stops_at_the_end():
    walker = {"name": "picker", "path_m": [[5, 5], [5, 6], [7, 6]], "speed_m_s": 2}
    with Rig(open_yard(pedestrians=[walker])) as rig:
        rig.director = None
        pose = rig.hold(1, world_pedestrian_picker_walking=1)[-1].pose("pedestrian_picker")
        assert (*pose.position, pose.heading) == approx((6, 6, 0, 0))
        assert rig.hold(1)[-1]["pedestrian_picker_walked_m"] == approx(3)
        assert rig.hold(0.01, world_pedestrian_picker_struck=1)[-1].pose("pedestrian_picker").lean == approx(
            math.pi / 2
        )


def test_the_way_round_is_closed_and_faces_the_truck():
    truck = open_yard().machine
    way = WalkRound(truck)
    poses = [way.pose_at(walked) for walked in np.linspace(0, way.length, 301)]
    assert np.linalg.norm(np.diff([pose.position for pose in poses], axis=0), axis=1) == approx(
        way.length / 300, rel=0.001
    )
    assert poses[0].position == approx(poses[-1].position) == (-0.82, 1.82, 0)
    assert [pose.to_world((1.82, 0, 0))[1] for pose in poses] == approx([0] * 301, abs=1e-9)


def test_on_foot_the_pedals_and_levers_move_the_driver_and_not_the_truck():
    with Rig(open_yard(walk_round=True)) as rig:
        rig.drive(0.01, 0)
        sample = rig.hold(1, seated=0, throttle=1, lift=-1, steer=1, horn=1)[-1]
    assert sample.pose("driver").position == approx((0.18, 1.72, 0.65), abs=0.02)
    assert [sample[name] for name in ("speed_m_s", "steer_angle_rad", "horn_sounding")] == approx([0, 0, 0], abs=0.005)


@pytest.mark.slow
def test_rain_in_mid_run_wets_the_open_ground_but_not_the_warehouse():
    hall = {"kind": "warehouse", "at_m": [0, 0], "size_m": [60, 16, 7]}
    slowing = {}
    for name, props, weather in (("dry", [], 0), ("rain", [], 3), ("roofed", [hall], 3)):
        with Rig(open_yard(settings=["drive.service_brake_n_m=9000"], props=props)) as rig:
            rig.drive(3.5, 1)
            samples = rig.hold(0.7, brake=1, throttle=0, world_weather=weather)
        slowing[name] = samples[20]["speed_m_s"] - samples[60]["speed_m_s"]
    assert slowing["roofed"] == approx(slowing["dry"])
    assert 0.5 < slowing["rain"] / slowing["dry"] < 0.5 / 0.8, (
        "less than the frictions' ratio, as less weight moves forward"
    )


def test_a_truck_stands_on_a_trailers_floor_and_its_mast_meets_the_roof():
    with Rig(open_yard(props=[{"kind": "trailer", "at_m": [0, 0], "size_m": [10, 2.48, 2.7]}])) as rig:
        assert rig.sample.machine.z == approx(1.2, abs=0.01) and not rig.sample.contacts
    with Rig(open_yard(props=[{"kind": "trailer", "at_m": [0, 0], "size_m": [10, 2.48, 2.6]}])) as rig:
        assert "trailer" in {contact.other for contact in rig.hold(0.05)[-1].contacts}
