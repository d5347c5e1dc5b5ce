"""A synthetic forklift driver at a keyboard: two keys at a time, chosen from what it saw a quarter of a second ago."""

import math

from cabtime_core.units import KMH
from cabtime_game.gaze import BEHIND, FROM_THE_SEAT, LEAN_STEPS, Gaze
from cabtime_game.keyboard.forklift import ForkliftScheme
from cabtime_game.keyboard.keys import KeyMap, Keys
from cabtime_levels.forklift.demo import ForkliftDemo
from cabtime_levels.forklift.driving.hands import Manner
from tests.support.rigs import Rig

FRAME, TAP, LATE = 0.02, 0.1, 0.25  # s
FINGERS = 2
GEARS = {1: "forward", 0: "neutral", -1: "reverse"}
HIGH, LOW = 2.5, 0.15  # m of fork height, beyond which the forks are looked up or down at
CREEPING, UPRIGHT = 0.32, math.radians(1)  # m/s, with the mast set for a stack
BINDINGS = KeyMap().model_dump()


class Careful(ForkliftDemo):
    manner = Manner(reaction_s=LATE, pace=0.8, steering_rad_s=0.35, lever_gain=0.7, slack=1.3)

    def __init__(self, level):
        super().__init__(level)
        self.cautions.append(self._creep_in)

    def _creep_in(self, seen):
        is_going_in = self.handling.at_stack and seen["direction"] > 0 and abs(seen["tilt_rad"]) < UPRIGHT
        return CREEPING if is_going_in else math.inf, {}

    @property
    def looking_at(self):
        return self._looking_at


class Fingers:
    """Wants the controls where a careful driver would have them. It feels where its own keys have put them."""

    def __init__(self, level):
        self._level, self._mind = level, Careful(level)
        self._wanted, self._down = {}, []
        self._time = self._chosen_at = self._felt_speed = 0.0
        self._side, self._looks_back, self._pitch, self._leant = 0, False, "", 0

    def keys(self, sample, progress, hands):
        """Those to have down now. Each choice stands for a tap's time."""
        self._wanted = (self._wanted or dict(hands)) | self._mind(sample, progress)
        drive, seconds, self._time = self._level.machine.drive, sample.time_s - self._time, sample.time_s
        asked, most = hands["throttle"] * drive.top_speed_kmh * KMH, drive.acceleration_m_s2 * seconds
        self._felt_speed += min(max(asked - self._felt_speed, -most), most)
        if sample.time_s - self._chosen_at > TAP - FRAME / 2:
            before, self._chosen_at = self._down, sample.time_s
            taps = [action for action in (*self._switches(hands), *self._look()) if action not in before]
            afterthoughts = [action for action in self._posture() if action not in before]
            self._down = [*taps, *self._held(hands), *afterthoughts][:FINGERS]
            self._remember()
        return {BINDINGS[action] for action in self._down}

    @property
    def is_at_a_stack(self):
        return self._mind.handling.at_stack

    def _switches(self, hands):
        yield from (name for name in ("seat_belt", "parking_brake", "seated") if self._wanted[name] != hands[name])
        if self._wanted["direction"] != hands["direction"]:
            yield GEARS[self._wanted["direction"]]

    def _look(self):
        """One tap for each."""
        yaw = self._mind.looking_at
        if (abs(yaw) > BEHIND) != self._looks_back:
            yield "look_back"
        elif self._looks_back or not yaw:
            self._side = 0
        elif math.copysign(1, yaw) != self._side:
            yield "look_left" if yaw > 0 else "look_right"

    def _posture(self):
        """Looks at the forks when they are high or low, and leans out to see the gap to a wall."""
        mind, current = self._mind, self._mind.progress.current
        works = mind.handling.at_stack and not self._looks_back and abs(mind.looking_at) < BEHIND
        height = mind.seen["fork_height_m"]
        pitch = "" if not works or LOW < height < HIGH else "look_up" if height >= HIGH else "look_down"
        if pitch != self._pitch:
            yield pitch or self._pitch
        at_wall = works and current is not None and getattr(self._level.goals[current], "against_face", False)
        if self._leant != LEAN_STEPS * at_wall:
            yield "lean_left" if at_wall else "lean_right"

    def _held(self, hands):
        wanted = self._wanted
        if wanted["horn"]:
            yield "horn"
        if abs(error := wanted["steer"] - hands["steer"]) > 0.012:
            yield "centre" if not wanted["steer"] else "steer_left" if error > 0 else "steer_right"
        if wanted["throttle"] * self._level.machine.drive.top_speed_kmh * KMH > self._felt_speed:
            yield "accelerate"
        if wanted["brake"] and not hands["parking_brake"]:
            yield "brake"
        for lever, actions in (("lift", ("lower", "lift")), ("tilt", ("tilt_back", "tilt_forward"))):
            if abs(wanted[lever]) > abs(hands[lever]) or abs(wanted[lever]) == 1:
                yield actions[wanted[lever] > 0]

    def _remember(self):
        for action in self._down:
            if action == "look_back":
                self._looks_back, self._pitch = not self._looks_back, ""
            elif action in ("look_left", "look_right"):
                self._side = 1 if action == "look_left" else -1
            elif action in ("look_up", "look_down"):
                self._pitch = "" if action == self._pitch else action
            elif action in ("lean_left", "lean_right"):
                self._leant += 1 if action == "lean_left" else -1


class Keyboard(Rig):
    """A forklift's run with the game's keys, and no window."""

    def __init__(self, level, seed=0):
        super().__init__(level, seed)
        self.keys, self.gaze = Keys(KeyMap(), str), Gaze(FROM_THE_SEAT, self.level)
        self.scheme = ForkliftScheme(self.keys, self.level)
        self.hands = {control.name: control.initial for control in self.declaration.driver_controls}

    def frame(self, down=(), seconds=FRAME, pace=1.0):
        """With those keys down, and the run going at that share of real time."""
        for key in set(BINDINGS.values()):
            self.keys.change(key, key in down)
        self.scheme.update(self.hands, self.sample, seconds)
        self.gaze.update(self.keys, self.sample, seconds)
        self.keys.end_frame()
        self.hold(pace * seconds, **self.hands | {"gaze_yaw_rad": self.gaze.yaw, "gaze_pitch_rad": self.gaze.pitch})

    def drive_carefully(self):
        fingers = Fingers(self.level)
        while not self.referee.over:
            self.frame(fingers.keys(self.sample, self.referee.progress, self.hands))
