"""The scene of a rail level."""

import math

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import Mat3, Point3, Quat, Vec3

from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_game.scene import signs
from cabtime_game.scene.quality import Preset
from cabtime_game.scene.rail.contacts import Contacts, Trail, unspun
from cabtime_game.scene.rail.desk import Desk
from cabtime_game.scene.rail.route import Route
from cabtime_game.scene.rail.scenery import Scenery
from cabtime_game.scene.rail.structures import BORE_RADIUS_M
from cabtime_game.scene.rail.vehicles import Vehicles
from cabtime_game.scene.scene import UP, Scene, Shot, gaze, heading_of, orbit, seated
from cabtime_game.scene.stage import Stage
from cabtime_levels.level import RailLevel

SHADOW_SPANS_M = 300.0, 70.0
SHADOWS_AHEAD_M, SHADOW_STEP_M = 70.0, 24.0
HEADLAMP_REACH_M = 38.0
CAB_PITCH, CAB_HEIGHT_DEG = math.radians(-10), 64.0
CHASE_YAW, CHASE_ELEVATION, CHASE_HEIGHT_DEG = math.radians(21), math.radians(12), 48.0
WHEEL_HEIGHT_DEG, WHEEL_DISTANCE_M = 27.0, 0.85
GROUND_RISE = 0.17  # the land near the line is no steeper
TUNNEL_APPROACH_M = 25.0  # over which an outside camera draws in to fit through the portal


