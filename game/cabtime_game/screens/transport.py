"""The bar that works a replay."""

from functools import partial
from typing import TYPE_CHECKING

from cabtime_core.language import N_, _
from cabtime_core.measures import clock
from cabtime_game.screens.parts import Action
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import Canvas
from cabtime_game.ui.panel import Panel
from cabtime_game.ui.widgets import Button, Choice, Rect, Widget
from cabtime_telemetry.debrief.findings import faults

if TYPE_CHECKING:
    from cabtime_game.replay import Replay

WIDTH, HEIGHT, BORDER = 1248, 100, 16
SPEEDS = {"0.1×": 0.1, "¼×": 0.25, "½×": 0.5, "1×": 1.0, "2×": 2.0, "4×": 4.0}
VIEWS = {"cab": N_("Cab"), "chase": N_("Chase"), "fork": N_("Forks"), "wheel": N_("Wheel"), "shunt": N_("Shunting")}

NUDGE = 2.0  # s that an arrow key moves a replay at its own speed


class Timeline(Widget):
    """Faults stand above it as triangles, and goals on it as dots."""

    def __init__(self, rect: Rect, replay: "Replay") -> None:
        super().__init__("timeline", rect)
        self._replay, self._seconds = replay, max(replay.playback.seconds, 1e-3)

    def draw(self, canvas: Canvas) -> None:
        x, y, width, height = self.rect
        canvas.box(x, y + height / 2, width, 6, theme.LINE, 3)
        for event in self._replay.playback.events:
            at = self.place(event.time_s)
            if event.group:
                canvas.polygon([(at - 6, y + 1), (at + 6, y + 1), (at, y + height / 2 - 1)], theme.RED)
            else:
                canvas.disc(at, y + height / 2 + 3, 4, theme.GREEN)

    def place(self, seconds: float) -> float:
        return self.rect.x + self.rect.width * seconds / self._seconds

    def click(self, share: float) -> bool:
        self._replay.seek(share * self._seconds)
        return False

    def drag(self, share: float) -> bool:
        return self.click(share)

    def nudge(self, way: int) -> bool:
        self._replay.seek(self._replay.time_s + way * NUDGE * self._replay.speed)
        return True

    def accept(self) -> bool:
        self._replay.play_or_pause()
        return True


def transport(replay: "Replay", close: Action) -> Panel:
    panel = Panel("replay", WIDTH, HEIGHT, close)
    panel.docked = True
    timeline = panel.add(Timeline(Rect(BORDER + 4, 10, WIDTH - 2 * BORDER - 130, 28), replay))
    head = panel.canvas.layer()
    head.disc(0, 0, 8, theme.AMBER)
    time = panel.canvas.text("", WIDTH - BORDER, 33, 19, bold=True, align="right")

    def row(x: float, width: float) -> Rect:
        return Rect(BORDER + x, 50, width, 38)

    play = panel.add(Button("", row(0, 110), replay.play_or_pause))
    speeds, views = list(SPEEDS.values()), replay.scene.views
    panel.add(
        Choice("speed", row(122, 300), list(SPEEDS), speeds.index(1), lambda n: setattr(replay, "speed", speeds[n]))
    )
    names = [_(VIEWS[view]) for view in views]
    camera = panel.add(Choice("view", row(434, 270), names, 0, lambda n: replay.gaze.choose(views[n])))
    if faults(replay.playback.events):
        panel.add(Button(_("Previous fault"), row(716, 170), replay.previous_fault))
        panel.add(Button(_("Next fault"), row(898, 170), replay.next_fault))
    panel.add(Button(_("Close"), row(1096, 120), close, primary=True))

    def tick() -> None:
        head.move(timeline.place(replay.time_s), timeline.rect.centre[1] + 3)
        time.set(f"{clock(replay.time_s)} / {clock(replay.playback.seconds)}")
        if (label := _("Pause") if replay.playing else _("Play")) != play.label:
            play.label = label
            panel.redraw(play)
        if (view := views.index(replay.gaze.view)) != camera.chosen:
            camera.chosen = view
            panel.redraw(camera)

    panel.tick = tick
    panel.shortcuts = {
        " ": replay.play_or_pause,
        "v": partial(replay.signal, "view"),
        "n": replay.next_fault,
        "p": replay.previous_fault,
    }
    return panel
