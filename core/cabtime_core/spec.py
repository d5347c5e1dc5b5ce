"""The base of every description that people write in TOML, and the types of its values."""

from collections.abc import Iterable
from typing import Annotated, Any, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator

from cabtime_core.errors import suggest

# Beyond any real figure in the files' units, and small enough that products of them stay finite.
LARGEST = 1e12

Number = Annotated[float, Field(strict=True, ge=-LARGEST, le=LARGEST)]
Positive = Annotated[float, Field(strict=True, gt=0, le=LARGEST)]
NonNegative = Annotated[float, Field(strict=True, ge=0, le=LARGEST)]
Fraction = Annotated[float, Field(strict=True, ge=0, le=1)]
Point = tuple[Number, Number]
Vector = tuple[Number, Number, Number]
Size = tuple[Positive, Positive, Positive]
Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_-]*$", max_length=40)]
Text = Annotated[str, Field(max_length=2000)]
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]


class Fault(ValueError):
    """Raised by a validator. `key` leads from the table being checked to the value at fault."""

    def __init__(self, cause: str, remedy: str, *key: str | int) -> None:
        super().__init__(cause)
        self.cause, self.remedy, self.key = cause, remedy, key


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
                raise Fault("unknown key", suggest(key, cls.model_fields), key)
        return table


class Document(Spec):
    """A whole file. Its `id` is the file's name, unless it sets another."""

    format: Annotated[int, Field(strict=True, ge=1)]
    id: Text = ""

    @model_validator(mode="before")
    @classmethod
    def _refuse_newer_formats(cls, table: Any) -> Any:
        if isinstance(table, dict) and isinstance(number := table.get("format"), int) and number > 1:
            raise Fault(f"format {number} is newer than this Cabtime reads", "Upgrade Cabtime.", "format")
        return table
