"""The launchers' own parts, with stand-ins for micromamba, its download and Python. docs/install.md has the rest."""

import hashlib
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from scripts import launch

ROOT = Path(__file__).parents[2]

# It notes how it was called, and makes an environment whose Python prints its own arguments.
MICROMAMBA = r"""#!/bin/sh
echo "$*" >>"$HOME/created"
mkdir -p "$4/bin"
[ ! -e "$HOME/offline" ] || exit 1
printf '#!/bin/sh\nprintf "%%s\\n" "$@"\nexit ${STATUS:-0}\n' >"$4/bin/python"
chmod +x "$4/bin/python"
"""


class Computer:
    """It has no conda, and has Cabtime's ZIP unpacked. micromamba's releases are a folder."""

    def __init__(self, home):
        self.home, self.folder, self.programs = home, home / "Zoë's games (1)", home / "bin"
        shutil.copytree(ROOT / "requirements", self.folder / "requirements")
        self.programs.mkdir()
        for name in ("cat", "chmod", "cmp", "curl", "dirname", "grep", "mkdir", "rm", "sha256sum"):
            (self.programs / name).symlink_to(shutil.which(name))
        self.give("uname", "#!/bin/sh\necho Darwin arm64\n")
        self.release = home / "micromamba-osx-arm64"
        self.release.write_text(MICROMAMBA)
        script = re.sub(r"https://\S+", home.as_uri(), (ROOT / "Cabtime.command").read_text())
        script = re.sub(r"(?<=osx-arm64 sum=)\w{64}", hashlib.sha256(MICROMAMBA.encode()).hexdigest(), script)
        (self.folder / "Cabtime.command").write_text(script)

    def give(self, name, script):
        (self.programs / name).write_text(script)
        (self.programs / name).chmod(0o755)

    def start(self, *arguments, **variables):
        environment = {"HOME": str(self.home), "PATH": str(self.programs), **variables}
        command = ["/bin/sh", self.folder / "Cabtime.command", *arguments]
        return subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    @property
    def creations(self):
        return (self.home / "created").read_text().splitlines() if (self.home / "created").exists() else []


@pytest.fixture
def computer(tmp_path):
    return Computer(tmp_path)


def test_it_fetches_micromamba_builds_once_and_passes_arguments_and_status_on(computer):
    done = computer.start("play", "my level.toml")
    assert done.stdout.splitlines() == ["-I", str(computer.folder / "scripts" / "launch.py"), "play", "my level.toml"]
    assert (done.returncode, computer.start(STATUS="2").returncode) == (0, 2)
    (creation,) = computer.creations
    assert "--override-channels --channel conda-forge" in creation


def test_it_builds_again_when_other_packages_are_wanted(computer):
    computer.start()
    (computer.folder / "requirements" / "conda.txt").write_text("python=3.12\n")
    assert (computer.start().returncode, len(computer.creations)) == (0, 2)


def test_a_download_with_the_wrong_checksum_is_never_run(computer):
    computer.release.write_text(MICROMAMBA + "\n")
    for done in (computer.start(), computer.start()):
        assert (done.returncode, computer.creations) == (1, [])
        assert "wrong checksum" in done.stderr


def test_a_conda_that_is_there_is_used_and_nothing_is_fetched(computer):
    computer.release.unlink()
    assert "could not be fetched" in computer.start().stderr
    computer.give("conda", MICROMAMBA)
    assert (computer.start().returncode, len(computer.creations)) == (0, 1)


def test_a_build_that_failed_is_explained_and_done_again(computer):
    (offline := computer.home / "offline").touch()
    assert "Check the network" in computer.start().stderr
    offline.unlink()
    assert (computer.start().returncode, len(computer.creations)) == (0, 2)


def test_pip_runs_once_for_each_state_of_the_source_and_leaves_pybullet_to_conda(tmp_path, monkeypatch):
    calls, statuses = [], iter([1, 0, 0, 0, 0, 0, 0, 0])
    monkeypatch.setattr(launch, "python", lambda *words, **_: calls.append(words[1]) or next(statuses))
    monkeypatch.setattr(launch.signal, "signal", lambda *_: None)
    for name, path in {"ROOT": tmp_path, "PREFIX": tmp_path, "STAMP": tmp_path / "stamp"}.items():
        monkeypatch.setattr(launch, name, path)
    (tmp_path / "cabtime").mkdir()
    assert "could not be installed" in launch.main()
    assert launch.main() == launch.main() == 0
    (tmp_path / "cabtime" / "new.py").touch()
    assert launch.main() == 0
    assert calls == ["pip", "pip", "pip", "cabtime", "cabtime", "pip", "pip", "cabtime"]
    pins = (tmp_path / "pip.txt").read_text()
    assert "panda3d==" in pins and "pybullet" not in pins


def test_the_batch_files_are_ascii_with_crlf_and_pin_the_same_micromamba():
    for name in ("Cabtime.bat", "Cabtime-headset.bat"):
        text = (ROOT / name).read_bytes()
        assert text.isascii() and text.count(b"\n") == text.count(b"\r\n"), name
    scripts = [(ROOT / name).read_text() for name in ("Cabtime.bat", "Cabtime.command")]
    assert len({re.search(r"https://\S+/download/[\d.-]+", script)[0] for script in scripts}) == 1
