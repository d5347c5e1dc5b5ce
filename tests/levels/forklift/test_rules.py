"""Each rule is broken by driving the physics, and is marked once, by no other rule; and then it is only just kept."""

import math
from typing import NamedTuple

import pytest

from cabtime_core.units import KMH
from cabtime_levels.forklift.driving.operator import Operator
from cabtime_levels.kinds import KINDS
from cabtime_levels.referee import Referee
from tests.levels.forklift.test_tasks import RULES as TASK_RULES
from tests.support.rigs import ON_THE_FORKS, Rig, bricks, open_yard

# The pedestrians', the inspection's and the data plate's rules are tested with their lessons.
RULES = KINDS["forklift"].rules.keys() - TASK_RULES
TIPS = 1.49  # m ahead of the study truck's front axle
FAR_GATE = {"kind": "gate", "text": "Far", "at_m": [90, 0]}


class Case(NamedTuple):
    script: object
    rule: str
    broken: float
    kept: float
    level: object
    instead: str | None
    without: tuple


CASES = {}


def case(broken, kept, level=lambda value: {}, rule=None, instead=None, without=()):
    """A drive with a value that breaks the rule of its name, and one that keeps it but may break a lesser `instead`."""

    def register(script):
        CASES[script.__name__] = Case(script, rule or script.__name__, broken, kept, level, instead, without)

    return register


class Candidate(Operator):
    """Does all else properly."""

    def __init__(self, level, script, value):
        self.script = lambda: self._whole(script, value)
        self.done = False
        super().__init__(level)

    def _whole(self, script, value):
        yield from script(self, value)
        yield from self.wait(0.7)
        self.done = True

    def ready(self, height=0.2):
        yield from self.forks_to(height, 0.004)
        yield from self.look(1.2, -1.2, 0)

    def laden(self, height=0.3, tilt_deg=-4):
        yield from self.forks_to(height)
        yield from self.tilt_to(math.radians(tilt_deg), 0.003)
        yield from self.look(1.2, -1.2, 0)

    def run(self, seconds, speed, way=1, **controls):
        throttle = speed / (self.truck.drive.top_speed_kmh * KMH)
        yield from self.wait(seconds, direction=way, parking_brake=0, brake=0, throttle=throttle, **controls)

    def move(self, distance, speed=1.5):
        """Steers and looks as it did before."""
        end = self.handling.odometer + abs(distance)
        while (left := end - self.handling.odometer) > 0.08 * self.speed + 0.005:
            yield from self.run(0.01, min(speed, math.sqrt(1.4 * left)), math.copysign(1, distance))
        yield from self.stop()

    def lift_and_lower(self):
        yield from self.forks_to(0.2)
        yield from self.wait(0.6)
        yield from self.forks_to(0.08, most=0.3)


def load(x=ON_THE_FORKS[0], y=0, **more):
    return {"loads": [bricks([x, y], 800) | more]}


def on_the_forks(value):
    return load()


def placing(**zone):
    place = {"kind": "place", "text": "Place", "load": "bricks", "at_m": ON_THE_FORKS, **zone}
    return [{"kind": "pick_up", "text": "Pick up", "load": "bricks"}, place, FAR_GATE]


def ramp(percent, heading_deg=0):
    slab = {"kind": "ramp", "at_m": [0, 0], "size_m": [20, 10], "height_m": [0, percent / 5]}
    return {"slabs": [slab], "start": {"at_m": [0, 0], "heading_deg": heading_deg}}


def pedestal(near, far, height):
    return [{"kind": "platform", "at_m": [(near + far) / 2, 0], "size_m": [far - near, 2], "height_m": height}]


DESCENT = [*pedestal(-3, 1.6, 0.4), {"kind": "ramp", "at_m": [4.1, 0], "size_m": [5, 2], "height_m": [0.4, 0]}]


@case(97, 103)
def blind_reverse(driver, degrees):
    yield from driver.ready()
    yield from driver.look(math.radians(degrees))
    yield from driver.move(-4.5 if degrees < 100 else -1)


@case(5.0, 4.0, rule="blind_reverse")
def stale_look_behind(driver, seconds):
    yield from driver.look(2.6, 0)
    yield from driver.wait(seconds - 0.5)
    yield from driver.move(-0.5)


@case(5.5, 3.0, rule="blind_reverse")
def reversing_on_after_a_halt(driver, seconds):
    yield from driver.look(2.6, 0)
    yield from driver.move(-2)
    yield from driver.wait(seconds)
    yield from driver.move(-0.5)


@case(42, 48)
def blind_start(driver, degrees):
    yield from driver.forks_to(0.2)
    yield from driver.look(1.2, -math.radians(degrees), 0)
    yield from driver.move(2.3)


