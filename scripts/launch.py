"""What the launchers share. Run in their conda-forge environment, it installs this Cabtime there and starts it.

conda-forge gives Python and PyBullet, which has no wheels for Windows or macOS. All else comes from pip, as pinned.
"""

import hashlib
import os
import signal
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LOCK, PROJECT = ROOT / "requirements" / "play.txt", ROOT / "pyproject.toml"

PREFIX = Path(sys.prefix)
STAMP = PREFIX / "cabtime.installed"


def fingerprint() -> str:
    """It changes with any file that is installed."""
    packages = tomllib.loads(PROJECT.read_text("utf-8"))["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    digest = hashlib.sha256(LOCK.read_bytes() + PROJECT.read_bytes())
    for path in sorted(path for package in packages for path in (ROOT / package).rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


def variables() -> dict[str, str]:
    """As if the environment were activated, and with no other Python's packages in reach."""
    kept = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
    programs = [PREFIX, PREFIX / "Library" / "bin"] if sys.platform == "win32" else [PREFIX / "bin"]
    path = os.pathsep.join([*map(str, programs), kept.get("PATH", os.defpath)])
    return kept | {"PATH": path, "PYTHONNOUSERSITE": "1", "PYTHONSAFEPATH": "1"}


def python(*arguments: str | Path, stdout: int | None = None) -> int:
    return subprocess.call([sys.executable, *arguments], env=variables(), stdout=stdout)


def install() -> bool:
    """A copy, not a link to the checkout: on Windows, Python 3.11 misreads a link whose path has an accent."""
    STAMP.unlink(missing_ok=True)
    pins = [line for line in LOCK.read_text("utf-8").splitlines() if not line.startswith("pybullet==")]
    (from_pip := PREFIX / "pip.txt").write_text("\n".join(pins), "utf-8")
    pip = "-m", "pip", "install", "--no-deps", "--disable-pip-version-check", "--no-warn-script-location"
    steps = ("--only-binary", ":all:", "--requirement", from_pip), ("--force-reinstall", ROOT)
    return all(python(*pip, *step, stdout=sys.stderr.fileno()) == 0 for step in steps)


def main() -> int | str:
    wanted = fingerprint()
    if not STAMP.exists() or STAMP.read_text("utf-8") != wanted:
        if not install():
            return f"\nCabtime could not be installed. Check the network, and start again; or first delete {PREFIX}."
        STAMP.write_text(wanted, "utf-8")
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the game too, which ends in order.
    return python("-m", "cabtime", *sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
