"""How the hot loops are compiled, and a clock that leaves the compiling out."""

import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import njit, types
from numba.core import cgutils, event
from numba.extending import intrinsic, register_jitable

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


@intrinsic
def _prefetch(typing: Any, array: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, arguments[0])
        index = context.cast(builder, arguments[1], row, types.intp)
        offset = builder.mul(index, builder.extract_value(view.strides, 0))
        address = cgutils.pointer_add(builder, view.data, offset, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        # To be read, kept in every level of cache, as data.
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])
        return context.get_dummy_value()

    return types.void(array, row), emit


prefetch: Any = _prefetch
"""In a kernel, ``prefetch(array, row)`` asks the processor to start loading that row."""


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
