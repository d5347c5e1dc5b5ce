"""What we ship. scripts/check_install.py installs it for real, which takes too long for every run."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from numba.core.caching import UserProvidedCacheLocator
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PIL import Image, ImageStat

from cabtime_core.folders import cache_folder

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PACKAGES = [ROOT / package for package in PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]
DEPENDENCIES = [Requirement(line) for line in PROJECT["project"]["dependencies"]]

# Our source imports neither: FastAPI reads forms with the one, and PySDL2 finds SDL in the other.
USED_BY_OTHERS = {"python-multipart", "pysdl2-dll"}

RESERVED_ON_WINDOWS = re.compile(r'(?i)(^|/)(con|prn|aux|nul|com\d|lpt\d)(\.|/|$)|[<>:"\\|?*]|[. ](/|$)')
LONGEST_PATH = 110  # Windows allows 259 characters, with the folder that the user has unpacked the ZIP in.


@pytest.fixture(scope="module")
def tracked():
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, text=True)
    if not listed.stdout:
        pytest.skip("this is not a git checkout")
    return [ROOT / name for name in listed.stdout.split("\0") if (ROOT / name).is_file()]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    (path,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path_factory.mktemp("wheel")), versions=["standard"])
    with zipfile.ZipFile(path) as archive:
        yield archive


def test_the_wheel_holds_every_file_of_the_packages_and_the_licence(wheel, tracked):
    ours = {path.relative_to(top.parent).as_posix() for top in PACKAGES for path in tracked if top in path.parents}
    assert any(name.endswith(".glb") for name in ours)
    assert ours - set(wheel.namelist()) == set()
    assert any(name.endswith(".dist-info/licenses/LICENSE") for name in wheel.namelist())


def test_every_file_has_a_name_that_windows_and_macos_can_hold(tracked):
    names = [path.relative_to(ROOT).as_posix() for path in tracked]
    assert [name for name in names if RESERVED_ON_WINDOWS.search(name) or len(name) > LONGEST_PATH] == []
    assert len({name.lower() for name in names}) == len(names)


@pytest.mark.slow
def test_the_dependencies_are_what_the_source_imports():
    modules = set()
    for path in (path for package in PACKAGES for path in package.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            modules |= {alias.name for alias in node.names} if isinstance(node, ast.Import) else set()
            modules |= {node.module} if isinstance(node, ast.ImportFrom) else set()
    tops = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - {top.name for top in PACKAGES}
    providers = packages_distributions()
    imported = {canonicalize_name(providers[top][0]) for top in tops}
    extras = PROJECT["project"]["optional-dependencies"]
    optional = {Requirement(line).name for extra in ("cluster", "postgres") for line in extras[extra]}
    assert imported - optional == {dependency.name for dependency in DEPENDENCIES} - USED_BY_OTHERS


@pytest.mark.parametrize("lock", ["play.txt", "test.txt"])
def test_each_dependency_has_a_lower_bound_and_is_pinned_above_it(lock):
    pins = re.findall(r"^(\S+)==(\S+)", (ROOT / "requirements" / lock).read_text("utf-8"), re.MULTILINE)
    for dependency in DEPENDENCIES:
        assert ">=" in str(dependency.specifier), dependency
        versions = [version for name, version in pins if name == dependency.name]
        assert versions and all(version in dependency.specifier for version in versions), f"{dependency}: scripts/lock"


def lend_compiled_kernels(site, cache):
    """This only saves a minute of compiling. Numba knows a kernel by its file's folder, size and time."""
    subfolder = UserProvidedCacheLocator.get_suitable_cache_subpath
    for source in (ROOT / "sim").rglob("*.py"):
        if (copy := site / source.relative_to(ROOT / "sim")).exists():
            shutil.copystat(source, copy)
        for compiled in cache_folder().glob(f"kernels/*/{subfolder(source)}") if source.stem == "__init__" else ():
            shutil.copytree(compiled, cache / compiled.parent.relative_to(cache_folder()) / subfolder(copy))


@pytest.fixture(scope="module")
def site(wheel, tmp_path_factory):
    wheel.extractall(site := tmp_path_factory.mktemp("unpacked") / "Zoë's site")
    lend_compiled_kernels(site, site.parent / "cabtime")
    return site


@pytest.mark.slow
@pytest.mark.parametrize("level", ["yard", "first-stop"])
def test_the_unpacked_wheel_alone_drives_and_draws(site, tmp_path, level):
    # Python's -S leaves out the link to the checkout.
    paths = os.pathsep.join([str(site), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
    environment = os.environ | {"PYTHONPATH": paths, "XDG_CACHE_HOME": str(site.parent)}

    def cabtime(*arguments):
        command = [sys.executable, "-S", "-m", "cabtime", *arguments]
        done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert all(Path(listed["path"]).is_relative_to(site) for listed in json.loads(cabtime("levels", "--json")))
    assert json.loads(cabtime("run", level, "--seconds", "1", "--json"))["sim_seconds"] == pytest.approx(1)
    cabtime("shot", level, "--view", "chase", "--quality", "low", "--size", "320", "180", "-o", "shot.png")
    assert min(ImageStat.Stat(Image.open(tmp_path / "shot.png")).stddev) > 10
