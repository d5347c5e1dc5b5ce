"""The brake pipe, and the driver's valve that feeds and vents it.

The air is isothermal. Each vehicle holds a pressure p, and each hose a flow q, of pressure times volume a second:

    V dp/dt = q_in − q_out        dq/dt = R T A Δp / L − f q |q| / (2 D A p)

so a change travels at √(RT), 290 m/s, and friction wears it down. Pressures are above the atmosphere's.
"""

import math

from cabtime_core.rail.brakes import BAR, FULL_REDUCTION, RUNNING
from cabtime_sim.compiled import REAL, WHOLE, Record, record, subroutine
from cabtime_sim.rail.train.vehicles import TICK, approach
from cabtime_sim.vectors import clamp

ATMOSPHERE = 1.013 * BAR
RT = 287.0 * 293  # m²/s²
# Through a choked orifice, q is this [m/s] times its area and the pressure before it.
CHOKED = 0.685 * math.sqrt(RT)

BORE = 0.032  # m
SECTION = math.pi * BORE**2 / 4
DARCY = 0.03  # with hoses, cocks and bends
# The pipe is this much longer than its vehicle [m], and never so short [m] that a wave crosses it in two ticks.
HOSES, SHORTEST = 2.0, 8.0

# Effective areas [m²].
FEED, SERVICE_EXHAUST, EMERGENCY_EXHAUST, OPEN_HOSE, LEAK = 1e-4, 1e-4, 4e-4, 4e-4, 2e-5

# Each vehicle vents its own pipe for a time [s], once that is this far [Pa] below a chamber that lags it [s].
VENTING_TIME, SUDDEN_FALL, CHAMBER_LAG = 3.0, 1.0 * BAR, 1.0

# The handle's first step [Pa], and how fast the equalising reservoir falls and rises [Pa/s].
LEAST_REDUCTION, FALLING, RISING = 0.4 * BAR, 0.25 * BAR, 1.0 * BAR

# The compressor starts and stops at these.
CUT_IN, CUT_OUT = 8.5 * BAR, 10 * BAR

PIPE = record(
    pressure=REAL,
    flow=REAL,  # through the hose behind it
    length=REAL,
    volume=REAL,
    lagging=REAL,
    venting=REAL,  # for this much longer
    open_front=WHOLE,  # hoses
    open_rear=WHOLE,
)

VALVE = record(vehicle=WHOLE, main=REAL, main_volume=REAL, delivery=REAL, running=WHOLE, feed=REAL)


@subroutine
def through(before: float, after: float) -> float:
    """An orifice's flow over CHOKED and its area [Pa], by ISO 6358's ellipse. None flows backwards."""
    if before <= after:
        return 0.0
    unchoked = max(2 * (after + ATMOSPHERE) / (before + ATMOSPHERE) - 1, 0.0)
    return (before + ATMOSPHERE) * math.sqrt(1 - unchoked * unchoked)


@subroutine
def vent(pipe: Record, area: float, down_to: float) -> None:
    fall = CHOKED * area * through(pipe.pressure, 0.0) * TICK / pipe.volume
    pipe.pressure -= clamp(pipe.pressure - down_to, 0.0, fall)


@subroutine
def accelerate_air(ahead: Record, behind: Record) -> None:
    """Friction is implicit."""
    push = 2 * RT * SECTION * (ahead.pressure - behind.pressure) / (ahead.length + behind.length)
    drag = DARCY * abs(ahead.flow) / (BORE * SECTION * (ahead.pressure + behind.pressure + 2 * ATMOSPHERE))
    ahead.flow = (ahead.flow + push * TICK) / (1 + drag * TICK)


@subroutine
def lose_air(pipe: Record, leaking: bool) -> None:
    """Through open hoses, a leak, and the vent that hurries an emergency along the train."""
    pipe.lagging = approach(pipe.lagging, pipe.pressure, CHAMBER_LAG)
    pipe.venting = VENTING_TIME if pipe.lagging - pipe.pressure > SUDDEN_FALL else max(pipe.venting - TICK, 0.0)
    area = OPEN_HOSE * (pipe.open_front + pipe.open_rear) + EMERGENCY_EXHAUST * (pipe.venting > 0) + LEAK * leaking
    if area:
        vent(pipe, area, 0.0)
        # A wave that would leave a vacuum draws air in.
        pipe.pressure = max(pipe.pressure, 0.0)


@subroutine
def equalising_pressure(before: float, handle: float) -> float:
    """The valve laps itself: each place of the handle stands for one pressure."""
    wanted = RUNNING - (LEAST_REDUCTION + handle * (FULL_REDUCTION - LEAST_REDUCTION) if handle else 0.0)
    return before + clamp(wanted - before, -FALLING * TICK, RISING * TICK)


@subroutine
def relay(valve: Record, pipe: Record, equalising: float) -> None:
    """Brings the pipe towards the equalising reservoir's pressure, from the main reservoir or to the open air."""
    if pipe.pressure > equalising:
        vent(pipe, SERVICE_EXHAUST, equalising)
        return
    lacking = (min(equalising, valve.main) - pipe.pressure) * pipe.volume
    fed = clamp(lacking, 0.0, CHOKED * FEED * through(valve.main, pipe.pressure) * TICK)
    pipe.pressure += fed / pipe.volume
    valve.main -= fed / valve.main_volume
    valve.feed = fed / TICK / ATMOSPHERE


@subroutine
def compress(valve: Record, failed: bool) -> None:
    valve.running = not failed and valve.main < (CUT_OUT if valve.running else CUT_IN)
    valve.main += valve.running * valve.delivery * ATMOSPHERE * TICK / valve.main_volume
