import shutil
from functools import partial

import pytest

from tests.support.window import Window, x_server

SIZE = 640, 360


@pytest.fixture
def game(home, tmp_path):
    """Starts `cabtime ARGUMENTS` in a small window, which a software renderer draws quickly."""
    assert shutil.which("Xvfb") and shutil.which("xdotool"), "scripts/test installs Xvfb and xdotool"
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text(f"window_px = {list(SIZE)}\n")
    with x_server(SIZE) as display:
        yield partial(Window, display, tmp_path)
