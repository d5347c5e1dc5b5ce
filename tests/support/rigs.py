"""Small levels and runs for tests to drive."""

from cabtime.run import Run
from cabtime_levels.catalogue import LIBRARY, load_level
from cabtime_levels.level import Level

# A pallet here has the forks in it, up to its heel.
ON_THE_FORKS = [0.95, 0]

# Without the safety rules, which would end most of these runs early.
POINTS_ALONE = {
    "format": 1,
    "id": "yard",
    "kind": "forklift",
    "rules": {
        "gate": {"title": "A gate", "points": 8},
        "place": {"title": "A load placed", "points": 5},
        "full_lift": {"title": "A full lift", "points": 3},
        "collision": {"title": "A collision", "points": -1, "advice": "Leave room for the tail to swing."},
        "blind_reverse": {"title": "Reversing without looking", "advice": "Look over your shoulder."},
        "tip_over": {"title": "Tipping over", "fails": True},
    },
}


def bricks(at=ON_THE_FORKS, mass_kg=2000):
    return {"name": "bricks", "mass_kg": mass_kg, "size_m": [1.2, 1.2, 0.85], "at_m": at}


def open_yard(goals=(), settings=(), time_limit_s=900, par_time_s=None, rubric=None, **world):
    """The yard's truck and points on empty ground, at the origin and heading along x."""
    table = load_level("yard", settings=settings).model_dump(mode="json")
    table |= {"goals": list(goals), "time_limit_s": time_limit_s, "par_time_s": par_time_s, "board": None}
    table["rubric"] = rubric or POINTS_ALONE
    table["world"] = {"size_m": [200, 200], "start": {"at_m": [0, 0]}, **world}
    return LIBRARY.check(Level, table, "test")


class Rig(Run):
    """A run that keeps all its samples and events."""

    def __init__(self, level, seed=0):
        super().__init__(level, seed)
        self.samples, self.events = [self.sample], list(self.entry.events)
        self.listeners.append(lambda entry: (self.samples.append(entry.sample), self.events.extend(entry.events)))

    def hold(self, seconds, **controls):
        """Moves the controls, runs on, and returns the samples of that time."""
        start = len(self.samples)
        self.set_controls(controls)
        self.advance(round(seconds * 1000))
        return self.samples[start:]

    def drive(self, seconds, throttle, direction=1, **controls):
        return self.hold(seconds, parking_brake=0, brake=0, direction=direction, throttle=throttle, **controls)

    @property
    def rules(self):
        return [event.rule for event in self.events]
