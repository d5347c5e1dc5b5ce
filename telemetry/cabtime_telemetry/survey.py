"""The questions asked after a run."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from cabtime_core.documents import Library
from cabtime_core.spec import Document, Name, Spec, Text

AFTER_A_RUN = "machine-and-simulation"
AFTER_A_HEADSET = "ssq"


class Scale(Spec):
    """Its `marks` are stored as numbers that count up from `first`. `low` and `high` say what its ends mean."""

    kind: Literal["scale"]
    name: Name
    text: Text
    low: Text = ""
    high: Text = ""
    first: int = 1
    marks: Annotated[tuple[Text, ...], Field(min_length=2, max_length=7)] = ("1", "2", "3", "4", "5")


class FreeText(Spec):
    kind: Literal["text"]
    name: Name
    text: Text


class Survey(Document):
    title: Text
    purpose: Text = "A short survey"
    questions: tuple[Annotated[Scale | FreeText, Field(discriminator="kind")], ...]


def load_survey(reference: str) -> Survey:
    return Library({"survey": Path(__file__).parent / "surveys"}).load(Survey, "survey", reference)
