"""Compiles the GLSL in shaders/, with the light and the preset built in as constants."""

from dataclasses import asdict
from functools import cache
from pathlib import Path

from panda3d.core import Shader

from cabtime_game.scene.light import Light

FOLDER = Path(__file__).parent / "shaders"


class Programs:
    def __init__(self, light: Light, switches: dict[str, bool], **numbers: float) -> None:
        self._header = "#version 150\n" + "".join(f"#define {name}\n" for name, on in switches.items() if on)
        for name, value in (asdict(light) | numbers).items():
            literal = f"vec3{value}" if isinstance(value, tuple) else float(value)
            self._header += f"#define {name.upper()} {literal}\n"

    def get(self, vertex: str, *switches: str, fragment: str | None = None) -> Shader:
        return _compile(self._header + "".join(f"#define {name}\n" for name in switches), vertex, fragment or vertex)


@cache
def _compile(header: str, vertex: str, fragment: str) -> Shader:
    common, *stages = [
        (FOLDER / name).read_text("utf-8") for name in ("common.glsl", f"{vertex}.vert", f"{fragment}.frag")
    ]
    return Shader.make(Shader.SL_GLSL, *[header + common + stage for stage in stages])
