"""The window: it shows panels and the HUD flat, at any size, and passes on the keyboard and the mouse."""

import os
import sys
from collections.abc import Callable
from typing import Literal

from direct.showbase.ShowBase import ShowBase
from panda3d.core import ClockObject, ModifierButtons, NodePath, loadPrcFileData

from cabtime_core.errors import CabtimeError
from cabtime_game import scene
from cabtime_game.hud.gauge import Gauge
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_game.ui.panel import Command, Panel

EDGE = 16  # between the window's edge and what lies along it
MENTION_SHOWN = 8.0  # s

# Where the display does not limit the frame rate itself, this leaves the processor to the dynamics.
MOST_FRAMES_PER_SECOND = 144

_COMMANDS: dict[str, Command] = {
    "arrow_up": "up",
    "arrow_down": "down",
    "arrow_left": "left",
    "arrow_right": "right",
    "tab": "next",
    "enter": "accept",
    "escape": "back",
}


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY"))


def open_window(size: tuple[int, int], quality: scene.Quality | None, offscreen: bool = False) -> ShowBase:
    options = [
        f"win-size {size[0]} {size[1]}",
        "window-title Cabtime",
        "audio-library-name null",
        "textures-power-2 none",
        "print-pipe-types false",
        "notify-level error",
        "notify-level-device fatal",
    ]
    if offscreen:
        options += ["window-type offscreen"] + ([] if has_display() else ["load-display p3headlessgl"])
    loadPrcFileData("cabtime", "\n".join(options))
    scene.configure(quality)
    try:
        base = ShowBase()
    except Exception as error:  # Panda3D raises nothing more specific.
        remedy = "Check the display and the OpenGL driver. `cabtime run` needs neither."
        raise CabtimeError(f"No window could be opened ({str(error).rstrip('.')}). {remedy}") from None
    base.disable_mouse()
    base.clock.mode, base.clock.dt = ClockObject.M_limited, 1 / MOST_FRAMES_PER_SECOND
    return base


