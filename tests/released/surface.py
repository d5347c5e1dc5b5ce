"""All that other people's programs, scripts and files may rely on, as lines of text. A release may only add lines.

Both functions are called inside `opened_copy`.
"""

import csv
import dataclasses
import inspect
import json
import re
from enum import EnumType
from pathlib import Path
from typing import get_args

import typer

import cabtime
from cabtime.checking import KINDS as FILE_KINDS
from cabtime.cli import app
from cabtime.file_schema import json_schema
from cabtime.sweep.plan import SWEEPS
from cabtime_game.settings import Settings
from cabtime_levels.kinds import KINDS
from cabtime_telemetry.conditions import CAVEATS
from cabtime_telemetry.records import Records
from cabtime_telemetry.studies.study import LIBRARY
from cabtime_telemetry.web.sections import ROUTERS
from tests.released.reading import rows_of, told
from tests.support.command import as_json

MACHINES = "study-20", "diesel-30", "metro-car", "diesel"

COMMANDS = (
    "levels",
    "runs",
    "verify latest",
    "check rubric.toml",
    "study study",
    "survey score sus answers.csv",
    "run forklift-level.toml --inputs inputs.csv",
)
RIGS = (
    "contact wheel.prw rail.prr --load-n 10000",
    "hertz --along-per-mm 0.001 --across-per-mm 0.002 --load-n 1000",
    "creep creepages.csv --load-n 1000 --friction 0.3",
    "wheelset",
    "critical-speed bogie",
    "ride bogie --distance-km 0.1",
    "flange-climb",
    "derailment wheelset --curve-radius-m 100",
    "gauging metro-car",
    "leaf-spring",
    "running-time route.yaml rolling-stock.yaml",
    "air-brake diesel",
    "stopping diesel --speed-kmh 10",
    *(f"{rig} forklift.toml" for rig in ("datasheet", "tilt-table", "drive", "mast", "raised-turn", "parking")),
    "headings forklift.toml",
    "random-runs forklift.toml --runs 1 --seconds 1",
)


def surface():
    own_run = Records().runs("Trainee 1")[-1].run_id
    tables = {"results": ("export", "results"), "samples": ("export", own_run), "study": ("study", "study")}
    routes = ((method, route.path) for router in ROUTERS for route in router.routes for method in route.methods)
    return _sorted(
        {
            "python": (line for name in cabtime.__all__ for line in _python(name, getattr(cabtime, name))),
            "command line": _commands("cabtime", typer.main.get_command(app)),
            "routes": (f"{method} {re.sub('{.*?}', '{}', path)}" for method, path in routes),
            "built in": (
                f"{what} {name}" for each in (LIBRARY, SWEEPS) for what in each.shelves for name in each.names(what)
            ),
            "caveats": CAVEATS,
            **{f"{kind} rules": _rules(each) for kind, each in KINDS.items()},
            **{f"machine {machine}": _declared(machine) for machine in MACHINES},
            **{f"{kind} file": _file_keys(model) for kind, model in (FILE_KINDS | {"settings": Settings}).items()},
            **{f"{name} CSV": rows_of(*arguments)[0] for name, arguments in tables.items()},
            **{f"{line} --json": _json_keys(json.loads(told(*line.split(), "--json"))) for line in COMMANDS},
        }
    )


def costly_surface():
    """The keys that only a rig's own run shows. `lab long-train` is missing: it needs the benchmark's own files."""
    found = {f"lab {rig} --json": json.loads(told("lab", *rig.split(), "--json")) for rig in RIGS}
    for line in ("doctor", "sweep sweep.toml -j 1 -o ../swept"):
        found[f"{line} --json"] = as_json(*line.split(), apart=True)
    columns = next(csv.reader(next(Path("../swept").glob("*.csv")).read_text("utf-8-sig").splitlines()))
    return _sorted({name: _json_keys(value) for name, value in found.items()} | {"sweep CSV": columns})


def _sorted(groups):
    return {name: sorted(set(lines)) for name, lines in groups.items()}


def _python(name, thing):
    yield name
    if inspect.isfunction(thing) or (inspect.isclass(thing) and not issubclass(thing, Exception)):
        for place, each in enumerate(inspect.signature(thing).parameters.values()):
            position = "" if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) else f"{place}: "
            yield f"{name}({position}{each.replace(annotation=each.empty)})"
    if inspect.isclass(thing):
        fields = [field.name for field in dataclasses.fields(thing)] if dataclasses.is_dataclass(thing) else ()
        yield from (f"{name}.{field}" for field in fields)
        yield from (f"{name} is a {base.__name__}" for base in thing.__mro__[1:-1])
        for member, value in () if fields else vars(thing).items():
            yield from () if member.startswith("_") else _python(f"{name}.{member}", value)


def _commands(name, command):
    yield name
    places = iter(range(len(command.params)))
    for each in command.params:
        is_argument = each.param_type_name == "argument"
        for flag in [f"argument {next(places)}"] if is_argument else [*each.opts, *each.secondary_opts]:
            yield f"{name} {flag}"
            yield from (f"{name} {flag} {choice}" for choice in _choices(each.type_descriptor.annotation))
            yield from () if each.required else [f"{name} {flag} is optional"]
    for word, below in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", below)


def _choices(kind):
    if isinstance(kind, EnumType):
        return [member.value for member in kind]
    return [kind] if isinstance(kind, str) else [word for part in get_args(kind) for word in _choices(part)]


def _rules(kind):
    yield from kind.goal_kinds
    for name, rule in kind.rules.items():
        yield from (name, *(f"{name}.{threshold}" for threshold in rule.thresholds))


def _declared(machine):
    with cabtime.Simulation(machine=machine) as sim:
        yield from (f"channel {each.name} [{each.unit}]" for each in sim.channels.values() if "." not in each.name)
        yield from (f"control {each.name} {each.low:g} to {each.high:g}" for each in sim.controls.values())
        yield from (f"fault {name}" for name in sim.faults)


def _file_keys(model):
    """Each key, with the words that it takes. A level's machine, rubric, track and the like are under their own."""
    schema = json_schema(model, "")

    def walk(node, path):
        node = schema["$defs"][node["$ref"].rpartition("/")[2]] | node if "$ref" in node else node
        if path and "format" in node.get("properties", ()):
            return
        yield from (f"{path} = {word}" for word in node.get("enum", [node["const"]] if "const" in node else ()))
        for key, below in node.get("properties", {}).items():
            yield from (f"{path}.{key}", *walk(below, f"{path}.{key}"))
        for below in (*node.get("anyOf", ()), *node.get("oneOf", ()), *node.get("prefixItems", ())):
            yield from walk(below, path)
        for below in (node.get("items"), node.get("additionalProperties"), *node.get("patternProperties", {}).values()):
            yield from walk(below, f"{path}[]") if isinstance(below, dict) else ()

    return (line.lstrip(".") for line in walk(schema, ""))


def _json_keys(value, path=""):
    if isinstance(value, dict):
        for key, below in value.items():
            yield from (f"{path}.{key}", *_json_keys(below, f"{path}.{key}"))
    elif isinstance(value, list):
        for below in value:
            yield from _json_keys(below, f"{path}[]")
