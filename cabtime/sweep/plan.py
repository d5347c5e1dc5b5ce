"""Turns a sweep's file into its cases. All of them are checked here, before any runs."""

import hashlib
import json
import re
import zlib
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from cabtime.bare import bare_level, load_machine
from cabtime.parameters import with_parameters
from cabtime.run import Run
from cabtime.sweep.driving import Drive, DriverKeys, measured_channels
from cabtime.sweep.file import EXAMPLES, Sweep
from cabtime.sweep.rigs import RIGS, Rig
from cabtime_core.complaints import place_of
from cabtime_core.documents import Library
from cabtime_core.errors import InputError
from cabtime_core.spec import Fault
from cabtime_core.text import MEGABYTE
from cabtime_core.toml_files import read_toml
from cabtime_levels.catalogue import LIBRARY, load_level
from cabtime_levels.level import Level

SWEEPS = Library({"sweep": EXAMPLES})
MACHINE = "level.machine"
# Of all the cases' descriptions together, compressed.
MOST_BYTES = 500 * MEGABYTE


class Case(NamedTuple):
    """`job` is compressed JSON, which holds the level or the machine as loaded. `key` changes with its result."""

    values: dict[str, Any]
    seed: int
    job: bytes
    key: str


@dataclass(frozen=True)
class Plan:
    name: str
    sweep: Sweep
    cases: list[Case]


def load_plan(reference: str) -> Plan:
    """`reference` is a file, or an example's name."""
    path = SWEEPS.find("sweep", reference)
    table, text = read_toml(path)
    try:
        sweep: Sweep = SWEEPS.check(Sweep, table, path, text)
    except InputError as error:  # It knows only the line of the table that holds a dotted key.
        within = re.sub(r"^(line \d+, )?(set|vary)\.", "", error.place)
        place = error.place if within == error.place else _place(within, text)
        raise InputError(path, place, error.cause, error.remedy) from None
    planner, size = _Planner(sweep, path, text), 0
    cases: list[Case] = []
    for combination in product(*sweep.vary.values()):
        values = dict(zip(sweep.vary, combination, strict=True))
        job = planner.job(values)
        packed, digest = zlib.compress(job, 1), hashlib.sha256(job).hexdigest()[:32]
        if (size := size + len(packed)) > MOST_BYTES:
            cause = f"the cases' files come to over {MOST_BYTES // MEGABYTE} MB"
            raise InputError(path, "vary", cause, "Split the sweep.")
        cases += (Case(values, seed, packed, f"{digest}-{seed}") for seed in sweep.seeds)
    return Plan(path.stem, sweep, cases)


