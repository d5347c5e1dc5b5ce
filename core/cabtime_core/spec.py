"""The base of every description that people write in TOML, and the types of its values."""

from collections.abc import Iterable
from typing import Annotated, Any, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from cabtime_core.errors import suggest

# Beyond any real figure in the files' units, and small enough that products of them stay finite.
LARGEST = 1e12
LONGEST_NAME, LONGEST_TEXT = 40, 2000  # characters
LONGEST_SIDE = 5000  # m, of a yard or of anything in it

# The forms that text may be held to, and how to tell them to someone who has missed one.
_NAME, _COLOUR, _ID = r"^[a-z][a-z0-9_-]*$", r"^#[0-9a-fA-F]{6}$", r"^[^/\\\x00-\x1f]*$"
PATTERNS = {
    _NAME: "Use small letters a to z, digits, hyphens and underscores, and start with a letter.",
    _COLOUR: 'Write it like "#f2a900".',
    _ID: "Leave out slashes and line breaks.",
}

Number = Annotated[float, Field(strict=True, ge=-LARGEST, le=LARGEST)]
Positive = Annotated[float, Field(strict=True, gt=0, le=LARGEST)]
NonNegative = Annotated[float, Field(strict=True, ge=0, le=LARGEST)]
Fraction = Annotated[float, Field(strict=True, ge=0, le=1)]
Coordinate = Annotated[Number, Field(ge=-LONGEST_SIDE, le=LONGEST_SIDE)]
Extent = Annotated[Positive, Field(ge=0.001, le=LONGEST_SIDE)]
Point = tuple[Coordinate, Coordinate]
Vector = tuple[Coordinate, Coordinate, Coordinate]
Size = tuple[Extent, Extent, Extent]
Flag = Annotated[bool, Field(strict=True)]
Name = Annotated[str, Field(pattern=_NAME, max_length=LONGEST_NAME)]
Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Colour = Annotated[str, Field(pattern=_COLOUR)]


def between(low: float, high: float) -> Any:
    """The range in which a figure could be real: `Annotated[Positive, between(0.1, 50)]`.

    It is set wide, to catch a wrong unit or a slip and to keep the physics finite, and not to judge a design.
    """
    return Field(ge=low, le=high)


class Fault(ValueError):
    """Raised by a validator. `key` leads from the table being checked to the value at fault."""

    def __init__(self, cause: str, remedy: str, *key: str | int) -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.key = cause, remedy, key


def _of_a_body(moments: tuple[float, ...]) -> tuple[float, ...]:
    if 2 * max(moments) > sum(moments):
        raise Fault("no body has these moments of inertia", "Make each no more than the other two together.")
    return moments


# For three moments of inertia. Bullet would set impossible ones to zero, and go on.
OF_A_BODY = AfterValidator(_of_a_body)


def require_known(name: str, known: Iterable[str], what: str, *key: str | int) -> None:
    """Refuses a reference to something that the file does not define."""
    names = list(known)
    if name not in names:
        raise Fault(f"there is no {what} '{name}'", suggest(name, names), *key)


def require_distinct(names: Iterable[str], what: str, key: str) -> None:
    """Refuses a list in which two entries have the same `name`."""
    seen = set()
    for index, name in enumerate(names):
        if name in seen:
            raise Fault(f"two {what} are called '{name}'", "Rename one.", key, index, "name")
        seen.add(name)


class Spec(BaseModel):
    """A table of a file. Each key carries its unit in its name."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        kinds = get_args(cls.model_fields["kind"].annotation) if "kind" in cls.model_fields else ()
        if kinds and isinstance(kind := table.get("kind"), str) and kind not in kinds:
            raise Fault(f"'{kind}' is not the kind that is needed here", suggest(kind, kinds), "kind")
        for key in table:
            if key not in cls.model_fields:
                raise Fault("unknown key", suggest(str(key), cls.model_fields), str(key))
        return table


class Document(Spec):
    """A whole file. Its `id` is the file's name, unless it sets another."""

    format: Annotated[int, Field(strict=True, ge=1)]
    id: Annotated[Text, Field(pattern=_ID)] = ""

    @model_validator(mode="before")
    @classmethod
    def _refuse_newer_formats(cls, table: Any) -> Any:
        if isinstance(table, dict) and isinstance(number := table.get("format"), int) and number > 1:
            raise Fault(f"format {number} is newer than this Cabtime reads", "Upgrade Cabtime.", "format")
        return table
