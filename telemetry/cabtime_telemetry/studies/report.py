"""All that a study has found so far. It names no one."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from cabtime_telemetry.records import Records
from cabtime_telemetry.studies.comparison import Comparison, summarise
from cabtime_telemetry.studies.reading import Spot
from cabtime_telemetry.studies.register import NO_PREFERENCE, design_of, pseudonym
from cabtime_telemetry.studies.schema import ParticipantRow, StudyRow
from cabtime_telemetry.studies.statistics import Observation
from cabtime_telemetry.studies.study import FACTS, WARM_UP, Design, blind_name
from cabtime_telemetry.studies.trials import Trial, dismissed, participants, trials
from cabtime_telemetry.surveys.survey import FreeText, Options, Question

SYNTHETIC = "Synthetic: built-in drivers drove these runs. They show nothing about people, and answer no surveys."


class Member(NamedTuple):
    player: str  # a pseudonym
    experience: str
    preference: str
    reason: str
    finished: bool
    dismissed: bool
    order: list[str]


@dataclass(frozen=True)
class Report:
    """`trials` include the warm-ups and the excluded runs."""

    id: str
    design: Design
    fingerprint: str
    synthetic: bool = False
    open: bool = False
    withdrawn: int = 0
    members: Sequence[Member] = ()
    trials: Sequence[Trial] = ()

    @property
    def titles(self) -> dict[str, str]:
        return {variant.name: variant.title or variant.name for variant in self.design.study.variants}

    @property
    def frozen(self) -> bool:
        return bool(self.members or self.withdrawn) and not self.synthetic

    @property
    def counted(self) -> list[Trial]:
        return [trial for trial in self.trials if not trial.excluded and trial.step.variant != WARM_UP]

    @property
    def exclusions(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.excluded]

    @property
    def given_up(self) -> list[Trial]:
        return [trial for trial in self.trials if not trial.excluded and trial.reading.outcome == "abandoned"]

    @property
    def ends(self) -> list[tuple[Trial, Spot]]:
        """Where runs were given up."""
        return [(trial, trial.reading.end) for trial in self.given_up]

    @property
    def devices(self) -> dict[str, int]:
        """How many players used each."""
        used = {(trial.reading.device or "not recorded", trial.player) for trial in self.counted}
        return dict(Counter(device for device, _ in sorted(used)).most_common())

    @property
    def experience(self) -> dict[str, int]:
        return dict(Counter(one.experience for one in self.members if one.experience and not one.dismissed))

    @property
    def preferences(self) -> dict[str, int]:
        given = Counter(member.preference for member in self.members if not member.dismissed)
        return {choice: given[choice] for choice in (*self.titles, NO_PREFERENCE)}

    @property
    def reached(self) -> dict[str, int]:
        """How many players got as far as each stage."""
        furthest: dict[str, int] = defaultdict(int)
        for trial in self.trials:
            furthest[trial.player] = max(furthest[trial.player], trial.step.position)
        stages = {"Agreed": len(self.members), "Warm-up": len(furthest)}
        for position in range(1, len(self.titles) + 1):
            stages[blind_name(position)] = sum(got >= position for got in furthest.values())
        return stages | {"Finished": sum(member.finished for member in self.members)}

    @property
    def moments(self) -> list[tuple[Trial, Spot]]:
        return [(trial, moment) for trial in self.trials for moment in trial.reading.moments]

    @property
    def remarks(self) -> list[tuple[Trial, str, str]]:
        """The survey's choices and free text, each with its question."""
        return [
            (trial, question.text, str(trial.answers[question.name]))
            for question in self._questions
            for trial in self.counted
            if isinstance(question, FreeText | Options) and question.name in trial.answers
        ]

    def values(self, trial: Trial) -> dict[str, float]:
        """Its measures and ratings."""
        values, survey = dict(trial.reading.values), self.design.study.survey
        if survey:
            rated = {name: answer for name, answer in trial.answers.items() if isinstance(answer, int)}
            values = rated | survey.score(rated) | values
        return values

    def comparison(self) -> Comparison:
        runs = [Observation(one.player, one.step.variant, one.step.position, self.values(one)) for one in self.counted]
        ratings = self.design.study.ratings if self.synthetic else {}
        measures = [measure for measure in self.design.measures if measure.name not in ratings]
        return summarise(self.design.study.title, runs, self.titles, measures, [SYNTHETIC] if self.synthetic else [])

    def as_json(self) -> dict[str, Any]:
        def place(trial: Trial) -> dict[str, str | int]:
            return {"player": trial.player, "variant": trial.step.variant, "step": trial.step.number}

        facts = ("id", "fingerprint", "synthetic", "open", "frozen", "withdrawn")
        counts = ("devices", "experience", "preferences")
        return {
            **{name: getattr(self, name) for name in facts},
            **asdict(self.comparison()),
            **{name: getattr(self, name) for name in counts},
            "reached": {re.sub(r"\W", "_", stage.lower()): count for stage, count in self.reached.items()},
            "exclusions": [place(trial) | {"reason": trial.excluded} for trial in self.exclusions],
            "given_up": [
                place(trial) | {"time_s": trial.reading.end.time_s, "goal": trial.reading.goal}
                for trial in self.given_up
            ],
            "comments": [
                place(trial) | {"time_s": time_s, "text": text}
                for trial in self.trials
                for time_s, text in trial.comments.items()
            ],
        }

    @property
    def columns(self) -> dict[str, type]:
        """Of the table."""
        answers = {f"answer_{question.name}": int if question.kind == "scale" else str for question in self._questions}
        return FACTS | {measure.heading: float for measure in self.design.measures} | answers

    def table(self) -> list[dict[str, Any]]:
        """A row a run."""
        members, measures, headings = {one.player: one for one in self.members}, self.design.measures, self.columns
        rows = []
        for trial in self.trials:
            step, reading, member, values = trial.step, trial.reading, members[trial.player], self.values(trial)
            excluded = trial.excluded or (WARM_UP if step.variant == WARM_UP else "")
            cells = [trial.player, step.variant, step.position, step.number, reading.outcome, excluded, self.synthetic]
            cells += [reading.device, member.experience, member.preference]
            cells += [values.get(measure.name) for measure in measures]
            cells += [trial.answers.get(question.name) for question in self._questions]
            rows.append(dict(zip(headings, cells, strict=True)))
        return rows

    @property
    def _questions(self) -> Sequence[Question]:
        return self.design.study.survey.questions if self.design.study.survey else ()


def report_on(records: Records, study_id: str) -> Report | None:
    with records.session() as session:
        if not (study := session.get(StudyRow, study_id)):
            return None
        rows = participants(session, study_id)
        left_out = dismissed(study, rows)
        design = design_of(study)
        members = [_member(row, design, row.id in left_out) for row in rows if not row.withdrawn]
        facts = study.fingerprint, study.synthetic, study.open, len(rows) - len(members)
    return Report(study_id, design, *facts, members, trials(records, study_id, design))


def _member(row: ParticipantRow, design: Design, left_out: bool) -> Member:
    order = list(dict.fromkeys(step.variant for step in design.steps(row.ticket)[1:]))
    return Member(pseudonym(row.id), row.experience, row.preference, row.reason, row.finished, left_out, order)
