"""A least-recently-used cache that is bounded in bytes."""

import sys
import threading
from collections.abc import Callable, Hashable, Mapping
from functools import partial
from types import FunctionType, MethodType, ModuleType
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from cachetools import LRUCache

from .methods import Method
from .parameters import Parameter

T = TypeVar("T")
_ABSENT = object()
#: These live as long as the program does, whatever is cached.
_LASTING = (type, ModuleType, Method, Parameter)
_FLAT = (str, int, float, bytes, type(None))


def size_of(value: object, seen: set[int] | None = None) -> int:
    """About how many bytes ``value`` keeps alive, through containers, attributes and closures."""
    if isinstance(value, _FLAT):
        return sys.getsizeof(value)
    seen = set() if seen is None else seen
    if id(value) in seen or isinstance(value, _LASTING):
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return size_of(value.base, seen) if isinstance(value.base, np.ndarray) else value.nbytes
    if isinstance(value, FunctionType):
        parts = [cell.cell_contents for cell in value.__closure__ or ()]
    elif isinstance(value, MethodType):
        parts = [value.__self__]
    elif isinstance(value, partial):
        parts = [value.func, value.args, value.keywords]
    elif isinstance(value, Mapping):
        parts = list(value.values())
    elif isinstance(value, list | tuple):
        if len(value) > 100 and isinstance(value[0], str | float | int):
            return len(value) * (sys.getsizeof(value[0]) + 8)
        parts = value
    else:
        parts = list(getattr(value, "__dict__", {}).values())
    return sys.getsizeof(value) + sum(size_of(part, seen) for part in parts)


class SizedCache:
    """Results by key, shared between threads. The least recently used go past ``megabytes``."""

    def __init__(self, megabytes: float) -> None:
        self._cache: LRUCache[Hashable, tuple[Any, int]] = LRUCache(
            megabytes * 2**20, getsizeof=lambda entry: entry[1]
        )
        self._lock = threading.Lock()
        self._turns: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()

    def get(self, key: Hashable, default: object = None) -> Any:
        """The value kept under ``key``, or ``default``."""
        with self._lock:
            return self._cache.get(key, (default, 0))[0]

    def put(self, key: Hashable, value: object) -> None:
        """Keep ``value``. One larger than the whole budget displaces everything else."""
        # A key can hold a whole upload, through its dataset.
        size = min(size_of((key, value)), int(self._cache.maxsize))
        with self._lock:
            self._cache[key] = (value, size)

    def get_or_compute(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The value kept under ``key``. If there is none, one caller computes it for all."""
        with self._lock:
            turn = self._turns.setdefault(key, threading.RLock())
        with turn:
            value = self.get(key, _ABSENT)
            if value is _ABSENT:
                value = compute()
                self.put(key, value)
            return value
