"""The train's instruments: speed, handles, air, current, and the lamps of the safety systems."""

import math
from collections.abc import Callable, Sequence

from cabtime_core.language import N_, _
from cabtime_core.measures import measure
from cabtime_core.rail.brakes import BAR
from cabtime_core.rail.train import Train
from cabtime_core.sample import Sample
from cabtime_game.hud.dials import SWEEP, Bar, Dashboard, DirectionLamps, Lamp, Speedometer, caption
from cabtime_game.hud.gauge import Gauge, Situation
from cabtime_game.hud.rail.stalls import SLIPPING, SOUNDING
from cabtime_game.hud.rail.tasks import Tasks
from cabtime_game.keyboard.fittings import fitted, notches
from cabtime_game.ui import theme
from cabtime_game.ui.canvas import arc
from cabtime_game.ui.theme import Rgba
from cabtime_levels.level import RailLevel
from cabtime_levels.rail.outlook import limit_in_force
from cabtime_levels.rail.stopping import heading, leading_end

WIDTH, ROW = 470, 128
SCALE = 0.85  # of the whole, when it has air gauges
LAMPS_ACROSS, LAMP_PITCH = 5, 30
FLASH_S = 0.4
WITH_A_CAB = "cab", "locomotive", "diesel"  # styles of body


def _is_warning_lit(sample: Sample) -> bool:
    """It stays lit from one warning to the next, so it flashes while one waits for an answer."""
    warning = sample["signal_warning"]
    return sample.time_s % FLASH_S < FLASH_S / 2 if warning == SOUNDING else bool(warning)


# Each lamp's name and colour, what must be fitted for it to be there, and when it is lit.
LAMPS: tuple[tuple[str, Rgba, str, Callable[[Sample], object]], ...] = (
    (N_("Vigilance"), theme.BLUE, "vigilance", lambda sample: sample["vigilance"]),
    (N_("Warning"), theme.AMBER, "signal_warning", _is_warning_lit),
    (N_("Overspeed"), theme.AMBER, "supervision", lambda sample: sample["overspeed_warning"]),
    (N_("Penalty"), theme.RED, "call_signaller", lambda sample: sample["protection"]),
    (N_("Slip"), theme.AMBER, "sand", lambda sample: abs(sample["wheel_slip_m_s"]) > SLIPPING),
    (N_("Sand"), theme.PAPER, "sand", lambda sample: sample["sand"]),
    (N_("Doors"), theme.RED, "doors", lambda sample: sample["doors_open"]),
    (N_("Parking"), theme.RED, "parking_brake", lambda sample: sample["parking_brake"]),
    (N_("Couple"), theme.GREEN, "couple", lambda sample: sample["couple"]),
    (N_("Cut off"), theme.AMBER, "brake_cut_off", lambda sample: sample["brake_cut_off"]),
)


def has_desk(train: Train) -> bool:
    body = train.lineup[0].body
    return bool(body and body.style in WITH_A_CAB)


def lamps_of(level: RailLevel) -> list[tuple[str, Rgba, Callable[[Sample], object]]]:
    has = {fitting.control for fitting in fitted(level)} | {key for key, table in level.world.rule_book or () if table}
    return [(name, colour, lit) for name, colour, needs, lit in LAMPS if needs in has]


