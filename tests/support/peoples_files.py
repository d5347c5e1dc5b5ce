"""A small sound file of every kind that people write, each with its reader, which gives a value to compare."""

import json
import struct
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cabtime.checking import KINDS
from cabtime.lab.creep import COLUMNS as CREEP_COLUMNS
from cabtime.new import TEMPLATES
from cabtime.sweep.file import EXAMPLES
from cabtime_assets.twin.sheet import read_sheet
from cabtime_assets.twin.sizing import machine_file
from cabtime_core.declaration import Control, Declaration
from cabtime_core.rail.irregularities import COLUMNS as IRREGULARITIES
from cabtime_core.rail.profiles import RailProfile, WheelProfile, load_rail, load_wheel
from cabtime_core.rail.railway import Railway
from cabtime_core.rail.real_lines import railway_table, read_line
from cabtime_core.rail.track import Track
from cabtime_core.rail.train import Train
from cabtime_core.sample import Sample
from cabtime_core.tables import read_table
from cabtime_core.translations import read_translation
from cabtime_game.settings import Settings
from cabtime_levels.drivers import InputFile
from cabtime_telemetry.school.roster import read_roster
from cabtime_telemetry.studies.foreign import compare_table
from cabtime_telemetry.studies.study import LIBRARY
from cabtime_telemetry.surveys.scoring import score_table
from cabtime_telemetry.surveys.survey import load_survey


class File(NamedTuple):
    text: str
    read: Callable[[Path], object]


def glb(contents):
    listed = json.dumps({"asset": {"version": "2.0"}} | contents).encode()
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(listed), len(listed), b"JSON") + listed


def _document(model, text):
    return File(text, lambda path: LIBRARY.load(model, "machine", str(path)).model_dump())


def _built_in(what, name):
    return _document(KINDS[what], LIBRARY.find(what, name).read_text("utf-8"))


def _points(outline, form):
    return "".join(form.format(y, z) + "\n" for y, z in outline[::25] * 1000)


def _inputs(path):
    declaration = Declaration((Control("throttle", ""), Control("steer", "", -1)), (), ())
    driver = InputFile(path, declaration)
    return [driver(Sample(declaration, step, None), None) for step in (0, 1120, 1130, 2_000_000)]


def _irregularities(path):
    table = {"format": 1, "irregularities": path.name, "segments": [{"kind": "straight", "length_m": 100}]}
    return replace(LIBRARY, folder=path.parent).check(Track, table, path).irregularities.rows


def _line(path):
    return LIBRARY.check(Railway, railway_table(read_line(path)._replace(title="")), path)


def _creep(path):
    return [read_table(path, list(CREEP_COLUMNS)).numbers(name).tolist() for name in CREEP_COLUMNS]


def _answers(path):
    return [(group.lower(), scores) for _, group, scores in score_table(load_survey("sus"), path).rows]


def _comparison(path):
    return [measure.differences[0].difference for measure in compare_table(path).measures]


def _roster(path):
    return [(entry.name.lower(), entry.class_name.lower(), entry.reference) for entry in read_roster(path)]


WHEEL, RAIL = WheelProfile(shape="s1002").outline(), RailProfile(shape="60e1").outline(1 / 40)

DOCUMENTS = {
    "yard-level.toml": _document(
        KINDS["level"], (TEMPLATES / "forklift.toml").read_text("utf-8").replace("My", "Dépôt")
    ),
    "rail-level.toml": _document(KINDS["level"], (TEMPLATES / "rail.toml").read_text("utf-8").replace("Mill", "Mühl")),
    "forklift.toml": _built_in("machine", "three-wheel-20"),
    "train.toml": _built_in("machine", "leaf-wagon"),
    "track.toml": _built_in("track", "test-loop"),
    "rule-book.toml": _built_in("rule book", "harbour"),
    "rubric.toml": _built_in("rubric", "metro"),
    "survey.toml": _built_in("survey", "sus"),
    "study.toml": _built_in("study", "valve"),
    "sweep.toml": _document(KINDS["sweep"], (EXAMPLES / "wheelbase.toml").read_text("utf-8")),
    "settings.toml": _document(Settings, 'format = 1\nunits = "imperial"\n[headset]\nrender_scale = 0.8\n'),
}

