"""The sounds of a train."""

import math
from collections.abc import Sequence

from cabtime_core.geometry import Triple
from cabtime_core.rail.brakes import BAR
from cabtime_core.rail.network import Span
from cabtime_core.rail.train import Part, sections
from cabtime_core.sample import Sample
from cabtime_core.units import KMH, KN, RPM
from cabtime_game.sound.soundscape import Soundscape, share
from cabtime_game.sound.timbres import DIESEL_HZ, GEAR_HZ
from cabtime_levels.level import RailLevel
from cabtime_levels.rail.outlook import limit_in_force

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

FULL_SLIP = 3.0  # m/s
FULL_VENTING, FULL_FILLING = 0.4 * BAR, 1.0 * BAR  # a second, of the pipe and of a cylinder
FIRINGS_A_TURN = 6

# A coupler clanks as its force [N] goes from below the first of these to beyond the second. It is loudest at the third.
SLACK, TAUT, HARDEST_SNATCH = 3 * KN, 12 * KN, 400 * KN

SWITCHES = "direction", "emergency_brake", "parking_brake", "acknowledge", "doors", "couple", "brake_cut_off", "sand"
HANDLES = "power", "brake", "dynamic_brake", "independent_brake"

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
        self._engine = next((motor.engine for motor in level.machine.motors if motor.engine), None)
        vehicles = len(lineup) + sum(len(cut.train.lineup) for cut in level.world.cuts)
        self._sections = sections(vehicles)
        self._taut = [0] * len(self._sections)
        self._announced: tuple[float, float] | None = None

    def _sound(self, sample: Sample) -> None:
        speed, world = abs(sample["speed_m_s"]), self._level.world
        self._treble = CAB_TREBLE if self._has_cab and self._moment.in_cab else 1.0
        bogie, tunnel = self._place(self._axles[0]), self._within(world.tunnels)
        if sample["derailed"]:
            self._loop("ballast", 1.2 * math.sqrt(share(speed, FULL_SPEED)), bogie, 0.6 + share(speed, FULL_SPEED))
            self._strike("crash", self._change("derailed"), bogie)
        else:
            self._running(sample, speed, bogie, tunnel)
            self._joints(sample)
            self._slip(sample, bogie)
            if self._level.machine.is_3d[0]:
                self._flanges(sample, speed)
        self._diesel(sample)
        self._couplers(sample)
        self._air(sample, bogie)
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
            self._loop("carrier", 0.09 * effort * share(CARRIER_UNTIL - speed, 2) * (not self._engine), bogie)

    def _place(self, part: Part) -> Triple:
        """A 1D vehicle has no pose, and is taken to stand straight behind the driver's."""
        sample = self._moment.sample
        if self._level.machine.is_3d[part.place]:
            return sample.pose(part.name).position
        return self._behind(part.behind_m)

    def _behind(self, distance: float) -> Triple:
        return self._moment.sample.machine.to_world((self._level.machine.parts[0].behind_m - distance, 0, 0.5))

    def _diesel(self, sample: Sample) -> None:
        if engine := self._engine:
            rpm, at = sample["engine_speed_rad_s"] / RPM, self._behind(9.0)
            load = share(rpm - engine.idle_rpm, max(engine.full_rpm - engine.idle_rpm, 1))
            rate = FIRINGS_A_TURN * rpm / 60 / DIESEL_HZ
            self._loop("diesel", 0.3 + 0.35 * load, at, rate)
            self._loop("diesel_clatter", (0.07 + 0.1 * load) * self._treble, at, rate)
            self._loop("turbo", 0.05 * load**2 * self._treble, at, 0.5 + 0.7 * load)

    def _slip(self, sample: Sample, bogie: Triple) -> None:
        slip = sample["wheel_slip_m_s"]
        level = math.sqrt(share(abs(slip) - 0.3, FULL_SLIP)) * self._treble
        self._loop("spin" if slip > 0 else "slide", 0.4 * level, bogie, 0.7 + 0.6 * share(abs(slip), 3 * FULL_SLIP))
        self._loop("air", 0.04 * sample["sand"] * self._treble, bogie, 1.5, "sand")

    def _couplers(self, sample: Sample) -> None:
        """Slack is heard to run in or out along the train, one section after another."""
        for index, span in enumerate(self._sections):
            force = sample[f"section_{index + 1}_coupler_n"]
            state = self._taut[index]
            if abs(force) >= TAUT:
                state = 1 if force > 0 else -1
            elif abs(force) < SLACK:
                state = 0
            if state and state != self._taut[index] and self._before:
                behind = (
                    sample[f"vehicle_{span.start + 1}_behind_m"] if index else self._level.machine.lineup[0].length_m
                )
                level = 0.35 + 0.9 * math.sqrt(share(abs(force), HARDEST_SNATCH))
                self._strike("coupler", level, self._behind(behind), 0.9 + 0.15 * math.sin(index * 2.4))
            self._taut[index] = state
        met = self._change("impacts") > 0
        self._strike("coupler", met * (0.5 + share(sample["impact_speed_m_s"], 2)), self._behind(9.0), 0.75)
        parting = self._change("vehicles_coupled") < 0
        self._strike("air_dump", 0.5 * parting, self._behind(sample["train_length_m"]))

    def _air(self, sample: Sample, bogie: Triple) -> None:
        """The driver's valve blows in the cab as the pipe falls. A direct brake has no pressures, only its effort."""
        if not self._level.machine.has_air_brake:
            if self._full_braking:
                self._cylinders(self._rate("brake_effort_n") / self._full_braking, 0.01, bogie)
            return
        venting = share(-self._rate("brake_pipe_pa") - 0.02 * BAR, FULL_VENTING) * (not sample["brake_cut_off"])
        self._loop("air", 0.14 * math.sqrt(venting), None, 0.8, "valve")
        self._cylinders(self._rate("brake_cylinder_pa") / FULL_FILLING, 0.02, bogie)
        self._loop("compressor", 0.1 * sample["compressor"] * self._treble, self._behind(7.0))

    def _cylinders(self, filling: float, quietest: float, bogie: Triple) -> None:
        """`filling` is a share of the full rate. They are heard as they fill, and more as they empty into the open."""
        level = math.sqrt(share(abs(filling) - quietest, 1)) * (0.06 if filling > 0 else 0.2)
        self._loop("air", level * self._treble, bogie, 0.7 if filling > 0 else 1.0)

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
                at, rate = self._place(axle), 1 + 0.06 * wear - 0.12 * (index % 2)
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
        self._strike("air_dump", 0.6 * self._change("applied_emergency_brake"), bogie)

    def _cab(self, sample: Sample, speed: float) -> None:
        """The warnings are heard in every view, as the HUD is seen in every view."""
        limit = limit_in_force(sample)
        self._loop("overspeed", 0.2 * (limit is not None and speed / KMH > limit))
        self._loop("emergency", 0.15 * sample["applied_emergency_brake"] * share(speed, 0.1))
        self._loop("vigilance", 0.25 * (sample["vigilance"] == 2))
        self._loop("signal_warning", 0.3 * (sample["signal_warning"] == 1))
        self._loop("door_alarm", 0.06 * bool(sample["doors_open"] and not sample["doors"]))
        if any(self._change(handle) for handle in SWITCHES):
            self._strike("click", 0.25, rate=0.7)
        # A notch is a step; a smooth lever passes in silence.
        if max(abs(self._change(handle)) for handle in HANDLES) > 0.1:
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