class RailInstruments(Gauge):
    """Its `aids` are the distance to go and the limit, which no desk shows."""

    def __init__(self, level: RailLevel, aids: bool = True) -> None:
        train, world, lamps = level.machine, level.world, lamps_of(level)
        air = 96 * train.has_air_brake
        top = air + LAMP_PITCH * math.ceil(len(lamps) / LAMPS_ACROSS) + 4 * bool(lamps)
        super().__init__(WIDTH, top + ROW, (1, 1))
        self._level, self._tasks, self._aids = level, Tasks(level), aids
        upper = Dashboard.on(self.canvas)
        self._dials = _air_and_current(upper, level) if air else []
        self._lamps = [
            (Lamp(upper, _(name), 12 + 90 * column, air + 8 + LAMP_PITCH * row, 86, colour), lit)
            for number, (name, colour, lit) in enumerate(lamps)
            for row, column in [divmod(number, LAMPS_ACROSS)]
        ]
        board = upper.at(0, top)
        self._to_go = board.moving.text("", 62, 46, 26, bold=True, align="centre")
        caption(board.face, _("To go") * aids, 62, 63)
        self._emergency = Lamp(board, _("Emergency"), 14, 83, 96, theme.RED)
        fastest = max([limit.limit_kmh for limit in world.speed_limits] + [abs(world.start_speed_kmh)]) or 60
        self._speed = Speedometer(board, 180, 72, 1.2 * fastest)
        self._limit = board.moving.layer(274, 52)
        self._limit.disc(0, 0, 24, theme.RED)
        self._limit.disc(0, 0, 19, theme.PAPER)
        self._limit_figure = self._limit.text("", 0, 7, 20, theme.INK, bold=True, align="centre")
        caption(self._limit, _("Limit"), 0, 63)
        self._direction = DirectionLamps(board, 412, 19)
        places = {
            "brake": (board, _("Brake"), 332, 98, 68, theme.RED),
            "power": (board, _("Power"), 378, 98, 68, theme.GREEN),
            "independent_brake": (upper, _("Loco"), 378, 74, 48, theme.RED),
            "dynamic_brake": (upper, _("Dynamic"), 432, 74, 48, theme.BLUE),
        }
        shown = {"brake", "power"} | {fitting.control for fitting in fitted(level) if air}
        self._handles = [
            (name, steps, Bar(*place), place[0].moving.text("", place[2], place[3] - place[4] - 5, 15, align="centre"))
            for name, steps in notches(level).items()
            if name in shown and (place := places[name])
        ]
        upper.face.freeze()
        self.shrink(SCALE if air else 1.0)

    def show(self, situation: Situation) -> None:
        sample, limit = situation.sample, limit_in_force(situation.sample) if self._aids else None
        self._to_go.set(self._distance_to_go(situation) if self._aids else "")
        self._speed.show(sample["speed_m_s"], limit)
        self._limit.show(limit is not None)
        self._limit_figure.set(f"{measure(limit or 0, 'km/h').value:.0f}")
        for name, steps, bar, notch in self._handles:
            bar.show(sample[name])
            notch.set(str(round(sample[name] * steps) or ""))
        self._direction.show(sample["direction"])
        self._emergency.show(bool(sample["applied_emergency_brake"]))
        for lamp, lit in self._lamps:
            lamp.show(bool(lit(sample)))
        for dial in self._dials:
            dial.show(sample)

    def _distance_to_go(self, situation: Situation) -> str:
        sample, current = situation.sample, situation.verdict.progress.current
        if current is None:
            return "–"
        if (mark := self._level.mark_m(goal := self._level.goals[current])) is not None:
            to_go = mark - sample["train_front_m"]
            to_go *= 1 if goal.kind == "stop" else heading(sample)
        elif (wagons := self._tasks.place_of(goal, sample)) is not None:
            to_go = heading(sample) * (wagons - leading_end(sample))
        else:
            return "–"
        text = f"{to_go / 1000:.1f} km" if abs(to_go) >= 2000 else f"{to_go:.{1 if abs(to_go) < 20 else 0}f} m"
        return text.replace("-", "−")


class _Dial:
    """Each needle is a channel and a colour. The first one's value is written, in `unit`s of `size`."""

    RADIUS = 30

    def __init__(
        self,
        board: Dashboard,
        x: float,
        name: str,
        unit: str,
        size: float,
        top: float,
        needles: Sequence[tuple[str, Rgba]],
    ) -> None:
        self._unit, self._size, self._top = unit, size, top
        face, moving = board
        face.line(arc(x, 46, self.RADIUS, -SWEEP, SWEEP), 4, theme.LINE)
        caption(face, name, x, 91)
        face.text(unit if unit == "A" else measure(1, unit).unit, x, 68, 12, theme.MUTED, align="centre")
        self._figure, self._needles = moving.text("", x, 53, 20, bold=True, align="centre"), []
        for channel, colour in reversed(needles):
            self._needles.append((channel, moving.layer(x, 46)))
            self._needles[-1][1].line([(0, -22), (0, -35)], 3.5, colour)

    def show(self, sample: Sample) -> None:
        for channel, needle in self._needles:
            value = sample[channel] / self._size
            needle.turn(SWEEP * (2 * min(abs(value) / self._top, 1) - 1))
        shown = value if self._unit == "A" else measure(value, self._unit).value
        self._figure.set(f"{shown:z.{int(shown == value and self._unit != 'A')}f}".replace("-", "−"))


def _air_and_current(board: Dashboard, level: RailLevel) -> list[_Dial]:
    pipe = ("brake_pipe_pa", theme.AMBER), ("equalising_reservoir_pa", theme.PAPER)
    dials = [
        _Dial(board, 50, _("Main"), "bar", BAR, 12, [("main_reservoir_pa", theme.PAPER)]),
        _Dial(board, 134, _("Pipe"), "bar", BAR, 6, pipe),
        _Dial(board, 218, _("Cylinder"), "bar", BAR, 6, [("brake_cylinder_pa", theme.RED)]),
    ]
    for motor in level.machine.motors[:1]:
        dials.append(_Dial(board, 302, _("Motor"), "A", 1, motor.current_a, [("motor_current_a", theme.GREEN)]))
    return dials
