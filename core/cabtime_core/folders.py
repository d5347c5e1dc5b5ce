"""Where Cabtime keeps things on this computer, and how it writes them."""

import atexit
import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

import platformdirs

# Windows replaces no file that is open, and a virus scanner opens each new one. These are the waits [s] for it.
_PAUSES_S = 0.01, 0.05, 0.2, 0.5


def data_folder() -> Path:
    """Records, run logs and settings."""
    return Path(os.environ.get("CABTIME_HOME") or platformdirs.user_data_dir("cabtime", appauthor=False)).expanduser()


def cache_folder() -> Path:
    """What can be made again: compiled kernels and tables. Without a home to write to, it is put where it can be."""
    for folder in (platformdirs.user_cache_path("cabtime", appauthor=False), data_folder() / "cache"):
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return folder
    return _temporary_folder()


def write_whole(path: Path, data: bytes, mode: int = 0o666) -> None:
    with whole_file(path, mode) as file:
        file.write(data)


@contextmanager
def whole_file(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """The file gets all that is written or stays as it was, whoever else writes it and whenever the power fails."""
    partial = path.parent / f"{path.name}.{secrets.token_hex(4)}.partial"
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        for pause_s in _PAUSES_S:
            with suppress(PermissionError):
                partial.replace(path)
                return
            time.sleep(pause_s)
        partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()


@cache
def _temporary_folder() -> Path:
    atexit.register(shutil.rmtree, folder := tempfile.mkdtemp(prefix="cabtime-"), ignore_errors=True)
    return Path(folder)
