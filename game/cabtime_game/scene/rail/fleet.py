"""Every vehicle but the front of the driver's train: the rest of it, standing wagons and other trains.

Only the nearest are drawn. Each is one draw call, and close by it has one more for each turning wheelset.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from panda3d.core import LODNode, Mat4, NodePath, PTA_LVecBase2f, Vec2

from cabtime_core.rail.train import Train
from cabtime_core.sample import Sample
from cabtime_core.units import Floats
from cabtime_game.hud.rail.instruments import WITH_A_CAB
from cabtime_game.scene.mesh import Finish, fit, join
from cabtime_game.scene.rail import stock
from cabtime_game.scene.rail.route import Route
from cabtime_game.scene.shapes import unit
from cabtime_game.scene.stage import Stage, put

MOST_DRAWN = 56
DETAIL_M = 42.0  # from the eye
TURNING_M = 2 * DETAIL_M  # from the place that the scene is about
# The axes of a cross product's terms. np.cross is slow on so few vectors.
NEXT, AFTER = [1, 2, 0], [2, 0, 1]


class Car(NamedTuple):
    """`lamp` is the colour that its cab shows, if any."""

    train: Train
    place: int
    turned: bool
    lamp: str | None


class Drawn(NamedTuple):
    node: NodePath
    wheelsets: list[NodePath]
    light: PTA_LVecBase2f


def _cars(train: Train, lit: bool) -> list[Car]:
    """The last one is turned round, so that its cab is at the end."""
    last = len(train.lineup) - 1
    lamps = {last: stock.TAIL_LIGHT, 0: stock.HEADLIGHT} if lit else {}
    return [Car(train, place, 0 < place == last, lamps.get(place)) for place in range(last + 1)]


class Fleet:
    """The first `skipped` vehicles of the driver's train are left to `Vehicles`.

    `standing` has a row for each that is drawn: its distance, and how far to the left its road lies.
    """

    def __init__(self, stage: Stage, route: Route, train: Train, skipped: int) -> None:
        self._stage, self._route, railway = stage, route, route.railway
        self._root = stage.root.attach_new_node("fleet")
        self._cars = _cars(train, lit=True)[skipped:] + [car for cut in railway.cuts for car in _cars(cut.train, False)]
        self._numbers = range(skipped + 1, skipped + 1 + len(self._cars))
        self._bodies = {part.place - skipped: part.name for part in train.parts_in_3d if part.kind == "body"}
        starts = [(train, railway.start_m, railway.route[0]), *((c.train, c.front_m, c.road) for c in railway.cuts)]
        self._at_rest = np.concatenate([front - np.array(each.middles_m) for each, front, _road in starts])[skipped:]
        roads = [route.network.numbers[road] for each, _front, road in starts for _vehicle in each.lineup]
        self._roads_at_rest = np.array(roads[skipped:], int)
        self._ways = [1] * len(self._cars)
        self._legs = [route.network.route(each.route, each.from_m, each.way) for each in railway.services]
        for service in railway.services:
            self._cars += _cars(service.train, lit=True)
            self._ways += [service.way] * len(service.train.lineup)
        bodies = [car.train.lineup[car.place].body for car in self._cars]
        self._reach = np.array([body.support_spacing_m / 2 if body else math.nan for body in bodies]) * self._ways
        self._shapes: dict[tuple[object, ...], NodePath] = {}
        self._drawn: dict[int, Drawn] = {}
        self._lefts = np.array([road.left_m for road in route.network.roads])
        self.standing: Floats = np.empty((0, 2))
        self._columns: tuple[object, list[int], list[int]] = None, [], []

    @property
    def is_empty(self) -> bool:
        return not self._cars

    def show(self, sample: Sample | None, front: float, focus: float, origin: Floats) -> None:
        """`front` is the distance of the driver's vehicle. Without a sample, all stand as the level starts."""
        if self.is_empty:
            return
        middles, roads = self._places(sample, front)
        # A vehicle without a body is not drawn.
        away = np.where(np.isnan(self._reach), math.inf, np.abs(middles - focus))
        nearest = np.argsort(away)[:MOST_DRAWN]
        shown = nearest[away[nearest] < self._stage.preset.sight_m]
        for index in self._drawn.keys() - set(shown.tolist()):
            self._drawn.pop(index).node.remove_node()
        middles = middles[shown]
        self.standing = np.column_stack((middles, self._lefts[roads[shown]]))
        matrices, shelters = (
            self._matrices(middles, roads[shown], self._reach[shown], origin),
            self._route.shelter(middles),
        )
        for index, middle, matrix, shelter in zip(
            shown.tolist(), middles.tolist(), matrices.tolist(), shelters.tolist(), strict=True
        ):
            node, wheelsets, light = self._drawn.get(index) or self._draw(index)
            light[0] = Vec2(*shelter)
            if sample and index in self._bodies:
                pose = sample.pose(self._bodies[index])
                x, y, z = pose.position - origin - (0, 0, self._route.sinking(pose, middle) * sample["derailed"])
                put(node, pose._replace(x=x, y=y, z=z))
            else:
                node.set_mat(Mat4(*matrix))
            if abs(middle - focus) < TURNING_M:
                car = self._cars[index]
                angle = math.degrees(middle / car.train.lineup[car.place].wheelset.radius_m) % 360
                for wheelset in wheelsets:
                    wheelset.set_r(angle * self._ways[index])

    def _places(self, sample: Sample | None, front: float) -> tuple[Floats, NDArray[np.int64]]:
        """The distance of each one's middle, and its road. One that has left the level is infinitely far away."""
        railway, middles, roads = self._route.railway, [self._at_rest], [self._roads_at_rest]
        if sample:
            if self._columns[0] is not sample.declaration:
                columns = sample.declaration.columns
                behind = [columns[f"vehicle_{number}_behind_m"] for number in self._numbers]
                on = [columns[f"vehicle_{number}_road"] for number in self._numbers if railway.roads]
                self._columns = sample.declaration, behind, on
            middles = [front - sample.values[self._columns[1]]]
            roads = [sample.values[self._columns[2]].astype(int)] if railway.roads else roads
        for service, legs in zip(railway.services, self._legs, strict=True):
            at = service.from_m
            if sample:
                at = (
                    sample[f"service_{service.name}_front_m"] if sample[f"service_{service.name}_present"] else math.inf
                )
            middles.append(at - service.way * np.array(service.train.middles_m))
            ends = [service.way * leg.end for leg in legs[:-1]]
            roads.append(np.array([leg.road for leg in legs])[np.searchsorted(ends, service.way * middles[-1])])
        return np.concatenate(middles), np.concatenate(roads)

    def _matrices(self, middles: Floats, roads: NDArray[np.int64], reach: Floats, origin: Floats) -> Floats:
        """Each body rests on its road at two points. The rows are of 16, as Panda takes them."""
        supports, on = np.concatenate((middles + reach, middles - reach)), np.tile(roads, 2)
        left = np.zeros(len(supports))
        for road in set(roads.tolist()) - {0}:
            left[on == road] = self._route.network.left(road, supports[on == road])
        centres, axes = self._route.line.frames(supports)
        ahead, behind = (centres + axes[..., 1] * left[:, None] - origin).reshape(2, -1, 3)
        forward, up = unit(ahead - behind), unit(axes[..., 2].reshape(2, -1, 3).sum(axis=0))
        matrices = np.zeros((len(middles), 4, 4))
        matrices[..., :3] = np.stack(
            (forward, up[:, NEXT] * forward[:, AFTER] - up[:, AFTER] * forward[:, NEXT], up, (ahead + behind) / 2),
            axis=1,
        )
        matrices[:, 3, 3] = 1
        return matrices.reshape(-1, 16)

    def _draw(self, index: int) -> Drawn:
        car = self._cars[index]
        key = id(car.train), car.train.names[car.place], stock.livery(car.train, car.place), car.turned, car.lamp
        if key not in self._shapes:
            self._shapes[key] = self._shape(car)
        node, light = self._shapes[key].copy_to(self._root), PTA_LVecBase2f.empty_array(1)
        node.name = f"car {index}"
        node.set_shader_input("surroundings", light)
        self._drawn[index] = Drawn(node, list(node.find_all_matches("**/wheelset")), light)
        return self._drawn[index]

    def _shape(self, car: Car) -> NodePath:
        stage, train, vehicle = self._stage, car.train, car.train.lineup[car.place]
        assert vehicle.body
        shell = stock.body(
            vehicle, stock.livery(train, car.place), train.couplers[car.place], not self._route.railway.gates
        )
        shell = (shell + stock.shut_cab(vehicle.body, car.lamp)).turned(180 * car.turned)
        radius, root = vehicle.wheelset.radius_m, NodePath("car")
        levels = root.attach_new_node(LODNode("detail"))
        bogies = join(stock.bogie(vehicle).moved(x, 0, radius) for x in vehicle.bogie_positions)
        near = stage.add(shell + bogies, "machine", levels, name="close")
        wheels = stock.wheelset(vehicle.wheelset, 5, 18 if stage.preset.fine else 12)
        for x in vehicle.axle_positions:
            stage.add(wheels, "machine", near, name="wheelset").set_pos(x, 0, radius)
        stage.add(shell + stock.rough_running_gear(vehicle), "machine", levels, name="distant")
        levels.node().add_switch(DETAIL_M, 0)
        levels.node().add_switch(math.inf, DETAIL_M)
        if car.lamp and vehicle.body.style in WITH_A_CAB:
            places = fit([(8.8, y, 1.86) for y in (-0.85, 0.85)], *stock.landmarks(vehicle.body))
            places[:, 0] *= -1 if car.turned else 1
            stage.halos(places, 0.8 + 1.4 * stage.light.night, Finish(car.lamp, alpha=0.7), root)
        return root
