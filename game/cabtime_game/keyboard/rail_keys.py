"""The keys that only a train has."""

from cabtime_core.spec import Spec
from cabtime_game.keyboard.key import Key


class RailKeys(Spec):
    emergency_brake: Key = "space"
