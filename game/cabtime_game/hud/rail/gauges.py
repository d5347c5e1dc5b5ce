"""Which gauges a rail level has."""

from cabtime_game.hud.gauge import Gauge
from cabtime_game.hud.rail.along_train import AlongTrain
from cabtime_game.hud.rail.crew import Crew
from cabtime_game.hud.rail.instruments import RailInstruments, has_desk
from cabtime_game.hud.rail.line_ahead import LineAhead
from cabtime_game.hud.rail.switch_panel import SwitchPanel
from cabtime_game.hud.rail.timetable import Timetable, timed_stops
from cabtime_game.hud.rail.wheelset import WheelsetReadout
from cabtime_game.keyboard.rail import RailScheme
from cabtime_levels.level import RailLevel

TOP_RIGHT, BOTTOM_RIGHT = (1, 0), (1, 1)


def rail_gauges(level: RailLevel, scheme: RailScheme, replay: bool = False) -> list[Gauge]:
    if level.exam and not replay:
        return _in_an_exam(level, scheme)
    train = level.machine
    gauges: list[Gauge] = [WheelsetReadout() if level.engineering else LineAhead(level), RailInstruments(level)]
    tested = any(goal.kind in ("brake_test", "report") for goal in level.goals)
    if level.world.cuts or tested or (len(train.lineup) > 1 and not train.electro_pneumatic):
        gauges.append(AlongTrain(level))
    if timed_stops(level):
        gauges.append(Timetable(level))
    return [*gauges, SwitchPanel(level, scheme)]


def _in_an_exam(level: RailLevel, scheme: RailScheme) -> list[Gauge]:
    """Nothing lies over the desk. A vehicle that has none shows the same readings on a panel."""
    switches = SwitchPanel(level, scheme)
    gauges: list[Gauge] = [Crew(level), switches]
    if has_desk(level.machine):
        switches.anchor = BOTTOM_RIGHT
    else:
        gauges.append(RailInstruments(level, aids=False))
    if timed_stops(level):
        gauges.append(Timetable(level))
        gauges[-1].anchor = TOP_RIGHT
    return gauges
