"""What every level has, whichever machine it is for."""

import re
from typing import Annotated, Self

from pydantic import Field, model_validator

from cabtime_core.documents import included
from cabtime_core.spec import Document, Fault, Number, Positive, Spec, Text
from cabtime_levels.rubric import Rubric

MOST_GOALS = 200
MOST_FAULTS = 100
MOST_REQUIRED, MOST_CHOICES, MOST_OPTIONS = 50, 8, 10
LONGEST_RUN = 4 * 3600  # s

_FILE = re.compile(r"\.(toml|ya?ml|json|csv|xlsx|glb|prw|prr|whl|ban)\b", re.IGNORECASE)

Duration = Annotated[Positive, Field(le=LONGEST_RUN)]


class Choice(Spec):
    """Asked before the run. It sets `key` as `--set` would, to the value of the option that the player picks."""

    title: Text
    key: Text
    options: Annotated[dict[Text, Number | Text], Field(min_length=1, max_length=MOST_OPTIONS)]

    @model_validator(mode="after")
    def _names_no_file(self) -> Self:
        """It is picked long after the level has left its folder, perhaps on another computer."""
        for title, value in self.options.items():
            if _FILE.search(str(value)):
                raise Fault("a choice cannot name a file", "Use a built-in name, or make two levels.", "options", title)
        return self

    def setting(self, option: int) -> str:
        return f"{self.key}={list(self.options.values())[option]}"


class Exercise(Document):
    """`order` is its place in the menu, where it is locked until the levels that it `requires` are passed.

    The `story` comes before the briefing, and the `ending` after a pass. `par_time_s` is what a careful, practised
    driver needs. An `exam` has no aids, and a `blind` level nothing that tells which machine it is.
    `changes` lists what was set after the file was read.
    """

    kind: str
    order: Number = 0
    title: Text
    briefing: Text
    story: Text = ""
    ending: Text = ""
    requires: Annotated[tuple[Text, ...], Field(max_length=MOST_REQUIRED)] = ()
    exam: bool = False
    blind: bool = False
    par_time_s: Duration | None = None
    time_limit_s: Duration
    rubric: Annotated[Rubric, included(Rubric, "rubric")]
    choices: Annotated[tuple[Choice, ...], Field(max_length=MOST_CHOICES)] = ()
    changes: tuple[Text, ...] = ()

    @model_validator(mode="after")
    def _rubric_is_for_this_machine(self) -> Self:
        if self.rubric.kind != self.kind:
            raise Fault(f"is a {self.rubric.kind} rubric", f"Name one of kind '{self.kind}'.", "rubric")
        return self
