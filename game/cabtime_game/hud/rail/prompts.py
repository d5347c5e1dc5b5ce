"""What a train driver most needs telling."""

import math

from cabtime_core.language import _
from cabtime_core.rail.rule_book import AUTHORITIES, Authority
from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_game.hud.prompting import Keyed, Labels
from cabtime_game.hud.rail.stalls import SLIPPING, SOUNDING, VIGILANCE_SOUNDING, held_back, overruled, signallers_answer
from cabtime_game.hud.rail.tasks import Step, Tasks
from cabtime_levels.level import RailLevel
from cabtime_levels.rail.goals import Call, Report
from cabtime_levels.rail.hazards import Hazards
from cabtime_levels.rail.outlook import Outlook, Restriction, is_standing, limit_in_force
from cabtime_levels.rail.stopping import Stopping, heading, leading_end

THINKING_S = 0.1  # between two choices of what to say
ANSWER_SHOWN_S = 8.0
REACTION = 2.0  # s of warning before a braking point
SHORT_OF = 20.0  # m: where to stop before a signal, an obstruction or a buffer stop
# A stop takes at least this share of its reckoned distance: with the brake steady, and while that builds up.
SURELY = 0.92, 0.85
WAITING_AT = 150.0  # m from a signal at stop
# A train is slow if it will still be under this share of the limit after this time [s].
SLOW, LOOKING_ON_S = 0.8, 8.0
STEEP, DESCENDING = 0.004, 0.45  # a fall, and the share of the limit that is fast enough on it
SHUNTING = 15 * KMH
GENTLE = 0.4  # m/s²
NEAR_LIMIT = 4.0  # km/h
LOW_AIR = 4.2e5  # Pa, in a wagon's reservoir
HOT_SHOES_C = 250.0


