"""Which view the player has, and where they look in it."""

import math

from cabtime_core.sample import Sample
from cabtime_game.keyboard.keys import Keys
from cabtime_levels.forklift.looking import ASIDE_DEG, BEHIND_DEG, LOOK_S
from cabtime_levels.level import Level

FROM_THE_SEAT = ("cab",)

GLANCE, OVER_THE_SHOULDER = math.radians(70), math.radians(155)
BEHIND = math.radians(BEHIND_DEG)
UP_THE_MAST, DOWN_AT_THE_FORKS = math.radians(45), math.radians(-25)
HIGHEST = math.radians(80)
DRAG_RATE = 0.005  # rad a pixel
TURNING_LAG, FOLLOWING_LAG, LEANING_LAG = 0.1, 0.2, 0.15  # s

# A tap turns the head this much further [rad] than the rubric asks. To the side, that keeps the way ahead in sight.
BEYOND_THE_RULE = math.radians(13)
# A look lasts until the run has had the gaze no more than this short of it, or past it [rad], for this long [s].
SHORT, PAST, LOOK_LASTS = math.radians(10), math.radians(20), LOOK_S + 0.2
# Further taps are dropped, so that hammering on the keys does not take the head away for long.
MOST_LOOKS_OWED = 3

LEAN_STEPS = 3  # to either side

_SIDES = {"look_left": 1, "look_right": -1}
_LEANS = {"lean_left": 1, "lean_right": -1}
_PITCHES = {"look_up": UP_THE_MAST, "look_down": DOWN_AT_THE_FORKS}
_ACTIONS = "view", "look_back", *_SIDES, *_LEANS, *_PITCHES


class Gaze:
    """Dragging turns the head and leaves it there. The look keys glance from straight ahead, and return to it.

    However short its tap, each look is held until the run has seen it, and the next waits its turn. Looking back, up
    and down and leaning stay until they are undone, as many keyboards cannot take them together with two driving keys.
    `lean` is from −1 to 1, to the left.
    """

    def __init__(self, views: tuple[str, ...], level: Level) -> None:
        self._views = views
        self._aside = _turn_for(level, "aside_deg", ASIDE_DEG)
        self._behind = max(_turn_for(level, "behind_deg", BEHIND_DEG), OVER_THE_SHOULDER)
        self._owed: list[float] = []  # yaws
        self._seen_since: float | None = None
        self._rest = 0.0, 0.0
        self.choose(views[0])

    def drag(self, right: float, down: float) -> None:
        yaw, pitch = self._rest[0] - right * DRAG_RATE, self._rest[1] - down * DRAG_RATE
        self._rest = max(-math.pi, min(yaw, math.pi)), max(-HIGHEST, min(pitch, HIGHEST))

    def next_view(self) -> None:
        """With only one, this sits the driver upright and facing the front."""
        self.choose(self._views[(self._views.index(self.view) + 1) % len(self._views)])

    def choose(self, view: str) -> None:
        self.view, self._leant = view, 0
        self.yaw = self.pitch = self.lean = 0.0
        self._rest = 0.0, 0.0

    def look_back(self) -> None:
        if self._is_turned_round:
            self._rest = 0.0, 0.0
        else:
            self._look_over(_SIDES["look_right"])

    def press(self, action: str) -> None:
        """One press of a key, or of a controller's button."""
        if action == "view":
            self.next_view()
        elif action == "look_back":
            self.look_back()
        elif action in _LEANS:
            self._leant = max(-LEAN_STEPS, min(self._leant + _LEANS[action], LEAN_STEPS))
        elif action in _PITCHES:
            yaw = self._rest[0] if self._is_turned_round and action == "look_down" else 0.0
            self._rest = yaw, 0.0 if self._rest[1] == _PITCHES[action] else _PITCHES[action]
        elif self._is_turned_round:
            self._look_over(_SIDES[action])
        else:
            self._rest = 0.0, self._rest[1] if self._rest[1] in _PITCHES.values() else 0.0
            self._owe(_SIDES[action] * self._aside)

    def update(self, keys: Keys, sample: Sample, seconds: float, stick: tuple[float, float] = (0.0, 0.0)) -> None:
        """`sample` is the run's latest. `stick` is how far a controller turns the head, to the left and up [rad]."""
        for action in keys.pressed(_ACTIONS):
            self.press(action)
        self._settle(sample)
        aside = max(-GLANCE, min(keys.way(*_SIDES) * GLANCE + stick[0], GLANCE))
        yaw, pitch = self._rest[0] + (0.0 if self._is_turned_round else aside), self._rest[1] + stick[1]
        if self._owed or (aside and self._rest[1] == UP_THE_MAST):  # Nobody is seen by looking at the sky.
            pitch = DOWN_AT_THE_FORKS if pitch == DOWN_AT_THE_FORKS else 0.0
        if self._owed and not 0 < math.copysign(1, self._owed[0]) * (yaw - self._owed[0]) < PAST:
            yaw = self._owed[0]
        self._turn(yaw, max(-HIGHEST, min(pitch, HIGHEST)), seconds / TURNING_LAG)
        self.lean = _approach(self.lean, self._leant / LEAN_STEPS, seconds / LEANING_LAG)

    def follow(self, sample: Sample, seconds: float) -> None:
        """In the cab, looks where someone else does, unless the player has dragged the view away."""
        if self.view == "cab" and self._rest == (0, 0):
            self._turn(sample["gaze_yaw_rad"], sample["gaze_pitch_rad"], seconds / FOLLOWING_LAG)
        else:
            self._turn(*self._rest, seconds / TURNING_LAG)

    @property
    def _is_turned_round(self) -> bool:
        return abs(self._rest[0]) >= BEHIND

    def _look_over(self, side: int) -> None:
        self._rest = side * self._behind, 0.0
        self._owe(self._rest[0])

    def _owe(self, yaw: float) -> None:
        if yaw not in self._owed[-1:] and len(self._owed) < MOST_LOOKS_OWED:
            self._owed.append(yaw)

    def _settle(self, sample: Sample) -> None:
        """Ends the look that is being taken, once it has lasted."""
        yaw, pitch = sample["gaze_yaw_rad"], sample["gaze_pitch_rad"]
        is_level = DOWN_AT_THE_FORKS - SHORT < pitch < SHORT
        if not (self._owed and is_level and -SHORT < math.copysign(1, self._owed[0]) * (yaw - self._owed[0]) < PAST):
            self._seen_since = None
        elif self._seen_since is None:
            self._seen_since = sample.time_s
        elif sample.time_s - self._seen_since >= LOOK_LASTS:
            self._owed, self._seen_since = self._owed[1:], None

    def _turn(self, yaw: float, pitch: float, lags: float) -> None:
        self.yaw, self.pitch = _approach(self.yaw, yaw, lags), _approach(self.pitch, pitch, lags)


def _turn_for(level: Level, threshold: str, usual_deg: float) -> float:
    asked = [mark.thresholds[threshold] for mark in level.rubric.rules.values() if threshold in mark.thresholds]
    return min(math.radians(max([usual_deg, *asked])) + BEYOND_THE_RULE, math.pi)


def _approach(value: float, target: float, lags: float) -> float:
    """Arrives exactly, since the gaze is logged for as long as it changes."""
    return target if abs(target - value) < 1e-3 else target + (value - target) * math.exp(-lags)
