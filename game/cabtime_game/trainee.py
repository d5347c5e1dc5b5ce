"""Who is at the controls, what they have done, and what they may drive."""

from cabtime_core.language import _, retold
from cabtime_core.measures import clock
from cabtime_game.screens.course import Offer
from cabtime_levels.kinds import has_goals
from cabtime_levels.level import Level
from cabtime_telemetry.career import Career, leaderboard
from cabtime_telemetry.debrief import findings
from cabtime_telemetry.names import tidy_name
from cabtime_telemetry.records import Records
from cabtime_telemetry.school import shelf
from cabtime_telemetry.school.desk import Desk
from cabtime_telemetry.school.leaders import LEADERS
from cabtime_telemetry.summary import RunSummary

GUEST = "Guest"


class Trainee:
    def __init__(self, records: Records, name: str | None) -> None:
        self.records, self.desk = records, Desk(records)
        self.name = name or records.last_player() or ""

    @property
    def player(self) -> str:
        return tidy_name(self.name.strip() or GUEST)

    def levels(self) -> dict[str, Level]:
        return shelf.levels(self.records.folder)

    def runs(self) -> list[RunSummary]:
        return self.desk.runs(self.player)

    def career(self) -> Career:
        return Career(self.runs(), list(self.levels().values()))

    def leaderboard(self, level: Level) -> list[RunSummary]:
        return leaderboard(self.desk.level_runs(level.id), level)[:LEADERS]

    def offers(self, all_open: bool) -> list[Offer]:
        """In a school it is the instructor who opens levels and releases exams, whatever `all_open` says."""
        career, in_school, enrolled = self.career(), bool(self.desk.roster()), self.desk.trainee(self.player)
        due = {work.level: work.due for work in reversed(enrolled.assignments)} if enrolled else {}
        if in_school:
            all_open = bool(enrolled and enrolled.all_levels_open)

        def offer(level: Level) -> Offer:
            detail, stars = retold(level.machine.title), career.stars[level.id] if has_goals(level) else None
            if best := career.best(level):
                score = findings.score(best.score, best.score_kind)
                detail = _("Best: {score} in {time}").format(score=score, time=clock(best.sim_seconds))
            only_mock = _("Only a mock so far") if not stars and career.has_mock(level) else ""
            detail = only_mock or detail
            if level.id in due:
                told = _("Set for you, due {date}").format(date=due[level.id]) if due[level.id] else _("Set for you")
                told += f" · {only_mock}" if only_mock else ""
                return Offer(level, stars, detail if stars else told, assigned=not stars)
            if in_school and level.exam:
                return Offer(level, stars, detail, _("Your instructor releases the exam"))
            if not all_open and (missing := career.missing(level)):
                return Offer(level, stars, detail, _("Opens after: {level}").format(level=retold(missing[0].title)))
            return Offer(level, stars, detail)

        return [offer(level) for level in career.levels.values()]