def glimpse(driver, seconds, yaw=2.6, pitch=0.0):
    yield from driver.wait(seconds, gaze_yaw_rad=yaw, gaze_pitch_rad=pitch)
    yield {"gaze_pitch_rad": 0}
    yield from driver.move(-0.5)


@case(0.27, 0.33, rule="blind_reverse")
def a_look_too_short(driver, seconds):
    yield from glimpse(driver, seconds)


@case(27, 23, rule="blind_reverse")
def a_look_too_high(driver, degrees):
    yield from glimpse(driver, 0.5, pitch=math.radians(degrees))


@case(-42, -38, rule="blind_reverse")
def a_look_too_low(driver, degrees):
    yield from glimpse(driver, 0.5, pitch=math.radians(degrees))


def eye_line(above):
    """A load whose top will be that far above the line from the study truck's eye to a head 1.2 m high, 4 m on."""
    top = 1.78 - (1.78 - 1.2) * (0.82 + 1.55) / (0.82 + 1.55 + 4)
    return load(size_m=[1.2, 1.2, top + above - (0.3 - 0.122)])


@case(0.04, -0.04, eye_line, without=("travel_tilt",))
def blocked_view(driver, above):
    yield from driver.laden(tilt_deg=0)
    yield from driver.move(6.6)


@case(28, 22, on_the_forks, rule="raised_travel", without=("wheels_not_straight",))
def turning_at_the_stack(driver, degrees):
    yield from driver.laden(1.7)
    yield from driver.steer_to(math.pi / 2)
    yield from driver.move(math.radians(degrees) * driver.truck.chassis.wheelbase_m, 0.3)


@case(
    1.5,
    -1.5,
    lambda y: {
        "goals": [FAR_GATE | {"at_m": [5, 0], "via_m": [[0.5, 0], [2.5, 2 * y]], "width_m": 2}, FAR_GATE],
        "props": [{"kind": "cone", "at_m": [2.3, 1.2]}],
    },
)
def off_course(driver, y):
    yield from driver.ready()
    yield from driver.move(5.3)


@case(43, 37, rule="looking_away")
def staring_aside(driver, degrees):
    yield from driver.ready()
    yield from driver.look(math.radians(degrees))
    yield from driver.move(4.5)


@case(1.5, 1.0, on_the_forks, rule="raised_travel")
def rushing_away_from_the_stack(driver, speed):
    yield from driver.laden(1.7)
    yield from driver.look(2.6)
    yield from driver.run(2.0 / speed + 0.5, speed, -1)
    yield from driver.stop()


@case(4.2, 3.8)
def looking_away(driver, distance):
    yield from driver.ready()
    yield from driver.look(2.6, 0)
    yield from driver.move(-distance)


@case(0.6, 0.4, lambda _: {"belt_fastened": False})
def seat_belt(driver, distance):
    yield from driver.move(distance)


@case(1.1, 0.9)
def dismount(driver, seconds):
    yield from driver.wait(seconds, seated=0, parking_brake=0)
    yield {"seated": 1}


@case(0.13, 0.11, rule="bad_parking")
def getting_off_anywhere(driver, height):
    yield from driver.forks_to(height, 0.004)
    yield from driver.wait(1.5, seated=0)


@case(0.13, 0.11, lambda _: {"goals": [{"kind": "park", "text": "Park", "at_m": [0, 0]}]})
def bad_parking(driver, height):
    yield {"direction": 1}
    yield from driver.forks_to(height, 0.004)
    yield {"direction": 0, "seated": 0}


@case(1.66, 1.56, on_the_forks, instead="forks_high")
def raised_travel(driver, height):
    yield from driver.laden(height)
    yield from driver.move(3.5, 1.0)


@case(0.56, 0.51)
def forks_high(driver, height):
    yield from driver.ready(height)
    yield from driver.move(2.3)


@case(0.072, 0.098)
def forks_low(driver, height):
    yield from driver.ready(height)
    yield from driver.move(3.3)


@case(-1.6, -2.4, on_the_forks)
def travel_tilt(driver, degrees):
    yield from driver.laden(tilt_deg=degrees)
    yield from driver.move(4.4)


@case(11.4, 10.8)
def speeding(driver, kmh):
    yield from driver.ready()
    yield from driver.run(4.5, kmh * KMH)


@case(0.8, 0.62)
def harsh_braking(driver, pedal):
    yield from driver.ready()
    yield from driver.run(2.5, 2.5)
    yield from driver.wait(0.8, throttle=0, brake=pedal)


@case(1.1, 0.9)
def against_brake(driver, seconds):
    yield from driver.wait(seconds, direction=1, throttle=0.3)
    yield {"throttle": 0}


@case(0.38, 0.22)
def shunt(driver, distance):
    yield from driver.look(2.6)
    for each in (0.5, -distance, 0.3):
        yield from driver.move(each)