class _Planner:
    def __init__(self, sweep: Sweep, path: Path, text: str) -> None:
        self._sweep, self._path, self._text = sweep, path, text
        self._library = replace(LIBRARY, folder=path.parent)
        self._levels: dict[str | None, Level] = {}
        self._measured: set[str] = set()

    def job(self, values: dict[str, Any]) -> bytes:
        sweep, settings = self._sweep, self._sweep.set | values
        own = "rig." if sweep.rig else "driver."
        options = {key.removeprefix(own): settings.pop(key) for key in list(settings) if key.startswith(own)}
        level = self._level(settings.pop(MACHINE, sweep.machine))
        for key in settings:
            if key.startswith(("rig.", "driver.")) or (sweep.rig and key.startswith("level.")):
                raise self._error(key, f"is not a key for a {'rig' if sweep.rig else 'level'}", "Leave it out.")
        try:
            level = with_parameters(level, settings, self._path, self._path.parent)
        except InputError as error:
            if error.source != str(self._path):
                raise
            raise self._error(error.place, error.cause, error.remedy, values) from None
        job: dict[str, Any]
        if sweep.rig:
            rig = self._rig(RIGS[sweep.rig], options, level)
            job = {"rig": sweep.rig, "options": rig.model_dump(), "subject": level.machine.model_dump(mode="json")}
        else:
            self._check_measures(level)
            # The list of changes tells how the file spelt them, which must not pass for a change.
            subject = level.model_dump(mode="json", exclude={"changes"})
            job = {"rig": None, "options": self._drive(options).model_dump(), "subject": subject}
        return json.dumps(job).encode()

    def _level(self, machine: Any) -> Level:
        """As it is before any value is changed. A rig's machine is in a bare one."""
        key = MACHINE if MACHINE in self._sweep.set | self._sweep.vary else "machine"
        if not isinstance(machine, str | None):
            raise self._error(key, f"{machine!r:.60} is not allowed", "Give a machine's name, or a path.")
        if machine not in self._levels:
            file = machine and self._find("machine", machine, key)
            if self._sweep.level:
                level = load_level(self._find("level", self._sweep.level, "level"), file)
            else:
                level = bare_level(load_machine(file or ""))
            self._levels[machine] = level
        return self._levels[machine]

    def _find(self, what: str, reference: str, key: str) -> str:
        try:
            return str(self._library.find(what, reference))
        except InputError as error:
            raise self._error(key, error.cause, error.remedy) from None

    def _check_measures(self, level: Level) -> None:
        """A run takes time to build, so only each machine's first case is asked for its channels."""
        if self._sweep.measures and level.machine.id not in self._measured:
            self._measured.add(level.machine.id)
            with Run(level) as run:
                try:
                    measured_channels(run, self._sweep.measures)
                except Fault as fault:
                    raise InputError(self._path, place_of(fault.key, self._text), fault.cause, fault.remedy) from None

    def _rig(self, model: type[Rig], options: dict[str, Any], level: Level) -> Rig:
        if level.kind != model.machine_kind:
            cause = f"is for a {model.machine_kind} machine, which '{level.machine.id}' is not"
            raise self._error("rig", cause, "Name another rig or another machine.")
        rig: Rig = self._options(model, options, "rig")
        if flaw := rig.check(level.machine):
            raise self._error(f"rig.{flaw[0]}", *flaw[1:])
        varied = "rig.quality" in self._sweep.vary or "rig.roughness" in self._sweep.vary
        if len(self._sweep.seeds) > 1 and not (rig.heeds_seed or varied):
            raise self._error("seeds", "nothing in this rig is left to chance", "Leave the seeds out.")
        return rig

    def _drive(self, options: dict[str, Any]) -> Drive:
        sweep, skill = self._sweep, self._options(DriverKeys, options, "driver").skill
        if options and sweep.driver != "novice":
            raise self._error("driver.skill", "only the novice has one", 'Add driver = "novice".')
        return Drive(driver=sweep.driver, seconds=sweep.seconds, measures=sweep.measures, skill=skill)

    def _options(self, model: Any, options: dict[str, Any], prefix: str) -> Any:
        try:
            return LIBRARY.check(model, options, self._path)
        except InputError as error:
            remedy = "Add it to [set] or [vary]." if error.cause == "is missing" else error.remedy
            raise self._error(f"{prefix}.{error.place}", error.cause, remedy) from None

    def _error(self, key: str, cause: str, remedy: str, values: dict[str, Any] | None = None) -> InputError:
        """With `values`, it names the case too, unless the key does that."""
        place = _place(key, self._text)
        if values and key not in self._sweep.set | values:
            place += ", with " + ", ".join(f"{name} = {value}" for name, value in values.items())
        return InputError(self._path, place, cause, remedy)


def _place(key: str, text: str) -> str:
    """With the line that gives the key, or the list or range that it is in."""
    for number, line in enumerate(text.split("\n"), 1):
        written = re.match(r"""\s*(?:set\.|vary\.)?["']?([^"'=#]+?)["']?\s*=""", line)
        if written and written[1] in (key, re.sub(r"(\[\d+\]|\.(from|to|steps?))$", "", key)):
            return f"line {number}, {key}"
    return key
