"""How the pages write times and numbers. Times are in the server's own zone."""

from collections.abc import Callable
from datetime import date, datetime

MACHINES = {"forklift": "Forklift", "rail": "Train"}


def day(moment: date | None) -> str:
    if isinstance(moment, datetime):
        moment = moment.astimezone()
    return f"{moment.day} {moment:%b %Y}" if moment else "–"


def when(moment: datetime | None) -> str:
    return f"{day(moment)}, {moment.astimezone():%H:%M}" if moment else "–"


def clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}"


def hours(seconds: float) -> str:
    if 0 < seconds < 60:
        return f"{int(seconds)} s"
    whole, minutes = divmod(round(seconds / 60), 60)
    return f"{whole} h {minutes} min" if whole else f"{minutes} min"


def number(value: float) -> str:
    return f"{round(value, 1) + 0:g}".replace("-", "−")


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


FILTERS: dict[str, Callable[..., str]] = {
    wording.__name__: wording for wording in (day, when, clock, hours, number, counted)
}
