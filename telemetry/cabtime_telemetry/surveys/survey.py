"""A survey file. One whose choices have right answers is a theory quiz."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeAlias

from pydantic import Field, model_validator

from cabtime_core.documents import Library
from cabtime_core.errors import InputError
from cabtime_core.folders import data_folder
from cabtime_core.spec import Document, Fault, Fraction, Name, Number, Spec, Text, require_distinct, require_known
from cabtime_core.text import listed

AFTER_A_RUN = "machine-and-simulation"
AFTER_A_HEADSET = "ssq"

FOLDER = Path(__file__).parent / "files"
LONGEST_COMMENT = 500  # characters
MOST_QUESTIONS = 100

# By question: a scale's value, a choice's option, or free text. A question that was left out is absent.
Answers: TypeAlias = dict[str, int | str]

Wording = Annotated[str, Field(min_length=1, max_length=200)]


class Scale(Spec):
    """Its `marks` are stored as numbers from `first`, `step` apart. `low` and `high` say what its ends mean.

    `headings` are words by which its column is recognised in other people's tables.
    """

    kind: Literal["scale"]
    name: Name
    text: Wording
    low: Text = ""
    high: Text = ""
    first: Annotated[int, Field(strict=True, ge=-1000, le=1000)] = 1
    step: Annotated[int, Field(strict=True, ge=1, le=1000)] = 1
    marks: Annotated[tuple[Wording, ...], Field(min_length=2, max_length=21)] = ("1", "2", "3", "4", "5")
    headings: tuple[Wording, ...] = ()

    @property
    def values(self) -> range:
        return range(self.first, self.first + self.step * len(self.marks), self.step)

    def allows(self, answer: int | str) -> bool:
        return answer in self.values


class Options(Spec):
    """One option is picked. `right` is the right one, word for word, and `why` is shown to whoever missed it."""

    kind: Literal["choice"]
    name: Name
    text: Wording
    options: Annotated[tuple[Annotated[Wording, Field(max_length=100)], ...], Field(min_length=2, max_length=7)]
    right: Text | None = None
    why: Annotated[str, Field(max_length=240)] = ""

    @model_validator(mode="after")
    def _options_are_sound(self) -> Self:
        if len(set(self.options)) < len(self.options):
            raise Fault("has the same option twice", "Remove one.", "options")
        if self.right is not None:
            require_known(self.right, self.options, "option", "right")
        return self

    def allows(self, answer: int | str) -> bool:
        return answer in self.options


class FreeText(Spec):
    kind: Literal["text"]
    name: Name
    text: Wording

    def allows(self, answer: int | str) -> bool:
        return isinstance(answer, str) and 0 < len(answer) <= LONGEST_COMMENT


Question: TypeAlias = Scale | Options | FreeText


class Score(Spec):
    """offset + factor × the sum, or with `average` the mean, of some scales.

    Each of `items` counts up from its lowest value, and each of `reversed` down from its highest.
    """

    name: Name
    title: Wording
    items: tuple[Name, ...] = ()
    reversed: tuple[Name, ...] = ()
    average: bool = False
    factor: Number = 1
    offset: Number = 0


class Marking(NamedTuple):
    right: int
    out_of: int
    passed: bool


class Survey(Document):
    """A quiz is passed with the share `pass_mark` right. A file's `[scale]` table holds what its scales share."""

    title: Wording
    purpose: Text = "A short survey"
    credit: Text = ""
    pass_mark: Fraction = 0.8
    questions: Annotated[
        tuple[Annotated[Question, Field(discriminator="kind")], ...], Field(min_length=1, max_length=MOST_QUESTIONS)
    ]
    scores: Annotated[tuple[Score, ...], Field(max_length=20)] = ()
    scale: dict[str, Any] = Field(default_factory=dict, exclude=True)

    @model_validator(mode="before")
    @classmethod
    def _share_the_scale(cls, table: Any) -> Any:
        if not (isinstance(table, dict) and isinstance(shared := table.get("scale"), dict)):
            return table
        for key in shared:
            require_known(key, ("low", "high", "first", "step", "marks"), "key", "scale", key)
        if not isinstance(questions := table.get("questions"), list):
            return table
        scaled = [shared | one if isinstance(one, dict) and one.get("kind") == "scale" else one for one in questions]
        return table | {"questions": scaled, "scale": {}}

    @model_validator(mode="after")
    def _names_are_sound(self) -> Self:
        require_distinct((question.name for question in self.questions), "questions", "questions")
        require_distinct((score.name for score in self.scores), "scores", "scores")
        for index, score in enumerate(self.scores):
            if not score.items + score.reversed:
                raise Fault("counts nothing", "List some scales under items.", "scores", index)
            for key, names in (("items", score.items), ("reversed", score.reversed)):
                for name in names:
                    require_known(name, self.scales, "scale", "scores", index, key)
        return self

    @property
    def scales(self) -> dict[str, Scale]:
        return {question.name: question for question in self.questions if isinstance(question, Scale)}

    @property
    def marked(self) -> list[Options]:
        """The questions that have a right answer. With any, this is a quiz."""
        return [question for question in self.questions if isinstance(question, Options) and question.right]

    def check(self, answers: Answers) -> None:
        questions = {question.name: question for question in self.questions}
        for name, answer in answers.items():
            if name not in questions or not questions[name].allows(answer):
                remedy = f"Pick one of the answers offered, or write up to {LONGEST_COMMENT} characters."
                raise InputError(self.title, name[:40], "this answer does not fit the question", remedy)

    def score(self, answers: Mapping[str, float | str]) -> dict[str, float]:
        """Each score whose every item is answered."""
        scales, scored = self.scales, {}
        rated = {name: value for name, value in answers.items() if not isinstance(value, str)}
        for score in self.scores:
            if all(name in rated for name in score.items + score.reversed):
                parts = [rated[name] - scales[name].first for name in score.items]
                parts += [scales[name].values[-1] - rated[name] for name in score.reversed]
                scored[score.name] = score.offset + score.factor * sum(parts) / (len(parts) if score.average else 1)
        return scored

    def mark(self, answers: Answers) -> Marking:
        """A question that was left out counts as wrong."""
        right = sum(answers.get(question.name) == question.right for question in self.marked)
        return Marking(right, len(self.marked), right / len(self.marked) >= self.pass_mark)


def load_survey(reference: str) -> Survey:
    """A built-in survey's name, or a path."""
    return Library({"survey": FOLDER}).load(Survey, "survey", reference)


def offered_surveys() -> dict[str, Survey]:
    """Those built in, and the sound files in the data folder's `surveys`, which replace any of the same name."""
    offered = {}
    for folder in (FOLDER, data_folder() / "surveys"):
        library = Library({"survey": FOLDER}, folder, confined_to=folder)
        for path in listed(folder, ".toml"):
            with suppress(InputError):  # `cabtime check` says what is wrong with it.
                survey = library.load(Survey, "survey", path.name)
                offered[survey.id] = survey
    return offered
