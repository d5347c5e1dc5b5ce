"""The sounds of a train."""

import math
from collections.abc import Sequence

from cabtime_core.geometry import Triple
from cabtime_core.rail.railway import Span
from cabtime_core.sample import Sample
from cabtime_core.units import KMH, KN
from cabtime_game.sound.soundscape import Soundscape, share
from cabtime_game.sound.timbres import GEAR_HZ
from cabtime_levels.level import RailLevel
from cabtime_levels.rail.judging import limit_kmh

RAIL_LENGTH = 25.0  # m between joints
# Joints are announced this far ahead [s], so that their rhythm does not depend on when frames are drawn.
FORESIGHT = 0.35
MOST_AXLES = 12  # from the front; those behind are too far off to hear

TEETH_A_METRE = 45.0
# The inverter sings at a fixed pitch up to this speed [m/s]; beyond it, it switches in step with the motors.
CARRIER_UNTIL = 7.0

# What counts as full, for loudness.
FULL_SPEED = 80 * KMH
FULL_FLANGE_FORCE = 25 * KN
FULL_FLANGE_WEAR = 8000.0  # W

# The share of the high sounds outside that gets into a cab.
CAB_TREBLE = 0.55
OPEN_ECHO, TUNNEL_ECHO = 0.06, 0.7
PORTAL = 12.0  # m over which a tunnel or a bridge comes in


