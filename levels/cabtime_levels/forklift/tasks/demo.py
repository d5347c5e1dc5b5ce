"""How the built-in drivers go about these goals."""

import math
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from cabtime_core.language import N_
from cabtime_core.sample import Sample
from cabtime_core.units import GRAVITY, KMH
from cabtime_levels.forklift.driving.hands import BEHIND, GLANCE
from cabtime_levels.forklift.driving.operator import Caution
from cabtime_levels.forklift.driving.paths import Stance
from cabtime_levels.forklift.driving.routes import stand_off
from cabtime_levels.forklift.level import ForkliftLevel
from cabtime_levels.forklift.pedals import Pedals
from cabtime_levels.forklift.tasks import inspection
from cabtime_levels.forklift.tasks.goals import Inspect, Item, Lean, Overturn, Practise, Refuse, Skill, Task
from cabtime_levels.forklift.tasks.judging import Leaning
from cabtime_levels.forklift.tasks.pedestrians import Footprint
from cabtime_levels.script import GiveUp, Manoeuvre

if TYPE_CHECKING:
    from cabtime_levels.forklift.demo import ForkliftDemo

PATIENCE = 30.0  # s for any one thing
PRESS, PONDER = 0.3, 0.8  # s
DRILL_SPEED, CORNERING_LOCK = 1.3, math.radians(30)
FEELING_FOR_THE_EDGE = 0.15  # m/s² by which the speed is raised
DATA_PLATE = {"gaze_yaw_rad": 1.3, "gaze_pitch_rad": -0.8}

HORN_AT, SLOW_AT = 7.0, 4.0  # m before a blind corner's radius
WALKING_PACE, SLOWING = 5 * KMH, 0.7  # m/s, m/s²
SLOW_WITHIN, STOP_WITHIN = 3.5, 1.5  # m of anyone; and of where someone who is crossing will be
FORESEEN = 0.0, 1.0, 2.0  # s


def achieve(demo: "ForkliftDemo", goal: Task) -> Manoeuvre:
    if isinstance(goal, Refuse):
        yield from refuse(demo, goal)
        return
    yield from demo.go(demo.way_to(goal))
    current = demo.progress.current

    def done() -> bool:
        return demo.progress.current != current

    match goal:
        case Practise():
            yield from _practise(demo, goal.skill, done)
        case Inspect():
            yield from _inspect(demo, goal.item)
        case Lean():
            leaning = Leaning(goal)
            yield from corner(
                demo, goal.lift_m, FEELING_FOR_THE_EDGE, lambda: bool(leaning(demo.seen) or leaning.reached)
            )
            yield from demo.stop()
        case Overturn():
            yield from corner(demo, demo.truck.mast.lift_m, GRAVITY, lambda: demo.seen.machine.lean > math.pi / 3)
            yield from _until(demo, done, throttle=0.0)


def _until(demo: "ForkliftDemo", done: Callable[[], bool], **controls: float) -> Manoeuvre:
    end = demo.seen.time_s + PATIENCE
    yield from demo.hold(lambda: done() or demo.seen.time_s > end, **controls)
    if not done():
        raise GiveUp(N_("The truck does not do what the goal asks"))


def _press(demo: "ForkliftDemo", control: str) -> Manoeuvre:
    yield from demo.wait(PRESS + demo.manner.reaction_s, **{control: 1.0})
    yield from demo.wait(PRESS, **{control: 0.0})


def _drive(demo: "ForkliftDemo", steer: float, speed: Callable[[], float], done: Callable[[], bool]) -> Manoeuvre:
    """Forward, at one steering angle, until it is `done`."""
    yield {"seated": 1.0, "seat_belt": 1.0}
    if demo.seen["parking_brake"]:
        yield from demo.look_round()
    yield from demo.look(0.0)
    yield from demo.steer_to(steer)
    yield {"direction": 1.0, "parking_brake": 0.0}
    end, pedals = demo.seen.time_s + PATIENCE, Pedals(demo.truck)
    while not done():
        if demo.seen.time_s > end:
            raise GiveUp(N_("The truck does not do what the goal asks"))
        yield pedals.toward(speed(), demo.seen)


def _practise(demo: "ForkliftDemo", skill: Skill, done: Callable[[], bool]) -> Manoeuvre:
    yield from demo.wait(PONDER)
    match skill:
        case "belt":
            yield {"seat_belt": 1.0}
        case "horn":
            yield from _press(demo, "horn")
        case "look_round":
            yield from demo.look(GLANCE, -GLANCE, 0.0)
        case "look_back":
            yield from demo.look(BEHIND)
        case "raise" | "lower":
            yield from demo.forks_to(1.1 if skill == "raise" else 0.2, tolerance=0.03)
        case "tilt_back" | "level_mast":
            yield from demo.tilt_to(math.radians(-4 if skill == "tilt_back" else 0))
        case "release_brake":
            yield {"parking_brake": 0.0}
        case "forward" | "steer_left" | "steer_right":
            steer = {"steer_left": 1, "steer_right": -1}.get(skill, 0) * CORNERING_LOCK
            yield from _drive(demo, steer, lambda: DRILL_SPEED, done)
            yield from demo.stop()
        case "reverse":
            yield from demo.nudge(demo.stance, -3.5)
        case "stop":
            yield from demo.stop()
        case "centre":
            yield {"steer": 0.0}
        case "secure":
            yield from demo.stop()
            yield {"parking_brake": 1.0, "direction": 0.0}
            yield from demo.forks_to(0)
    yield from _until(demo, done)


