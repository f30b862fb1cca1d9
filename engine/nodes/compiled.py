"""How the hot loops are compiled, and a clock that leaves the compiling out."""

import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])


# Counting references to a dozen arrays on every call costs more than a round's arithmetic, so
# kernels run without Numba's allocator and are handed their room to work in.
OPTIONS: Any = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile ``function`` on first use, keep it on disk, and run it without the GIL."""
    return cast(F, njit(cache=True, nogil=True, **OPTIONS)(function))


def inner(function: F) -> F:
    """A part of kernels: compiled into them, and plain Python elsewhere, which compiles less."""
    return cast(F, register_jitable(**OPTIONS)(function))


def allocating_kernel(function: F) -> F:
    """A :func:`kernel` that may build lists and arrays."""
    return cast(F, njit(cache=True, nogil=True)(function))


class _Clock(threading.local, event.Listener):
    """Seconds of this thread's work: Numba's are left out, and reused work is counted in."""

    offset = 0.0
    depth = 0

    def __call__(self) -> float:
        return time.perf_counter() + self.offset

    def on_start(self, event: Any) -> None:
        self.depth += 1
        if self.depth == 1:
            self.offset += time.perf_counter()

    def on_end(self, event: Any) -> None:
        self.depth -= 1
        if self.depth == 0:
            self.offset -= time.perf_counter()


clock = _Clock()
# Numba holds this lock both to compile and to load from its cache.
event.register("numba:compiler_lock", clock)
