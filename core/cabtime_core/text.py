"""Reads people's own files, however they were saved."""

import codecs
import unicodedata
from contextlib import suppress
from pathlib import Path

from cabtime_core.errors import InputError, suggest

MEGABYTE = 2**20
TABLE_SUFFIXES = ".csv", ".tsv", ".xlsx"


def read_text(path: Path, most_bytes: int) -> str:
    return decoded(path, read_bytes(path, most_bytes))


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except FileNotFoundError:
        raise InputError(path, "", "there is no such file", suggest(path.name, neighbours(path))) from None
    except OSError as error:
        raise InputError(path, "", f"cannot be read ({error.strerror})", "Name a file that you may read.") from None
    except ValueError:
        raise InputError(path, "", "cannot be a file's name", "Check the path.") from None
    if len(raw) > most_bytes:
        raise InputError(path, "", f"is over the limit of {most_bytes / MEGABYTE:g} MB", "Make it smaller.")
    return raw


def decoded(path: Path, raw: bytes) -> str:
    """UTF-8, UTF-16 or Windows-1252 as text: without its BOM, with newlines as LF, and with accents composed."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = raw.decode("utf-16", errors="replace")
    elif order := _byte_order(raw):
        text = raw.decode(order, errors="replace")
    else:
        try:
            text = raw.decode("utf-8")
        except UnicodeDecodeError:
            text = raw.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError(path, "", "is not a text file", "Save it as plain text, in UTF-8.")
    # Windows's `copy` ends a text file with Ctrl-Z.
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def _byte_order(raw: bytes) -> str | None:
    """Of UTF-16 that lacks its BOM. Most of what our files hold is ASCII, which leaves every other byte zero."""
    for order, high_bytes in (("utf-16-le", raw[1::2]), ("utf-16-be", raw[::2])):
        if 2 * high_bytes.count(0) > len(high_bytes):
            return order
    return None


def neighbours(path: Path) -> list[str]:
    """The files of the same type beside a path, one of which may have been meant."""
    with suppress(OSError, ValueError):
        return [other.name for other in path.parent.iterdir() if other.suffix.lower() == path.suffix.lower()]
    return []


def listed(folder: Path, suffix: str) -> list[Path]:
    """A folder's files of one type, in any letter case, without the hidden ones that macOS and editors leave."""
    return sorted(folder / name for name in neighbours(folder / f"any{suffix}") if not name.startswith("."))