@case(22, 18, lambda degrees: ramp(8, 180 - degrees))
def ramp_turn(driver, degrees):
    yield from driver.move(0.5)


@case(5.3, 4.7, ramp)
def ramp_direction(driver, percent):
    yield from driver.ready()
    yield from driver.move(2.8)


@case(2.7, 2.2, lambda _: load(elevation_m=0.4) | {"slabs": DESCENT}, rule="ramp_direction")
def load_downhill(driver, distance):
    yield from driver.laden()
    yield from driver.move(1.6 + distance, 1.0)


@case(9, 5, on_the_forks, without=("forks_high", "raised_travel"))
def tip_over(driver, kmh):
    yield from driver.laden(3.5)
    yield from driver.run(kmh * KMH / 1.2, kmh * KMH)
    yield from driver.run(3.5, kmh * KMH, steer=0.5)


@case(0.53, 0.47, lambda _: {"props": [{"kind": "barrier", "at_m": [TIPS + 0.8, 0], "heading_deg": 90}]})
def collision(driver, distance):
    yield from driver.nudge(driver.stance, distance)


@case(1.54, 1.48, lambda _: load(-3.75), rule="collision")
def backing_into_a_load(driver, distance):
    yield from driver.nudge(driver.stance, -distance)


@case(3.5, 2.5, lambda _: {"props": [{"kind": "container", "at_m": [5.5, 0]}]}, instead="collision")
def violent_collision(driver, kmh):
    yield from driver.run(2.2, kmh * KMH)


@case(
    0.75,
    0.5,
    lambda _: {"racking": [{"name": "row", "at_m": [2.6, 0.28], "heading_deg": 90}]},
    instead="collision",
)
def racking_damage(driver, speed):
    yield from driver.run(2, speed)


@case(2.2, 2.3, lambda far: load() | {"slabs": pedestal(1.7, far, 0.9)}, without=("load_pushed", "forks_not_level"))
def dropped_load(driver, far):
    yield from driver.forks_to(1.06)
    yield from driver.nudge(driver.stance, 1.3)
    yield from driver.secure()
    yield from driver.forks_to(0.96, most=0.3)
    yield from driver.nudge(driver.stance, -1.2)


@case(0.17, 0.13, lambda _: load(2.5))
def not_secured(driver, rise):
    yield {"parking_brake": 0, "brake": 0.5}
    yield from driver.forks_to(driver.seen["fork_height_m"] + rise)


@case(0.17, 0.13, lambda gap: load(0.94 + gap))
def load_not_heeled(driver, gap):
    yield from driver.laden()
    yield from driver.move(2.7)


@case(0.135, 0.105, lambda aside: load(y=aside))
def forks_off_centre(driver, aside):
    yield from driver.laden()
    yield from driver.move(2.7)


@case(17, 13, lambda _: load(3.2))
def wheels_not_straight(driver, degrees):
    yield from driver.forks_to(1.1)
    yield from driver.wait(0.4, steer=degrees / 90)
    yield from driver.move(0.7)


@case(2.9, 2.1, lambda _: load(2.2))
def forks_not_level(driver, degrees):
    yield from driver.forks_to(0.125)
    yield from driver.tilt_to(math.radians(degrees), 0.003)
    yield from driver.move(0.6)


@case(0.14, 0.08, lambda _: load(1.1, mass_kg=200))
def load_pushed(driver, distance):
    yield from driver.nudge(driver.stance, 0.15 + distance)


@case(0.85, 0.75, on_the_forks)
def rough_hydraulics(driver, lever):
    yield from driver.forks_to(0.25)
    yield from driver.wait(0.5, lift=lever)
    yield {"lift": 0}


@case(2.5, 1.7, rule="rough_hydraulics")
def lever_held_at_its_stop(driver, seconds):
    yield from driver.hold(lambda: driver.seen["tilt_rad"] < math.radians(-9.9), tilt=-1)
    yield from driver.wait(seconds)
    yield {"tilt": 0}


@case(3, 2)
def adjustment(driver, reversals):
    for turn in range(reversals + 1):
        yield from driver.wait(0.3, lift=0.3 * (-1) ** turn)
    yield {"lift": 0}


@case(5.5, 4.5, lambda degrees: load() | {"goals": placing(heading_deg=degrees)})
def not_square(driver, degrees):
    yield from driver.lift_and_lower()


@case(0.16, 0.14, lambda gap: load() | {"goals": placing(size_m=[1.2 + 2 * gap, 2], against_face=True)})
def far_from_face(driver, gap):
    yield from driver.lift_and_lower()


@case(0.75, 0.55, on_the_forks)
def set_down_shock(driver, lever):
    yield from driver.forks_to(0.35)
    yield from driver.wait(1.2, lift=-lever)
    yield {"lift": 0}


