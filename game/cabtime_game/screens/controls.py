"""The screens on which a device's controls are bound and calibrated, by moving them."""

import time
from collections.abc import Callable, Mapping
from functools import partial

from cabtime_core.language import N_, _
from cabtime_game.devices import Bindings, Devices
from cabtime_game.devices.actions import ACTIONS
from cabtime_game.devices.bindings import Binding, Layout, is_axis
from cabtime_game.devices.calibration import Capture, Editor
from cabtime_game.devices.hardware import Device
from cabtime_game.devices.meters import Bar, RawValues
from cabtime_game.screens.parts import Action, Show, footer
from cabtime_game.ui import theme
from cabtime_game.ui.panel import MARGIN, Panel
from cabtime_game.ui.widgets import Button, Choice, Rect

WIDTH, HEIGHT = 1180, 688
LEFT = 740  # the width of the part that is worked; the raw values are to its right
SIDE_X = MARGIN + LEFT + 40
SIDE = WIDTH - SIDE_X - MARGIN
ROWS = 10

# Someone with only a pad cannot press Esc, so the wait for a control ends by itself after this time [s].
PATIENCE = 15.0

# Each page's title, its section, and its share of that section's actions.
PAGES = (
    (N_("Forklift"), "forklift", slice(None)),
    (N_("Train"), "rail", slice(17)),
    (N_("Train's switches"), "rail", slice(17, None)),
    (N_("View and menus"), "game", slice(None)),
)
STRENGTHS = {N_("Off"): 0.0, N_("Light"): 0.25, N_("Medium"): 0.5, N_("Full"): 1.0}
DEAD_ZONES = {f"{percent}%": percent / 100 for percent in (0, 2, 4, 8, 12, 18, 25, 35, 50)}
CURVES = {N_("Even"): 1.0, N_("Fine at first"): 1.5, N_("Finer"): 2.0, N_("Finest"): 3.0}
NOTCHES = {N_("None"): 0} | {str(count): count for count in range(2, 10)}


def controls(show: Show, devices: Devices, save: Callable[[Bindings], object], back: Action) -> None:
    _Screens(show, devices, save, back).overview()


