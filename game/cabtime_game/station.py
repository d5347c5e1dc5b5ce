"""The place where a player sits: its window, its peripherals, its settings, its one scene and what goes on there."""

import sys
from functools import partial
from typing import NamedTuple

from cabtime_core.weather import Weather
from cabtime_game.activity import Activity
from cabtime_game.desktop import Desktop, has_display, open_window
from cabtime_game.keyboard.keys import Keys
from cabtime_game.peripherals import Peripherals
from cabtime_game.scene import Quality, Scene, build_scene, default_quality
from cabtime_game.screens import dialogs
from cabtime_game.screens.parts import Action
from cabtime_game.settings import SettingsFile
from cabtime_levels.catalogue import FIRST_LEVEL, load_level
from cabtime_levels.kinds import deal
from cabtime_levels.level import Level

# The size of the window that no one sees when there is only a headset.
UNSEEN = 64, 36


class _Setting(NamedTuple):
    level: Level
    seed: int
    weather: Weather
    quality: Quality


class Station:
    """With `vr` it starts in the headset, and then needs no display."""

    def __init__(self, settings: SettingsFile, vr: bool) -> None:
        self.settings, chosen = settings, settings.values.quality
        if vr and not has_display():
            self.base = open_window(UNSEEN, "low", offscreen=True)
        else:
            self.base = open_window(settings.values.window_px, None if chosen == "auto" else chosen)
        self.desktop = Desktop(self.base)
        self.show = self.desktop.show_panel
        self.peripherals = Peripherals(self.desktop, settings)
        self._built: tuple[_Setting, Scene] | None = None
        self.activity: Activity | None = None
        self._silence_told = False
        if vr:
            self.peripherals.put_on_headset(self.quality)

    @property
    def quality(self) -> Quality:
        chosen = self.settings.values.quality
        return default_quality(self.base) if chosen == "auto" else chosen

    @property
    def backdrop(self) -> Level:
        """The level that was last driven or watched."""
        return self._built[0].level if self._built else load_level(FIRST_LEVEL)

    def scene(self, level: Level, seed: int, weather: Weather | None = None) -> Scene:
        """Builds it only if it differs from the last. `weather` stands in for the level's own."""
        wanted = _Setting(level, seed, weather or level.world.weather, self.quality)
        if self._built and self._built[0] != wanted:
            self._built[1].destroy()
            self._built = None
        if not self._built:
            world = level.world.model_copy(update={"weather": wanted.weather})
            self._built = wanted, build_scene(self.base, level.model_copy(update={"world": world}), self.quality, seed)
        return self._built[1]

    def current_scene(self) -> Scene:
        """Behind the menus, a new quality shows at once."""
        if not self._built:
            return self.scene(deal(self.backdrop, 0), 0)
        return self._built[1] if self.activity else self.scene(*self._built[0][:3])

    def engage(self, activity: Activity | None) -> None:
        if self.activity:
            self.activity.leave()
        self.activity = activity
        if not activity:
            self.peripherals.rest()
            self.desktop.show_gauges([])

    def keys(self, kind: str) -> Keys:
        """They name each action by the device that the player is using."""
        return Keys(self.settings.values.keys, self.desktop.key_label, partial(self.peripherals.label, kind))

    def update(self) -> None:
        self.desktop.update()
        if (problem := self.peripherals.sound.problem) and not self._silence_told:
            self._silence_told = True
            print(problem, file=sys.stderr)
            self.desktop.mention(problem)

    def complain(self, title: str, problem: str, then: Action) -> None:
        print(problem, file=sys.stderr)
        self.show(dialogs.notice(title, problem, then))
