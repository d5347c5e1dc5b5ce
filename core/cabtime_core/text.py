"""Reads a text file, however an editor or a spreadsheet saved it."""

import codecs
from contextlib import suppress
from pathlib import Path

from cabtime_core.errors import InputError, suggest

MEGABYTE = 2**20


def read_text(path: Path, most_bytes: int) -> str:
    """The text of a UTF-8, UTF-16 or Windows-1252 file, without its BOM and with newlines as LF."""
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except FileNotFoundError:
        raise InputError(path, "", "there is no such file", suggest(path.name, neighbours(path))) from None
    except OSError as error:
        raise InputError(path, "", f"cannot be read ({error.strerror})", "Name a file that you may read.") from None
    if len(raw) > most_bytes:
        raise InputError(path, "", f"is over the limit of {most_bytes / MEGABYTE:g} MB", "Make it smaller.")
    text = _decode(raw)
    if "\0" in text:
        raise InputError(path, "", "is not a text file", "Save it as plain text, in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def neighbours(path: Path) -> list[str]:
    """The files of the same type beside a path, one of which may have been meant."""
    with suppress(OSError):
        return [other.name for other in path.parent.iterdir() if other.suffix.lower() == path.suffix.lower()]
    return []


def _decode(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16", errors="replace")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")
