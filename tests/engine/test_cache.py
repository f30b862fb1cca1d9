import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from roundwise.engine.cache import SizedCache


def test_a_memory_holds_its_budget_and_drops_the_least_recently_used():
    memory = SizedCache(megabytes=1)
    for key in range(3):
        memory.put(key, {"view": np.zeros(300_000, np.uint8)[:5]})
    memory.get(0)
    memory.put(3, np.zeros(300_000, np.uint8))
    assert [key for key in range(4) if memory.get(key) is not None] == [0, 2, 3]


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