class _Screens:
    def __init__(self, show: Show, devices: Devices, save: Callable[[Bindings], object], back: Action) -> None:
        self._show, self._devices, self._save, self._back = show, devices, save, back
        self._page = 0
        self._chosen: Device | None = None
        self._discarded: dict[str, Layout] = {}

    @property
    def _section(self) -> str:
        return PAGES[self._page][1]

    @property
    def _device(self) -> Device:
        assert self._chosen, "the overview chooses one before any other screen can be reached"
        return self._chosen

    def overview(self, focus: str = "") -> None:
        plugged = self._devices.plugged
        if not plugged:
            self._nothing_plugged()
            return
        if self._chosen not in plugged:
            self._chosen = plugged[0]
        device, panel = self._device, Panel("controls", WIDTH, HEIGHT, self._back)
        panel.heading(_("Controllers"), over=_("Settings"))

        def choose_device(index: int) -> None:
            self._chosen = plugged[index]
            self.overview("Device")

        def choose_section(index: int) -> None:
            self._page = index
            self.overview("Machine")

        names, titles = [device.name for device in plugged], [_(page[0]) for page in PAGES]
        panel.add(
            Choice("Device", Rect(260, 44, WIDTH - 260 - MARGIN, 44), names, plugged.index(device), choose_device)
        )
        tabs = Choice("Machine", Rect(MARGIN, 108, LEFT, 44), titles, self._page, choose_section)
        panel.add(tabs, focus == "Machine")
        bars, bound = [], self._devices.layout(device).section(self._section)
        for index, (name, action) in enumerate(list(ACTIONS[self._section].items())[PAGES[self._page][2]]):
            rect = Rect(MARGIN + index // ROWS * (LEFT + 12) / 2, 164 + index % ROWS * 44, (LEFT - 12) / 2, 39)
            note = device.label(bound[name]) if name in bound else "–"
            panel.add(Button(_(action.title), rect, partial(self._open, name), note=note), focus == name)
            if name in bound:
                bars.append((Bar(panel.canvas, rect.x + 18, rect.y + 33, rect.width - 36, 3), bound[name]))
        for y, label, key in ((478, _("Steering force"), "steering_force"), (548, _("Rumble"), "rumble")):
            panel.canvas.text(label.upper(), SIDE_X, y - 8, 13, theme.AMBER, bold=True)
            current = getattr(self._devices.bindings, key)
            panel.add(_choice(label, Rect(SIDE_X, y, SIDE, 36), STRENGTHS, current, partial(self._set, key)))
        hint = _("Choose a line to bind or calibrate it. Its bar shows what the game gets.")
        panel.canvas.text(hint, MARGIN, HEIGHT - MARGIN - 14, 17, theme.MUTED)
        swap: dict[str, Action] = {}
        if device.name in self._devices.bindings.layouts:
            swap = {_("Use the preset"): self._use_preset}
        elif device.name in self._discarded:
            swap = {_("Use mine again"): self._use_discarded}
        footer(panel, swap | {_("Done"): self._back}, focus=focus == "Done")
        self._present(panel, bars)

    def _nothing_plugged(self) -> None:
        panel = Panel("controls", 760, 300, self._back)
        panel.heading(_("Controllers"), over=_("Settings"))
        text = self._devices.problem or _(
            "Plug in a wheel, pedals, a joystick, a lever or a gamepad. It will appear here."
        )
        panel.canvas.text(text, MARGIN, 130, 19, theme.MUTED, wrap=panel.width - 2 * MARGIN)
        footer(panel, {_("Done"): self._back})
        panel.tick = lambda: self.overview() if self._devices.plugged else None
        self._show(panel)

    def _open(self, name: str) -> None:
        self._details(name) if self._editor(name).binding else self._listen(name)

    def _details(self, name: str, focus: str = "") -> None:
        editor, done = self._editor(name), partial(self.overview, name)
        if not (binding := editor.binding):
            done()
            return
        panel = Panel("binding", WIDTH, HEIGHT, done)
        panel.heading(f"{_(editor.action.title)}: {self._device.label(binding)}", over=self._device.name)
        panel.canvas.text(_("The game gets"), MARGIN, 140, 19)
        bar = Bar(panel.canvas, MARGIN + 160, 124, LEFT - 160, 20)

        def change(label: str, edit: Callable[[], Layout]) -> None:
            self._store(edit())
            self._details(name, label)

        def row(y: float, label: str, options: Mapping[str, float], now: float, edit: Callable[..., Layout]) -> None:
            panel.canvas.text(label, MARGIN, y + 28, 19)
            rect = Rect(MARGIN + 160, y, LEFT - 160, 44)
            panel.add(_choice(label, rect, options, now, lambda to: change(label, partial(edit, to))), focus == label)

        buttons: dict[str, Action] = {_("Bind again"): partial(self._listen, name)}
        if is_axis(binding.input):
            ends = _("Off at {rest:+.2f}, and full at {full:+.2f}, on {input}.").format(**dict(binding))
            panel.canvas.text(ends.replace("-", "−"), MARGIN + 160, 174, 17, theme.MUTED)
            row(210, _("Dead zone"), DEAD_ZONES, binding.dead_zone, lambda to: editor.adjust(dead_zone=to))
            if editor.action.control:
                row(270, _("Response"), CURVES, binding.curve, lambda to: editor.adjust(curve=to))
                row(330, _("Notches"), NOTCHES, binding.notches, lambda to: editor.adjust(notches=to))
            if partner := ACTIONS[self._section].get(editor.action.partner):
                shares = {
                    _("An axis of its own"): False,
                    _("One axis with {action}").format(action=_(partner.title)): True,
                }
                row(390, _("Combined"), shares, editor.combined, editor.combine)
            buttons[_("Invert")] = partial(change, _("Invert"), editor.invert)
        buttons[_("Clear")] = partial(change, _("Clear"), editor.clear)
        for index, (label, action) in enumerate(buttons.items()):
            panel.add(Button(label, Rect(MARGIN + index * 176, HEIGHT - MARGIN - 44, 164), action), focus == label)
        footer(panel, {_("Done"): done}, focus=not focus)
        self._present(panel, [(bar, binding)])

    def _listen(self, name: str) -> None:
        cancel, capture, began = partial(self._details, name), Capture(), time.monotonic()
        panel = Panel("listening", WIDTH, HEIGHT, cancel)
        panel.heading(_(self._editor(name).action.title), over=_("Move the control"))
        steps = _(
            "Press a button, or move an axis from where it rests to as far as it should go. Then let it go, or leave "
            "it there.\n\nA lever that both powers and brakes starts from its middle.\n\n"
            "If it was not at rest just now, cancel, and start again."
        )
        panel.canvas.text(steps, MARGIN, 140, 21, theme.MUTED, wrap=LEFT)
        status = panel.canvas.text("", MARGIN, 400, 26, theme.AMBER, bold=True, fit=LEFT)
        footer(panel, {_("Cancel"): cancel})

        def watch() -> None:
            self._devices.mute()
            if caught := capture.watch(self._devices.plugged, time.monotonic()):
                self._chosen = caught[0]
                self._store(self._editor(name).bind(caught[1]))
                self._details(name) if is_axis(caught[1].input) else self.overview(name)
            elif capture.moving:
                status.set(
                    _("Following {axis} of {device}…").format(axis=capture.moving[1], device=capture.moving[0].name)
                )
            elif (left := began + PATIENCE - time.monotonic()) > 0:
                status.set(_("Waiting… {seconds}").format(seconds=round(left)))
            else:
                cancel()

        self._present(panel, [], watch)

    def _present(self, panel: Panel, bars: list[tuple[Bar, Binding]], also: Action = lambda: None) -> None:
        device, plugged = self._device, self._devices.plugged
        raw = RawValues(panel.canvas, SIDE_X, 108, SIDE, device)

        def tick() -> None:
            if self._devices.plugged != plugged or device not in plugged:
                self.overview()
                return
            raw.update()
            for bar, binding in bars:
                bar.set(binding.position(device.raw(binding)))
            also()

        panel.tick = tick
        self._show(panel)

    def _editor(self, name: str) -> Editor:
        return Editor(self._devices.layout(self._device), self._section, name)

    def _store(self, layout: Layout) -> None:
        self._set("layouts", self._devices.bindings.layouts | {self._device.name: layout})

    def _use_preset(self) -> None:
        layouts = dict(self._devices.bindings.layouts)
        self._discarded[self._device.name] = layouts.pop(self._device.name)
        self._set("layouts", layouts)
        self.overview("Done")

    def _use_discarded(self) -> None:
        self._store(self._discarded[self._device.name])
        self.overview("Done")

    def _set(self, key: str, value: object) -> None:
        self._devices.bindings = self._devices.bindings.model_copy(update={key: value})
        self._save(self._devices.bindings)


def _choice(
    label: str, rect: Rect, options: Mapping[str, float], now: float, chosen: Callable[[float], object]
) -> Choice:
    """Shows the option that is nearest to the value now."""
    values = list(options.values())
    nearest = min(range(len(values)), key=lambda index: abs(values[index] - now))
    return Choice(label, rect, [_(option) for option in options], nearest, lambda index: chosen(values[index]))
