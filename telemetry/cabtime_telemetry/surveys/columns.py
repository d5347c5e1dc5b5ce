"""Makes sense of someone else's table, and finds a survey's questions among its columns."""

import re
from collections import defaultdict
from collections.abc import Sequence

from cabtime_telemetry.surveys.survey import Scale

# Columns that hold numbers, but no answers. A heading longer than this [characters] is a question.
LONGEST_LABEL = 20
_OTHER = re.compile(
    r"\b(id|no|nr|participant|respondent|subject|user|person|player|age|gender|sex|group|condition|system|session"
    r"|trial|score|total|sum|mean|average)\b|^$"
)
# Where several headings name a question, these are set aside in turn.
_NOT_RATINGS = re.compile(r"\b(weights?|weighted|tally|adjusted)\b"), re.compile(r"\b(score|subscale)\b")
_BLANK = re.compile(r"|[-–.?]|#?n/?a|nan|null|missing", re.IGNORECASE)


def is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(cell))


def words(heading: str) -> str:
    """In lower case, with single spaces, and digits apart from letters: "susQ_01" is "sus q 01"."""
    apart = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return " ".join(re.findall(r"\d+|[^\W\d_]+", apart.lower()))


def by_wording(headings: Sequence[str], scales: Sequence[Scale], usable: set[int]) -> list[list[int]]:
    """For each scale, the columns whose headings name it best."""
    plain = {index: f" {words(headings[index])} " for index in sorted(usable)}
    found = []
    for scale in scales:
        name, phrases = words(scale.name), [words(phrase) for phrase in (scale.name, scale.text, *scale.headings)]
        named = [index for index, heading in plain.items() if any(f" {phrase} " in heading for phrase in phrases)]
        for unlikely in _NOT_RATINGS:
            named = [index for index in named if not unlikely.search(plain[index])] or named
        # The question on effort speaks of performance too, but does not begin with it.
        leading = [index for index in named if plain[index].lstrip(" 0123456789").startswith(name)]
        found.append(leading or named)
    taken = {named[0] for named in found if len(named) == 1}
    return [named if len(named) == 1 else [index for index in named if index not in taken] for named in found]


def by_number(headings: Sequence[str], count: int, survey_id: str, usable: set[int]) -> list[list[int]]:
    """Each series of columns that is numbered from 1 to `count`, such as q1… or Q7_1…, or "1. I think…"."""
    series: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for index in sorted(usable):
        heading = words(headings[index][:200])
        for number in re.finditer(r"\d+", heading):
            series[heading[: number.start()]].append((int(number[0]), index))
            series[f"{heading[: number.start()]}#{heading[number.end() :]}"].append((int(number[0]), index))
    whole = {
        stem: [index for _, index in sorted(members)]
        for stem, members in series.items()
        if sorted(number for number, _ in members) == list(range(1, count + 1))
    }
    named = [columns for stem, columns in whole.items() if survey_id in stem] or list(whole.values())
    return [columns for place, columns in enumerate(named) if columns not in named[:place]]


def lists_questions(labels: Sequence[str], scales: Sequence[Scale], survey_id: str) -> bool:
    """Whether the rows' labels are the questions, by their wording or as q1, q2…"""
    numbered = {f"{stem} {number}" for stem in ("q", "item", "question", survey_id) for number in (1, len(scales))}
    return len(numbered & set(map(words, labels))) > 1 or all(by_wording(labels, scales, set(range(len(labels)))))


def by_place(headings: Sequence[str], count: int, usable: set[int], in_range: set[int]) -> list[int]:
    """The columns that could hold answers, if there are just `count` of them."""
    short = {index: words(heading) for index, heading in enumerate(headings) if len(heading) <= LONGEST_LABEL}
    unlabelled = usable - {index for index, label in short.items() if any(headings) and _OTHER.search(label)}
    return next((sorted(some) for some in (unlabelled, unlabelled & in_range) if len(some) == count), [])
