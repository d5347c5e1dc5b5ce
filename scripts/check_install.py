"""Installs Cabtime as its users do, and plays both machines there. It prints each step and keeps the pictures.

    .venv/bin/python scripts/check_install.py FOLDER [wheel] [git] [launcher]

FOLDER is new, and outside the checkout. What is installed is the last commit, and it is made read-only. Started by
root, it plays as `nobody`, who must be able to reach FOLDER.
It needs Debian's python3-venv, xvfb, xdotool and unzip.
"""

import csv
import json
import os
import re
import signal
import subprocess
import sys
import tarfile
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
from PIL import Image, ImageGrab, ImageStat

from tests.support.window import wait_for, x_server

ROOT = Path(__file__).resolve().parents[1]
PYTHON = "/usr/bin/python3.11"
# The keys that get each level's machine ready to move.
LEVELS = {"yard": ("space", "f"), "first-stop": ("f",)}
WINDOW = 1280, 720
ORDINARY = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def writable(folder):
    folder.mkdir(exist_ok=True)
    folder.chmod(0o777)
    return folder


class User:
    """Works in a read-only folder, with no variables but the given ones and those that pip and conda need."""

    def __init__(self, program, folder, **variables):
        self.program, self.out = program, writable(folder / "out")
        kept = {name: value for name, value in os.environ.items() if re.search("(?i)proxy|cert|^pip_|^conda_", name)}
        self.variables = kept | {"PATH": "/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8"} | variables

    @contextmanager
    def starts(self, *arguments, **variables) -> Iterator[subprocess.Popen]:
        print("  cabtime", *arguments, flush=True)
        options = {"env": self.variables | variables, "cwd": self.program.parent, "start_new_session": True} | ORDINARY
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([self.program, *arguments], **options, **pipes) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGINT)

    def types(self, *arguments, status=0):
        with self.starts(*arguments) as process:
            printed = process.communicate()[0]
        assert process.returncode == status, process.returncode
        return json.loads(printed) if "--json" in arguments else printed


def from_wheel(source, folder):
    """With a home folder, and the newest dependencies. The sdist must give the same wheel, byte for byte."""
    build = sys.executable, "-m", "hatchling", "build", "--directory"
    call(*build, folder / "dist", cwd=source)
    with tarfile.open(next(folder.glob("dist/*.tar.gz"))) as sdist:
        sdist.extractall(folder / "sdist", filter="data")
    call(*build, folder / "again", "--target", "wheel", cwd=next(folder.glob("sdist/*")))
    (wheel,) = folder.glob("dist/*.whl")
    assert wheel.read_bytes() == (folder / "again" / wheel.name).read_bytes()
    print(f"  {wheel.name}, {wheel.stat().st_size / 1e6:.1f} MB, and the same from the sdist")
    return User(pip_install(folder, wheel), folder, HOME=str(writable(folder / "Zoë's home")))


