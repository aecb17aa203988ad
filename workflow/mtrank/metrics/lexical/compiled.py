"""How kernels are compiled: on first use, kept on disk, and free to run in several threads."""

from collections.abc import Callable
from functools import partial
from typing import Any, ParamSpec, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

P = ParamSpec("P")
R = TypeVar("R")

_compile: Any = partial(numba.njit, nogil=True, error_model="numpy")


def allocating_kernel(function: Callable[P, R]) -> Callable[P, R]:
    return cast(Callable[P, R], _compile(cache=True)(function))


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a function that makes no arrays: it needs no runtime, and loads ten times as fast."""
    dispatcher = _compile(_nrt=False)(function)
    dispatcher._cache = _BareCache(function)  # type: ignore[no-untyped-call]
    return cast(Callable[P, R], dispatcher)


class _BareCache(FunctionCache):
    """Loads a kernel without setting up the compiler, which takes longer than scoring a file.

    No option turns that off, so pyproject.toml admits no version newer than this was tested on.
    """

    def load_overload(self: Any, sig: object, target_context: object) -> object:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)
        return None
