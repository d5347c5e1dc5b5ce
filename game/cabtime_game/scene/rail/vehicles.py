"""Any rail machine: bodies and bogies from glTF parts, and wheels turned from their simulated profile."""

from itertools import pairwise

import numpy as np
from panda3d.core import NodePath, PTA_LVecBase2f, Vec2

from cabtime_core.geometry import Pose
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.train import Part, Train
from cabtime_core.rail.vehicle import Body, Vehicle, Wheelset
from cabtime_core.units import Floats
from cabtime_game.scene import signs
from cabtime_game.scene.mesh import COLOUR, NOTHING, Finish, Landmarks, Mesh, fit, join, rgb
from cabtime_game.scene.parts import part
from cabtime_game.scene.rail.structures import WIRE_HEIGHT_M
from cabtime_game.scene.rail.track import simplified
from cabtime_game.scene.shapes import WHOLE_PICTURE, about, box, lathe, panel, patch
from cabtime_game.scene.stage import Stage, put

TREAD = Finish("#b4b7ba", "grime", 0.28, 0.9)
DISC = Finish("#574a42", "grime", 0.7)
SHADE = Finish("#000000", "blot", 1.0, alpha=0.6)
CAB_LENGTH_M = 2.1  # this much of a car's front keeps its shape however long the car is
EXACT_WHEEL = 30, 72  # points of the profile, and sides
CAB_LIGHT = 0.3, 0.3


class Vehicles:
    def __init__(self, stage: Stage, train: Train, railway: Railway) -> None:
        self._stage, self._train = stage, train
        self.parts = train.parts
        self._destination = railway.stations[-1].name if railway.stations else "Test run"
        self.nodes: dict[str, NodePath] = {}
        self._surroundings = [PTA_LVecBase2f.empty_array(1) for _ in train.consist]
        self.windscreen = NodePath("none")
        self.leading_wheelset = next(item for item in self.parts if item.kind == "wheelset")
        for item in self.parts:
            node = self.nodes[item.name] = stage.add(self._mesh(item), "machine", name=item.name)
            node.set_shader_input("surroundings", self._surroundings[item.place])
            if item.kind == "body" and item.vehicle.body:
                self._fit_body(node, item, item.vehicle.body)
                # Gauging gates measure bodies alone, and a pantograph would be seen to strike them.
                if item.vehicle.traction and not railway.gates:
                    stage.add(_pantograph(item.vehicle.body), "machine", node)

    def pose(self, name: str, pose: Pose, origin: Floats) -> None:
        x, y, z = origin.tolist()
        put(self.nodes[name], Pose(pose.x - x, pose.y - y, pose.z - z, *pose.quaternion))

    def set_surroundings(self, shelters: Floats) -> None:
        """The daylight and lamplight round each vehicle."""
        for light, (daylight, lamplight) in zip(self._surroundings, shelters.tolist(), strict=True):
            light[0] = Vec2(daylight, lamplight)

    def _mesh(self, item: Part) -> Mesh:
        vehicle = item.vehicle
        if item.kind == "wheelset":
            return wheelset(vehicle.wheelset, *self._wheel_detail(item))
        if item.kind == "bogie" and vehicle.bogie:
            axles = np.array((-1.1, -0.7, 0.7, 1.1))
            along = axles.tolist(), (axles + np.sign(axles) * (vehicle.bogie.wheelbase_m / 2 - 1.1)).tolist()
            frame = part("train", "bogie").fitted(along, _across(vehicle, 1.9))
            return frame + _leaf_springs(vehicle, vehicle.bogie.wheelbase_m)
        assert vehicle.body
        body = vehicle.body
        mesh = part("train", body.style, self._train.colour).fitted(*_landmarks(body))
        springs = NOTHING if vehicle.bogie else _leaf_springs(vehicle, body.support_spacing_m)
        return mesh.turned(180 * self._is_tail(item)) + springs.moved(z=vehicle.wheelset.radius_m)

    def _wheel_detail(self, item: Part) -> tuple[int, int]:
        """The leading wheelset has to bear a close look at where it meets the rail."""
        fine = self._stage.preset.fine
        if item.name == self.leading_wheelset.name:
            return EXACT_WHEEL if fine else (24, 40)
        return (9, 24) if fine else (5, 14)

    def _is_tail(self, item: Part) -> bool:
        """The last car is drawn turned round, so that its cab is at the end of the train."""
        return 0 < item.place == len(self._train.consist) - 1

    def _fit_body(self, node: NodePath, item: Part, body: Body) -> None:
        stage = self._stage
        length, width, _ = body.size_m
        if not stage.preset.machine_shadows:
            stage.add(patch(about(length * 1.25), about(width + 2), -0.16, SHADE, WHOLE_PICTURE), "ground", node)
        if body.style != "cab":
            return
        end, landmarks, tail = node.attach_new_node("cab end"), _landmarks(body), self._is_tail(item)
        end.set_h(180 * tail)
        colour = "#ff2a1a" if tail else "#fff6e0"
        inside = part("train", "interior").sheltered(*CAB_LIGHT) + part("train", "lamps").with_columns(
            COLOUR, rgb(colour)
        )
        stage.add(inside.fitted(*landmarks), "machine", end)
        glass = stage.add(part("train", "windscreen").fitted(*landmarks), "machine", end, name="windscreen")
        if item.place == 0:
            self.windscreen = glass
        blind = panel(1.1, 0.17, Finish(glow=0.3)).turned(-22, "y").moved(8.39, 0, 3.5).fitted(*landmarks)
        stage.add(blind, "machine", end, signs.notice(self._destination, 6.5, "#08090a", signs.AMBER))
        places = fit([(8.75, y, 1.86) for y in (-0.85, 0.85)], *landmarks)
        stage.halos(places, 0.7 + 1.3 * stage.light.night, Finish(colour, alpha=0.7), end)


