"""The rules are fair to a careful person on a keyboard: two keys at a time, a quarter of a second late."""

import pytest

from cabtime_core.units import KMH
from cabtime_game.gaze import Gaze
from cabtime_game.keyboard.forklift import ForkliftScheme
from cabtime_game.keyboard.keys import KeyMap, Keys
from cabtime_levels.catalogue import load_level
from cabtime_levels.forklift.demo import ForkliftDemo
from cabtime_levels.forklift.driving.hands import Manner
from tests.support.rigs import Rig

FRAME, FRAMES_A_TAP, FINGERS = 0.02, 5, 2
GEARS = {1: "forward", 0: "neutral", -1: "reverse"}


class Careful(ForkliftDemo):
    manner = Manner(reaction_s=0.25, pace=0.8, steering_rad_s=0.35, lever_gain=0.7, slack=1.3)


class Keyboardist(Rig):
    """Wants the controls where a careful driver would have them, but can only press and release the game's keys."""

    def __init__(self, level):
        super().__init__(level)
        self._bindings, self._keys, self._gaze = KeyMap().model_dump(), Keys(KeyMap(), str), Gaze(("cab",))
        self._scheme, self._mind = ForkliftScheme(self._keys, self.level), Careful(self.level)
        self._hands = {control.name: control.initial for control in self.declaration.driver_controls}
        self._wanted, self._down = dict(self._hands), []
        self._looks_back, self._felt_speed = False, 0.0

    def tap(self):
        """Keeps some keys down for a tenth of a second."""
        self._down = list(self._choices())[:FINGERS]
        self._looks_back ^= "look_back" in self._down
        down = {self._bindings[action] for action in self._down}
        for key in set(self._bindings.values()):
            self._keys.change(key, key in down)
        drive = self.level.machine.drive
        for _ in range(FRAMES_A_TAP):
            self._wanted |= self._mind(self.sample, self.referee.progress)
            self._scheme.update(self._hands, self.sample, FRAME)
            self._gaze.update(self._keys, self.sample, FRAME)
            self._keys.end_frame()
            self.hold(FRAME, **self._hands | {"gaze_yaw_rad": self._gaze.yaw})
            # One knows what one's own taps do before one sees it.
            asked, most = self._hands["throttle"] * drive.top_speed_kmh * KMH, drive.acceleration_m_s2 * FRAME
            self._felt_speed += min(max(asked - self._felt_speed, -most), most)

    def _choices(self):
        wanted, hands, gaze = self._wanted, self._hands, self._wanted["gaze_yaw_rad"]
        switches = [name for name in ("seat_belt", "parking_brake", "seated") if wanted[name] != hands[name]]
        switches += ["look_back"] * ((gaze < -1.5) != self._looks_back)
        yield from (name for name in switches if name not in self._down)
        if wanted["direction"] != hands["direction"]:
            yield GEARS[wanted["direction"]]
        if 0.6 < abs(gaze) < 1.5 and not self._looks_back:
            yield "look_left" if gaze > 0 else "look_right"
        if abs(error := wanted["steer"] - hands["steer"]) > 0.012:
            yield "centre" if not wanted["steer"] else "steer_left" if error > 0 else "steer_right"
        if wanted["throttle"] * self.level.machine.drive.top_speed_kmh * KMH > self._felt_speed:
            yield "accelerate"
        if wanted["brake"] and not hands["parking_brake"]:
            yield "brake"
        for lever, actions in (("lift", ("lower", "lift")), ("tilt", ("tilt_back", "tilt_forward"))):
            if abs(wanted[lever]) > abs(hands[lever]) or abs(wanted[lever]) == 1:
                yield actions[wanted[lever] > 0]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["yard", "stacking"])
def test_a_lesson_is_passed_by_keys_alone_with_no_fault_and_within_par(name):
    with Keyboardist(load_level(name)) as person:
        while not person.referee.over:
            person.tap()
    assert [(event.time_s, event.text) for event in person.events if event.group] == []
    assert person.referee.outcome == "passed"
    assert person.sample.time_s < person.level.par_time_s