@case(
    0.23,
    0.17,
    lambda aside: {
        **load(2.15, elevation_m=0.5),
        "racking": [{"name": "row", "at_m": [2.15, 0], "heading_deg": 90, "bays": 1, "depth_m": 0.9, "beams_m": [0.5]}],
        "goals": placing(at_m=[2.15, aside], size_m=[1.6, 1.6], elevation_m=0.5),
    },
)
def unsafe_stack(driver, aside):
    yield from driver.forks_to(0.58)
    yield from driver.nudge(driver.stance, 1.1)
    yield from driver.secure()
    yield from driver.forks_to(0.7)
    yield from driver.forks_to(0.58, most=0.3)
    yield from driver.nudge(driver.stance, -1.2)


@case(1.5, 2.5, lambda limit: {"goals": [FAR_GATE | {"at_m": [0.8, 0]}], "time_limit_s": limit})
def time_limit(driver, limit):
    yield from driver.run(3, 0.5)


@case(1.5, 2.5, lambda par: {"goals": [FAR_GATE | {"at_m": [0.8, 0]}], "par_time_s": par})
def overtime(driver, par):
    yield from driver.run(3, 0.5)


def drive(case, value):
    """Every rule watches, and none ends the run."""
    rules = {rule: {"title": rule, "points": 1} for rule in sorted(RULES - set(case.without))}
    rubric = {"format": 1, "kind": "forklift", "score_kind": "penalties", "rules": rules}
    level = open_yard(**{"goals": [FAR_GATE], "time_limit_s": 30, **case.level(value)}, rubric=rubric)
    with Rig(level) as rig:
        rig.driver = driver = Candidate(level, case.script, value)
        while not (driver.done or rig.referee.over):
            rig.hold(0.1)
    return rig


def faults(rig):
    return [event.rule for event in rig.events if event.group]


def test_no_rule_lacks_a_case():
    assert {each.rule for each in CASES.values()} == RULES


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_a_fault_is_marked_once_and_again_from_its_samples(name):
    rig = drive(CASES[name], CASES[name].broken)
    assert faults(rig) == [CASES[name].rule]
    referee = Referee(rig.level)
    assert [event for sample in rig.samples for event in referee.judge(sample)] == rig.events


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_just_inside_the_limit_is_not_marked(name):
    instead = CASES[name].instead
    assert faults(drive(CASES[name], CASES[name].kept)) == ([instead] if instead else [])


@pytest.mark.slow
@pytest.mark.parametrize(("speed", "distance", "marks"), [(1.5, 4.3, 1), (1.5, 8.7, 3), (0.04, 0.7, 1)])
def test_a_lasting_danger_is_marked_again_as_it_goes_on_however_slowly(speed, distance, marks):
    def unbelted(driver, _):
        yield from driver.ready()
        yield from driver.move(distance, speed)

    assert faults(drive(CASES["seat_belt"]._replace(script=unbelted), 0)) == ["seat_belt"] * marks


@pytest.mark.slow
def test_a_pallet_is_set_down_though_the_forks_stop_just_under_its_deck():
    def gently(driver, _):
        def under_the_deck():
            return driver.seen.pose("carriage").to_local(driver.seen.pose("load_bricks").position)[2] + 0.122

        yield from driver.forks_to(0.2)
        yield from driver.hold(lambda: under_the_deck() > 0.003, lift=-0.12)
        yield from driver.wait(0.6, lift=0)
        assert under_the_deck() < 0.007
        yield from driver.nudge(driver.stance, -1.4)

    assert faults(drive(CASES["set_down_shock"]._replace(script=gently), 0)) == []


@pytest.mark.slow
@pytest.mark.parametrize(("each_kg", "marked"), [(400, []), (1000, ["overload"])])
def test_two_pallets_in_a_pile_are_one_load(each_kg, marked):
    pile = [bricks(mass_kg=each_kg) | {"name": name, "elevation_m": z} for name, z in (("low", 0), ("high", 0.85))]
    rules = {rule: {"title": rule} for rule in ("collision", "load_pushed", "overload")}
    with Rig(open_yard(loads=pile, rubric={"format": 1, "kind": "forklift", "rules": rules})) as rig:
        rig.hold(1.5, lift=0.3)
        rig.drive(2, 0.1, lift=0)
    assert faults(rig) == marked


@pytest.mark.slow
def test_getting_off_in_the_bay_with_the_brake_off_is_not_parking():
    with Rig(open_yard([{"kind": "park", "text": "Park", "at_m": [0, 0]}])) as rig:
        rig.hold(2, parking_brake=0, seated=0)
        assert not rig.referee.completed
        rig.hold(1, parking_brake=1)
    assert rig.referee.completed
