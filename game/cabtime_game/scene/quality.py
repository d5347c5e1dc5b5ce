"""The quality presets."""

import sys
from dataclasses import dataclass
from typing import Literal

from direct.showbase.ShowBase import ShowBase
from panda3d.core import (
    FrameBufferProperties,
    GraphicsEngine,
    GraphicsPipe,
    GraphicsPipeSelection,
    WindowProperties,
    loadPrcFileData,
)

Quality = Literal["low", "medium", "high"]

SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swrast", "software", "swiftshader", "basic render", "gdi generic")


@dataclass(frozen=True)
class Preset:
    """Sizes are in pixels, and 0 leaves the thing out. `fine` adds relief, soft shadows and texture filtering."""

    fine: bool
    multisamples: int
    scenery_shadows: int
    machine_shadows: int
    mirror_width: int
    greenery: float  # the share of the trees that is planted
    sight_m: float  # how far the railway is built ahead


PRESETS: dict[Quality, Preset] = {
    "low": Preset(False, 0, 2048, 0, 128, 0.36, 380),
    "medium": Preset(True, 2, 2048, 1024, 256, 0.75, 600),
    "high": Preset(True, 4, 4096, 2048, 512, 1.0, 800),
}


def configure(quality: Quality | None) -> None:
    """Call before the window opens. With `None`, the window is fit for whatever `default_quality` then chooses."""
    samples = PRESETS[quality or _suited_to(_probe())].multisamples
    settings = ["textures-power-2 none", "depth-bits 24", f"multisamples {samples}"]
    settings.append(f"framebuffer-multisample {samples > 0}")
    if sys.platform == "darwin":
        settings.append("gl-version 3 2")
    loadPrcFileData("scene", "\n".join(settings))


def default_quality(base: ShowBase) -> Quality:
    return _suited_to(base.win.get_gsg().get_driver_renderer())


def is_software(base: ShowBase) -> bool:
    return default_quality(base) == "low"


def _suited_to(renderer: str) -> Quality:
    if any(name in renderer.lower() for name in SOFTWARE_RENDERERS):
        return "low"
    return "medium" if "intel" in renderer.lower() else "high"


def _probe() -> str:
    """The renderer's name, from a throwaway buffer. Multisampling must be chosen before the window opens."""
    pipe, engine = GraphicsPipeSelection.get_global_ptr().make_default_pipe(), GraphicsEngine.get_global_ptr()
    size, flags = WindowProperties.size(1, 1), GraphicsPipe.BF_refuse_window
    buffer = pipe and engine.make_output(pipe, "probe", 0, FrameBufferProperties(), size, flags)
    if not buffer:
        return ""
    engine.open_windows()
    renderer = buffer.get_gsg().get_driver_renderer() if buffer.get_gsg() else ""
    engine.remove_window(buffer)
    return renderer
