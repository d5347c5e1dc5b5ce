"""Hangs panels and gauges in the world at reading distance, and works the panels with a pointer."""

import math
from collections.abc import Sequence

from panda3d.core import LineSegs, NodePath, Point3, TransformState, Vec3

from cabtime_game.hud.gauge import Gauge
from cabtime_game.scene.stage import ANY_SHADOW, MIRROR
from cabtime_game.screens.letters import letters
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_game.ui.panel import Panel
from cabtime_game.ui.widgets import TextField

# A pixel of the design fills this angle [rad], which makes ordinary text a degree high.
PIXEL = 0.001
PANEL_DISTANCE, GAUGE_DISTANCE = 1.5, 0.7  # m
PANEL_PITCH, DOCKED_PITCH = -6.0, -26.0  # degrees

# Where each corner's gauge hangs, to the left and up [degrees]: clear of the way ahead and of the handles.
PLACES: dict[tuple[float, float], tuple[float, float]] = {
    (0, 0): (30, 13),
    (0.5, 0): (0, 13),
    (1, 0): (-30, 13),
    (0, 1): (43, -8),
    (0.5, 1): (0, 7),
    (0.5, 0.13): (0, 9),
    (1, 1): (0, 24),
    (1, 0.56): (-42, -6),
    # A train's switch panel, timetable and chart.
    (0.5, 0.78): (21, -3),
    (1, 0.53): (-24, 26),
    (0.505, 1): (-26, -1),
}
BESIDE = 56.0  # degrees to either side, for any other

RAY_LENGTH = 3.0  # m, where it hits nothing


def overlay(parent: NodePath, name: str) -> NodePath:
    """A node whose flat drawing covers the scene."""
    node = parent.attach_new_node(name)
    node.set_bin("unsorted", 0)
    node.set_transparency(True)
    node.set_two_sided(True)
    node.set_depth_test(False)
    node.set_depth_write(False)
    node.hide(ANY_SHADOW | MIRROR)
    return node


class Boards:
    """They are fixed to the seat, never to the face. The desktop shows the same nodes flat."""

    def __init__(self, root: NodePath) -> None:
        self._gauge_root, self._panel_root = root.attach_new_node("gauges"), root.attach_new_node("panels")
        self._gauges: Sequence[Gauge] = ()
        self._panels: list[Panel] = []
        self._mounts: dict[Panel | Gauge, NodePath] = {}
        line = LineSegs()
        line.set_color(theme.BLUE)
        line.set_thickness(2)
        line.draw_to(0, 0, 0)
        line.draw_to(0, 1, 0)
        self._pointer = root.attach_new_node("pointer")
        self._ray, self._spot = self._pointer.attach_new_node(line.create()), Canvas(self._pointer)
        self._spot.disc(0, 0, 7, theme.INK)
        self._spot.disc(0, 0, 5, theme.BLUE)
        self._spot.node.set_scale(PIXEL * PANEL_DISTANCE)

    def show(self, panel: Panel | None, gauges: Sequence[Gauge]) -> None:
        if gauges is not self._gauges:
            self._take_down(self._gauges)
            self._gauges = gauges
            for gauge in gauges:
                across, down = gauge.anchor
                yaw, pitch = PLACES.get(gauge.anchor, (BESIDE * (1 - 2 * across), 30 * (1 - 2 * down)))
                self._hang(gauge, self._gauge_root, yaw, pitch, GAUGE_DISTANCE)
        if panel is not next(iter(self._panels), None):
            self._take_down(self._panels)
            self._panels = [panel] if panel else []
            if panel:
                self._hang(panel, self._panel_root, 0, DOCKED_PITCH if panel.docked else PANEL_PITCH, PANEL_DISTANCE)
        self._gauge_root.hide() if panel and not panel.docked else self._gauge_root.show()
        for sheet, mount in self._mounts.items():
            # This undoes the place that the desktop has given it.
            mount.set_pos(Vec3(-sheet.width / 2, 0, sheet.height / 2) - sheet.canvas.node.get_pos())

    def point(self, room: NodePath, aim: TransformState | None, click: bool) -> None:
        """`aim` points along its y axis, in the frame of `room`."""
        if not (aim and self._panels):
            self._pointer.hide()
            return
        self._pointer.show()
        self._pointer.set_transform(room, aim)
        hits = ((self._hit(panel), panel) for panel in reversed(self._panels))
        hit, panel = next(((hit, panel) for hit, panel in hits if hit), (None, None))
        self._spot.show(hit is not None)
        self._ray.set_sy(hit[2] if hit else RAY_LENGTH)
        if hit and panel:
            self._spot.node.set_y(hit[2])
            widget = panel.point(*hit[:2])
            if click:
                panel.click(*hit[:2])
                if isinstance(widget, TextField):
                    self._offer_letters(panel, widget)

    def place_of(self, panel: Panel, x: float, y: float, room: NodePath) -> Point3:
        return room.get_relative_point(self._mounts[panel].get_child(0), (x, 0, -y))

    @property
    def panels(self) -> Sequence[Panel]:
        return self._panels

    def _hit(self, panel: Panel) -> tuple[float, float, float] | None:
        """Where on the panel the pointer rests, and how far away [m]."""
        sheet = self._mounts[panel].get_child(0)
        start, way = self._pointer.get_pos(sheet), sheet.get_relative_vector(self._pointer, (0, 1, 0))
        if way.y <= 0 or start.y >= 0:
            return None
        spot = start + way * (distance := -start.y / way.y)
        return (spot.x, -spot.z, distance) if 0 <= spot.x <= panel.width and 0 <= -spot.z <= panel.height else None

    def _offer_letters(self, panel: Panel, field: TextField) -> None:
        def typed(character: str) -> None:
            field.type(character)
            panel.redraw(field)

        def done() -> None:
            self._take_down(self._panels[1:])
            del self._panels[1:]

        done()
        self._panels.append(letters(typed, done))
        below = PANEL_PITCH - math.degrees(PIXEL * (field.rect.y + field.rect.height - panel.height / 2))
        self._hang(
            self._panels[-1],
            self._panel_root,
            0,
            below - 2 - math.degrees(PIXEL * self._panels[-1].height / 2),
            GAUGE_DISTANCE,
        )

    def _hang(self, sheet: Panel | Gauge, parent: NodePath, yaw: float, pitch: float, distance: float) -> None:
        arm = parent.attach_new_node("arm")
        arm.set_hpr(yaw, pitch, 0)
        face = arm.attach_new_node("face")
        face.set_y(distance)
        face.set_scale(PIXEL * distance)
        self._mounts[sheet] = face.attach_new_node("mount")
        sheet.canvas.node.instance_to(self._mounts[sheet])

    def _take_down(self, sheets: Sequence[Panel | Gauge]) -> None:
        for sheet in sheets:
            self._mounts.pop(sheet).get_parent().get_parent().remove_node()
