"""Holds the one scene that is built at a time."""

from direct.showbase.ShowBase import ShowBase

from cabtime_game.scene import Scene, build_scene, default_quality
from cabtime_game.settings import SettingsFile
from cabtime_levels.level import Level


class Stage:
    def __init__(self, base: ShowBase, settings: SettingsFile) -> None:
        self._base, self._settings = base, settings
        self._built: tuple[tuple[object, ...], Scene] | None = None

    def scene(self, level: Level, seed: int = 0) -> Scene:
        """Builds it only if it differs from the last."""
        chosen = self._settings.values.quality
        quality = default_quality(self._base) if chosen == "auto" else chosen
        if self._built and self._built[0] != (level, seed, quality):
            self._built[1].destroy()
            self._built = None
        self._built = self._built or ((level, seed, quality), build_scene(self._base, level, quality, seed))
        return self._built[1]
