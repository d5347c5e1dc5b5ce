"""The scene of a forklift level."""

import math

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d.core import NodePath, Point3, Vec3

from cabtime_core.geometry import Pose
from cabtime_core.people import DRIVER, STANDING_EYE
from cabtime_core.progress import Progress
from cabtime_core.sample import Sample
from cabtime_game.scene import signs
from cabtime_game.scene.forklift.grounds import add_board, add_grounds
from cabtime_game.scene.forklift.loads import SHADE, DrawnLoad
from cabtime_game.scene.forklift.markers import Markers
from cabtime_game.scene.forklift.obstacles import Obstacles
from cabtime_game.scene.forklift.people import DrawnPedestrian, Figure
from cabtime_game.scene.forklift.racking import DrawnRacking
from cabtime_game.scene.forklift.terrain import lying
from cabtime_game.scene.forklift.truck import Truck
from cabtime_game.scene.mesh import Finish
from cabtime_game.scene.quality import Preset
from cabtime_game.scene.scene import Scene, Shot, gaze, heading_of, orbit, seated
from cabtime_game.scene.shapes import WHOLE_PICTURE, about, patch
from cabtime_game.scene.stage import Stage, put
from cabtime_levels.level import ForkliftLevel

MACHINE_SHADOW_SPAN_M = 22.0

SHADE_HEIGHT_M = 0.013

CAB_PITCH, CAB_HEIGHT_DEG = math.radians(-15), 72.0
FOOT_PITCH, FOOT_HEIGHT_DEG = math.radians(-9), 72.0
DRIVERS_VEST = "#ff6a14"
LEAN_BEYOND_M = 0.15  # the truck's side, at most, which lets the driver see along a load
# To look this far up or down [rad], the driver bends forward [m], to see past the guard's roof or over the dashboard.
BENT_AT, BEND_M, BEND_DROP_M = math.radians(25), 0.3, 0.04
# The torso twists from this far round [rad]. Right round, it has taken the eyes aside [m] and tipped them down [rad].
TWIST_FROM, TWIST_M, TWIST_PITCH = math.radians(60), 0.28, math.radians(-12)
CHASE_ELEVATION, CHASE_HEIGHT_DEG = math.radians(19), 52.0
FORK_HEIGHT_DEG = 68.0
GUIDE_LENGTH_M = 3.5


