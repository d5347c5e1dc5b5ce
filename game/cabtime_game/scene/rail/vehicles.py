"""The front of the driver's train: the vehicles that are drawn part by part, and the driver's cab."""

import numpy as np
from panda3d.core import NodePath, PTA_LVecBase2f, Vec2

from cabtime_core.geometry import Pose
from cabtime_core.language import _
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.train import Part, Train
from cabtime_core.rail.vehicle import Body
from cabtime_core.units import Floats
from cabtime_game.hud.rail.instruments import WITH_A_CAB
from cabtime_game.scene import signs
from cabtime_game.scene.mesh import NOTHING, Finish, Mesh, fit
from cabtime_game.scene.rail import stock
from cabtime_game.scene.shapes import WHOLE_PICTURE, about, panel, patch
from cabtime_game.scene.stage import Stage, put

SHADE = Finish("#000000", "blot", 1.0, alpha=0.6)
EXACT_WHEEL = 30, 72  # points of the profile, and sides
MOST_IN_PARTS = 4  # vehicles; each takes seven draw calls


class Vehicles:
    """`count` is of the driver's vehicle, and of the 3D ones that follow it without a break."""

    def __init__(self, stage: Stage, train: Train, railway: Railway) -> None:
        self._stage, self._train, self._railway = stage, train, railway
        self.count = max([*train.is_3d[:MOST_IN_PARTS], False].index(False), 1)
        self.parts = [item for item in train.parts if item.place < self.count]
        self.middles = np.array(train.middles_m[: self.count])
        self.nodes: dict[str, NodePath] = {}
        self._surroundings = [PTA_LVecBase2f.empty_array(1) for _place in range(self.count)]
        self.windscreen = NodePath("none")
        self.leading_wheelset = next(item for item in self.parts if item.kind == "wheelset")
        for item in self.parts:
            # A 1D vehicle has only its body's pose, and carries the rest.
            carried = item.kind != "body" and not train.is_3d[0]
            parent = self.nodes[self.parts[0].name] if carried else None
            node = self.nodes[item.name] = stage.add(self._mesh(item), "machine", parent, name=item.name)
            node.set_pos(self.parts[0].behind_m - item.behind_m, 0, item.height_m)
            node.set_shader_input("surroundings", self._surroundings[item.place])
            if item.kind == "body" and (body := item.vehicle.body):
                if not stage.preset.machine_shadows:
                    spread = about(body.size_m[0] * 1.25), about(body.size_m[1] + 2)
                    stage.add(patch(*spread, -0.16, SHADE, WHOLE_PICTURE), "ground", node)
                if not item.place and body.style in WITH_A_CAB:
                    self._fit_cab(node, body)
        self.posed = self.parts if train.is_3d[0] else self.parts[:1]

    def pose(self, name: str, pose: Pose, origin: Floats) -> None:
        x, y, z = origin.tolist()
        put(self.nodes[name], Pose(pose.x - x, pose.y - y, pose.z - z, *pose.quaternion))

    def roll(self, distance: float) -> None:
        """Turns the wheels that have no poses of their own."""
        for item in self.parts[len(self.posed) :]:
            if item.kind == "wheelset":
                self.nodes[item.name].set_r(np.degrees(distance / item.height_m) % 360)

    def set_surroundings(self, shelters: Floats) -> None:
        """The daylight and lamplight round each vehicle."""
        for light, (daylight, lamplight) in zip(self._surroundings, shelters.tolist(), strict=True):
            light[0] = Vec2(daylight, lamplight)

    def _mesh(self, item: Part) -> Mesh:
        train, vehicle = self._train, item.vehicle
        if item.kind == "wheelset":
            return stock.wheelset(vehicle.wheelset, *self._wheel_detail(item))
        if item.kind == "bogie":
            return stock.bogie(vehicle)
        assert vehicle.body
        # Gauging gates measure bodies alone, and a pantograph would be seen to strike them.
        mesh = stock.body(vehicle, stock.livery(train, item.place), train.couplers[item.place], not self._railway.gates)
        tail = 0 < item.place == len(train.lineup) - 1
        mesh += stock.shut_cab(vehicle.body, stock.TAIL_LIGHT if tail else None) if item.place else NOTHING
        return mesh.turned(180 * tail)

    def _wheel_detail(self, item: Part) -> tuple[int, int]:
        """A 3D leading wheelset has to bear a close look at where it meets the rail."""
        fine = self._stage.preset.fine
        if item.name == self.leading_wheelset.name and self._train.is_3d[0]:
            return EXACT_WHEEL if fine else (24, 40)
        return (9, 24) if fine else (5, 14)

    def _fit_cab(self, node: NodePath, body: Body) -> None:
        stage, landmarks, stations = self._stage, stock.landmarks(body), self._railway.stations
        inside = stock.cab_part(body, "interior").sheltered(*stock.CAB_LIGHT) + stock.lamps(body, stock.HEADLIGHT)
        stage.add(inside, "machine", node)
        self.windscreen = stage.add(stock.cab_part(body, "windscreen"), "machine", node, name="windscreen")
        if body.style == "cab":
            blind = panel(1.1, 0.17, Finish(glow=0.3)).turned(-22, "y").moved(8.39, 0, 3.5).fitted(*landmarks)
            destination = stations[-1].name if stations else _("Test run")
            stage.add(blind, "machine", node, signs.notice(destination, 6.5, "#08090a", signs.AMBER))
        places = fit([(8.75, y, 1.86) for y in (-0.85, 0.85)], *landmarks)
        stage.halos(places, 0.7 + 1.3 * stage.light.night, Finish(stock.HEADLIGHT, alpha=0.7), node)