class RailPrompts:
    """In an exam it says only what can be heard in the cab, and why a train that is given power will not move."""

    def __init__(self, level: RailLevel) -> None:
        self._level, self._book, self._coach = level, level.world.rule_book, not level.exam
        self._outlook, self._stopping, self._tasks = Outlook(level.world), Stopping(level), Tasks(level)
        self._hazards = Hazards(level)
        self._text, self._thought_s = "", -math.inf
        self._called_s = -math.inf
        self._notched = 0.0, 0.0  # the power handle, and since when
        # A hauled train's slack must be given time to run out.
        self._notch_pause_s = 1.5 if level.machine.electro_pneumatic else 3.0

    def __call__(self, sample: Sample, met: tuple[bool, ...], key: Labels) -> str:
        if abs(sample.time_s - self._thought_s) >= THINKING_S:
            self._thought_s, self._text = sample.time_s, self._think(sample, met)
        authority = self._book.authority if self._book else Authority()
        return self._text.format_map(
            Keyed(key, limit=f"{authority.limit_kmh:g} km/h", back=f"{authority.set_back_m:g} m")
        )

    def _think(self, sample: Sample, met: tuple[bool, ...]) -> str:
        if sample["derailed"] or (sample["hold_speed_m_s"] and not is_standing(sample)):
            return ""
        self._hazards.see(sample)
        if sample["power"] != self._notched[0]:
            self._notched = sample["power"], sample.time_s
        goal = next((goal for goal, done in zip(self._level.goals, met, strict=False) if not done), None)
        if AUTHORITIES[round(sample["authority"])] == "calling" and not isinstance(goal, Call | Report):
            self._called_s = sample.time_s  # to ask about a signal
        if self._has_called_from_too_far(sample):
            return _("Signaller: “Draw up to the signal, and call me from there.”")
        if not self._coach:
            return overruled(sample) or self._unaided(sample)
        # After an emergency stop, other trains must be warned before the brake is released.
        must_call = isinstance(goal, Call) and is_standing(sample)
        return ("" if must_call else overruled(sample)) or self._advice(sample, met)

    def _has_called_from_too_far(self, sample: Sample) -> bool:
        noted = AUTHORITIES[round(sample["authority"])] == "noted" and sample.time_s - self._called_s < ANSWER_SHOWN_S
        return noted and is_standing(sample) and self._outlook.stop_signal(sample) == round(sample["next_signal"]) - 1

    def _unaided(self, sample: Sample) -> str:
        """A driver may have good reason to stand. The alarms are named for those who have no sound, or cannot hear."""
        if sample["signal_warning"] == SOUNDING:
            return _("The signal warning sounds.")
        if sample["vigilance"] == VIGILANCE_SOUNDING:
            return _("The vigilance alarm sounds.")
        return self._reason(sample) if sample["power"] else signallers_answer(sample) * is_standing(sample)

    def _reason(self, sample: Sample, way: int = 1) -> str:
        reason = held_back(sample, way, trying=sample.time_s - self._notched[1] < self._notch_pause_s)
        answer = signallers_answer(sample) * is_standing(sample)
        granted = AUTHORITIES[round(sample["authority"])] in ("granted", "set_back")
        return f"{answer} {reason}".strip() if granted else answer or reason

    def _advice(self, sample: Sample, met: tuple[bool, ...]) -> str:
        if self._hazards.gone_back and self._hazards.emergency_m is not None:
            return _("The signal has gone back to stop! Emergency brake: {emergency_brake}.")
        if warning := self._warning(sample):
            return warning
        if self._hazards.owes_a_call:
            call = signallers_answer(sample) or _("Call the signaller with {call_signaller}.")
            return call if is_standing(sample) else _("Stop with {brake}.")
        step = self._tasks.step(sample, met)
        if step.stay:
            return step.text
        ahead = self._outlook.restrictions(sample, 2 * self._stopping.distance(sample) + 400, heading(sample))
        if is_standing(sample):
            return self._at_a_red_signal(sample, ahead) * (step.way > 0) or self._setting_off(sample, step)
        if sample["speed_m_s"] * sample["direction"] < -0.2 and not self._stopping.is_braking(sample):
            return _("The train is rolling against the reverser. Brake with {brake}.")
        if sample["power"] and (sample["power_cut"] or sample["independent_brake"]):
            return self._reason(sample)
        if step.way != heading(sample):
            return step.text or _("The goal is the other way. Stop with {brake}, and go back.")
        target, room = self._first_target(sample, ahead, step)
        return (
            (target and self._braking_point(sample, target, room, _slack(target, step)))
            or self._reason(sample)
            or step.text
            or self._handling(sample)
            or self._getting_on(sample, room, step)
        )

    def _warning(self, sample: Sample) -> str:
        limit, slip = limit_in_force(sample), sample["wheel_slip_m_s"]
        if sample["signal_warning"] == SOUNDING:
            return _("Warning! Acknowledge it with {acknowledge}.")
        if sample["vigilance"]:
            return _("Vigilance: show that you are awake with {acknowledge}.")
        if slip < -SLIPPING:
            if sample["sand"]:
                return _("The wheels slide. Ease the brake with {accelerate} until they grip.")
            return _("The wheels slide. Lay sand with {sand}, and ease the brake with {accelerate}.")
        if slip > SLIPPING:
            if sample["sand"]:
                return _("The wheels spin. Ease the power with {brake}.")
            return _("The wheels spin. Lay sand with {sand}, and ease the power with {brake}.")
        if limit is not None and abs(sample["speed_m_s"]) / KMH > limit:
            slowing = sample["brake"] and heading(sample) * sample["acceleration_m_s2"] < 0
            return _("Over the limit.") if slowing else _("Over the limit. Brake with {brake}.")
        return ""

    def _at_a_red_signal(self, sample: Sample, ahead: list[Restriction]) -> str:
        reach = min(WAITING_AT, self._book.authority.within_m) if self._book else 0.0
        stops = (each.at_m for each in ahead if each.what == "signal" and not each.limit_kmh)
        if not any(at - sample["train_front_m"] < reach for at in stops):
            return ""
        return signallers_answer(sample) or _(
            "Wait: the signal is at stop. If it stays so, call the signaller with {call_signaller}."
        )

    def _setting_off(self, sample: Sample, step: Step) -> str:
        if step.way * sample["direction"] < 0:
            return _("Select forward with {forward}.") if step.way > 0 else _("Select reverse with {reverse}.")
        return self._reason(sample, step.way) or step.text

    def _first_target(self, sample: Sample, ahead: list[Restriction], step: Step) -> tuple[Restriction | None, float]:
        """What must be braked for soonest, and the room [m] that the brake would leave to spare."""
        way, end, speed = heading(sample), leading_end(sample), abs(sample["speed_m_s"])
        targets = [each._replace(at_m=each.at_m - way * SHORT_OF * (not each.limit_kmh)) for each in ahead]
        if step.stop_m is not None:
            # A mark may lie closer to the buffers than a driver would otherwise go.
            targets = [each for each in targets if each.what != "buffer_stop"] + [Restriction(step.stop_m, 0.0, "goal")]
        spare = [
            (each, way * (each.at_m - end) - self._stopping.distance(sample, _aim(each)))
            for each in targets
            if speed > _aim(each)
        ]
        return min(spare, key=lambda pair: pair[1], default=(None, math.inf))

    def _braking_point(self, sample: Sample, target: Restriction, room: float, slack: float) -> str:
        """`slack` is how far [m] past the target would still do."""
        speed, to_go = abs(sample["speed_m_s"]), heading(sample) * (target.at_m - leading_end(sample))
        if target.what == "obstruction":
            return _("The line is blocked! Emergency brake: {emergency_brake}.")
        if not self._stopping.is_braking(sample):
            # A signal gets twice the warning, and so does a driver who has first to shut off power.
            pulling = bool(sample["power"]) and speed > SHUNTING
            if room < REACTION * speed * (1 + (target.what == "signal") + pulling):
                return (_("Shut off power with {centre}.") + " ") * pulling + _braking_for(target)
            soon = pulling and room < LOOKING_ON_S * speed * (1 + (target.what == "signal"))
            return _("You must brake soon. Shut off power with {centre}.") if soon else ""
        if room < 0:
            return self._more_brake(sample, target, to_go + slack)
        # A brake that is slow to come off and on again is better left alone.
        spare = max(0.25 * to_go, 2.0) + 2 * speed * self._level.machine.brake_delay_s
        if sample["brake"] and not target.limit_kmh and spare < room and to_go < 3 * (to_go - room) + SHORT_OF:
            return _("You would stop short. Ease the brake with {accelerate}.")
        return ""

    def _more_brake(self, sample: Sample, target: Restriction, room: float) -> str:
        """Only if the brake as it is set surely will not do within the `room` [m], and it is time for one that will."""
        stopping, limit = self._stopping, target.limit_kmh * KMH
        if SURELY[stopping.is_building(sample)] * stopping.distance(sample, limit) <= room:
            return ""
        if sample["brake"] == 1:
            stop = not target.limit_kmh and target.what != "goal"
            return _("You will not stop in time! Emergency brake: {emergency_brake}.") if stop else ""
        # A light brake that only holds the speed will do until the braking point.
        if target.what == "signal":
            due = stopping.distance(sample, limit, as_set=False) > room - SHORT_OF
        else:
            due = stopping.latest(sample, limit) > room
        return _("Not enough: more brake with {brake}.") if due else ""

    def _getting_on(self, sample: Sample, room: float, step: Step) -> str:
        """For a driver who is well below the limit, with nothing to slow for."""
        speed, limit = abs(sample["speed_m_s"]), (limit_in_force(sample) or 0) * KMH
        gaining = heading(sample) * sample["acceleration_m_s2"]
        slow = speed + LOOKING_ON_S * max(gaining, 0) < SLOW * min(limit, step.speed)
        if not slow or room < LOOKING_ON_S * speed * (1 + (speed > SHUNTING)):
            return ""
        hauled_downhill = (
            not self._level.machine.electro_pneumatic and self._stopping.slope(sample, 20 * speed) < -STEEP
        )
        if hauled_downhill and speed > DESCENDING * limit:
            # Gravity does the rest, and the air brake is not to be worked to and fro.
            ease = sample["dynamic_brake"] and sample["brake"] and gaining < -0.02
            return _("Leave the air brake as it is, and ease the dynamic brake with {dynamic_off}.") if ease else ""
        if sample["brake"]:
            return _("You need no brake here. Release it with {accelerate}.")
        if sample["dynamic_brake"]:
            return _("Ease the dynamic brake with {dynamic_off}.")
        if sample["independent_brake"]:
            return _("Release the locomotive brake with {independent_off}.")
        if sample["power"] < 1 and gaining < GENTLE and sample.time_s - self._notched[1] > self._notch_pause_s:
            return _("You may go faster. Add a notch with {accelerate}.")
        return ""

    def _handling(self, sample: Sample) -> str:
        train, limit = self._level.machine, limit_in_force(sample)
        if not train.graduated_release and sample["least_auxiliary_pa"] < LOW_AIR and not sample["brake"]:
            return _("The wagons' reservoirs are low. Let them refill before you brake again.")
        if sample["shoe_temperature_c"] > HOT_SHOES_C and sample["brake"]:
            return _("The brake shoes are hot, and will fade. Let the dynamic brake do more, with {dynamic_on}.")
        gaining = sample["acceleration_m_s2"] * heading(sample)
        soon_kmh = (abs(sample["speed_m_s"]) + gaining * LOOKING_ON_S / 2) / KMH
        if limit is not None and gaining > 0.01 and soon_kmh > limit - NEAR_LIMIT:
            if sample["power"]:
                return _("Nearing the limit. Ease the power with {brake}, or coast with {centre}.")
            if self._stopping.slope(sample) > -0.001:
                return ""
            if train.has_dynamic_brake and not train.electro_pneumatic and sample["dynamic_brake"] < 1:
                return _("Downhill. Hold the speed with the dynamic brake: {dynamic_on}.")
            if not sample["brake"]:
                return _("Downhill. Hold the speed with a little brake: {brake}.")
        return ""


def _slack(target: Restriction, step: Step) -> float:
    return step.tolerance_m if target.what == "goal" else SHORT_OF * (not target.limit_kmh)


def _aim(target: Restriction) -> float:
    return max(target.limit_kmh - NEAR_LIMIT, 0) * KMH


def _braking_for(target: Restriction) -> str:
    if target.limit_kmh:
        return _("A lower limit is ahead. Brake now with {brake}.")
    if target.what == "signal":
        return _("A signal at stop is ahead. Brake now with {brake}, and keep the amber arrow short of it.")
    if target.what == "buffer_stop":
        return _("The line ends ahead. Brake now with {brake}.")
    return _("Brake now with {brake}, until the amber arrow is on the green mark.")
