"""The sounds of a forklift."""

import math

from cabtime_core.geometry import Triple
from cabtime_core.sample import Contact, Sample
from cabtime_core.units import KMH, LITRE_PER_MIN, MPA
from cabtime_game.sound.soundscape import Soundscape, share
from cabtime_game.sound.timbres import FIRING_HZ, GEAR_HZ
from cabtime_levels.level import ForkliftLevel

# Gear teeth that mesh for each metre that a wheel rolls: 22 on the pinion, geared 14 to 1 on a tyre of 0.33 m.
TEETH_A_METRE = 150.0
FIRINGS_A_TURN = 2

# What counts as full, for loudness.
FULL_POWER = 15e3  # W
FULL_PRESSURE = 25 * MPA
FULL_LIFT_SPEED = 0.5  # m/s
FULL_STEERING_RATE = 1.5  # rad/s

# Tyres begin to scrub at this sideways acceleration [m/s²].
SCRUB_FROM = 2.0

# A stage of the mast has met its stop within this [m].
AT_STOP = 0.004

# Lower than this [m], a pallet or a fork's tip is on the ground.
ON_THE_GROUND = 0.003

ECHO = 0.22


class ForkliftSounds(Soundscape):
    REACH = 6.0

    def __init__(self, level: ForkliftLevel) -> None:
        super().__init__(level)
        self._truck, self._loads = level.machine, {load.part for load in level.world.loads}
        self._cargo = {piece.part for load in level.world.loads for piece in load.pieces()}
        self._travels = {"free_lift_m": self._truck.mast.free_lift_m, "stage_lift_m": self._truck.mast.stage_lift_m}
        circuit = level.machine.hydraulics
        self._full_flow = circuit.pump.flow_l_min * LITRE_PER_MIN
        self._pressure = f"{circuit.pump.outlet}_pressure_pa"

    def _material(self, contact: Contact) -> str:
        return "wood" if {contact.body, contact.other} & self._cargo else "steel"

    def _sound(self, sample: Sample) -> None:
        pose, wheelbase = sample.machine, self._truck.chassis.wheelbase_m
        dash, tail = pose.to_world((0, 0, 1)), pose.to_world((-wheelbase, 0, 1))
        if engine_speed := self._reading("engine_speed_rad_s", 0.0):
            self._engine(sample, engine_speed, pose.to_world((-0.7 * wheelbase, 0, 0.7)))
        self._travel(sample, electric="engine_speed_rad_s" not in sample.declaration.columns)
        self._hydraulics(sample, pose.to_world((-wheelbase / 2, -0.4, 0.6)))
        self._scraping(sample)

        self._loop("horn", 1.1 * sample["horn_sounding"], dash)
        self._loop("alarm", 0.3 * (sample["direction"] < 0), tail)
        if parking := self._change("parking_brake"):
            self._strike("ratchet" if parking > 0 else "click", 0.3, pose.to_world((0, 0.4, 1)), rate=0.8)
        if self._change("direction") or self._change("seat_belt"):
            self._strike("click", 0.2, dash)
        self._surround("outdoors", 0.025)
        self._surround("rain", 0.09 * (self._weather == "rain"))
        self._mix.echo = ECHO

    def _engine(self, sample: Sample, speed: float, at: Triple) -> None:
        rate = speed / math.tau * FIRINGS_A_TURN / FIRING_HZ
        work = max(sample["drive_power_w"], 0) + sample[self._pressure] * sample["pump_flow_m3_s"]
        load, running = share(work, 2 * FULL_POWER), share(rate, 0.4)
        self._loop("exhaust", running * (0.1 + 0.22 * rate + 0.25 * load), at, rate)
        self._loop("knock", running * (0.07 + 0.03 * rate + 0.08 * load), at, rate)

    def _travel(self, sample: Sample, electric: bool) -> None:
        speed, turning, pose = sample["speed_m_s"], sample["yaw_rate_rad_s"], sample.machine
        top, effort = self._truck.drive.top_speed_kmh * KMH, share(abs(sample["drive_power_w"]), FULL_POWER)
        # Each front wheel has its own gears, so in a turn the two pitches part. No two are quite alike.
        for side, name, size, loudness in ((1, " left", 1.0, 1.25), (-1, " right", 0.994, 0.5)):
            y = side * self._truck.front.track_m / 2
            rolling = abs(speed - turning * y)
            level = math.sqrt(share(rolling, top)) * share(rolling, 0.2) * (0.16 + 0.16 * effort if electric else 0.06)
            rate = rolling * size * TEETH_A_METRE / GEAR_HZ
            self._loop("gears", level * loudness, pose.to_world((0, y, 0.3)), rate, name)
        if electric and sample["direction"] and not sample["parking_brake"]:
            self._loop("inverter", 0.012 * share(sample["throttle"], 0.05) + 0.012 * effort, pose.position)

        rear = pose.to_world((-self._truck.chassis.wheelbase_m, 0, 0))
        pace = share(math.hypot(speed, turning * self._truck.chassis.wheelbase_m), top)
        self._surround("tyres", 0.25 * pace * self._carry(pose.position), 0.6 + 0.6 * pace)
        steering = share(abs(self._rate("steer_angle_rad")), FULL_STEERING_RATE)
        sliding = share(abs(speed * turning) - SCRUB_FROM, SCRUB_FROM)
        self._loop("scrub", 0.25 * sliding + 0.035 * steering * (1 - share(pace, 0.2)), rear, 0.75 + 0.35 * sliding)
        self._loop("brakes", 0.06 * sample["brake"] * share(pace, 0.3), pose.position, 0.8)

    def _scraping(self, sample: Sample) -> None:
        length, _, thickness = self._truck.forks.blade_m
        tips = sample.pose("carriage").to_world((length, 0, -thickness))
        if abs(tips[2]) < ON_THE_GROUND:
            self._loop("scrape", 0.3 * math.sqrt(share(abs(sample["speed_m_s"]) - 0.03, 2)), tips, 1.8, " forks")
        for load in self._loads:
            if self._change(f"{load}.x_m") or self._change(f"{load}.y_m"):
                at, speed = sample.pose(load).position, math.hypot(self._rate(f"{load}.x_m"), self._rate(f"{load}.y_m"))
                if abs(at[2]) < ON_THE_GROUND:
                    sliding = math.sqrt(share(speed - 0.03, 2))
                    self._loop("scrape", 0.45 * sliding, at, 0.7 + 0.4 * sliding, f" {load}")

    def _hydraulics(self, sample: Sample, pump: Triple) -> None:
        flow, pressure = share(sample["pump_flow_m3_s"], self._full_flow), sample[self._pressure]
        # An electric pump labours: it slows a little under load.
        load = share(pressure, FULL_PRESSURE)
        rate, running = (0.3 + 0.7 * flow) * (1 - 0.06 * load), math.sqrt(flow) * share(flow, 0.05)
        self._loop("pump", running * (0.1 + 0.14 * load), pump, rate)
        self._loop("pump_strain", running * 0.17 * load, pump, rate)
        spilling = math.sqrt(share(self._reading("relief_flow_m3_s", 0.0), self._full_flow))
        self._loop("relief", 0.25 * spilling, pump, 0.85 + 0.15 * spilling)

        rising = self._rate("lift_m") / FULL_LIFT_SPEED
        mast, moving = sample.pose("mast").to_world((0, 0, 1.5)), share(abs(rising) - 0.02, 1)
        self._loop("chain", 0.08 * math.sqrt(moving), mast, 0.5 + 0.5 * moving)
        self._loop("oil", 0.1 * moving * (rising < 0), pump, 0.7 + 0.3 * moving)
        for name, travel in self._travels.items():
            now, before = sample[name], sample[name] - self._change(name)
            if not AT_STOP < now < travel - AT_STOP and AT_STOP < before < travel - AT_STOP:
                self._strike("steel", 0.3 * moving, mast, rate=0.7)