def wheelset(spec: Wheelset, points: int, sides: int) -> Mesh:
    """Its axle is y. Each wheel is turned from that many `points` of its profile."""
    profile = simplified(spec.profile.outline(), points)
    tread = np.column_stack((spec.radius_m + profile[:, 1], spec.half_spacing + profile[:, 0]))
    back, face, rim, hub = tread[0, 1], tread[-1, 1], 0.86 * spec.radius_m, 0.3 * spec.radius_m
    middle, journal = (back + face) / 2, face + 0.1
    inside = (
        (0.08, 0),
        (0.08, back - 0.04),
        (hub, back - 0.03),
        (hub * 1.3, middle - 0.02),
        (rim, middle - 0.02),
        (rim, back),
        tread[0],
    )
    outside = (
        tread[-1],
        (rim, face),
        (rim, middle + 0.02),
        (hub * 1.3, middle + 0.02),
        (hub, face),
        (0.06, face),
        (0.06, journal),
        (0, journal),
    )
    pieces = [lathe(step, DISC, sides) for outline in (inside, outside) for step in pairwise(outline)]
    chalk = box(
        (rim + 0.005, 0.97 * spec.radius_m), about(0.05), (back - 0.001, face + 0.001), Finish("#f0f0ea")
    ).both_ends()
    return join((lathe(tread, TREAD, sides), chalk, *pieces)).turned(-90, "x").both_sides()


def _pantograph(body: Body) -> Mesh:
    roof = body.underside_m + body.size_m[2] - 0.14
    return part("train", "pantograph").scaled(1, 1, max(WIRE_HEIGHT_M - roof, 0.1) / 1.3).moved(z=roof)


def _across(vehicle: Vehicle, modelled: float) -> Landmarks:
    """Springs stand as far apart as the file says."""
    springs = vehicle.primary or vehicle.leaf
    return about(modelled), about(springs.spacing_m if springs else modelled)


def _leaf_springs(vehicle: Vehicle, wheelbase: float) -> Mesh:
    if not vehicle.leaf:
        return NOTHING
    rise = (vehicle.body.underside_m - vehicle.wheelset.radius_m) if vehicle.body and not vehicle.bogie else 0.4
    springs = part("train", "leaf").fitted(
        (about(1.2), about(vehicle.leaf.length_m)), _across(vehicle, 2.0), ((0.12, 0.56), (0.12, max(rise, 0.2)))
    )
    return springs.moved(x=wheelbase / 2).both_ends()


def _landmarks(body: Body) -> tuple[Landmarks, Landmarks, Landmarks]:
    length, width, height = body.size_m
    half, (floor, roof) = (5.0, (1.05, 3.25)) if body.style == "wagon" else (8.7, (1.06, 4.04))
    cab = min(CAB_LENGTH_M, length / 2)
    along = (-half, half - CAB_LENGTH_M, half), (-length / 2, length / 2 - cab, length / 2)
    return along, (about(2.8), about(width)), ((0, floor, roof), (0, body.underside_m, body.underside_m + height))
