"""What kernels are built from: subroutines, and arrays of records."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

Record: TypeAlias = Any
Records: TypeAlias = NDArray[Any]

REAL, WHOLE, VECTOR, QUATERNION = "f8", "i8", "3f8", "4f8"


def subroutine(function: Function) -> Function:
    """Compiled into the kernels that call it, and plain Python for any other caller.

    That compiles faster than a kernel of its own, and lets set-up and rigs use the very code that the game runs.
    """
    return cast(Function, register_jitable(error_model="numpy", no_cfunc_wrapper=True, _nrt=False)(function))


def record(reals: str = "", /, **fields: Any) -> np.dtype[Any]:
    """Fields that are plain reals may be listed first, with spaces between their names."""
    fields = dict.fromkeys(reals.split(), REAL) | fields
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def records(kind: np.dtype[Any], rows: list[dict[str, Any]]) -> Records:
    """Fields that a row does not name are zero."""
    array = np.zeros(len(rows), kind)
    for index, row in enumerate(rows):
        for name, value in row.items():
            array[name][index] = value
    return array


def compile_for(kernel: Any, *arguments: Any) -> Callable[..., Any]:
    """Compiles a kernel, or loads it from the cache, without running it.

    What it returns is quicker to call than the kernel, as it takes on trust that its arguments are of these types.
    """
    return kernel.compile(tuple(numba.typeof(argument) for argument in arguments))
