"""Which gauges a forklift level has."""

from cabtime_game.hud.forklift.circuit import CircuitDiagram
from cabtime_game.hud.forklift.fork_aim import ForkAim
from cabtime_game.hud.forklift.instruments import ForkliftInstruments
from cabtime_game.hud.forklift.load_chart import LoadChart
from cabtime_game.hud.forklift.stability import StabilityView
from cabtime_game.hud.forklift.yard_map import YardMap
from cabtime_game.hud.gauge import Gauge
from cabtime_game.keyboard.forklift import ForkliftScheme
from cabtime_levels.level import ForkliftLevel


def forklift_gauges(level: ForkliftLevel, scheme: ForkliftScheme, replayed: bool) -> list[Gauge]:
    """An exam has only the truck's own, until it is replayed."""
    truck = level.machine
    if level.exam:
        return [ForkliftInstruments(truck, reads_mast=replayed)]
    gauges: list[Gauge] = [YardMap(level), ForkliftInstruments(truck, reads_mast=True), ForkAim(level)]
    if any(goal.kind == "refuse" for goal in level.goals) and not level.blind:
        gauges.append(LoadChart(level))
    return [
        *gauges,
        StabilityView(truck).only_while(lambda: "stability" in scheme.gauges),
        CircuitDiagram(truck.hydraulics).only_while(lambda: "hydraulics" in scheme.gauges),
    ]
