"""A report for a terminal."""

from collections.abc import Iterator, Mapping

from cabtime_telemetry.studies.comparison import Comparison, Result, figure
from cabtime_telemetry.studies.report import Report


def as_text(found: Comparison, report: Report | None) -> str:
    lines = [found.title, *found.notes, f"Players: {found.players}", "", *found.findings]
    for result in found.measures if found.players else ():
        lines += ["", *_measure(result, found.variants)]
    if found.players:
        lines += ["", "With 95% confidence, all these intervals hold at once."]
    return "\n".join([*lines, "", *_conduct(report)] if report else lines)


def _measure(result: Result, titles: Mapping[str, str]) -> Iterator[str]:
    yield result.title + (f" [{result.unit}]" if result.unit else "")
    width = max(map(len, titles.values()))
    for name, spread in result.variants.items():
        figures = f"mean {figure(spread.mean)}, SD {figure(spread.sd)}, median {figure(spread.median)}"
        yield f"  {titles[name]:{width}}  {figures}, n = {spread.n}"
    for one in result.differences:
        amount = "" if one.difference is None else f"{figure(one.difference, True)} "
        alike = "for all, " if amount else ""
        interval = alike if one.low is None else f"({figure(one.low, True)} to {figure(one.high, True)}) "
        yield f"  {titles[one.variant]} − {titles[one.baseline]}: {amount}{interval}{one.verdict}, n = {one.players}"


def _conduct(report: Report) -> Iterator[str]:
    if not report.synthetic:
        offered = "open to players" if report.open else "not open to players (--open offers it in the game)"
        yield f"The study is {offered}. Its files are {'frozen' if report.frozen else 'not yet frozen'}."
    if not report.members:
        return
    counts = {"Reached": report.reached, "Devices": report.devices, "Experience": report.experience}
    if not report.synthetic:
        counts["Preferred"] = {report.titles.get(name, name): count for name, count in report.preferences.items()}
    for title, counted in counts.items():
        if counted:
            yield f"{title}: " + "; ".join(f"{name} {count}" for name, count in counted.items())
    yield f"Withdrew: {report.withdrawn}. Runs given up: {len(report.given_up)}. Excluded: {len(report.exclusions)}."
    for trial in report.exclusions:
        yield f"  {trial.player}, {trial.step.variant}: {trial.excluded}"