def _inspect(demo: "ForkliftDemo", item: Item) -> Manoeuvre:
    """It has no eyes or ears, so its verdict is read from the fault's control once it has looked or tried."""
    check = inspection.Check(item, demo.truck)

    def examined() -> bool:
        check.see(demo.seen)
        return check.examined

    if check.spot:
        yield {"seat_belt": 0.0, "seated": 0.0, "brake": 0.0}
        end = demo.seen.time_s + PATIENCE
        while not examined() and demo.seen.time_s < end:
            seen = inspection.sight(check.spot, demo.seen)
            arrived = seen.is_near and abs(seen.aside) < 0.7 * inspection.SIDEWAYS
            yield {
                "throttle": float(not arrived),
                "lift": math.copysign(1, seen.above + inspection.BELOW / 2) * (not seen.is_clear and arrived),
            }
        yield {"throttle": 0.0, "lift": 0.0}
    else:
        yield {"seated": 1.0, "seat_belt": 1.0}
        yield from _try(demo, item, examined)
    yield from demo.wait(PONDER)
    defective = check.is_defective(demo.seen) and not demo.slips("looking")
    yield from _press(demo, "refuse" if defective else "approve")


def _try(demo: "ForkliftDemo", item: Item, examined: Callable[[], bool]) -> Manoeuvre:
    match item:
        case "horn":
            yield from _press(demo, "horn")
        case "steering":
            for side in (1, -1, 0):
                yield from demo.steer_to(1.3 * side * inspection.TEST_LOCK)
        case "lift":
            yield from demo.forks_to(1.5 * inspection.TEST_HEIGHT, tolerance=0.08)
            yield from _until(demo, examined)
        case "brakes":
            yield from demo.forks_to(0.2, tolerance=0.05)
            fast = 1.2 * inspection.TEST_SPEED
            yield from _drive(demo, 0.0, lambda: 1.2 * fast, lambda: examined() or demo.speed > fast)
            yield from _until(demo, examined, throttle=0.0, brake=1.0)
            yield {"parking_brake": 1.0, "direction": 0.0, "brake": 0.0}


def refuse(demo: "ForkliftDemo", goal: Refuse) -> Manoeuvre:
    load = demo.level.world.load(goal.load)
    pallet, back = Stance.of(demo.seen.pose(load.part)), stand_off(demo.truck, load.size_m) + load.size_m[0]
    stands = sorted(
        (end.ahead(-back) for end in (pallet, pallet.turned())), key=lambda at: math.dist(at[:2], demo.stance[:2])
    )
    yield from demo.go(*(demo.way_to(goal, stand) for stand in stands))
    yield from demo.secure()
    yield from demo.look(DATA_PLATE["gaze_yaw_rad"])
    yield from demo.wait(2 * PONDER, gaze_pitch_rad=DATA_PLATE["gaze_pitch_rad"])
    yield {"gaze_pitch_rad": 0.0}
    yield from demo.look(0.0)
    yield from _press(demo, "refuse")


def corner(demo: "ForkliftDemo", lift: float, acceleration: float, done: Callable[[], bool]) -> Manoeuvre:
    """Circles to the left with the forks that high, faster and faster."""
    if lift > demo.seen["lift_m"]:
        yield from demo.forks_to(lift + 0.2, tolerance=0.05)
    elif not lift:
        yield from demo.get_ready()
    began = demo.seen.time_s
    yield from _drive(demo, CORNERING_LOCK, lambda: 0.8 + acceleration * (demo.seen.time_s - began), done)


def cautions(level: ForkliftLevel) -> list[Caution]:
    footprint, sounded = Footprint(level.machine, level.world), set[int]()
    horn_until = 0.0

    def at_blind_corners(sample: Sample) -> tuple[float, Mapping[str, float]]:
        nonlocal horn_until
        gaps = [math.dist(corner.at_m, sample.machine[:2]) - corner.radius_m for corner in level.blind_corners]
        near = {index for index, gap in enumerate(gaps) if gap < HORN_AT}
        if near - sounded:
            horn_until = sample.time_s + 2 * PRESS
        sounded.intersection_update(near)
        sounded.update(near)
        return _slowing_to(WALKING_PACE, min(gaps) - SLOW_AT / 2), {"horn": float(sample.time_s < horn_until)}

    def near_people(sample: Sample) -> tuple[float, Mapping[str, float]]:
        speed, way = math.inf, -1 if sample["direction"] < 0 else 1
        for person in level.world.pedestrians:
            if math.dist((here := sample.pose(person.part))[:2], sample.machine[:2]) < 4 * SLOW_WITHIN:
                gap = footprint.gap(sample, here)
                speed = min(speed, _slowing_to(WALKING_PACE, gap - SLOW_WITHIN))
                if sample[person.walking] and gap < STOP_WITHIN:  # On whichever side, for the tail swings.
                    speed = 0.0
                for seconds in FORESEEN:
                    soon = person.pose_at(sample[person.walked] + sample[person.walking] * person.speed_m_s * seconds)
                    ahead, aside, _ = sample.machine.to_local(soon.position)
                    if way * ahead > 0 and abs(aside) < STOP_WITHIN + level.machine.chassis.width_m / 2:
                        speed = min(speed, _slowing_to(0.0, footprint.gap(sample, soon) - 1.5 * STOP_WITHIN))
        return speed, {}

    needed: dict[Caution, object] = {at_blind_corners: level.blind_corners, near_people: level.world.pedestrians}
    return [caution for caution, reason in needed.items() if reason]


def _slowing_to(speed: float, within: float) -> float:
    """The most [m/s] from which it can slow to that speed in that distance."""
    return math.sqrt(speed**2 + 2 * SLOWING * max(within, 0.0))