class Desktop:
    """While a panel is up it gets the keys; otherwise `on_key` does, by each key's place on a US keyboard."""

    def __init__(self, base: ShowBase) -> None:
        self.base = base
        self.panel: Panel | None = None
        self.on_key: Callable[[str, bool], object] = lambda key, down: None
        self.on_escape: Callable[[], object] = lambda: None
        self.on_drag: Callable[[float, float], object] = lambda right, down: None
        self.on_focus_lost: Callable[[], object] = lambda: None
        self.gauges: list[Gauge] = []
        self._root = base.render2d.attach_new_node("desktop")
        self._root.set_transparency(True)
        self._root.set_bin("unsorted", 0)
        self._under, self._over = self._root.attach_new_node("hud"), self._root.attach_new_node("panel")
        self._pointer: tuple[float, float] | None = None
        self._pressed: Literal["panel", "scene"] | None = None
        self._focused = False
        self._pixels = 0, 0
        self.update()
        if base.buttonThrowers:
            self._listen()

    def show_panel(self, panel: Panel | None) -> None:
        self.panel = panel
        self._pressed = None
        self._hang(self._over, [panel.canvas.node] if panel else [])
        self._under.hide() if panel and not panel.docked else self._under.show()

    def show_gauges(self, gauges: list[Gauge]) -> None:
        self.gauges = gauges
        self._hang(self._under, [gauge.canvas.node for gauge in gauges])

    def mention(self, text: str) -> None:
        """Shows a line along the top for a while, over whatever else there is."""
        note = Canvas(self._root, self._pixels[0] / self._scale / 2, 4)
        ground, label = note.layer(), note.text(text, 0, 20, 16, align="centre", wrap=1000, verbatim=True)
        ground.box(-label.width / 2 - 12, 0, label.width + 24, label.height + 10, theme.SHEET)
        self.base.task_mgr.do_method_later(MENTION_SHOWN, note.node.remove_node, "mention", extraArgs=[])

    def key_label(self, key: str) -> str:
        """What is printed on that key of this keyboard."""
        if len(key) == 1 and self.base.buttonThrowers:
            mapped = self.base.win.get_keyboard_map().get_mapped_button(key).name
            return (mapped if len(mapped) == 1 else key).upper()
        arrows = {"arrow_up": "↑", "arrow_down": "↓", "arrow_left": "←", "arrow_right": "→", "lshift": "Shift"}
        return arrows.get(key, key.replace("_", " ").title())

    def to_pixels(self, x: float, y: float) -> tuple[float, float]:
        """Where a point of the panel is in the window."""
        assert self.panel
        point = self._root.get_relative_point(self.panel.canvas.node, (x, 0, -y))
        return point.x * self._scale, -point.z * self._scale

    def update(self) -> None:
        if (pixels := (self.base.win.get_x_size(), self.base.win.get_y_size())) != self._pixels and all(pixels):
            self._pixels = pixels
            self._scale = min(pixels[0] / theme.DESIGN_WIDTH, pixels[1] / theme.DESIGN_HEIGHT)
            self._root.set_pos(-1, 0, 1)
            self._root.set_scale(2 * self._scale / pixels[0], 1, 2 * self._scale / pixels[1])
            self._lay_out()
        if self.base.buttonThrowers:
            self._follow_pointer()
            was_focused, self._focused = self._focused, self.base.win.get_properties().foreground
            if was_focused and not self._focused:
                self.on_focus_lost()
        if self.panel and self.panel.tick:
            self.panel.tick()

    def _hang(self, parent: NodePath, nodes: list[NodePath]) -> None:
        parent.node().remove_all_children()
        for node in nodes:
            node.reparent_to(parent)
        self._lay_out()

    def _lay_out(self) -> None:
        width, height = (pixels / self._scale - 2 * EDGE for pixels in self._pixels)
        if panel := self.panel:
            spare = height - panel.height
            panel.canvas.move(
                EDGE + panel.anchor * (width - panel.width), EDGE + (spare if panel.docked else spare / 2)
            )
            height = spare - EDGE if panel.docked else height
        for gauge in self.gauges:
            across, down = gauge.anchor
            gauge.canvas.move(EDGE + across * (width - gauge.width), EDGE + down * (height - gauge.height))

    def _listen(self) -> None:
        base, thrower = self.base, self.base.buttonThrowers[0].node()
        thrower.set_modifier_buttons(ModifierButtons())
        thrower.set_keystroke_event("typed")
        thrower.set_raw_button_down_event("key-down")
        thrower.set_raw_button_up_event("key-up")
        base.accept("typed", self._type)
        base.accept("key-down", lambda key: self.panel or self.on_key(key, True))
        base.accept("key-up", lambda key: self.on_key(key, False))
        for key, command in _COMMANDS.items():
            base.accept(key, self._command, [command])
            if key.startswith("arrow"):
                base.accept(f"{key}-repeat", self._command, [command])
        base.accept("mouse1", self._click)
        for button, pressed in (("mouse1-up", None), ("mouse3", "scene"), ("mouse3-up", None)):
            base.accept(button, setattr, [self, "_pressed", pressed])

    def _type(self, character: str) -> None:
        if self.panel:
            self.panel.type(character)

    def _command(self, command: Command) -> None:
        if self.panel:
            self.panel.command(command)
        elif command == "back":
            self.on_escape()

    def _click(self) -> None:
        self._follow_pointer()
        self._pressed = "scene"
        if self.panel and self._pointer and self.panel.holds(*(spot := self._on_panel(self.panel, self._pointer))):
            self._pressed = "panel"
            self.panel.click(*spot)

    def _follow_pointer(self) -> None:
        mouse = self.base.win.get_pointer(0)
        former, self._pointer = (
            self._pointer,
            (mouse.x / self._scale, mouse.y / self._scale) if mouse.in_window else None,
        )
        if not (former and self._pointer) or former == self._pointer:
            return
        if self._pressed == "scene" and (not self.panel or self.panel.docked):
            self.on_drag(self._pointer[0] - former[0], self._pointer[1] - former[1])
        elif self.panel:
            x, y = self._on_panel(self.panel, self._pointer)
            self.panel.drag(x) if self._pressed == "panel" else self.panel.point(x, y)

    @staticmethod
    def _on_panel(panel: Panel, pointer: tuple[float, float]) -> tuple[float, float]:
        corner = panel.canvas.node.get_pos()
        return pointer[0] - corner.x, pointer[1] + corner.z
