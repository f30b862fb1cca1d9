"""The latest factorisations and labellings, kept so that a slider or a click answers at once."""

import weakref
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from ..cache import SizedCache
from ..graph import Graph

T = TypeVar("T")
Entries = dict[Hashable, object]

_kept = SizedCache(megabytes=384)
_gathering = ContextVar[tuple[Graph, Entries] | None]("gathering", default=None)


def cached(graph: Graph, key: Hashable, compute: Callable[[], T]) -> T:
    """``compute()``, or its earlier result for this graph and key. Callers must not change it."""
    value = _kept.get_or_compute((weakref.ref(graph), key), compute)
    if (gathering := _gathering.get()) and gathering[0] is graph:
        gathering[1][key] = value
    return value


@contextmanager
def gather(graph: Graph) -> Iterator[Entries]:
    """Collects the results for ``graph`` that this block uses, for another process to restore."""
    entries: Entries = {}
    token = _gathering.set((graph, entries))
    try:
        yield entries
    finally:
        _gathering.reset(token)


def restore(graph: Graph, entries: Entries) -> None:
    for key, value in entries.items():
        cached(graph, key, lambda value=value: value)
