"""A stored run in the window, at any speed and from any view."""

from bisect import bisect_left, bisect_right

from cabtime_core.errors import InputError
from cabtime_core.language import _
from cabtime_core.weather import weather_now
from cabtime_game.activity import Sight
from cabtime_game.cockpit import Cockpit
from cabtime_game.drive import LONGEST_FRAME
from cabtime_game.gaze import Gaze
from cabtime_game.interpolation import blend
from cabtime_game.screens.parts import Action
from cabtime_game.screens.transport import transport
from cabtime_game.station import Station
from cabtime_telemetry.debrief.findings import faults
from cabtime_telemetry.playback import Playback, without_models

# A jump to a fault lands this long [s] before it, to show how it came about.
LEAD_IN = 3.0
# Just after a jump, going back means the fault before; after this long [s], the same one again.
SECOND_THOUGHT = 1.0


class Replay:
    def __init__(self, playback: Playback, station: Station, close: Action) -> None:
        self.playback, self._station = playback, station
        self.time_s, self.speed, self.playing = 0.0, 1.0, True
        self._level, self._news = playback.level, ""
        try:
            self.scene = station.scene(self._level, playback.seed)
        except InputError as error:
            self._level = without_models(self._level)
            self.scene = station.scene(self._level, playback.seed)
            told = _("The model {path} cannot be read, so built-in shapes are drawn.")
            self._news = told.format(path=error.source)
        self.gaze = Gaze(self.scene.views, self._level)
        self._cues = sorted({max(fault.time_s - LEAD_IN, 0) for fault in faults(playback.events)})
        self._cockpit = Cockpit(playback.level, station.keys(playback.level.kind), "replay")
        station.desktop.show_gauges(self._cockpit.gauges)
        station.desktop.on_drag = self.gaze.drag
        station.show(transport(self, close))

    def update(self, seconds: float) -> Sight:
        if self._news and self.time_s:  # Only once frames are drawn, or it would be gone before it is seen.
            self._station.desktop.mention(self._news)
            self._news = ""
        if self.playing:
            self.seek(self.time_s + self.speed * min(seconds, LONGEST_FRAME))  # The first has all the loading in it.
            self.playing = self.time_s < self.playback.seconds
        before, after = self.playback.around(self.time_s)
        share = (self.time_s - before.time_s) / (after.time_s - before.time_s) if after.step > before.step else 0
        sample, level = blend(before, after, share), self._level
        weather = weather_now(level.world.weather, sample["world_weather"])
        self.scene, verdict = self._station.scene(level, self.playback.seed, weather), self.playback.verdict(sample)
        self.scene.show(sample, verdict.progress)
        self.gaze.follow(sample, seconds)
        self.scene.look(self.gaze.view, self.gaze.yaw, self.gaze.pitch, self._station.settings.values.cab_shake)
        self._cockpit.show(sample, verdict)
        return Sight(sample, self.gaze.view)

    def seek(self, seconds: float) -> None:
        self.time_s = min(max(seconds, 0), self.playback.seconds)

    def play_or_pause(self) -> None:
        if self.time_s >= self.playback.seconds:
            self.seek(0)
        self.playing = not self.playing

    def next_fault(self) -> None:
        """After the last comes the first."""
        self._jump(bisect_right(self._cues, self.time_s))

    def previous_fault(self) -> None:
        self._jump(bisect_left(self._cues, self.time_s - SECOND_THOUGHT) - 1)

    def signal(self, signal: str) -> None:
        if signal == "view":
            self.gaze.next_view()

    def pause(self, reason: str = "") -> None:
        self.playing = False

    def leave(self) -> None:
        pass

    def _jump(self, cue: int) -> None:
        if self._cues:
            self.seek(self._cues[cue % len(self._cues)])
            self.playing = True
