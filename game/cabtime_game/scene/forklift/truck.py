"""The forklift: glTF parts stretched to the machine file's sizes, and what moves between them."""

import math

from panda3d.core import NodePath, Point3

from cabtime_core.declaration import FAULT
from cabtime_core.forklift import WHEELS, Forklift
from cabtime_core.geometry import Pose, Triple
from cabtime_core.measures import measure
from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_game.scene import signs
from cabtime_game.scene.forklift.data_plate import data_plate
from cabtime_game.scene.forklift.defects import add_defects
from cabtime_game.scene.forklift.mast_marks import MastMarks
from cabtime_game.scene.instruments import WORKS, Dial
from cabtime_game.scene.mesh import ALPHA, Finish, Landmarks, Mesh, fit, join
from cabtime_game.scene.mirrors import Mirrors
from cabtime_game.scene.parts import own_model, part
from cabtime_game.scene.shapes import about, box, panel, rod
from cabtime_game.scene.stage import MIRROR, Stage, put
from cabtime_levels.forklift.level import ForkliftLevel

STEERING_RATIO = 5.0  # turns of the hand wheel to one of the axle
LEVER_THROW_DEG = 22.0
LEVERS = "lift", "tilt", "direction", "parking_brake"
BEACON_HZ = 1.4
HEADLAMP_REACH_M = 9.0
SEE_THROUGH = 0.14  # the opacity of each face of the mast, as an aid

CHROME = Finish("#e6e8ea", roughness=0.15, metalness=1.0)
FRAME = Finish("#2b2e33", "grime", 0.45)
CHAIN = Finish("#8b8478", "chain", 0.45, 0.6)


