"""How inner loops are compiled: cached on disk, free of the GIL, and announced the first time."""

import logging
from collections.abc import Callable
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

_Function = TypeVar("_Function", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True}
# A kernel is compiled again for each type of integer, and each constant, that it is passed.
# Passing them through this gives it one.
as_int = cast(Callable[[Any], int], np.int64)


def kernel(function: _Function) -> _Function:
    """Compile a function. Without fast-math, its floats are the same on every processor."""
    return cast(_Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))


def inner_kernel(function: _Function) -> _Function:
    """Compile a function that only kernels call, and that allocates nothing.

    It needs no Python wrapper, which halves compiling, and counts no references to its arrays.
    """
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "_nrt": False}
    return cast(_Function, numba.njit(**options)(function))


@cache
def announce() -> None:
    logging.getLogger("phrasemill").info("Compiling for this machine; later runs skip this.")


class _NotCompiledError(Exception):
    pass


_forbidden = ContextVar("compiling is forbidden", default=False)


def is_compiled(call: Callable[[], object]) -> bool:
    """Whether the kernels that a call needs are in the cache. It stops at the first that isn't."""
    token = _forbidden.set(True)
    try:
        call()
    except _NotCompiledError:
        return False
    finally:
        _forbidden.reset(token)
    return True


class _Compiling(event.Listener):
    def on_start(self, event: Any) -> None:
        if _forbidden.get():
            raise _NotCompiledError
        # A program's own kernels are none of our business.
        if event.data["dispatcher"].py_func.__module__.startswith("phrasemill."):
            announce()

    def on_end(self, event: object) -> None:
        pass


event.register("numba:compile", _Compiling())
