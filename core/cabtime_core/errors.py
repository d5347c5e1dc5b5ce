"""The errors that reach a user as a message instead of a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_NAMES_LISTED = 12


class CabtimeError(Exception):
    """Something failed that the user's input did not cause. Exit status 1."""


class InputError(CabtimeError):
    """Bad input, told as file, place, cause and remedy. Exit status 2."""

    def __init__(self, source: object, place: str, cause: str, remedy: str) -> None:
        super().__init__(str(source), place, cause, remedy)
        self.source, self.place, self.cause, self.remedy = str(source), place, cause, remedy

    def __str__(self) -> str:
        where = f"{self.source}: {self.place}" if self.place else self.source
        return f"{where}: {self.cause}. {self.remedy}"


def suggest(name: str, valid: Iterable[str]) -> str:
    """The remedy for an unknown name: the nearest valid one, or else the list of them."""
    names = {option.lower(): option for option in sorted(valid)}
    if nearest := get_close_matches(name.lower(), names, n=1, cutoff=0.5):
        return f"Did you mean '{names[nearest[0]]}'?"
    if not names:
        return "Check the name."
    listed = ", ".join(list(names.values())[:MOST_NAMES_LISTED])
    return f"Use one of: {listed}{', …' if len(names) > MOST_NAMES_LISTED else '.'}"