class Truck:
    def __init__(self, stage: Stage, mirrors: Mirrors, level: ForkliftLevel) -> None:
        machine = level.machine
        self._stage, self._machine = stage, machine
        self._fit = _body_landmarks(machine)
        self._lamps, self._seated = 1.0, True
        self._masts: list[tuple[NodePath, NodePath]] = []
        self.parts: dict[str, NodePath] = {}
        for name, mesh in self._meshes().items():
            self.parts[name] = stage.root.attach_new_node(name)
            if name in machine.models:
                stage.add_model(own_model(machine.models[name]), "machine", self.parts[name])
                continue
            solid = stage.add(mesh, "machine", self.parts[name])
            if name in ("mast", "stage") and not level.exam:
                sheer = stage.add(
                    mesh.with_columns(ALPHA, SEE_THROUGH), "machine", self.parts[name], name="see-through"
                )
                self._masts.append((solid, sheer))
        self.chassis = self.parts["chassis"]
        # The fittings belong to the built-in body and mast, and go with them.
        self._cab, self._mast = [
            NodePath("unused") if name in machine.models else self.parts[name].attach_new_node("fittings")
            for name in ("chassis", "mast")
        ]
        self._fit_cab(mirrors)
        self._fit_mast()
        self._marks = MastMarks(stage, level, self.parts)
        self.see_through_mast(False)
        self._plate_withheld = level.blind
        _show(self._plate, not level.blind)
        guard_leg = self._at(-1.18, -0.495, 1.47)
        self._defects = add_defects(stage, machine, self.parts, tuple(guard_leg)) if level.world.walk_round else {}

    def rest(self, start: Pose) -> None:
        """Stands it on `start` with its forks down."""
        machine = self._machine
        front, rear, back = machine.front, machine.rear, -machine.chassis.wheelbase_m
        pivot, heel = machine.mast.pivot_m, machine.forks.heel_m
        places: dict[str, Triple] = {
            "chassis": (0, 0, 0),
            "mast": (pivot[0], 0, pivot[1]),
            "stage": (pivot[0], 0, pivot[1]),
        }
        places |= {"carriage": (heel[0], 0, heel[1]), "steering": (back, 0, rear.tyre_radius_m)}
        for name in WHEELS:
            axle, x = (front, 0.0) if "front" in name else (rear, back)
            places[name] = x, axle.track_m / (2 if "left" in name else -2), axle.tyre_radius_m
        for name, place in places.items():
            put(self.parts[name], Pose(*start.to_world(place), *start.quaternion))
        self._follow(0.0)

    def show(self, sample: Sample) -> None:
        for name, node in self.parts.items():
            put(node, sample.pose(name))
        steer = sample["steer_angle_rad"]
        self._hand_wheel.set_h(math.degrees(steer) * STEERING_RATIO)
        self._steer_dial.show(0.5 - steer / math.radians(self._machine.steering.lock_deg) / 2)
        self._speed_dial.show(abs(sample["speed_m_s"]) / KMH / self._dial_top_kmh)
        held = sample["seated"]
        throws = -held * sample["lift"], held * sample["tilt"], sample["direction"], 1 - 2 * sample["parking_brake"]
        for lever, throw in zip(self._levers, throws, strict=True):
            lever.set_r(LEVER_THROW_DEG * throw)
        if self._machine.forks.side_shift:
            self._shift_lever.set_r(LEVER_THROW_DEG * sample["side_shift"])
        self._lamps, self._seated = sample["lamps_lit"], sample["seated"] > 0
        self._reversing.set_alpha_scale(self._lamps * (sample["direction"] < 0))
        self._braking.set_alpha_scale(self._lamps * sample["brake"] * held)
        if self._defects:
            for name, node in self._defects.items():
                _show(node, sample[FAULT + name])
            _show(self._plate, not (self._plate_withheld or sample["fault_missing_plate"]))
            _show(self._left_chain, not sample["fault_broken_chain"])
        self._follow(sample.time_s)

    def show_driver(self, seen: bool) -> None:
        _show(self._driver, seen and self._seated)

    def see_through_mast(self, wanted: bool) -> None:
        for solid, sheer in self._masts:
            _show(solid, not wanted)
            _show(sheer, wanted)

    def _part(self, name: str) -> Mesh:
        return part("forklift", name, self._machine.colour)

    def _at(self, x: float, y: float, z: float) -> Point3:
        """Where a point of the body as modelled lies on this truck."""
        return Point3(*fit((x, y, z), *self._fit))

    def _meshes(self) -> dict[str, Mesh]:
        machine = self._machine
        chassis, mast, forks, rear = machine.chassis, machine.mast, machine.forks, machine.rear
        names = ["four_wheeler" if machine.steering.pivots else "three_wheeler", "guard"]
        body = join(map(self._part, names + ["exhaust"] * (machine.drive.kind == "diesel"))).fitted(*self._fit)
        upright = (
            ((-0.08, 0.08), about(mast.depth_m)),
            (
                (-0.35, -0.23, 0.23, 0.35),
                (-mast.width_m / 2, 0.12 - mast.width_m / 2, mast.width_m / 2 - 0.12, mast.width_m / 2),
            ),
            ((0, 2.545), (chassis.clearance_m - mast.pivot_m[1], mast.height_m - mast.pivot_m[1])),
        )
        length, width, thickness = forks.blade_m
        back = (0, 1), (0, forks.backrest_height_m)
        fork = self._part("fork").fitted(
            ((0, 1.15), (0, length)), (about(0.1), about(width)), ((-0.035, *back[0]), (-thickness, *back[1]))
        )
        carriage = self._part("carriage").fitted(
            y=(about(0.98), about(max(forks.carriage_width_m, forks.spacing_m + width))), z=back
        )
        swivel = rod((0, 0, 0), (0, 0, 1.4 * rear.tyre_radius_m), 0.02, FRAME)
        meshes = {
            "chassis": body + self._part("seat").moved(*self._seat_shift()),
            "mast": self._part("mast").fitted(*upright),
            "stage": self._part("stage").fitted(*upright),
            "carriage": carriage + fork.moved(y=forks.spacing_m / 2).both_sides(),
            "steering": swivel + rod((0, -rear.track_m / 2, 0), (0, rear.track_m / 2, 0), 0.04, FRAME),
        }
        for name in WHEELS:
            axle = machine.front if "front" in name else rear
            outwards = axle.tyre_width_m * (1 if "left" in name else -1)
            meshes[name] = self._part("wheel").scaled(axle.tyre_radius_m, outwards, axle.tyre_radius_m)
        return meshes

    def _seat_shift(self) -> tuple[float, float, float]:
        x, y, _ = self._machine.chassis.eye_m
        return x + 0.82, y, self._machine.chassis.hood_height_m - 1.05

    def _fit_cab(self, mirrors: Mirrors) -> None:
        stage, machine, cab = self._stage, self._machine, self._cab
        self._driver = stage.add(self._part("driver").moved(*self._seat_shift()), "machine", cab, name="driver")
        column = cab.attach_new_node("column")
        column.set_pos_hpr(self._at(-0.39, 0, 1.15), (0, 0, -27))
        self._hand_wheel = stage.add(self._part("steering_wheel"), "machine", column, name="hand wheel")
        self._levers = [stage.add(self._part("lever"), "machine", cab, name="lever") for _ in range(4)]
        places = (-0.19, -0.24, 1.07), (-0.19, -0.34, 1.07), (-0.22, 0.1, 1.0), (-0.3, 0.4, 0.86)
        self._hand_wheel.set_tag(WORKS, "steer")
        for lever, place, control in zip(self._levers, places, LEVERS, strict=True):
            lever.set_tag(WORKS, control)
            lever.set_pos(self._at(*place))

        if machine.forks.side_shift:
            self._shift_lever = stage.add(self._part("lever"), "machine", cab, name="side-shift lever")
            self._shift_lever.set_tag(WORKS, "side_shift")
            self._shift_lever.set_pos(self._at(-0.19, -0.43, 1.04))

        per_kmh, unit = measure(1, "km/h")
        step = math.ceil(machine.drive.top_speed_kmh * per_kmh / 4)
        self._dial_top_kmh = 5 * step / per_kmh
        speeds = [str(step * index) for index in range(6)]
        self._speed_dial = Dial(stage, cab, self._at(-0.174, 0.25, 1.137), 31, 0.12, speeds, unit)
        self._steer_dial = Dial(stage, cab, self._at(-0.174, 0.372, 1.137), 31, 0.12, ("L", "", "0", "", "R"), "steer")
        # On the hood beside the seat, where it is near enough to read.
        plate = panel(0.21, 0.14, Finish(roughness=0.4, glow=0.1)).turned(-90, "y").turned(180)
        plate = plate.moved(*self._at(-0.72, 0.38, 1.054))
        self._plate = stage.add(plate, "machine", cab, data_plate(machine), "data plate")
        badge = panel(0.44, 0.11, Finish(roughness=0.35)).turned(90).moved(*self._at(-0.87, 0.572, 0.64))
        badges = badge + badge.turned(180).moved(x=2 * self._at(-0.87, 0, 0).x)
        stage.add(badges, "machine", cab, signs.notice("CABTIME", 4, machine.colour, signs.INK), "badges")

        for side in (-1, 1):
            place = self._at(-0.16, 0.6 * side, 1.68)
            mirrors.add(cab, place, (0.11, 0.17), machine.chassis.eye_m, (-1, 0.2 * side, -0.3), 52)

        def glare(x: float, y: float, z: float, size: float, colour: str, alpha: float = 1.0) -> NodePath:
            return stage.halos([self._at(x, y, z), self._at(x, -y, z)], size, Finish(colour, alpha=alpha), cab)

        self._beacon = stage.halos([self._at(-1.06, 0.36, 2.18)], 0.7, Finish("#ffa020"), cab)
        self._reversing, self._braking = (
            glare(-1.62, 0.16, 0.83, 0.4, "#ffffff"),
            glare(-1.58, 0.3, 0.83, 0.5, "#ff2814"),
        )
        self._reversing.set_alpha_scale(0)
        self._braking.set_alpha_scale(0)
        self._headlamps = glare(0.03, 0.585, 1.845, 0.6, "#fff4dc", 0.1 + 0.9 * stage.light.night)
        self._headlamps.hide(MIRROR)

    def _fit_mast(self) -> None:
        stage, mast = self._stage, self._mast
        self._pulley = stage.add(self._part("pulley"), "machine", mast, name="pulley")
        strand = box(about(0.012), (0.042, 0.064), (-1, 0), CHAIN)
        ram = rod((0, 0, -1), (0, 0, 0), 0.024, CHROME, 10)
        self._dead_chain = stage.add(strand.both_sides().moved(x=-0.055) + ram, "machine", self._pulley)
        self._live_chain = stage.add(strand.moved(0.055, -0.106), "machine", self._pulley)
        self._left_chain = stage.add(strand.moved(x=0.055), "machine", self._live_chain)
        x, y = -self._machine.mast.depth_m / 2 - 0.035, self._machine.mast.width_m / 2 - 0.05
        self._main_rams = stage.add(rod((x, y, -1), (x, y, 0), 0.015, CHROME, 8).both_sides(), "machine", mast)
        anchor = self._at(-0.2, 0, self._machine.mast.pivot_m[1] + self._machine.mast.tilt_arm_m)
        barrel = rod((y, 0, 0), (y, 0.2, 0), 0.042, FRAME, 10)
        self._barrels = stage.add(barrel + barrel.scaled(-1, 1, 1), "machine", self._cab, name="tilt cylinders")
        self._barrels.set_pos(anchor)
        ram = rod((y, 0, 0), (y, 1, 0), 0.0175, CHROME, 8)
        self._tilt_rams = stage.add(ram + ram.scaled(-1, 1, 1), "machine", self._barrels)

    def _follow(self, seconds: float) -> None:
        """Moves what the recorded parts carry between them."""
        machine, parts = self._machine, self.parts
        mast = machine.mast
        self._marks.follow()
        risen = parts["stage"].get_z(parts["mast"])
        heel = parts["carriage"].get_z(parts["mast"])
        free_lift = heel - risen - machine.forks.heel_m[1] + mast.pivot_m[1]
        top = mast.height_m - mast.pivot_m[1]
        pulley = risen + 0.51 * top + free_lift / mast.chain_ratio
        self._pulley.set_pos(-0.02, 0, pulley)
        self._dead_chain.set_sz(max(pulley - risen - 0.3 * top, 0.01))
        self._live_chain.set_sz(max(pulley - heel - 0.1, 0.01))
        self._main_rams.set_z(risen + top - 0.03)
        self._main_rams.set_sz(risen + 0.2 * top)
        lug = self.chassis.get_relative_point(parts["mast"], (0, 0, mast.tilt_arm_m))
        self._barrels.look_at(lug)
        self._tilt_rams.set_sy((lug - self._barrels.get_pos()).length())
        self._beacon.set_alpha_scale(self._lamps * max(0.0, math.sin(math.tau * BEACON_HZ * seconds)) ** 4)
        frame = self.chassis.get_mat()
        lamp = frame.xform_point(Point3(machine.forks.heel_m[0], 0, machine.chassis.guard_height_m))
        self._stage.set_headlamp(lamp, frame.xform_vec((0.9, 0, -0.436)), HEADLAMP_REACH_M, 2.2 * self._lamps)
        self._headlamps.set_alpha_scale(self._lamps)


def _show(node: NodePath, shown: object) -> None:
    node.show() if shown else node.hide()


def _body_landmarks(machine: Forklift) -> tuple[Landmarks, Landmarks, Landmarks]:
    """The body as modelled against this truck's, along, across and up."""
    chassis, tyre = machine.chassis, machine.front.tyre_radius_m
    axle = -chassis.wheelbase_m
    along: Landmarks = (
        (-1.629, -1.422, -0.3, 0, 0.125),
        (axle - chassis.rear_overhang_m, axle, max(-1.3 * tyre, axle / 2), 0, machine.mast.pivot_m[0]),
    )
    if machine.steering.pivots:
        gap = min(1.22 * machine.rear.tyre_radius_m, 0.95 * chassis.rear_overhang_m, -axle / 3)
        along = (-1.629, -1.58, -1.14, *along[0][2:]), (along[1][0], axle - gap, axle + gap, *along[1][2:])
    arch = min(2 * tyre + 0.069, 0.8 * chassis.hood_height_m)
    up = (0.1, 0.529, 1.05, 2.1), (chassis.clearance_m, arch, chassis.hood_height_m, chassis.guard_height_m)
    return along, (about(1.14), about(chassis.width_m)), up
