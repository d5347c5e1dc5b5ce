"""The next step toward each kind of rail goal."""

import math
from itertools import accumulate
from typing import NamedTuple

from cabtime_core.language import _
from cabtime_core.rail.rule_book import AUTHORITIES, REPORTS
from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_game.hud.rail.stalls import signallers_answer
from cabtime_levels.level import RailLevel
from cabtime_levels.rail import goals
from cabtime_levels.rail.duty import Duty
from cabtime_levels.rail.outlook import Outlook, is_standing, is_unbraked
from cabtime_levels.rail.stopping import Stopping, heading

COUPLING_SPEED = 4 * KMH
CLOSING_IN, CLOSE = 25.0, 12.0  # m from the wagons
CLOSING_BRAKE = 0.12  # m/s²
FOR_A_TEST = 0.55  # of the brake handle's travel, which lets 1 bar out
CLEAR_OF_THE_TOE = 4.0  # m


class Step(NamedTuple):
    """With `stay`, the train is to stand. Otherwise it is to go that `way`, and stop its leading end at `stop_m`.

    To stand `tolerance_m` further on would do too.
    """

    text: str = ""
    stay: bool = False
    way: int = 1
    stop_m: float | None = None
    speed: float = math.inf  # m/s, at most
    tolerance_m: float = 0.0


def cut_ends(level: RailLevel, sample: Sample) -> dict[str, tuple[int, float, float]]:
    """The road, the rear and the front of each cut that is not part of the train."""
    world, ends = level.world, {}
    firsts = accumulate((len(cut.train.lineup) for cut in world.cuts), initial=len(level.machine.lineup) + 1)
    for cut, first in zip(world.cuts, firsts, strict=False):
        if not sample[f"cut_{cut.name}_coupled"]:
            lineup = cut.train.lineup
            front, rear = (
                sample["distance_m"] - sample[f"vehicle_{n}_behind_m"] for n in (first, first + len(lineup) - 1)
            )
            road = round(sample[f"vehicle_{first}_road"]) if world.roads else 0
            ends[cut.name] = road, rear - lineup[-1].length_m / 2, front + lineup[0].length_m / 2
    return ends


class Tasks:
    def __init__(self, level: RailLevel) -> None:
        self._level, self._outlook, self._stopping = level, Outlook(level.world), Stopping(level)
        self._duty = Duty(level)

    def step(self, sample: Sample, met: tuple[bool, ...]) -> Step:
        index = next((index for index, done in enumerate(met) if not done), None)
        goal = None if index is None else self._level.goals[index]
        if index and isinstance(before := self._level.goals[index - 1], goals.Stop):
            early = before.depart_s is not None and sample.time_s < before.depart_s
            if early and is_standing(sample):
                return Step(_("Wait for the departure time."), stay=True)
        if index is not None and self._duty.needs_authority(index, sample) and (ask := _ask_to_set_back(sample)):
            return ask
        match goal:
            case goals.Stop():
                return self._stop(goal, sample)
            case goals.Stand():
                return self._stand(goal, sample)
            case goals.SetSwitch():
                return self._set_switch(goal, sample)
            case goals.Couple():
                return self._couple(goal, sample)
            case goals.Uncouple():
                return _at_a_stand(sample, _uncouple(goal, sample))
            case goals.BrakeStep():
                return _at_a_stand(sample, _brake_test(goal, sample))
            case goals.Report():
                return _at_a_stand(sample, signallers_answer(sample) or _report(sample))
            case goals.Call():
                return _at_a_stand(sample, signallers_answer(sample) or _("Call the signaller with {call_signaller}."))
        return Step()

    def place_of(self, goal: goals.RailGoal, sample: Sample) -> float | None:
        """Where the switch is, or the near end of the wagons, that a goal is about."""
        if isinstance(goal, goals.SetSwitch):
            return next(switch.at_m for switch in self._level.world.switches if switch.name == goal.switch)
        if isinstance(goal, goals.Couple) and (ends := cut_ends(self._level, sample).get(goal.cut)):
            return min(ends[1:], key=lambda end: abs(end - sample["distance_m"]))
        return None

    def _stop(self, goal: goals.Stop, sample: Sample) -> Step:
        mark = self._level.station(goal).stop_m
        to_go = mark - sample["train_front_m"]
        if abs(to_go) <= goal.tolerance_m and is_standing(sample):
            if goal.doors and is_unbraked(self._level.machine, sample):
                return Step(_("Hold the train with {brake} while the doors are open."), stay=True)
            if goal.doors and not sample["doors"]:
                return Step(_("Open the doors with {doors}."), stay=True)
            return Step(_("Stand here while the passengers board."), stay=True)
        if to_go < -goal.tolerance_m or (to_go < goal.tolerance_m and heading(sample) < 0):
            text = _("Past the mark. Stop with {brake}, and then set back.") * (heading(sample) > 0)
            return Step(text, way=-1, stop_m=mark - sample["train_length_m"], tolerance_m=goal.tolerance_m)
        return Step(stop_m=mark, tolerance_m=goal.tolerance_m)

    def _stand(self, goal: goals.Stand, sample: Sample) -> Step:
        front, middle = sample["train_front_m"], (goal.from_m + goal.to_m) / 2
        inside = goal.from_m <= front <= goal.to_m
        on_its_road = sample["front_road"] == self._outlook.network.numbers[goal.road]
        if inside and on_its_road:
            if is_standing(sample):
                return Step(_("Stand here."), stay=True)
            room = goal.to_m - front if heading(sample) > 0 else front - goal.from_m
            enough = sample["brake"] and self._stopping.distance(sample) < room
            return Step("" if enough else _("You are on the green band. Stop with {brake}."), stay=True)
        way = heading(sample) if inside else 1 if front < middle else -1
        text = _("This is the wrong road. Go back, and look at the switches.") * inside
        stop_m = middle - sample["train_length_m"] * (way < 0)
        return Step(text, way=way, stop_m=stop_m, tolerance_m=goal.to_m - middle)

    def _set_switch(self, goal: goals.SetSwitch, sample: Sample) -> Step:
        number, switch = next(each for each in enumerate(self._level.world.switches, 1) if each[1].name == goal.switch)
        blades, front, rear = sample[f"blades_{switch.name}"], sample["train_front_m"], sample["train_rear_m"]
        if 0 < blades < 1:
            return Step(_("The switch is moving."), stay=True)
        toe, parts = switch.at_m, self._outlook.network.ways[number - 1]
        low, high = sorted((toe - parts * CLEAR_OF_THE_TOE, toe + parts * switch.length_m))
        if rear < high and low < front:
            return Step(_("No switch moves under a train. Draw clear of it."), way=-parts)
        way = 1 if front <= low else -1
        if sample["hand_switch"] == number:
            return Step(_("Throw the switch with {throw_switch}."), stay=True)
        if is_standing(sample) and sample["direction"] != way:
            face = _("Select forward with {forward}.") if way > 0 else _("Select reverse with {reverse}.")
            return Step(_("The shunter throws the switch that the reverser points to.") + " " + face, stay=True)
        return Step(way=way, stop_m=low if way > 0 else high)

    def _couple(self, goal: goals.Couple, sample: Sample) -> Step:
        if not (ends := cut_ends(self._level, sample).get(goal.cut)):
            return Step(stay=True)
        _road, rear, front = ends
        way = 1 if rear + front > sample["train_front_m"] + sample["train_rear_m"] else -1
        gap = rear - sample["train_front_m"] if way > 0 else sample["train_rear_m"] - front
        speed = way * sample["speed_m_s"]
        most = math.sqrt(COUPLING_SPEED**2 + 2 * CLOSING_BRAKE * max(gap - CLOSE, 0))
        if speed + max(way * sample["acceleration_m_s2"], 0) > most:
            if sample["power"]:
                return Step(_("Shut off power with {centre}."), way=way)
            slowing = way * sample["acceleration_m_s2"] < -CLOSING_BRAKE
            return Step(
                _("Slow to a walk.") if slowing else _("Slow to a walk with the locomotive brake: {independent_on}."),
                way=way,
            )
        if not sample["couple"] and gap < 4 * CLOSING_IN:
            text = _("Get ready to couple with {couple}. The third view, with {view}, looks out from the leading end.")
            return Step(text, stay=is_standing(sample), way=way)
        if gap < CLOSING_IN and speed > COUPLING_SPEED / 3 and not sample["independent_brake"]:
            return Step(_("Let it roll gently on to the wagons, at 4 km/h or less."), way=way)
        return Step(way=way, speed=most)


