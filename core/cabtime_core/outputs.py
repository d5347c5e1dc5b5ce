"""Writes the files that people name. Each appears whole or not at all, and a slip in its name destroys nothing."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

from cabtime_core.errors import InputError, writing
from cabtime_core.folders import whole_file, write_whole


@contextmanager
def output(path: Path, *suffixes: str, mode: int = 0o666) -> Iterator[BinaryIO]:
    """It takes the place only of a file of its own kind, which is one that has any of the `suffixes`."""
    with writing(path):
        if path.is_file() and path.stat().st_size and path.suffix.lower() not in suffixes:
            cause = f"is in the way, and is not a {suffixes[0]} file"
            raise InputError(path, "", cause, f"End the name in {suffixes[0]}, or remove that file first.")
        with _replacing(path, mode) as file:
            yield file


def save(path: Path, content: bytes, *suffixes: str) -> None:
    with output(path, *suffixes) as file:
        file.write(content)


def write_keeping(path: Path, content: bytes) -> Path | None:
    """A file that is in the way may hold someone's edits, so it is kept under another name, which is returned."""
    kept = None
    with writing(path):
        if path.is_file() and (old := path.read_bytes()) not in (b"", content):
            names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
            write_whole(kept := next(name for name in names if not name.exists()), old)
        with _replacing(path, 0o666) as file:
            file.write(content)
    return kept


@contextmanager
def _replacing(path: Path, mode: int) -> Iterator[BinaryIO]:
    """What is there keeps its links and is made no more public. A terminal or a pipe is written to as it is."""
    if path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
        return
    if path.exists():
        if not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        mode &= stat.S_IMODE(path.stat().st_mode)
    with whole_file(Path(os.path.realpath(path)), mode) as file:
        yield file