class ForkliftScene(Scene):
    views = ("cab", "chase", "fork")

    def __init__(self, base: ShowBase, level: ForkliftLevel, preset: Preset, seed: int) -> None:
        spans = math.hypot(*level.world.size_m) + 12, MACHINE_SHADOW_SPAN_M
        super().__init__(Stage(base, level.world.weather, preset, spans, baked=True))
        self._level, self._machine = level, level.machine
        self._eye: Pose | None = None  # the driver's, while they are on foot
        try:
            self._build(np.random.default_rng(abs(seed)))
        except BaseException:
            self.destroy()
            raise

    def _build(self, random: np.random.Generator) -> None:
        stage, level = self.stage, self._level
        add_grounds(stage, level.world, random)
        if level.board:
            add_board(stage, level.board, level.rubric)
        self._racking = [DrawnRacking(stage, row) for row in level.world.racking]
        self._obstacles = Obstacles(level.world)
        self._markers = Markers(stage, level)
        self._truck = Truck(stage, self.mirrors, level)
        self._pedestrians = [DrawnPedestrian(stage, person) for person in level.world.pedestrians]
        self._walker = Figure(stage, DRIVERS_VEST, "driver on foot") if level.world.walk_round else None
        self._loads = [DrawnLoad(stage, load) for load in level.world.loads]
        chassis, forks = level.machine.chassis, level.machine.forks
        body = -chassis.wheelbase_m - chassis.rear_overhang_m - 0.5, forks.heel_m[0] + 0.45
        self._shade = stage.add(patch(body, about(chassis.width_m + 1), 0, SHADE, WHOLE_PICTURE), "ground")
        # Straight below the blades whatever the light, so that the gap to them tells the forks' height.
        length, width, _ = forks.blade_m
        blade = patch((-0.2, length + 0.15), about(2.2 * width, forks.spacing_m / 2), 0, SHADE, WHOLE_PICTURE)
        self._fork_shade = stage.add(blade.both_sides(), "ground", name="fork shade")
        guide = patch(
            (length, length + GUIDE_LENGTH_M), about(0.025, forks.spacing_m / 2), 0, Finish(signs.BLUE, alpha=0.8)
        )
        self._guides = stage.mark(guide.both_sides(), self._truck.parts["carriage"])
        self._rest()

    def show(self, sample: Sample, progress: Progress) -> None:
        self.stage.set_clock(sample.time_s)
        self._truck.show(sample)
        for load in self._loads:
            load.show(sample)
        for person in self._pedestrians:
            person.show(sample)
        self._eye = sample.pose(DRIVER) if self._walker and not sample["seated"] else None
        if sum(row.show(sample) for row in self._racking):
            self.stage.cast_shadows("scenery", (0, 0, 0))
        self._markers.root.show()
        self._markers.show(sample, progress)
        self._follow()

    def _rest(self) -> None:
        self._truck.rest(self._level.world.standing(self._machine.chassis.wheelbase_m))
        for load in self._loads:
            load.rest()
        for person in self._pedestrians:
            person.rest(self._level.world)
        self._eye = None
        self._show_walker(False)
        self._follow()

    def _follow(self) -> None:
        carriage = self._truck.parts["carriage"]
        self._lay_below(self._shade, self._truck.chassis)
        self._lay_below(self._fork_shade, carriage)
        for load in self._loads:
            self._lay_below(load.shade, load.node)
            load.label.set_pos(load.node.get_pos() + Vec3(0, 0, load.spec.size_m[2] + 0.45))
            load.label.set_alpha_scale(1 - self._engagement(load))
        self.stage.cast_shadows("machine", carriage.get_pos())

    def _lay_below(self, shade: NodePath, thing: NodePath) -> None:
        pose = lying(self._level.world, thing.get_x(), thing.get_y(), heading_of(thing.get_quat()))
        put(shade, pose._replace(z=pose.z + SHADE_HEIGHT_M))

    def _engagement(self, load: DrawnLoad) -> float:
        """From 0 while the fork tips are short of a load to 1 when they are home in it."""
        x, y, z = load.node.get_pos(self._truck.parts["carriage"])
        length, width, _ = load.spec.size_m
        entered = 1 - (x - length / 2) / self._machine.forks.blade_m[0]
        lined_up = min(2 - 4 * abs(y) / width, 2 - abs(z + 0.1) / 0.3, 1.0) if x > 0 else 0.0
        return max(0.0, min(1.3 * entered, 1.0)) * max(0.0, lined_up)

    def _shot(self, view: str, yaw: float, pitch: float, shake: bool) -> Shot:
        self._truck.show_driver(view == "chase")
        self._truck.see_through_mast(view == "cab" and not self._eye)
        self._show_walker(view != "cab")
        self._guides.show() if view == "fork" and not self._level.exam else self._guides.hide()
        chassis = self._truck.chassis
        if view == "cab" and self._eye:
            return Shot(Point3(*self._eye.position), gaze(self._eye.heading + yaw, pitch + FOOT_PITCH), FOOT_HEIGHT_DEG)
        if view == "cab":
            return self._seat_shot(yaw, pitch, shake)
        if view == "fork":
            return self._fork_shot(yaw, pitch, shake)
        # As the forks rise, the camera draws back to keep them in the picture.
        lift = max(0.0, self._truck.parts["carriage"].get_z(chassis) - 1.0)
        guard = self._machine.chassis.guard_height_m
        elevation = min(max(CHASE_ELEVATION - pitch, -0.1), 1.5)
        target = self._middle(0.72 * guard + 0.4 * lift)
        return self._clear(
            target, heading_of(chassis.get_quat()) + yaw, elevation, 2.9 * guard + lift, CHASE_HEIGHT_DEG
        )

    def _seat_shot(self, yaw: float, pitch: float, shake: bool) -> Shot:
        """To look over a shoulder, the driver gives up their lean and twists to that side."""
        (x, y, z), chassis = self._machine.chassis.eye_m, self._truck.chassis
        twist = math.sin(math.pi * max(abs(yaw) - TWIST_FROM, 0) / (math.pi - TWIST_FROM) / 2)
        lean = self._lean * (self._machine.chassis.width_m / 2 + LEAN_BEYOND_M - math.copysign(1, self._lean) * y)
        bend = min(abs(pitch) / BENT_AT, 1.0) ** 2 * max(math.cos(yaw), 0.0) ** 2
        eye = x + bend * BEND_M, y + (1 - twist) * lean + twist * math.copysign(TWIST_M, yaw), z - bend * BEND_DROP_M
        pitch += CAB_PITCH + twist * TWIST_PITCH
        return seated(chassis.get_pos(), chassis.get_quat(), eye, yaw, pitch, shake, CAB_HEIGHT_DEG)

    def _show_walker(self, seen: bool) -> None:
        if self._walker and seen and (eye := self._eye):
            ground = self._truck.chassis.get_z()
            self._walker.node.show()
            self._walker.node.set_sz((eye.z - ground + STANDING_EYE) / (2 * STANDING_EYE))
            put(self._walker.node, eye._replace(z=ground))
        elif self._walker:
            self._walker.node.hide()

    def _fork_shot(self, yaw: float, pitch: float, shake: bool) -> Shot:
        """Low between the forks, to aim at the pockets; it climbs to see over a load as the forks go in."""
        share, height = max(((self._engagement(load), load.spec.size_m[2]) for load in self._loads), default=(0, 0))
        share *= share * (3 - 2 * share)
        eye = 0.03, 0.0, 0.62 + share * (height + 0.75)
        carriage = self._truck.parts["carriage"]
        return seated(
            carriage.get_pos(),
            carriage.get_quat(),
            eye,
            yaw,
            pitch - math.radians(21 + 14 * share),
            shake,
            FORK_HEIGHT_DEG,
        )

    def _showcase_shot(self, seconds: float) -> Shot:
        self._rest()
        self._truck.show_driver(True)
        self._truck.see_through_mast(False)
        self._guides.hide()
        self._markers.root.hide()
        for load in self._loads:
            load.label.set_alpha_scale(0)
        heading = self._level.world.start.pose.heading + math.radians(118 + 34 * math.sin(seconds / 11))
        guard = self._machine.chassis.guard_height_m
        return self._clear(self._middle(0.6 * guard), heading, math.radians(5), 3.2 * guard, 38)

    def _middle(self, height: float) -> Point3:
        x, y, z = self._truck.chassis.get_mat().xform_point(Point3(-0.2 * self._machine.chassis.wheelbase_m, 0, 0))
        return Point3(x, y, z + height)

    def _clear(self, target: Point3, heading: float, elevation: float, distance: float, height_deg: float) -> Shot:
        """An orbit that comes closer rather than pass behind a wall or a roof."""
        back = -gaze(heading, -elevation).get_right()
        return orbit(target, heading, elevation, self._obstacles.free_distance(target, back, distance), height_deg)