def _at_a_stand(sample: Sample, text: str) -> Step:
    return Step(text if is_standing(sample) else _("Stop with {brake}."), stay=True)


def _ask_to_set_back(sample: Sample) -> Step | None:
    answer = AUTHORITIES[round(sample["authority"])]
    if answer == "set_back":
        return None
    if answer == "calling":
        return Step(signallers_answer(sample), stay=True)
    if answer == "refused" and sample["direction"] > 0:
        return Step(_("Go on without this stop."))
    if answer == "refused":
        return Step(signallers_answer(sample) + " " + _("Select forward with {forward}, and go on."), stay=True)
    if sample["direction"] < 0:
        return _at_a_stand(sample, _("Ask the signaller for authority to set back, with {call_signaller}."))
    return _at_a_stand(sample, _("Too far past to set back unasked. Select reverse with {reverse}."))


def _uncouple(goal: goals.Uncouple, sample: Sample) -> str:
    # Wagons that were met head on stand in front of the driver's, and come off all together.
    pushes = sample["train_front_m"] - sample["distance_m"] > 1
    if (wanted := 0 if pushes else goal.keep) == sample["uncouple_behind"]:
        return _("Uncouple with {uncouple}.")
    if wanted < sample["uncouple_behind"]:
        return _("Move the place to uncouple toward the front with {uncouple_nearer}.")
    return _("Move the place to uncouple further back with {uncouple_further}.")


def _brake_test(goal: goals.BrakeStep, sample: Sample) -> str:
    if not sample["parking_brake"]:
        return _("Secure the train first: put the parking brake on with {hand_brake}.")
    if goal.step == "cut_off":
        if not sample["brake_cut_off"]:
            return _("Cut off the brake valve with {brake_cut_off}.")
        return _("Watch the brake pipe. If it keeps falling, it leaks.")
    if sample["brake_cut_off"]:
        return _("Open the brake valve again with {brake_cut_off}.")
    if goal.step == "charge":
        if sample["brake"]:
            return _("Release the train brake with {centre}.")
        return _("Watch the chart: the whole pipe should reach 5.0 bar, and every cylinder should empty.")
    if sample["brake"] < FOR_A_TEST:
        return _("Let 1.0 bar or more out of the pipe: hold {brake}.")
    return _("Watch the chart: the pipe should fall right to the tail, and every cylinder should fill.")


def _report(sample: Sample) -> str:
    if REPORTS[round(sample["report"])] == "nothing":
        return _("Choose what you found with {next_report}.")
    return _("Send the report with {call_signaller}, or choose another with {next_report}.")
