"""Where Cabtime keeps things on this computer."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Records, run logs and settings."""
    return Path(os.environ.get("CABTIME_HOME") or platformdirs.user_data_dir("cabtime", appauthor=False)).expanduser()


def cache_folder() -> Path:
    """What can be made again: compiled kernels and tables."""
    return platformdirs.user_cache_path("cabtime", appauthor=False)
