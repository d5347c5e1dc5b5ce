"""The keys that only a forklift has."""

from cabtime_core.spec import Spec
from cabtime_game.keyboard.key import Key


class ForkliftKeys(Spec):
    steer_left: Key = "a"
    steer_right: Key = "d"
    centre: Key = "c"
    lift: Key = "arrow_up"
    lower: Key = "arrow_down"
    tilt_back: Key = "arrow_left"
    tilt_forward: Key = "arrow_right"
    shift_left: Key = ","
    shift_right: Key = "."
    inching: Key = "z"
    seat_belt: Key = "g"
    seated: Key = "o"
    approve: Key = "y"
    refuse: Key = "u"
    stability: Key = "1"
    hydraulics: Key = "2"
    creep: Key = "lshift"
    tortoise: Key = "t"
    creep_lock: Key = "x"
