"""What people, classes and stations may be called."""

import unicodedata

from cabtime_core.errors import InputError

LONGEST_NAME = 40

# Persian and the scripts of India need these between letters.
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))

# These come along unseen when a name is pasted: soft hyphen, zero-width spaces, marks of direction.
_UNSEEN = dict.fromkeys(map(ord, "\xad\u200b\u2060\ufeff\u200e\u200f\u202a\u202b\u202c"))


def tidy_name(name: str, source: object = "--player", place: str = "") -> str:
    """`source` and `place` say where it was written, should it be refused."""
    name = _spaced(name)
    letters = name.translate(_JOINERS)
    if not letters or len(name) > LONGEST_NAME or not letters.isprintable():
        remedy = f"Use 1 to {LONGEST_NAME} printable characters."
        raise InputError(source, place, f"{name[: 2 * LONGEST_NAME]!r} cannot be a name", remedy)
    return name


def name_key(name: str) -> str:
    """Letter case, spacing and the shape of an apostrophe do not make a name another."""
    return _spaced(name).casefold().replace("’", "'")


def stand_in_name(player_id: str) -> str:
    """For a driver whom the database has lost. A log names no one."""
    return f"Unknown {player_id[:8]}"


def _spaced(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name.translate(_UNSEEN)).split())
