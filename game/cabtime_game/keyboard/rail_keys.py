"""The keys that only a train has."""

from cabtime_core.spec import Spec
from cabtime_game.keyboard.key import Key


class RailKeys(Spec):
    emergency_brake: Key = "space"
    acknowledge: Key = "a"
    independent_off: Key = "arrow_up"
    independent_on: Key = "arrow_down"
    dynamic_off: Key = "arrow_left"
    dynamic_on: Key = "arrow_right"
    hand_brake: Key = "p"
    sand: Key = "x"
    doors: Key = "d"
    couple: Key = "k"
    uncouple: Key = "u"
    uncouple_nearer: Key = ","
    uncouple_further: Key = "."
    throw_switch: Key = "t"
    brake_cut_off: Key = "i"
    previous_report: Key = "1"
    next_report: Key = "2"
    call_signaller: Key = "l"
    panel_up: Key = "["
    panel_down: Key = "]"
    panel_less: Key = "-"
    panel_more: Key = "="
