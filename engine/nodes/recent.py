"""The latest factorisations and labellings, kept so that a slider or a click answers at once."""

import weakref
from collections.abc import Callable, Hashable
from typing import TypeVar

from ..cache import SizedCache
from ..graph import Graph

T = TypeVar("T")

_kept = SizedCache(megabytes=384)


def cached(graph: Graph, key: Hashable, compute: Callable[[], T]) -> T:
    """``compute()``, or its earlier result for this graph and key. Callers must not change it."""
    return _kept.get_or_compute((weakref.ref(graph), key), compute)
