"""A train on a working railway. The train is stepped at 1 kHz, and the railway looks at it ten times a second."""

import math
from collections.abc import Mapping
from itertools import accumulate

import numpy as np

from cabtime_core.declaration import Declaration
from cabtime_core.rail.conditions import RAIL_STATES
from cabtime_core.rail.limits import Limits
from cabtime_core.rail.railway import BUFFER_STOP_NAME, Railway
from cabtime_core.rail.rule_book import SWITCH_TIME_S
from cabtime_core.rail.train import Train
from cabtime_core.sample import MACHINE, Contact
from cabtime_core.units import KMH, STEP, Floats
from cabtime_core.weather import weather_now
from cabtime_sim.rail.simulation import RailSimulation
from cabtime_sim.railway import declaration
from cabtime_sim.railway.lookout import Lookout
from cabtime_sim.railway.occupation import Stretch
from cabtime_sim.railway.protection import OVERSPEED_SERVICE
from cabtime_sim.railway.services import OtherTrain
from cabtime_sim.railway.signals import HELD, Signals
from cabtime_sim.railway.standing import Standing
from cabtime_sim.railway.switches import Claim, Switches

# Things are moved along at the first of these intervals [steps], and decided at the second.
STEPS_PER_MOVE, STEPS_PER_LOOK = 10, 100
LOOK = STEPS_PER_LOOK * STEP

DOOR_TIME = 2.5  # s
DOOR_RELEASE = 0.5  # m/s: above this the doors stay shut
HAND_REACH = 300.0  # m from the train to a switch that its shunter throws
OBSTRUCTION_DEPTH = 2.0  # m

# Moving one of these by this much tells the vigilance that the driver is awake.
HANDLES, STIR = ("power", "brake", "dynamic_brake", "independent_brake", "horn", "sand"), 0.04


