"""The questions asked after a run."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from cabtime_core.documents import Library
from cabtime_core.spec import Document, Name, Spec, Text

AFTER_A_RUN = "machine-and-simulation"


class Scale(Spec):
    """Answered from 1, which means `low`, to `points`, which means `high`."""

    kind: Literal["scale"]
    name: Name
    text: Text
    low: Text
    high: Text
    points: Annotated[int, Field(ge=2, le=7)] = 5


class FreeText(Spec):
    kind: Literal["text"]
    name: Name
    text: Text


class Survey(Document):
    title: Text
    questions: tuple[Annotated[Scale | FreeText, Field(discriminator="kind")], ...]


def load_survey(reference: str) -> Survey:
    return Library({"survey": Path(__file__).parent / "surveys"}).load(Survey, "survey", reference)
