"""The scene of a rail level."""

import math

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import Mat3, Point3, Quat, Vec3

from cabtime_core.geometry import Pose
from cabtime_core.progress import Progress
from cabtime_core.rail.train import Part
from cabtime_core.sample import Sample
from cabtime_game.hud.rail.instruments import has_desk
from cabtime_game.scene.quality import Preset
from cabtime_game.scene.rail.boards import boards
from cabtime_game.scene.rail.contacts import Contacts, Trail, unspun
from cabtime_game.scene.rail.desk import Desk
from cabtime_game.scene.rail.fleet import Fleet
from cabtime_game.scene.rail.lineside import Lineside
from cabtime_game.scene.rail.markers import GoalMarker
from cabtime_game.scene.rail.route import Route
from cabtime_game.scene.rail.scenery import Scenery
from cabtime_game.scene.rail.signals import changing_signs
from cabtime_game.scene.rail.structures import BORE_RADIUS_M
from cabtime_game.scene.rail.vehicles import Vehicles
from cabtime_game.scene.scene import UP, Scene, Shot, gaze, heading_of, orbit, seated
from cabtime_game.scene.stage import Stage
from cabtime_levels.level import RailLevel
from cabtime_levels.rail.stopping import heading

SHADOW_SPANS_M = 300.0, 70.0
SHADOWS_AHEAD_M, SHADOW_STEP_M = 70.0, 24.0
HEADLAMP_REACH_M = 38.0
CAB_PITCH, CAB_HEIGHT_DEG = math.radians(-10), 64.0
CHASE_YAW, CHASE_ELEVATION, CHASE_HEIGHT_DEG = math.radians(21), math.radians(12), 48.0
WHEEL_HEIGHT_DEG, WHEEL_DISTANCE_M = 27.0, 0.85
# The shunting camera stands this far back from the leading end, aside and up, and looks at a point so far beyond it.
SHUNT_EYE_M, SHUNT_AIM_M, SHUNT_HEIGHT_DEG = (13.0, 4.2, 8.0), 14.0, 52.0
TANGENT_HOLDS_M = 1.0  # a line is straight over so short a way
GROUND_RISE = 0.17  # the land near the line is no steeper
TUNNEL_APPROACH_M = 25.0  # over which an outside camera draws in to fit through the portal


