"""Keeps each result from the moment that it comes, a line of JSON each, so that a sweep can be taken up again."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from cabtime.sweep.worker import Result, build
from cabtime_core.errors import InputError


class Journal:
    """`results` are by the cases' keys. `outdated` counts those that another build gave, which are not among them."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.results: dict[str, Result] = {}
        self.outdated = 0
        file.seek(0)
        line = b"\n"
        for line in file:
            with suppress(ValueError, TypeError):  # The writer died in the middle of this line.
                key, its_build, status, problem, figures = json.loads(line)
                if its_build == build():
                    self.results[key] = Result(status, problem, figures)
                else:
                    self.outdated += 1
        if not line.endswith(b"\n"):
            file.write(b"\n")

    def add(self, key: str, result: Result) -> None:
        self._file.write(json.dumps([key, build(), *result]).encode() + b"\n")
        self._file.flush()
        os.fsync(self._file.fileno())
        self.results[key] = result


@contextmanager
def open_journal(path: Path, fresh: bool) -> Iterator[Journal]:
    try:
        lock = FileLock(path.with_suffix(".lock")).acquire(timeout=0)
    except Timeout:
        raise InputError(path.parent, "", "is in use by another sweep", "Wait for it, or name another.") from None
    with lock, path.open("w+b" if fresh else "a+b") as file:
        yield Journal(file)
