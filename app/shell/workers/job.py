"""One computation, and how far it has come."""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

T = TypeVar("T")


@dataclass(eq=False)
class Job(Generic[T]):
    """A computation that yields ever fuller results.

    Attributes
    ----------
    produce, resume
        ``produce()`` yields the results. A job that moves to a worker, or loses its turn, starts
        again: with ``resume(latest)`` if it has that. Both must pickle with cloudpickle.
    owner
        The visitor who asked first, and whose share of the workers it uses.
    latest
        None until the first result.
    step
        What it has announced since its latest result.
    heavy, waiting
        Whether it needs a worker, and whether it has yet to get one.
    dropped
        Nobody wants it any more.
    retry
        The next request for its key starts afresh, rather than meet its ``error``.
    turns
        How many times it has been given a worker.
    """

    key: Hashable
    owner: Hashable
    produce: Callable[[], Iterator[T]]
    resume: Callable[[T], Iterator[T]] | None = None
    latest: T | None = None
    error: Exception | None = None
    step: str = ""
    heavy: bool = False
    waiting: bool = False
    dropped: bool = False
    retry: bool = False
    turns: int = 0
    created: float = field(default_factory=time.monotonic)
    began: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def remainder(self) -> Callable[[], Iterator[T]]:
        """What a worker is to call."""
        if self.resume is None or self.latest is None:
            return self.produce
        return partial(self.resume, self.latest)

    def publish(self, result: T) -> None:
        self.latest, self.step = result, ""
        if result is not None:
            self.began.set()

    def end(self) -> None:
        self.ended.set()
        self.began.set()


class PendingError(Exception):
    """A job has no result yet."""

    def __init__(self, job: Job[Any]) -> None:
        self.job = job
