"""Everything three-dimensional that a player sees. docs/look.md tells how it is put together."""

from direct.showbase.ShowBase import ShowBase

from cabtime_game.scene.forklift.scene import ForkliftScene
from cabtime_game.scene.quality import PRESETS, Quality, configure, default_quality
from cabtime_game.scene.scene import Scene
from cabtime_levels.level import Level

__all__ = ["Quality", "Scene", "build_scene", "configure", "default_quality"]


def build_scene(base: ShowBase, level: Level, quality: Quality, seed: int = 0) -> Scene:
    """The level's world and machine, under `base.render`. The scene drives `base.camera` until it is destroyed."""
    if level.kind == "rail":
        from cabtime_game.scene.rail.scene import RailScene  # It brings SciPy, which a yard need not wait for.

        return RailScene(base, level, PRESETS[quality], seed)
    return ForkliftScene(base, level, PRESETS[quality], seed)
