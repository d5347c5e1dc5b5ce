"""Runs each `cabtime` command of the manual, page by page, with the page's own files where it has them."""

import csv
import re
import shutil
import signal
import subprocess
import sys
from contextlib import closing

import httpx
import pytest
from openpyxl import Workbook

from tests.support.command import cabtime
from tests.support.manual import BLOCK, CABTIME, PAGES, ROOT, commands, words_of
from tests.support.served import Served
from tests.support.whole import before_a_release
from tests.support.window import Window, x_server

PLAYER, SIZE = "Trainee 1", (640, 360)

# What a reader would put for each placeholder: on any page, and on one.
FILLED = {"NAME": PLAYER, "RUN": "latest", "LEVEL": "forklift-level.toml", "CSV": "creepages.csv", "N": "1"}
FILLED |= {"PATH": "path_const.yaml", "TRAIN": "train_local.yaml", "FOLDER": "long-trains", "MACHINE": "emu"}
FILLED_ON = {
    "designer": {"FILE": "study.toml", "OUT": "study.html", "TABLE.csv": "runs.csv"},
    "forklift": {"FILE": "forklift.toml", "RIG": "tilt-table", "MACHINE": "three-wheel-20"},
    "formats": {"FILE": "rubric.toml"},
    "instructor": {"FILE": "roster.csv", "FILE.zip": "data.zip"},
    "playing": {"0..1": "0.5", "S": "2", "SECONDS": "2", "VIEW": "fork", "FILE...": "rubric.toml", "LANGUAGE": "fr"}
    | {"HTML": "run.html", "PNG": "run.png"},
    "surveys": {"FILE": "page.toml"},
    "sweeps": {"NAME": "forklift-turn"},
    "trains": {"MACHINE": "intercity"},
    "validation": {"FILE": "four_wheel.csv", "NAME": "EFG 320", "M": "twin.toml", "R": "150", "MACHINE": "intercity"},
    "wheel-and-rail": {"WHEEL": "wheel.prw", "RAIL": "rail.prr", "MACHINE": "leaf-wagon"},
}

# A page's first TOML block is saved under all these names; the others are copies of a sample.
PAGES_OWN = "page.toml", "school.toml", "duty.toml", "my-sweep.toml"
COPIES = {"route.yaml": ("path.yaml", "my-path.yaml"), "rolling-stock.yaml": ("train.yaml", "my-train.yaml")}

# These need a headset, a cluster, a second data folder, a mistake or many minutes, and other tests run them in full.
ELSEWHERE = re.compile(r"--vr|--scheduler|^station (join|sync|leave)|^restore|rack\.toml|--rubric-trial$")
ALTERNATIVES = re.compile(r"\[--vr]|\[--inputs CSV]")


def is_whole(arguments):
    """Prose also names commands without what they need."""
    if arguments == ("--help",):
        return True
    command, arguments = CABTIME, list(arguments)
    while arguments and hasattr(command, "commands"):
        if not (command := command.commands.get(arguments.pop(0))):
            return False
    try:
        command.make_context("cabtime", arguments)
    except Exception:
        return False
    return command is CABTIME or not hasattr(command, "commands")


def to_run():
    """By page. Each is run only where it first stands."""
    found, seen = {}, set()
    for page in PAGES:
        filled = FILLED | FILLED_ON.get(page.stem, {})
        for line, _ in commands(page):
            line = ALTERNATIVES.sub("", line).replace("--inputs FILE", "--inputs inputs.csv")
            arguments = tuple(filled.get(word, word) for word in words_of(line))
            if arguments not in seen and is_whole(arguments) and not ELSEWHERE.search(" ".join(arguments)):
                seen.add(arguments)
                found.setdefault(page, []).append(arguments)
    return found


def lay_out(folder, page, reference):
    shutil.copytree(ROOT / "tests/released/0.1.0/files", folder)
    shutil.copytree(reference / "long-trains", folder / "long-trains")
    for subject in ("conicity", "contact", "forklifts", "profiles", "routes"):
        shutil.copytree(reference / subject, folder, dirs_exist_ok=True)
    for sample, names in COPIES.items():
        for name in names:
            shutil.copy(folder / sample, folder / name)
    (folder / "runs.csv").write_text("player,variant,time_s\na,x,61\na,y,70\nb,x,58\nb,y,66\n")
    blocks = dict(reversed(BLOCK.findall(page.read_text("utf-8"))))
    for name in PAGES_OWN:
        (folder / name).write_text(blocks.get("toml", ""))
    (folder / "trucks.csv").write_text(blocks.get("csv", ""))
    book = Workbook()
    for row in csv.reader((folder / "datasheet.csv").read_text().splitlines()):
        book.active.append(row)
    book.save(folder / "trucks.xlsx")


def opens_and_closes(arguments, folder):
    """As far as the menu, a level's choices, its briefing with the machine ready, or the replay."""
    with x_server(SIZE) as display, Window(display, folder, *arguments, cwd=folder) as window:
        seen = window.until(lambda seen: seen["panel"] not in (None, "briefing", "waiting") or "time_s" in seen)
        assert seen["panel"] != "notice", seen["texts"]
        window.process.terminate()
        assert window.process.wait() == 0


def serves(arguments):
    command = [sys.executable, "-m", "cabtime", *arguments, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = re.search(r"http://[^:]+(\S+)", server.stdout.readline())[1]
            assert httpx.get(f"http://127.0.0.1{page}", follow_redirects=True).status_code == 200
        finally:
            server.send_signal(signal.SIGTERM)


@before_a_release
@pytest.mark.slow
@pytest.mark.parametrize(("page", "lines"), to_run().items(), ids=lambda value: getattr(value, "stem", ""))
def test_each_command_does_its_job(page, lines, reference, home, tmp_path, monkeypatch):
    lay_out(folder := tmp_path / "work", page, reference)
    monkeypatch.chdir(folder)
    cabtime("run", "yard", "--seconds", 2, "--player", PLAYER)
    (home / "settings.toml").write_text(f"window_px = {list(SIZE)}\n")
    for arguments in lines:
        print("$ cabtime", *arguments)
        if not arguments or arguments[0] in ("play", "replay"):
            opens_and_closes(arguments, folder)
        elif arguments[0] == "serve":
            serves(arguments)
        elif arguments[:2] == ("survey", "link"):
            with closing(Served(home)) as server:
                assert f":{server.port}/" in cabtime(*arguments, apart=True).stdout
        else:
            typed = "y\n" if "erase" in arguments else "a long password\n"
            print(cabtime(*arguments, apart=True, typed=typed).stdout)
