"""Makes what the commands print safe on any console, and tells errors as messages."""

import codecs
import io
import logging
import os
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from cabtime_core.errors import CabtimeError

# What stands for a sign that a Windows code page lacks.
_PLAIN = str.maketrans(
    {"−": "-", "–": "-", "—": "-", "·": "-", "‘": "'", "’": "'", "“": '"', "”": '"', "×": "x", "±": "+/-"}
    | {"≤": "<=", "≥": ">=", "≈": "~", "→": "->", "Ł": "L", "ł": "l"}
)


def prepare() -> None:
    """A pipe on Windows has a code page of 256 characters, and under pythonw there are no streams at all."""
    codecs.register_error("plain", _plainly)
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plain")
    (handler := logging.StreamHandler()).setFormatter(logging.Formatter("cabtime: %(message)s"))
    logging.getLogger("cabtime").handlers = [handler]


def flush() -> None:
    """Python would try this only as it exits, and tell a failure badly."""
    try:
        sys.stdout.flush()
    except OSError as error:
        sys.stdout = io.StringIO()
        if not isinstance(error, BrokenPipeError):  # A reader such as `head` has had enough.
            raise


@contextmanager
def system_errors_explained() -> Iterator[None]:
    """For what nothing nearer has explained, such as a full disk under the cache or under standard output."""
    try:
        yield
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        raise CabtimeError(f"{where}{error.strerror or error}. Check the disk, and your right to use it.") from None
    except MemoryError:
        raise CabtimeError("The computer has run out of memory. Close other programs.") from None


def _plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    parts = unicodedata.normalize("NFKD", error.object[error.start : error.end].translate(_PLAIN))
    unaccented = "".join(part for part in parts if not unicodedata.combining(part))
    return unaccented.encode("ascii", "backslashreplace").decode(), error.end
