"""A case of a level: a built-in driver's run, summed up in figures."""

from cabtime.arguments import nearest
from cabtime.history import History, channels_of
from cabtime.run import Run
from cabtime.sweep.rigs import Figures
from cabtime_core.declaration import Channel
from cabtime_core.rail.derailment import MODES
from cabtime_core.spec import Fault, Fraction, Spec
from cabtime_core.units import STEPS_PER_SECOND
from cabtime_levels.drivers import USUAL_SKILL, built_in_driver
from cabtime_levels.forklift.rules.accidents import TIPPED
from cabtime_levels.level import Level
from cabtime_telemetry.studies.measures import STATISTICS


class DriverKeys(Spec):
    """What follows `driver.` in a sweep's keys."""

    skill: Fraction = USUAL_SKILL


class Drive(DriverKeys):
    driver: str
    seconds: float | None
    measures: tuple[str, ...]

    def measure(self, level: Level, seed: int) -> Figures:
        with Run(level, seed) as run:
            run.driver = built_in_driver(self.driver, run.level, seed, self.skill)
            channels = measured_channels(run, self.measures)
            history = History(run, channels)
            run.advance(round((self.seconds or run.level.time_limit_s + 1) * STEPS_PER_SECOND))
            last, referee, table = run.observe(), run.referee, history.table()
        figures: Figures = {
            "outcome": referee.outcome or ("abandoned" if referee.over else "unfinished"),
            f"score_{level.rubric.score_kind}": referee.score,
            "faults": sum(bool(event.group) for event in referee.events),
            "time_s": last.time_s,
        }
        if level.kind == "rail":
            figures |= {"derailed": bool(last["derailed"]), "mode": MODES[int(last["derailment_mode"])]}
        else:
            figures["tipped_over"] = last.machine.lean > TIPPED
        for measure, channel in zip(self.measures, channels, strict=True):
            figures[measure] = float(STATISTICS[measure.partition("_")[0]](table[channel.name].to_numpy()))
        return figures


def measured_channels(run: Run, measures: tuple[str, ...]) -> list[Channel]:
    channels = channels_of(run.declaration)
    known = {f"{statistic}_{name}": channel for statistic in STATISTICS for name, channel in channels.items()}
    for index, measure in enumerate(measures):
        if measure not in known:
            remedy = f"Begin a channel's name with {'_, '.join(STATISTICS)}_. {nearest(measure, known)}"
            raise Fault(f"there is no measure '{measure}'", remedy, "measures", index)
    return [known[measure] for measure in measures]
