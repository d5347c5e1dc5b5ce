"""Tells a train driver why the train will not move, and when to brake."""

from collections.abc import Callable

from cabtime_core.sample import Sample
from cabtime_core.units import KMH
from cabtime_game.hud.line_ahead import stopping_distance
from cabtime_levels.level import RailLevel
from cabtime_levels.rail.goals import Stop
from cabtime_levels.rail.judging import STANDSTILL, limit_kmh

REACTION = 2.0  # s of warning before the braking point


def rail_prompt(level: RailLevel, sample: Sample, met: tuple[bool, ...], key: Callable[[str], str]) -> str:
    speed, limit = sample["speed_m_s"], limit_kmh(level, sample)
    standing = abs(speed) <= STANDSTILL
    if sample["derailed"] or (level.world.hold_speed and not standing):
        return ""
    if sample["emergency_brake"]:
        return f"The emergency brake is on. Release it with {key('emergency_brake')}."
    if limit is not None and abs(speed) / KMH > limit:
        return f"Over the limit. Brake with {key('brake')}."
    goal = next((goal for goal, done in zip(level.goals, met, strict=True) if not done), None)
    if isinstance(goal, Stop):
        to_go = level.mark_m(goal) - sample["distance_m"]
        if abs(to_go) <= goal.tolerance_m:
            return "Stand here while the passengers board." if standing else ""
        if to_go < 0 and (speed > STANDSTILL or sample["direction"] >= 0):
            return f"Past the mark. Stop, select reverse with {key('reverse')}, and set back."
        if to_go > 0 and sample["direction"] < 0:
            return f"The mark is ahead. Select forward with {key('forward')}."
        if speed > 1 and not sample["brake"] and to_go < stopping_distance(level, speed) + REACTION * speed:
            return f"Brake now with {key('brake')}. Keep the amber arrow on the station's mark."
    if standing and not sample["direction"]:
        return f"In neutral. Select forward with {key('forward')}."
    if standing and not sample["power"]:
        return f"Hold {key('accelerate')} to release the brake and take power."
    return "Power is cut while the brake is on." if standing and sample["brake"] else ""
