"""The errors that reach a user as a message instead of a traceback."""

import errno
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

MOST_NAMES_LISTED = 12

# In characters. A message may quote what was in a file, which could be anything.
LONGEST_NAME_COMPARED, LONGEST_PHRASE = 100, 1000
_UNPRINTABLE = re.compile(r"[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

_CANNOT_WRITE: dict[int | None, str] = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), "Make room on the disk, or name another."),
    errno.ENOENT: "Make its folder first.",
}


class CabtimeError(Exception):
    """Something failed that the user's input did not cause. Exit status 1."""


class InputError(CabtimeError):
    """Bad input, told as file, place, cause and remedy. Exit status 2."""

    def __init__(self, source: object, place: str, cause: str, remedy: str) -> None:
        super().__init__(*map(_printable, (str(source), place, cause, remedy)))
        self.source, self.place, self.cause, self.remedy = (str(part) for part in self.args)

    def __str__(self) -> str:
        where = f"{self.source}: {self.place}" if self.place else self.source
        return f"{where}: {self.cause}. {self.remedy}"


def suggest(name: str, valid: Iterable[str]) -> str:
    """The remedy for an unknown name: the nearest valid one, or else the list of them."""
    names = {option.lower(): option for option in sorted(valid)}
    if nearest := _nearest(name, names):
        return f"Did you mean '{names[nearest[0]]}'?"
    if not names:
        return "Check the name."
    listed = ", ".join(list(names.values())[:MOST_NAMES_LISTED])
    return f"Use one of: {listed}{', …' if len(names) > MOST_NAMES_LISTED else '.'}"


def is_like(name: str, other: str) -> bool:
    return bool(_nearest(name, [other.lower()]))


@contextmanager
def writing(path: object) -> Iterator[None]:
    """Round the writing of a file that the user named."""
    try:
        yield
    except OSError as error:
        remedy = _CANNOT_WRITE.get(error.errno, "Close it if another program has it open, or name another file.")
        raise InputError(path, "", f"cannot be written ({error.strerror})", remedy) from None


def _nearest(name: str, options: Iterable[str]) -> list[str]:
    return get_close_matches(name[:LONGEST_NAME_COMPARED].lower(), options, n=1, cutoff=0.5)


def _printable(text: str) -> str:
    if len(text) > LONGEST_PHRASE:
        text = f"{text[: LONGEST_PHRASE // 2]}…{text[-LONGEST_PHRASE // 2 :]}"
    return _UNPRINTABLE.sub(lambda character: ascii(character[0])[1:-1], text)
