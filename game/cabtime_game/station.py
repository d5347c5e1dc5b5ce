"""The place where a player sits: its window, its peripherals, its settings, and the one scene that is built."""

import sys

from cabtime_game.desktop import Desktop, has_display, open_window
from cabtime_game.peripherals import Peripherals
from cabtime_game.scene import Quality, Scene, build_scene, default_quality
from cabtime_game.screens import dialogs
from cabtime_game.screens.parts import Action
from cabtime_game.settings import SettingsFile
from cabtime_levels.level import Level

# The size of the window that no one sees when there is only a headset.
UNSEEN = 64, 36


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
        self._built: tuple[tuple[object, ...], Scene] | None = None
        self._silence_told = False
        if vr:
            self.peripherals.put_on_headset(self.quality)

    @property
    def quality(self) -> Quality:
        chosen = self.settings.values.quality
        return default_quality(self.base) if chosen == "auto" else chosen

    def scene(self, level: Level, seed: int) -> Scene:
        """Builds it only if it differs from the last."""
        wanted = level, seed, self.quality
        if self._built and self._built[0] != wanted:
            self._built[1].destroy()
            self._built = None
        self._built = self._built or (wanted, build_scene(self.base, level, self.quality, seed))
        return self._built[1]

    def update(self) -> None:
        self.desktop.update()
        if (problem := self.peripherals.sound.problem) and not self._silence_told:
            self._silence_told = True
            print(problem, file=sys.stderr)
            self.desktop.mention(problem)

    def complain(self, title: str, problem: str, then: Action) -> None:
        print(problem, file=sys.stderr)
        self.show(dialogs.notice(title, problem, then))
