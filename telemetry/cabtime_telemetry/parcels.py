"""Whatever is given at a station besides a run, such as a survey's answers, and must reach its server."""

from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field
from sqlalchemy.orm import Session

from cabtime_core.text import MEGABYTE

MOST_BYTES = MEGABYTE

Id = Annotated[str, Field(pattern=r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")]

KINDS: dict[str, type["Parcel"]] = {}


class Parcel(BaseModel):
    """Hand one to `Records.post`. The server stores it once, in order, and after the run that it names.

    There it is untrusted input, and `player_id` has become the server's own id for that person.
    """

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    kind: ClassVar[str]
    run_id: Id | None = None
    player_id: Id | None = None

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    def store(self, session: Session) -> None:
        """Raises InputError to refuse it."""
        raise NotImplementedError