def from_git(source, folder):
    """With the oldest dependencies allowed. A home that is absent or read-only needs a data folder to be named."""
    dependencies = tomllib.loads((source / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    oldest = [line.replace(">=", "==") for line in dependencies if "pybullet" not in line]  # Its 3.2.5 is conda's.
    user = User(pip_install(folder, f"git+{source.as_uri()}", *oldest), folder)
    for home in (folder, "/nonexistent"):
        user.variables["HOME"] = str(home)
        user.types("runs", status=1)
    user.variables["CABTIME_HOME"] = str(writable(folder / "data"))
    return user


def from_launcher(source, folder):
    """The launcher for macOS, from a ZIP such as GitHub makes."""
    call("git", "archive", "--output", folder / "cabtime.zip", "HEAD", cwd=source)
    call("unzip", "-q", folder / "cabtime.zip", "-d", unpacked := folder / "Zoë's games (1)")
    call("chmod", "-R", "a+rX,a-w", unpacked)
    return User(unpacked / "Cabtime.command", folder, HOME=str(writable(folder / "Zoë home")))


def pip_install(folder, *wanted):
    call(PYTHON, "-m", "venv", venv := folder / "venv")
    call(venv / "bin" / "pip", "install", "--quiet", "--quiet", *wanted, cwd=folder)
    call("chmod", "-R", "a+rX,a-w", venv)
    return venv / "bin" / "cabtime"


def play(user):
    print("   ", user.types("doctor", "--json"))
    for level in LEVELS:
        run = user.types("run", level, "--seconds", "10", "--json")
        assert run["sim_seconds"] == 10 and user.types("verify", "latest", "--json")["matches"]
        print("    state hash", run["state_hash"])
        user.types("report", "latest", "-o", report := user.out / f"{level}.html")
        assert "<svg" in report.read_text("utf-8")
        user.types("shot", level, "--view", "chase", "--quality", "low", "-o", shot := user.out / f"{level}.png")
        assert min(ImageStat.Stat(Image.open(shot)).stddev) > 10
        in_the_window(user, level)
    on_the_web(user)


def in_the_window(user, level):
    """Presses Return at the briefing until the run's log grows, and then drives off."""
    data = Path(user.variables.get("CABTIME_HOME") or Path(user.variables["HOME"], ".local/share/cabtime"))
    sizes = set()
    with x_server(WINDOW) as display, user.starts("play", level, "--player", "Zoë", DISPLAY=display) as game:

        def driving(*keys, until):
            assert game.poll() is None, "the game ended"
            call("xdotool", "mousemove", "9", "9", *keys, env=os.environ | {"DISPLAY": display})
            time.sleep(1)
            sizes.update(log.stat().st_size for log in data.glob("runs/*.arrows"))
            return len(sizes) >= until

        wait_for(lambda: driving("key", "Return", until=3))
        driving("key", *LEVELS[level], until=0)
        wait_for(lambda: driving("keydown", "w", until=20))
        ImageGrab.grab(xdisplay=display).save(user.out / f"{level}-window.png")
    latest = user.types("runs", "--json")[0]
    assert (latest["level"], latest["player"]) == (level, "Zoë"), latest
    user.types("export", "latest", "--format", "csv", "-o", samples := user.out / f"{level}.csv")
    assert max(float(row["speed_m_s"]) for row in csv.DictReader(samples.read_text("utf-8-sig").splitlines())) > 0.3


def on_the_web(user):
    """Sets the server up, and opens each page of its menu with all that the page loads."""
    with user.starts("serve", "--port", "0") as server:
        first = re.search(r"http\S+", server.stdout.readline())[0]
        with httpx.Client(base_url=first.partition("/setup")[0], follow_redirects=True, trust_env=False) as browser:
            browser.timeout = 60
            form = dict(re.findall(r'name="(csrf|code)" value="([^"]+)"', browser.get(first).text))
            password = "mind the tail swing"
            home = browser.post("/setup", data=form | {"name": "Instructor", "password": password, "again": password})
            assert "<nav" in home.raise_for_status().text
            links = set(re.findall(r'(?:href|src)="(/[^"#]*)"', home.text))
            texts = "".join(browser.get(link).raise_for_status().text for link in links)
            loaded = set(re.findall(r"/static/[\w./-]+", texts)) - links
            for link in loaded:
                browser.get(link).raise_for_status()
            print(f"    {len(links | loaded)} pages and files")


ROUTES = {"wheel": from_wheel, "git": from_git, "launcher": from_launcher}

if __name__ == "__main__":
    (top := Path(sys.argv[1]).resolve()).mkdir()
    call("git", "clone", "--quiet", ROOT, top / "source")
    for route in sys.argv[2:] or ROUTES:
        print(f"{route}:", flush=True)
        (top / route).mkdir()
        play(ROUTES[route](top / "source", top / route))
    print(f"All passed. Look at the pictures in {top}/*/out.")