class RailScene(Scene):
    views = ("cab", "chase", "wheel")

    def __init__(self, base: ShowBase, level: RailLevel, preset: Preset, seed: int) -> None:
        stage = Stage(base, level.world.weather, preset, SHADOW_SPANS_M, baked=False)
        super().__init__(stage)
        self._level, train = level, level.machine
        self._route = Route(level.world, stage.light.night)
        self.scenery = Scenery(stage, self._route, level, abs(seed))
        self._vehicles = Vehicles(stage, train, level.world)
        self._first = self._vehicles.parts[0]
        self._lead = self._vehicles.nodes[self._first.name]
        self._middles = np.array(
            [next(part.behind_m for part in train.parts if part.place == place) for place in range(len(train.consist))]
        )
        body = self._first.vehicle.body
        self._desk = Desk(stage, self._lead, train) if body and body.style == "cab" else None
        self._contacts, self._trail = Contacts(stage, self._route, self._first.vehicle), Trail(stage, self._route)
        self._goal_label = stage.root.attach_new_node("goal")
        self._goal: int | None = None
        self._sample: Sample | None = None
        self._distance, self._shadows_at = level.world.start_m, (math.inf, ())
        self._dark = 0.0
        self._rest()

    def show(self, sample: Sample, progress: Progress) -> None:
        self.stage.set_clock(sample.time_s)
        self._sample = sample
        self._go_to(sample["distance_m"])
        origin = self.scenery.origin
        for part in self._vehicles.parts:
            self._vehicles.pose(part.name, sample.pose(part.name), origin)
        if self._desk:
            self._desk.show(sample)
        if not sample["derailed"]:
            self._trail.extend(sample, self._distance - self._vehicles.leading_wheelset.behind_m, origin)
        self._mark_goal(progress.current)
        self._light()

    def _rest(self) -> None:
        self._go_to(self._level.world.start_m)
        for part in self._vehicles.parts:
            pose = self._route.line.pose(self._distance - part.behind_m)
            x, y, z = pose.to_world((0, 0, part.height_m))
            self._vehicles.pose(part.name, pose._replace(x=x, y=y, z=z), self.scenery.origin)
        self._light()

    def _go_to(self, distance: float) -> None:
        self._distance = distance
        self.scenery.follow(distance)
        origin = tuple(self.scenery.origin)
        if abs(distance - self._shadows_at[0]) > SHADOW_STEP_M or origin != self._shadows_at[1]:
            self._shadows_at = distance, origin
            self.stage.cast_shadows("scenery", self._at(distance + SHADOWS_AHEAD_M))
            self._goal = None

    def _at(self, distance: float, left: float = 0.0, up: float = 0.0) -> Point3:
        """A point beside the line, in the scene's coordinates."""
        return Point3(*(self._route.point(distance, left, up) - self.scenery.origin))

    def _light(self) -> None:
        shelters = self._route.shelter(self._distance - np.append(self._middles, 0))
        self._vehicles.set_surroundings(shelters[:-1])
        self._dark = 1 - shelters[-1, 0]
        self.stage.rain.hide() if self._dark > 0.5 else self.stage.rain.show()
        ahead = self._upright().get_right()
        front = self._lead.get_pos() + ahead * self._first.behind_m
        self.stage.set_headlamp(
            front + UP * 2.0 + ahead * 0.3, ahead, HEADLAMP_REACH_M, 1.5 * max(self._dark, self.stage.light.night**2)
        )
        self.stage.cast_shadows("machine", front - ahead * min(self._level.machine.length_m / 2, SHADOW_SPANS_M[1] / 4))

    def _mark_goal(self, current: int | None) -> None:
        """A label hangs over the mark to stop at or to reach."""
        if current is not None and current == self._goal:
            return
        self._goal = current
        self._goal_label.get_children().detach()
        if current is not None:
            goal = self._level.goals[current]
            mark = self._level.mark_m(goal)
            if abs(mark - self._distance) < self.stage.preset.sight_m:
                picture = signs.tag("Stop here" if goal.kind == "stop" else "Finish", signs.INK, signs.AMBER)
                self.stage.label(picture, 0.6, self._goal_label).set_pos(self._at(mark, 0, 4.6))

    def _upright(self) -> Quat:
        """The first part's turn; a lone wheelset's without its spin."""
        turn = self._lead.get_quat()
        return unspun(turn, UP) if self._first.kind == "wheelset" else turn

    def _shot(self, view: str, yaw: float, pitch: float, shake: bool) -> Shot:
        self._vehicles.windscreen.hide() if view == "cab" else self._vehicles.windscreen.show()
        self._trail.root.show() if view == "wheel" or self._level.engineering else self._trail.root.hide()
        self._contacts.root.hide()
        if view == "cab":
            eye = self._level.machine.eye_m
            return seated(self._lead.get_pos(), self._upright(), eye, yaw, pitch + CAB_PITCH, shake, CAB_HEIGHT_DEG)
        if view == "wheel":
            return self._wheel_shot(yaw, pitch)
        return self._outside(CHASE_YAW + yaw, CHASE_ELEVATION - pitch, 0.6, CHASE_HEIGHT_DEG)

    def _showcase_shot(self, seconds: float) -> Shot:
        if self._sample:
            self._sample = None
            self._rest()
        self._vehicles.windscreen.show()
        for node in (self._trail.root, self._contacts.root):
            node.hide()
        self._mark_goal(None)
        # From the side that has no platform.
        world = self._level.world
        side = next((station.side for station in world.stations if abs(station.stop_m - world.start_m) < 100), "left")
        yaw = math.radians(152 + 9 * math.sin(seconds / 11)) * (1 if side == "left" else -1)
        return self._outside(yaw, math.radians(1), 0.35, 40, closeness=0.62)

    def _outside(self, yaw: float, elevation: float, back: float, height_deg: float, closeness: float = 1.0) -> Shot:
        """Orbits a point `back` of the way from the leading vehicle's front to its middle."""
        vehicle, turn = self._first.vehicle, self._upright()
        behind = back * self._first.behind_m
        target = (
            self._lead.get_pos()
            + turn.get_right() * (self._first.behind_m - behind)
            + UP * (2.3 if vehicle.body else 0.2)
        )
        distance = closeness * (4.0 + 1.05 * vehicle.length_m)
        place = orbit(target, heading_of(turn) + yaw, min(max(elevation, -0.05), 1.5), distance, height_deg).place
        if place.z - target.z < GROUND_RISE * distance:
            origin = self.scenery.origin
            ground = self.scenery.land.survey(np.array([place.xy]) + origin[:2]).height[0] - origin[2]
            place.z = max(place.z, ground + 1.2)
        x, y, z = gaze(heading_of(turn), 0).conjugate().xform(place - target)
        along = self._distance - behind + x
        depth = self._route.depth_in(self._route.tunnels, np.linspace(along, self._distance - behind, 4)).max()
        if (share := min(1 + (depth + 5) / TUNNEL_APPROACH_M, 1.0)) > 0:
            room = 0.68 * BORE_RADIUS_M
            inside = self._at(
                along, math.copysign(room, y) if vehicle.body else min(max(y, -room), room), min(max(z + 2.3, 1.0), 4.7)
            )
            place += (inside - place) * share
        x, y, z = target - place
        return Shot(place, gaze(math.atan2(y, x), math.atan2(z, math.hypot(x, y))), height_deg)

    def _wheel_shot(self, yaw: float, pitch: float) -> Shot:
        """From ahead, along the rail, at the wheel on the outside of the curve."""
        line, part = self._route.line, self._vehicles.leading_wheelset
        at, wheelset = self._distance - part.behind_m, self._vehicles.nodes[part.name]
        axes = line.frames((at, at + 30)).axes
        track = Quat()
        track.set_from_matrix(Mat3(*axes[0].T.ravel()))
        side = 1 if axes[1, :, 0] @ axes[0, :, 1] < -1e-4 else -1
        left, right = (rail[0] - self.scenery.origin for rail in line.rails(at))
        target = Point3(*(left if side > 0 else right))
        if self._sample and self._sample["derailed"]:
            target = (
                wheelset.get_pos()
                + wheelset.get_quat().get_forward() * side * part.vehicle.wheelset.half_spacing
                - UP * 0.2
            )
        elif self._sample:
            self._contacts.root.show()
            self._contacts.show(self._sample, wheelset, track, (left, right))
        target += track.xform(Vec3(0, 0, 0.06))
        turn = gaze(math.pi - side * 0.1 + yaw, min(pitch - 0.02, 0.12)) * track
        place = target - turn.get_right() * WHEEL_DISTANCE_M
        # The headlamp turns round, to light the wheel under its car.
        self.stage.set_headlamp(place + UP * 0.1, turn.get_right(), 1.5, 0.8)
        return Shot(place, turn, WHEEL_HEIGHT_DEG)
