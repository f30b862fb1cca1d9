"""The latest factorisations and labellings, kept so that a slider or a click answers at once."""

import threading
import weakref
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache
from scipy import sparse

from ..graph import Graph
from .compiled import clock

T = TypeVar("T")


def _bytes(value: object) -> int:
    if isinstance(value, sparse.csr_array):
        value = (value.data, value.indices, value.indptr)
    if isinstance(value, tuple | list):
        return sum(_bytes(part) for part in value)
    return 256 + (value.nbytes if isinstance(value, np.ndarray) else 0)


_kept: LRUCache[Hashable, tuple[Any, float]] = LRUCache(384 * 2**20, getsizeof=_bytes)
_lock = threading.Lock()


def recall(graph: Graph, key: Hashable, compute: Callable[[], T]) -> T:
    """``compute()``, or its earlier result for this graph and key. Callers must not change it.

    A kept result advances the clock by what it cost, so a run's seconds do not depend on luck.
    """
    key = (weakref.ref(graph), key)
    with _lock:
        entry = _kept.get(key)
    if entry is not None:
        clock.offset += entry[1]
        return entry[0]
    started = clock()
    value = compute()
    with _lock, suppress(ValueError):  # The cache refuses what exceeds its whole budget.
        _kept[key] = (value, clock() - started)
    return value
