"""How kernels are compiled, and the three machine instructions that they need."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Final, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from bot.cpu.expert.kernel_files import sources

Ints = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Bytes = NDArray[np.uint8]
_Function = TypeVar("_Function", bound=Callable[..., Any])

_cached: list[tuple[str, Any]] = []


@cache
def _stamp(folder: Path) -> int:
    """Numba's cache notices a change to a kernel's own file, but not to the files that it calls into."""
    return zlib.crc32(b"".join(path.read_bytes() for path in sources(folder)))


def kernel(function: _Function) -> _Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk where that can be."""
    function.__qualname__ += f"_{_stamp(Path(function.__code__.co_filename).parent):x}"
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # no cache folder is writable
        return cast("_Function", numba.njit(**options)(function))
    _cached.append((function.__qualname__, compiled))
    return cast("_Function", compiled)


def cache_files() -> list[str]:
    """The files in which Numba keeps the kernels that have been imported."""
    return [str(file) for name, one in _cached for file in Path(one.stats.cache_path).glob(f"*.{name}-*.nb[ic]")]


# The next two compile a function that only kernels call. Calling it from Python would crash the process.
_INTERNAL: Final = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def inner(function: _Function) -> _Function:
    """For a small function: its machine code is copied into each caller."""
    return cast("_Function", numba.njit(forceinline=True, **_INTERNAL)(function))


def called(function: _Function) -> _Function:
    """For a large or seldom used function: its callers share one copy."""
    return cast("_Function", numba.njit(**_INTERNAL)(function))


def _count(_context: Any, _bits: Any) -> Any:
    return numba.int64(numba.int64), lambda _c, builder, _s, args: builder.ctpop(args[0])


def _lowest(_context: Any, _bits: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(numba.boolean, True))

    return numba.int64(numba.int64), generate


def _highest(_context: Any, _bits: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        zeros = builder.ctlz(args[0], context.get_constant(numba.boolean, True))
        return builder.sub(context.get_constant(numba.int64, 63), zeros)

    return numba.int64(numba.int64), generate


def _plain(_context: Any, _number: Any) -> Any:
    return numba.int64(numba.int64), lambda _c, _b, _s, args: args[0]


#: A constant as an ordinary integer. Numba would compile a kernel once more for each literal passed to it.
variable: Callable[[int], int] = intrinsic(_plain)
#: How many bits are set.
count: Callable[[int], int] = intrinsic(_count)
#: The index of the lowest set bit.
lowest: Callable[[int], int] = intrinsic(_lowest)
#: The index of the highest set bit.
highest: Callable[[int], int] = intrinsic(_highest)