class RailwaySimulation:
    def __init__(self, train: Train, railway: Railway, seed: int = 0) -> None:
        self.train, self._railway = RailSimulation(train, railway, seed), railway
        self._vehicles, own = self.train.vehicles, self.train.declaration
        self.declaration = Declaration(
            (*own.controls, *declaration.controls(railway)),
            (*own.channels, *declaration.channels(railway, len(self._vehicles))),
            own.parts,
        )
        self._network = network = railway.network()
        self._limits, book = Limits(railway), railway.rule_book
        self._switches = Switches(network, book.signalling.switch_time_s if book else SWITCH_TIME_S)
        self._signals = Signals(railway, network, self._switches)
        self._lookout = Lookout(railway, network, self._switches, self._signals)
        self._others = [
            OtherTrain(each, network, self._limits, self._switches, self._signals) for each in railway.services
        ]
        self._route = network.lies_for(network.route(railway.route, railway.start_m, 1))
        groups = [(train, railway.route[0]), *((cut.train, cut.road) for cut in railway.cuts)]
        roads = [network.numbers[road] for group, road in groups for _ in group.lineup]
        self._standing = Standing(network, self._vehicles, roads)
        self._cuts = list(accumulate(len(group.lineup) for group, _ in groups))[:-1]
        self._controls = self.declaration.initial_controls()
        self._stirred, self._applied = [0.0] * len(HANDLES), [0.0, 0.0, 0.0]
        self._steps, self._doors, self._struck = 0, 0.0, ""
        self._hand_switch: int | None = None
        self._occupied = self._standing.stretches() + [part for other in self._others for part in other.stretches()]
        self._switches.place_under(self._occupied)
        self._standing.set_aside()
        # The routes are set before the run starts: first where roads part, and then where those meet again.
        for _ in range(2):
            self._look(0.0, setting_time=math.inf)
        self._apply()

    def set_controls(self, controls: Mapping[str, float]) -> None:
        before, self._controls, lookout = self._controls, dict(controls), self._lookout
        handles = [controls[name] for name in HANDLES]
        if any(abs(now - then) > STIR for now, then in zip(handles, self._stirred, strict=True)):
            self._stirred = handles
            lookout.protection.stir()
        if controls["acknowledge"] > before["acknowledge"]:
            lookout.protection.acknowledge(self._vehicles["speed"].item(0), controls["power"])
        if controls["call_signaller"] > before["call_signaller"]:
            lookout.radio.call(self._vehicles["speed"].item(0), controls["direction"] < 0)
        if controls["throw_switch"] > before["throw_switch"] and self._hand_switch is not None:
            self._switches.throw(self._hand_switch, self._occupied)
        self._apply()

    def advance(self, steps: int) -> None:
        end = self._steps + steps
        while self._steps < end:
            now = min(end, self._steps - self._steps % STEPS_PER_MOVE + STEPS_PER_MOVE)
            self.train.advance(now - self._steps)
            self._steps = now
            if now % STEPS_PER_MOVE == 0:
                for other in self._others:
                    other.move(STEPS_PER_MOVE * STEP)
                if now % STEPS_PER_LOOK == 0:
                    self._look(LOOK, LOOK)
                    if self._permitted() != self._applied:
                        self._apply()
                self._standing.set_aside()

    def observe(self) -> Floats:
        own, split = self.train.observe(), len(self.train.declaration.channels)
        others = [value for other in self._others for value in (other.front, other.speed, other.present)]
        return np.concatenate((own[:split], self._applied, self._readings, others, own[split:]))

    def take_contacts(self) -> tuple[Contact, ...]:
        contacts, near = self.train.take_contacts(), self._standing.near
        if near:
            contacts = tuple(each._replace(other=near) if each.other == BUFFER_STOP_NAME else each for each in contacts)
        if self._struck:
            place = self.train.line.pose(self._vehicles["distance"].item(0)).position
            contacts, self._struck = (*contacts, Contact(MACHINE, self._struck, 0.0, *place)), ""
        return contacts

    def close(self) -> None:
        self.train.close()

    def _permitted(self) -> list[float]:
        """Power, brake and emergency brake."""
        controls, protection = self._controls, self._lookout.protection
        return [
            0.0 if protection.acting or self._doors else controls["power"],
            1.0 if protection.acting == OVERSPEED_SERVICE else controls["brake"],
            1.0 if protection.in_emergency else controls["emergency_brake"],
        ]

    def _apply(self) -> None:
        self._applied = power, brake, emergency = self._permitted()
        self.train.set_controls(self._controls | {"power": power, "brake": brake, "emergency_brake": emergency})

    def _look(self, seconds: float, setting_time: float) -> None:
        vehicles, network, standing, lookout = self._vehicles, self._network, self._standing, self._lookout
        standing.follow(self._switches.lies)
        attached, speed = np.flatnonzero(vehicles["attached"]), vehicles["speed"].item(0)
        middles = vehicles["distance"][attached]
        (rear_road, rear), (front_road, front) = (
            self._end(int(attached[index]), way) for index, way in ((middles.argmin(), -1), (middles.argmax(), 1))
        )
        lookout.advance_to(front_road, front)
        if self._railway.roads or self._signals.places or self._others or self._railway.obstructions:
            self._work_the_line(front_road, front, setting_time)
        self._lay_rail()
        way = round(self._controls["direction"])
        self._hand_switch = self._next_hand_switch(*((front_road, front) if way > 0 else (rear_road, rear)), way)
        roads = (network.roads[road].limit_kmh or math.inf for road in {standing.roads[index] for index in attached})
        limit = min(self._limits.lowest(rear, front), lookout.limit_in_force_kmh, *roads)
        lookout.supervise(speed, limit, self._clear_behind(rear_road, rear) if way < 0 else None, seconds)
        opening = self._controls["doors"] and (self._doors or abs(speed) < DOOR_RELEASE)
        self._doors = min(max(self._doors + (seconds if opening else -seconds) / DOOR_TIME, 0.0), 1.0)
        self._read(limit, front_road, rear_road)

    def _end(self, index: int, way: int) -> tuple[int, float]:
        """The road and the distance of a vehicle's front or rear."""
        at = self._vehicles["distance"].item(index) + way * self._vehicles["length"].item(index) / 2
        return self._network.road_at(self._standing.roads[index], at), at

    def _clear_behind(self, road: int, rear: float) -> float:
        """How far [m] it is back to the nearest other train."""
        roads = {leg.road for leg in self._network.path(road, rear, -1, self._switches.lies)}
        trains = (part for other in self._others for part in other.stretches())
        return min((rear - part.high for part in trains if part.road in roads and part.low < rear), default=math.inf)

    def _work_the_line(self, road: int, front: float, setting_time: float) -> None:
        railway, controls, signals, time_s = self._railway, self._controls, self._signals, self._steps * STEP
        signals.orders = [round(controls[f"world_signal_{each.name}"]) for each in railway.signals]
        self._switches.orders = [round(controls[f"world_switch_{each.name}"]) for each in railway.switches]
        trains = [part for other in self._others for part in other.stretches()]
        self._occupied = occupied = self._standing.stretches() + trains
        claims = [self._claim(road, front), *(other.claim(time_s) for other in self._others)]
        self._switches.update(claims, occupied, setting_time)
        signals.update(occupied)
        obstructions = [
            Stretch(self._network.numbers[each.road], each.at_m, each.at_m + OBSTRUCTION_DEPTH, each.name)
            for each in railway.obstructions
            if controls[f"world_obstruction_{each.name}"]
        ]
        for other in self._others:
            other.drive(time_s, LOOK, occupied + obstructions)
        self._struck = self._standing.guard(trains + obstructions) or self._struck

    def _claim(self, road: int, front: float) -> Claim:
        """The train's route, up to any signal that is held. If it was diverted, it is still let out of that road."""
        network, signals = self._network, self._signals
        held = (at for at, order in zip(signals.places, signals.orders, strict=True) if order == HELD and at > front)
        ahead = network.lies_for(network.path(road, front, 1, self._switches.lies))
        trailing = {number: diverging for number, diverging in ahead.items() if network.ways[number] < 0}
        return Claim(MACHINE, 1, front, min(held, default=math.inf), self._route | trailing)

    def _lay_rail(self) -> None:
        raining = weather_now(self._railway.weather, self._controls["world_weather"]) == "rain"
        states, middles = self._vehicles["rail"], self._vehicles["distance"]
        states[:] = usual = RAIL_STATES.index("wet" if raining else "dry")
        for patch in self._railway.slippery:
            states[(patch.from_m < middles) & (middles < patch.to_m)] = max(RAIL_STATES.index(patch.rail), usual)

    def _next_hand_switch(self, road: int, at: float, way: int) -> int | None:
        network = self._network
        for leg in network.path(road, at, way, self._switches.lies) if way and network.switches else ():
            if leg.switch is not None and network.switches[leg.switch].hand and abs(leg.end - at) < HAND_REACH:
                return leg.switch
        return None

    def _read(self, limit_kmh: float, front_road: int, rear_road: int) -> None:
        """The channels after the applied handles, but for the other trains'."""
        lookout, protection, radio = self._lookout, self._lookout.protection, self._lookout.radio
        self._readings = np.array(
            [
                protection.acting,
                protection.vigilance,
                2 * protection.reminder if protection.warned_s is None else 1,
                protection.too_fast,
                limit_kmh * KMH if limit_kmh < math.inf else 0.0,
                self._doors,
                radio.answer,
                radio.calls,
                0 if lookout.signal is None else lookout.signal + 1,
                lookout.passed_at_stop,
                0 if self._hand_switch is None else self._hand_switch + 1,
                self._switches.run_through,
                front_road,
                rear_road,
                *self._signals.aspects,
                *self._switches.blades,
                *(self._vehicles["attached"].item(first) for first in self._cuts),
                *(self._standing.roads if self._railway.roads else ()),
            ],
            dtype=float,
        )