class RailSounds(Soundscape):
    REACH = 14.0

    def __init__(self, level: RailLevel) -> None:
        super().__init__(level)
        self._level, lineup = level, level.machine.lineup
        self._axles = [part for part in level.machine.parts if part.kind == "wheelset"][:MOST_AXLES]
        self._has_cab = lineup[0].body is not None
        self._full_effort = sum(vehicle.traction.effort_kn for vehicle in lineup if vehicle.traction) * KN
        self._full_braking = sum(vehicle.brake.service_kn for vehicle in lineup) * KN
        self._announced: tuple[float, float] | None = None

    def _sound(self, sample: Sample) -> None:
        speed, world = abs(sample["speed_m_s"]), self._level.world
        self._treble = CAB_TREBLE if self._has_cab and self._moment.in_cab else 1.0
        bogie, tunnel = sample.pose(self._axles[0].name).position, self._within(world.tunnels)
        if sample["derailed"]:
            self._loop("ballast", 1.2 * math.sqrt(share(speed, FULL_SPEED)), bogie, 0.6 + share(speed, FULL_SPEED))
            self._strike("crash", self._change("derailed"), bogie)
        else:
            self._running(sample, speed, bogie, tunnel)
            self._joints(sample)
            self._flanges(sample, speed)
        self._brakes(sample, speed, bogie)
        self._cab(sample, speed)
        self._loop("train_horn", 1.2 * self._reading("horn_sounding", sample["horn"]), bogie)
        self._surround("rain", 0.12 * (self._weather == "rain") * (1 - tunnel) * self._treble)
        self._mix.echo = OPEN_ECHO + (TUNNEL_ECHO - OPEN_ECHO) * tunnel

    def _running(self, sample: Sample, speed: float, bogie: Triple, tunnel: float) -> None:
        pace, near = min(speed / FULL_SPEED, 1.5), self._carry(bogie) * (1 + 0.6 * tunnel)
        # Rolling noise gains 9 dB as the speed doubles, and the wind more.
        self._surround("rumble", 0.3 * pace**0.8 * near, 0.7 + 0.4 * pace)
        self._surround("rolling", 0.26 * pace**1.5 * near * self._treble, 0.7 + 0.4 * pace)
        self._surround("wind", 0.07 * pace**2.5 * near * self._treble, 0.7 + 0.4 * pace)
        self._loop("girders", 0.45 * math.sqrt(pace) * self._within(self._level.world.bridges), bogie)
        if self._full_effort:
            effort = math.sqrt(share(abs(sample["tractive_effort_n"]), self._full_effort))
            rate, turning = speed * TEETH_A_METRE / GEAR_HZ, share(speed, 2)
            self._loop("gears", turning * (0.04 + 0.1 * effort), bogie, rate)
            self._loop("traction", turning * 0.16 * effort, bogie, rate * 1.37)
            self._loop("carrier", 0.09 * effort * share(CARRIER_UNTIL - speed, 2), bogie)

    def _joints(self, sample: Sample) -> None:
        here, speed = sample["distance_m"], sample["speed_m_s"]
        # `reached` is how far joints have been announced; a train that turns back starts afresh.
        reached, way = self._announced or (here, 0.0)
        if speed * way <= 0 or (here - reached) * way > 0:
            reached = here
        ahead = here + speed * FORESIGHT
        if (ahead - reached) * speed <= 0:
            return
        self._announced = ahead, math.copysign(1, speed)
        low, high = sorted((reached, ahead))
        level = 0.65 * share(abs(speed), FULL_SPEED) ** 0.6
        for index, axle in enumerate(self._axles):
            first, last = (math.ceil((end - axle.behind_m) / RAIL_LENGTH) for end in (low, high))
            for joint in range(first, last):
                # The same joint always sounds the same, and no two alike.
                wear, delay = math.sin(joint * 2.4), (joint * RAIL_LENGTH + axle.behind_m - here) / speed
                at, rate = sample.pose(axle.name).position, 1 + 0.06 * wear - 0.12 * (index % 2)
                self._strike("joint", level * (1 + 0.25 * wear) * self._carry(at), at, rate, delay)

    def _flanges(self, sample: Sample, speed: float) -> None:
        axle, here = sample.pose(self._axles[0].name), sample["distance_m"]
        # Squeal comes and goes with the state of the rail's head, and water quells it.
        dry = share(0.6 + math.sin(here / 5.3) * math.sin(here / 13.7 + 1), 1) * (0.3 if self._weather == "rain" else 1)
        for side, y, rate in (("left", 2.0, 1.0), ("right", -2.0, 0.94)):
            at = axle.to_world((0, y, 0))
            pressing = share(sample[f"{side}_flange_force_n"], FULL_FLANGE_FORCE) * share(speed, 3)
            rubbing = share(sample[f"{side}_flange_wear_w"], FULL_FLANGE_WEAR) ** 0.7 * dry
            self._loop("grinding", 0.1 * math.sqrt(pressing) * self._treble, at, rate, side)
            self._loop("squeal", 0.3 * rubbing * self._treble, at, rate, side)

    def _brakes(self, sample: Sample, speed: float, bogie: Triple) -> None:
        if not self._full_braking:
            return
        braking = share(sample["brake_effort_n"], self._full_braking)
        groan = share(speed, 0.4) * (1 - 0.6 * share(speed, 8))
        self._loop("brakes", 0.2 * braking * groan * self._treble, bogie, 0.8 + 0.2 * share(speed, 8))
        # Air is heard as the cylinders fill, and more as they empty into the open.
        filling = self._rate("brake_effort_n") / self._full_braking
        air = math.sqrt(share(abs(filling) - 0.01, 1)) * (0.06 if filling > 0 else 0.2)
        self._loop("air", air * self._treble, bogie, 0.7 if filling > 0 else 1.0)
        self._strike("air_dump", 0.6 * self._change("emergency_brake"), bogie)

    def _cab(self, sample: Sample, speed: float) -> None:
        """The warnings are heard in every view, as the HUD is seen in every view."""
        limit = limit_kmh(self._level, sample)
        self._loop("overspeed", 0.2 * (limit is not None and speed / KMH > limit))
        self._loop("emergency", 0.15 * sample["emergency_brake"] * share(speed, 0.1))
        if any(self._change(handle) for handle in ("direction", "emergency_brake")):
            self._strike("click", 0.25, rate=0.7)
        # A notch is a step; a smooth lever passes in silence.
        if max(abs(self._change("power")), abs(self._change("brake"))) > 0.1:
            self._strike("click", 0.15)
        if self._treble < 1:
            self._loop("cab", 0.04)
        else:
            self._surround("outdoors", 0.03)

    def _within(self, spans: Sequence[Span]) -> float:
        """How far the train's front is into any of them, from 0 to 1."""
        track, at = self._level.world.track, self._moment.sample["distance_m"]
        if spans and track.closed:
            at %= track.length_m
        return max((share(min(at - span.from_m, span.to_m - at), PORTAL) for span in spans), default=0.0)
