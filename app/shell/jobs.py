"""Background work, shared between visitors and dropped when nobody is waiting for it."""

import threading
import time
from collections.abc import Callable, Generator, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, TypeVar

from joblib import cpu_count

from ...engine.cache import SizedCache

T = TypeVar("T")

#: A visitor's own workers. A step cannot be interrupted, so these bound what one can tie up.
_WORKERS = 4
#: A job that has run for this many seconds moves to the slow lane.
_QUICK_SECONDS = 0.5


class Job(Generic[T]):
    """A computation that yields ever fuller results. ``latest`` is None until the first."""

    def __init__(self, key: Hashable) -> None:
        self.key = key
        self.latest: T | None = None
        self.error: Exception | None = None
        self.error_shown = False
        self.began = threading.Event()
        self.ended = threading.Event()

    def end(self) -> None:
        self.ended.set()
        self.began.set()


class Jobs:
    """Runs each distinct job once, however many visitors ask for it.

    A visitor has named slots, and each slot holds one job. A job starts on its visitor's
    own workers. Long jobs then take turns, a step at a time, on all cores but one, so that a
    slider move never queues behind anyone else's work.
    ``present(visitor)`` says whether a visitor is still connected.
    """

    def __init__(self, present: Callable[[str], bool], megabytes: float) -> None:
        self._present = present
        self._results = SizedCache(megabytes)
        self._slots: dict[tuple[str, str], Job[Any]] = {}
        self._lock = threading.Lock()
        self._workers: dict[str, ThreadPoolExecutor] = {}
        self._slow = ThreadPoolExecutor(max(cpu_count() - 1, 1), "slow job")

    def follow(
        self, visitor: str, slot: str, key: Hashable, produce: Callable[[], Iterator[T]]
    ) -> Job[T]:
        """Put the job named ``key`` in a slot, starting ``produce`` if it has no result yet."""
        with self._lock:
            held = (job for job in self._slots.values() if job.key == key)
            job = next((job for job in held if not job.error_shown), None)
            if job is None:
                job = Job[T](key)
                job.latest = self._results.get(key)
                if job.latest is None:
                    own = self._workers.setdefault(visitor, ThreadPoolExecutor(_WORKERS, "job"))
                    own.submit(self._step, job, _steps(produce), own, time.monotonic())
                else:
                    job.end()
            self._slots[visitor, slot] = job
        return job

    def keep(self, visitor: str, slots: set[str]) -> None:
        """Empty the visitor's other slots, and those of visitors who have left."""
        with self._lock:
            self._slots = {
                (who, slot): job
                for (who, slot), job in self._slots.items()
                if (slot in slots if who == visitor else self._present(who))
            }
            self._workers = {who: own for who, own in self._workers.items() if self._present(who)}

    def _wanted(self, job: Job[Any]) -> bool:
        with self._lock:
            holders = [place for place, held in self._slots.items() if held is job]
            if any(self._present(visitor) for visitor, _ in holders):
                return True
            for place in holders:
                del self._slots[place]
            return False

    def _step(
        self, job: Job[T], steps: Generator[T], own: ThreadPoolExecutor, started: float
    ) -> None:
        if not self._wanted(job):
            steps.close()
            job.end()
            return
        try:
            job.latest = next(steps)
        except StopIteration:
            self._results.put(job.key, job.latest)
            job.end()
        except Exception as error:
            job.error = error
            job.end()
        else:
            job.began.set()
            lane = own if time.monotonic() - started < _QUICK_SECONDS else self._slow
            lane.submit(self._step, job, steps, own, started)


def _steps(produce: Callable[[], Iterator[T]]) -> Generator[T]:
    """Defers even the call of ``produce`` to a worker."""
    yield from produce()
