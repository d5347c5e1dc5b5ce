"""Who is at the controls, and what the records hold for them."""

from collections.abc import Sequence

from cabtime_levels.catalogue import built_in_levels
from cabtime_levels.level import Level
from cabtime_telemetry.career import Career, leaderboard
from cabtime_telemetry.names import tidy_name
from cabtime_telemetry.records import Records
from cabtime_telemetry.summary import RunSummary

GUEST = "Guest"


class Trainee:
    def __init__(self, records: Records, name: str | None) -> None:
        self.records = records
        self.name = name or records.last_player() or ""

    @property
    def player(self) -> str:
        return tidy_name(self.name.strip() or GUEST)

    def levels(self) -> Sequence[Level]:
        return built_in_levels()

    def runs(self) -> list[RunSummary]:
        return self.records.runs(self.player)

    def career(self) -> Career:
        return Career(self.runs(), self.levels())

    def leaderboard(self, level: Level) -> list[RunSummary]:
        return leaderboard(self.records.runs(), level)