class RailScene(Scene):
    def __init__(self, base: ShowBase, level: RailLevel, preset: Preset, seed: int) -> None:
        stage = Stage(base, level.world.weather, preset, SHADOW_SPANS_M, baked=False)
        super().__init__(stage)
        self._level, train = level, level.machine
        self.views = ("cab", "chase", "wheel" if train.is_3d[0] else "shunt")
        self._route = route = Route(level.world, stage.light.night)
        self.scenery = Scenery(stage, route, level, abs(seed))
        self._vehicles = Vehicles(stage, train, level.world)
        self._fleet = Fleet(stage, route, train, self._vehicles.count)
        signs = [*changing_signs(route, stage.light.night == 1), *boards(route, level)]
        self._lineside = Lineside(stage, route, self.scenery.land.sight, signs)
        self._first = self._vehicles.parts[0]
        self._lead = self._vehicles.nodes[self._first.name]
        self._desk = Desk(stage, self._lead, level) if has_desk(train) else None
        self._contacts, self._trail = Contacts(stage, route, self._first.vehicle), Trail(stage, route)
        self._marker = GoalMarker(stage, route, level)
        self._sample: Sample | None = None
        self._goal: int | None = None
        # Of the driver's front, and of the place that the scene is built round: that, or the end that is shunted.
        self._distance = self._focus = level.world.start_m
        self._shunting, self._shadows_at = False, (math.inf, ())
        self._tangent = math.inf, np.zeros(3), np.zeros(3)
        self._draw()

    def show(self, sample: Sample, progress: Progress) -> None:
        self.stage.set_clock(sample.time_s)
        self._sample, self._goal = sample, progress.current
        self._draw()
        if self._desk:
            self._desk.show(sample)
        if self._level.machine.is_3d[0] and not sample["derailed"]:
            self._trail.extend(
                sample, sample["distance_m"] - self._vehicles.leading_wheelset.behind_m, self.scenery.origin
            )

    def _draw(self) -> None:
        """Without a sample, everything stands as the level starts."""
        sample = self._sample
        self._distance = self._focus = self._front(sample) if sample else self._level.world.start_m
        if sample and self._shunting:
            self._focus += sample["train_front_m" if heading(sample) > 0 else "train_rear_m"] - sample["distance_m"]
        self.scenery.follow(self._focus)
        origin = self.scenery.origin
        if abs(self._focus - self._shadows_at[0]) > SHADOW_STEP_M or tuple(origin) != self._shadows_at[1]:
            self._shadows_at = self._focus, tuple(origin)
            self.stage.cast_shadows("scenery", self._at(self._focus + SHADOWS_AHEAD_M))
        sinking = 0.0
        for part in self._vehicles.posed:
            pose = sample.pose(part.name) if sample else self._pose_at_rest(part)
            if sample and sample["derailed"] and (part.kind == "body" or part is self._first):
                sinking = self._route.sinking(pose, self._distance - part.behind_m) * self._level.machine.is_3d[0]
            self._vehicles.pose(part.name, pose._replace(z=pose.z - sinking), origin)
        self._vehicles.roll(self._distance)
        self._fleet.show(sample, self._distance, self._focus, origin)
        self._lineside.show(sample, self._focus, origin)
        self._marker.show(self._goal, sample, self._focus, origin)
        self._light()

    def _front(self, sample: Sample) -> float:
        """Between two states only the poses are blended, so the distance is read back from the driver's."""
        if sample["derailed"] or self._fleet.is_empty:
            return sample["distance_m"]
        if abs(sample["distance_m"] - self._tangent[0]) > TANGENT_HOLDS_M:
            centre, axes = self._route.line.frames(sample["distance_m"] - self._first.behind_m)
            self._tangent = sample["distance_m"], centre[0], axes[0, :, 0]
        distance, centre, forward = self._tangent
        return distance + float(forward @ (sample.machine.position - centre))

    def _pose_at_rest(self, part: Part) -> Pose:
        network, at = self._route.network, self._distance - part.behind_m
        left = float(network.left(network.numbers[self._level.world.route[0]], at))
        pose = self._route.line.pose(at)
        x, y, z = pose.to_world((0, left, part.height_m))
        return pose._replace(x=x, y=y, z=z)

    def _at(self, distance: float, left: float = 0.0, up: float = 0.0) -> Point3:
        """A point beside the line, in the scene's coordinates."""
        return Point3(*(self._route.point(distance, left, up) - self.scenery.origin))

    def _light(self) -> None:
        shelters = self._route.shelter(self._distance - np.append(self._vehicles.middles, 0))
        self._vehicles.set_surroundings(shelters[:-1])
        dark = 1 - shelters[-1, 0]
        self.stage.rain.hide() if dark > 0.5 else self.stage.rain.show()
        ahead = self._upright().get_right()
        front = self._lead.get_pos() + ahead * self._first.behind_m
        self.stage.set_headlamp(
            front + UP * 2.0 + ahead * 0.3, ahead, HEADLAMP_REACH_M, 1.5 * max(dark, self.stage.light.night**2)
        )
        behind = 0.0 if self._shunting else min(self._level.machine.length_m / 2, SHADOW_SPANS_M[1] / 4)
        self.stage.cast_shadows("machine", self._at(self._focus) if self._shunting else front - ahead * behind)

    def _upright(self) -> Quat:
        """The first part's turn; a lone wheelset's without its spin."""
        turn = self._lead.get_quat()
        return unspun(turn, UP) if self._first.kind == "wheelset" else turn

    def _film(self, shot: Shot, shift: float) -> None:
        super()._film(shot, shift)
        self._lineside.face(shot.place, self._fleet.standing)

    def _shot(self, view: str, yaw: float, pitch: float, shake: bool) -> Shot:
        if self._shunting != (view == "shunt"):
            self._shunting = not self._shunting
            self._draw()
        self._vehicles.windscreen.hide() if view == "cab" else self._vehicles.windscreen.show()
        trailed = view == "wheel" or (self._level.engineering and not self._level.exam)
        self._trail.root.show() if trailed else self._trail.root.hide()
        self._contacts.root.hide()
        if view == "cab":
            eye = self._level.machine.eye_m
            return seated(self._lead.get_pos(), self._upright(), eye, yaw, pitch + CAB_PITCH, shake, CAB_HEIGHT_DEG)
        if view == "shunt":
            return self._shunting_shot(yaw, pitch)
        if view == "wheel":
            return self._wheel_shot(yaw, pitch)
        return self._outside(CHASE_YAW + yaw, CHASE_ELEVATION - pitch, 0.6, CHASE_HEIGHT_DEG)

    def _showcase_shot(self, seconds: float) -> Shot:
        if self._sample:
            self._sample, self._shunting = None, False
            self._draw()
        self._vehicles.windscreen.show()
        for node in (self._trail.root, self._contacts.root):
            node.hide()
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

    def _shunting_shot(self, yaw: float, pitch: float) -> Shot:
        """From above the end that leads, as a shunter who rode on it would look out."""
        route, sample, end = self._route, self._sample, self._focus
        way = heading(sample) if sample else 1
        road = round(sample["front_road" if way > 0 else "rear_road"]) if sample else 0
        left, (back, aside, up) = float(route.network.left(road, end)), SHUNT_EYE_M
        if route.depth_in(np.vstack((route.tunnels, route.bridges)), (end, end - way * back)).max() > -SHUNT_AIM_M:
            back, aside, up = -0.5, 0.0, 3.0
        place = self._at(end - way * back, left + aside, up)
        x, y, z = self._at(end + way * SHUNT_AIM_M, left, 1.5) - place
        # The shunter's lamp.
        ahead = (self._at(end + way * SHUNT_AIM_M, left) - self._at(end, left)).normalized()
        self.stage.set_headlamp(place, ahead, HEADLAMP_REACH_M, 1.5 * self.stage.light.night**2)
        return Shot(place, gaze(math.atan2(y, x) + yaw, math.atan2(z, math.hypot(x, y)) + pitch), SHUNT_HEIGHT_DEG)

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
