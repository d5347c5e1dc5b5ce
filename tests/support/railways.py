"""Small railways for tests to drive on."""

from cabtime_core.rail.rule_book import RuleBook
from cabtime_levels.catalogue import LIBRARY
from cabtime_levels.level import Level
from tests.support.rigs import Rig

LOOP = {
    "roads": [{"name": "loop", "from_m": 1200, "to_m": 1800, "left_m": -4.5}],
    "switches": [{"name": "in", "at_m": 1200, "branch": "loop"}, {"name": "out", "at_m": 1800, "branch": "loop"}],
}


def signals(*places):
    """They are called a, b, c…"""
    return [{"name": chr(ord("a") + number), "at_m": at} for number, at in enumerate(places)]


def book(**keys):
    """The shipped rule book's signals, with only the safety systems that are named."""
    whole = LIBRARY.load(RuleBook, "rule book", "harbour").model_dump(mode="json")
    bare = whole | {"train_stop": False, "vigilance": None, "signal_warning": None, "supervision": None}
    return bare | {key: whole[key] if value is True else value for key, value in keys.items()}


def small_level(machine="emu", rules=(), goals=(), cues=(), speed=0, gradient=0, **world):
    """5 km of straight track, with the train's front at 1000 m."""
    track = {"format": 1, "segments": [{"kind": "straight", "length_m": 5000, "gradient_permille": gradient}]}
    table = {
        "format": 1,
        "kind": "rail",
        "title": "Test",
        "briefing": "",
        "time_limit_s": 3600,
        "machine": machine,
        "rubric": {"format": 1, "kind": "rail", "rules": {name: {"title": name} for name in rules}},
        "goals": [{"text": ""} | goal for goal in goals],
        "cues": cues,
        "world": {"track": track, "start_m": 1000, "start_speed_kmh": speed} | world,
    }
    return LIBRARY.check(Level, table, "test")


class Cab(Rig):
    def __init__(self, *arguments, **keys):
        super().__init__(small_level(*arguments, **keys))

    def until(self, done, most_s=200, **controls):
        """Runs on until `done` holds for a sample, and returns that."""
        end = self.sample.time_s + most_s
        self.set_controls(controls)
        while not done(self.sample):
            assert self.sample.time_s < end and not self.referee.over
            self.advance(10)
        return self.sample

    def to(self, distance, **controls):
        return self.until(lambda sample: sample["distance_m"] >= distance, **controls)

    def stop(self, **controls):
        return self.until(lambda sample: abs(sample["speed_m_s"]) < 0.01, **controls)

    def press(self, button):
        self.hold(0.1, **{button: 1})
        self.hold(0.1, **{button: 0})