FOREIGN = {
    "path.yaml": File(
        "paths:\n  - name: Süd\n    characteristic_sections:\n"
        "      - [0, 80, 0.0]\n      - {position: 400.5, speed: 60, resistance: -2.5}\n      - [900, 60, 0]\n",
        _line,
    ),
    "track.json": File(
        '{"stops": {"unit": "km", "values": [0, 0.9]},\n'
        ' "speed limits": {"units": {"position": "m", "velocity": "km/h"}, "values": [[0, 80], [400, 60]]},\n'
        ' "gradients": {"units": {"position": "m", "slope": "permil"}, "values": [[0, 0], [300, 4.5]]},\n'
        ' "curvatures": {"units": {"position": "m", "radius at start": "m", "radius at end": "m"},\n'
        '                "values": [[0, "infinity", "infinity"], [200, 600, 600]]}}\n',
        _line,
    ),
    "stock.yaml": File(
        "trains:\n  - formation: [unit, van]\nvehicles:\n"
        "  - {id: unit, vehicle_type: traction unit, power_type: electric, length: 19, mass: 84, speed_limit: 120,\n"
        "     tractive_effort: [[0, 300000], {speed: 120, force: 90}]}\n"
        "  - {id: van, vehicle_type: freight, length: 14, mass: 15, load_limit: 40.5, base_resistance: 1.4}\n",
        lambda path: LIBRARY.load(Train, "machine", str(path)).model_dump(),
    ),
}

# None of these has a comma or a point in a text.
TABLES = {
    "inputs.csv": File("time_s,throttle,steer,notes\n0,0.5,,départ\n1.125,,-0.25,\n1500,0,0,\n", _inputs),
    "sheet.csv": File(
        "model,capacity_kg,load_centre_mm,load_distance_x_mm,wheelbase_mm,service_weight_kg,travel_speed_kmh\n"
        "Ü50,5000,600,510,2000,7900,12.5\n",
        lambda path: machine_file(read_sheet(path)),
    ),
    "roster.csv": File("Name,Class,Employee ID\nJosé Müller,Früh,42\nLi Wei,Spät,1043\n", _roster),
    "answers.csv": File(
        "q1,q2,q3,q4,q5,q6,q7,q8,q9,q10,system\n4,1,5,2,4,2,5,1,1,5,é\n2,5,4,1,5,1,5,1,4,2,b\n", _answers
    ),
    "runs.csv": File("player,variant,time_s\na,x,61.5\na,y,70.125\nb,x,58\nb,y,66\nc,x,64\nc,y,69\n", _comparison),
    "irregular.csv": File(
        ",".join(IRREGULARITIES) + "\n0,0,0,0,0\n50,1.5,-0.25,1.125,0\n1000,0,0,0,0\n", _irregularities
    ),
    "creep.csv": File(",".join(CREEP_COLUMNS) + "\n4,6.125,0.001,-1.5e-4,0\n5,5,0,0,0.002\n", _creep),
    "wheel.csv": File("y_mm,z_mm\n" + _points(WHEEL, "{:.3f},{:.3f}"), lambda path: load_wheel(str(path)).points_mm),
}

PROFILES = {
    "wheel.prw": File(
        "! Rad ü\nheader.begin\ntype = 1\nheader.end\nspline.begin\nmirror.y = 1\nshift.y = 0.5\npoint.begin\n"
        + _points(WHEEL * (-1, 1), "{:.4f} {:.4f}")
        + "point.end\nspline.end\n",
        lambda path: load_wheel(str(path)).points_mm,
    ),
    "rail.ban": File(
        "ProgramVer=2.4\nSite=Süd\nXYPoints=60\n\n" + _points(RAIL, "{:.4f} {:.4f} 0.0") + "\nEnd\n",
        lambda path: load_rail(str(path)).points_mm,
    ),
}

TRANSLATIONS = {
    "de.po": File(
        'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
        '"Plural-Forms: nplurals=2; plural=(n != 1);\\n"\n\n'
        'msgid "Hit the {thing}"\nmsgstr "Gegen {thing} gestoßen"\n\n'
        'msgid "{count} fault"\nmsgid_plural "{count} faults"\n'
        'msgstr[0] "{count} Verstoß"\nmsgstr[1] "{count} Verstöße"\n',
        lambda path: read_translation(path)[0].ngettext("{count} fault", "{count} faults", 2),
    )
}

FILES = DOCUMENTS | FOREIGN | TABLES | PROFILES | TRANSLATIONS


def read(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return FILES[name].read(folder / name)
