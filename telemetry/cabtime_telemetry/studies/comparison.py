"""Variants side by side on each measure, and what may be said of them, in numbers and in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median, stdev

from cabtime_telemetry.studies.measures import Measure
from cabtime_telemetry.studies.statistics import (
    FEWEST_PLAYERS,
    Difference,
    Observation,
    Verdict,
    compare,
    player_means,
)


@dataclass(frozen=True)
class Distribution:
    """Of the players' own means."""

    n: int
    mean: float
    sd: float | None
    median: float
    values: dict[str, float]


@dataclass(frozen=True)
class Result:
    name: str
    title: str
    unit: str
    variants: dict[str, Distribution]
    differences: list[Difference]


@dataclass(frozen=True)
class Comparison:
    """`players` counts those with a run that counts. `variants` gives each one's title."""

    title: str
    players: int
    verdict: Verdict
    findings: list[str]
    variants: dict[str, str]
    measures: list[Result]
    notes: list[str]


def summarise(
    title: str,
    observations: Sequence[Observation],
    variants: Mapping[str, str],
    measures: Sequence[Measure],
    notes: Sequence[str] = (),
) -> Comparison:
    differences = compare(observations, list(variants), [measure.name for measure in measures])
    results = []
    for measure in measures:
        means = player_means(observations, measure.name)
        spread = {variant: _distribution(means[variant]) for variant in variants if variant in means}
        results.append(Result(*measure, spread, [one for one in differences if one.measure == measure.name]))
    verdicts = {one.verdict for one in differences}
    ranked: tuple[Verdict, ...] = ("differs", "no clear difference")
    verdict: Verdict = next((verdict for verdict in ranked if verdict in verdicts), "too few to tell")
    findings = [
        _finding(result, one, variants) for result in results for one in result.differences if one.verdict == "differs"
    ]
    players = len({observation.player for observation in observations})
    return Comparison(title, players, verdict, findings or [_NOTHING[verdict]], dict(variants), results, list(notes))


def figure(value: float | None, signed: bool = False) -> str:
    """To three significant digits, or whole."""
    if value is None:
        return "–"
    sign = "+" if signed and value else ""
    return f"{value:{sign}{'.0f' if abs(value) >= 999.5 else '.3g'}}".replace("-", "−")


_NOTHING = {
    "too few to tell": (
        f"Too few to tell: a comparison needs {FEWEST_PLAYERS} players or more, who did not all drive in one order."
    ),
    "no clear difference": (
        "No clear difference. That does not show that there is none: the intervals say how large one could still be."
    ),
}


def _distribution(means: dict[str, float]) -> Distribution:
    values = list(means.values())
    return Distribution(len(values), fmean(values), stdev(values) if len(values) > 1 else None, median(values), means)


def _finding(result: Result, found: Difference, variants: Mapping[str, str]) -> str:
    assert found.difference is not None
    amount = f"{figure(abs(found.difference))} {result.unit}".strip()
    way = "higher" if found.difference > 0 else "lower"
    ends = sorted(abs(end) for end in (found.low, found.high) if end is not None)
    interval = f"95% interval {figure(ends[0])} to {figure(ends[1])}" if ends else "the same for all"
    pair = f"with {variants[found.variant]} than with {variants[found.baseline]}"
    return f"{result.title}: {amount} {way} {pair} ({interval}; {found.players} players)."
