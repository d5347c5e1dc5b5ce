"""The decorator for compiled code."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

import cabtime_core
from cabtime_core.folders import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])


def _sources_hash(package: Path) -> str:
    digest = hashlib.sha256((Path(cabtime_core.__file__).parent / "units.py").read_bytes())
    for path in sorted({*package.glob("*.py"), *Path(__file__).parent.glob("*.py")}):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def kernel(function: Function) -> Function:
    """Compiles on first use, and caches the machine code.

    Numba recompiles a function when its own file changes, but not when a callee's does. So the cache is named by a
    hash of every source in the kernel's folder and in this one, which is where its callees must be.
    """
    package = Path(function.__code__.co_filename).parent
    if package not in _caches:
        _caches[package] = str(cache_folder() / "kernels" / _sources_hash(package))
    users_own, numba.config.CACHE_DIR = numba.config.CACHE_DIR, _caches[package]
    try:
        return cast(Function, numba.njit(cache=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = users_own


def warm_up() -> None:
    """Does the part of Numba's start that is the same for every machine, and that the first kernel would wait for."""
    numba.core.registry.cpu_target.target_context.refresh()


_caches: dict[Path, str] = {}
