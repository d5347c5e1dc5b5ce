"""Which road each vehicle is on, and what it can run into there."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from cabtime_core.rail.network import CLEARANCE_M, Network
from cabtime_sim.compiled import Records
from cabtime_sim.railway.occupation import Stretch

# Vehicles closer than this [m] make one stretch.
COUPLED_GAP = 3.0
# Something is looked at for a collision once it is this close [m]: further than any train goes between two looks.
NEAR = 20.0
# A vehicle's bogies are taken to be this share of its length apart.
BOGIE_SPACING = 0.7


class Standing:
    """A vehicle counts as on a branch while any of it is, since a branch eases into the road that it leaves."""

    def __init__(self, network: Network, vehicles: Records, roads: Sequence[int]) -> None:
        self._network, self._vehicles, self.roads = network, vehicles, list(roads)
        self._middles, self._halves = vehicles["distance"], vehicles["length"] / 2
        ends = [{way: at for at, way in network.buffer_stops(road)} for road in range(len(network.roads))]
        self._stops = np.array([(each.get(-1, 0.0), each.get(1, network.roads[0].to_m)) for each in ends])
        self._groups: list[tuple[int, NDArray[np.intp]]] = []
        self._regroup()
        self.near = ""  # the name of what a vehicle is about to run into

    def follow(self, lies: Sequence[bool]) -> None:
        """Hands each vehicle that is passing a switch over to its new road."""
        network, before = self._network, list(self.roads)
        middles, halves = self._middles.tolist(), self._halves.tolist()
        for switch, (straight, branch), way, lie in zip(
            network.switches, network.joins, network.ways, lies, strict=True
        ):
            for index, road in enumerate(self.roads):
                past = way * (middles[index] - switch.at_m)
                if road == straight and lie and abs(past) < halves[index]:
                    self.roads[index] = branch
                elif road == branch and past < -halves[index]:
                    self.roads[index] = straight
        if self.roads != before:
            self._regroup()
            self._vehicles["left"] = self._vehicles["yaw"] = 0.0

    def set_aside(self) -> None:
        """Tells each vehicle that is off the main line how far."""
        for road, group in self._groups:
            if road:
                reach = BOGIE_SPACING * self._halves[group]
                rear, front = self._network.left(road, self._middles[group] + np.array([-reach, reach]))
                self._vehicles["left"][group] = (front + rear) / 2
                self._vehicles["yaw"][group] = (front - rear) / (2 * reach)

    def stretches(self) -> list[Stretch]:
        runs: list[Stretch] = []
        ends = (self._middles - self._halves).tolist(), (self._middles + self._halves).tolist()
        for road, low, high in zip(self.roads, *ends, strict=True):
            if runs and runs[-1].road == road and abs(runs[-1].low - high) < COUPLED_GAP:
                high = runs.pop().high
            runs.append(Stretch(road, low, high))
        stretches = []
        for road, low, high, _ in runs:
            own = self._network.roads[road]
            joints = [low, *(end for end in (own.from_m, own.to_m) if low < end < high), high]
            for start, end in pairwise(joints):
                stretches.append(Stretch(self._network.road_at(road, (start + end) / 2), start, end))
        return stretches

    def guard(self, hazards: Sequence[Stretch]) -> str:
        """Puts a stop before each vehicle at whatever is in its way, and names what has struck one from the side."""
        behind, ahead = self._stops[self.roads].T
        lows, highs, struck, self.near = self._middles - self._halves, self._middles + self._halves, "", ""
        low, high = lows.min() - NEAR, highs.max() + NEAR
        for hazard in hazards:
            if hazard.low < high and low < hazard.high:
                for index in np.flatnonzero((hazard.low < highs + NEAR) & (lows - NEAR < hazard.high)).tolist():
                    middle = self._middles[index]
                    if middle < hazard.low and self._fouls(index, hazard, hazard.low):
                        ahead[index], self.near = min(ahead[index], hazard.low), hazard.name
                    elif hazard.high < middle and self._fouls(index, hazard, hazard.high):
                        behind[index], self.near = max(behind[index], hazard.high), hazard.name
                    elif (start := max(lows[index], hazard.low)) < (end := min(highs[index], hazard.high)):
                        struck = hazard.name if self._fouls(index, hazard, start, end) else struck
        self._vehicles["stop_behind"], self._vehicles["stop_ahead"] = behind, ahead
        return struck

    def _fouls(self, index: int, hazard: Stretch, *places: float) -> bool:
        left = self._network.left
        return bool(abs(left(self.roads[index], places) - left(hazard.road, places)).min() < CLEARANCE_M)

    def _regroup(self) -> None:
        self._groups = [(road, np.flatnonzero(np.equal(self.roads, road))) for road in sorted(set(self.roads))]
