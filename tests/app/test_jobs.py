import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from roundwise.app.shell.jobs import Jobs
from roundwise.app.shell.work import so_far
from roundwise.engine import InputError
from roundwise.engine.cache import SizedCache

WAIT = 30


class Endless:
    """A job that yields for ever, and notes when it is closed."""

    def __init__(self):
        self.starts, self.closed = 0, threading.Event()

    def __call__(self):
        self.starts += 1
        try:
            while True:
                self.closed.wait(0.001)
                yield "more"
        finally:
            self.closed.set()


def finished(jobs, key, produce, visitor="a"):
    job = jobs.follow(visitor, "quick", key, produce)
    assert job.ended.wait(WAIT)
    return job


def test_a_job_is_shared_and_lives_while_anyone_wants_it():
    present = {"a", "b"}
    jobs, work = Jobs(present.__contains__, 1), Endless()
    job = jobs.follow("a", "run", "slow", work)
    assert jobs.follow("b", "run", "slow", work) is job
    assert job.began.wait(WAIT)

    jobs.follow("a", "run", "other", lambda: iter([1]))
    assert finished(jobs, "quick", lambda: iter([1, 2])).latest == 2
    assert not work.closed.is_set()

    present.remove("b")
    assert work.closed.wait(WAIT)
    assert work.starts == 1


def test_an_abandoned_job_leaves_no_partial_result():
    jobs, work = Jobs(lambda _: True, 1), Endless()
    job = jobs.follow("a", "run", "key", work)
    assert job.began.wait(WAIT)
    jobs.keep("a", set())
    assert job.ended.wait(WAIT)
    assert finished(jobs, "key", lambda: iter(["whole"])).latest == "whole"


def test_a_quick_job_passes_any_number_of_long_ones():
    jobs, works = Jobs(lambda _: True, 1), [Endless() for _ in range(30)]
    for number, work in enumerate(works):
        assert jobs.follow(f"hog {number}", "run", number, work).began.wait(WAIT)
    assert finished(jobs, "quick", lambda: iter(["done"])).latest == "done"
    for number, work in enumerate(works):
        jobs.keep(f"hog {number}", set())
        assert work.closed.wait(WAIT)


def test_a_result_is_kept_and_an_error_is_not():
    jobs = Jobs(lambda _: True, 1)

    def refuse():
        raise InputError("no")

    with pytest.raises(InputError, match="no"):
        so_far(finished(jobs, "key", refuse))
    assert finished(jobs, "key", lambda: iter([1])).latest == 1
    jobs.keep("a", set())
    assert finished(jobs, "key", refuse, "b").latest == 1


def test_a_memory_holds_its_budget_and_drops_the_least_recently_used():
    memory = SizedCache(megabytes=1)
    for key in range(3):
        memory.put(key, {"view": np.zeros(300_000, np.uint8)[:5]})
    memory.get(0)
    memory.put(3, np.zeros(300_000, np.uint8))
    assert [key for key in range(4) if memory.get(key) is not None] == [0, 2, 3]


def test_steps_that_cannot_be_interrupted_hold_up_only_their_own_visitor():
    jobs, release = Jobs(lambda _: True, 1), threading.Event()
    for number in range(50):
        jobs.follow("hog", f"slot {number}", number, lambda: iter([release.wait()]))
    try:
        assert finished(jobs, "quick", lambda: iter(["done"])).latest == "done"
    finally:
        release.set()


def test_a_memory_counts_what_its_keys_keep_alive():
    def holding(upload):
        return lambda: upload

    memory, keys = SizedCache(megabytes=1), [holding(np.zeros(600_000, np.uint8)) for _ in range(2)]
    for key in keys:
        memory.put(key, "small")
    assert [memory.get(key) for key in keys] == [None, "small"]


def test_a_crowd_that_asks_at_once_computes_once():
    memory, computed, everyone = SizedCache(megabytes=1), [], threading.Barrier(8)

    def compute():
        computed.append(1)
        return np.linalg.svd(np.eye(200))

    def ask(_):
        everyone.wait()
        return memory.get_or_compute("key", compute)

    with ThreadPoolExecutor(8) as crowd:
        assert len({id(answer) for answer in crowd.map(ask, range(8))}) == 1
    assert computed == [1]
