"""Thirty visitors moving κ on one server, against one visitor; and memory over 500 moves.

    python -m benchmarks.crowd [latency] [burst] [memory]

Each visitor has a seed of its own, so no run is shared, and pauses 2 to 8 seconds between moves.
In a burst, all move at the same instant.
Latency runs from the move until the page is finished and holds the whole run.
"""

import asyncio
import random
import sys
import tempfile
import time

import numpy as np
import psutil

from roundwise.data import Spec
from tests.support.dashboard import Server

from .wire import WireVisitor

VISITORS, MOVES = 30, 8
HEAVY = "dataset=kegg&projection=pcst&rounds=1000"


async def move(visitor: WireVisitor, option: str) -> float:
    started = time.perf_counter()
    await visitor.rerun("kappa", option)
    while not visitor.whole:
        await asyncio.sleep(0.4)
        await visitor.rerun()
    assert visitor.scene["primary"] == f"κ = {option}", "a visitor got another κ"
    assert not visitor.errors, visitor.errors
    return time.perf_counter() - started


async def browse(
    server: Server, seed: int, everyone: asyncio.Barrier, together: bool
) -> list[float]:
    chance = random.Random(seed)
    order = ORDERS[seed].astype(np.int16).tobytes()
    async with WireVisitor(server.origin, "", f"dataset=digits&seed={seed}") as visitor:
        await everyone.wait()
        latencies = []
        for option in chance.sample(list(visitor.sliders["kappa"].options), MOVES):
            await (everyone.wait() if together else asyncio.sleep(chance.uniform(2, 8)))
            latencies.append(await move(visitor, option))
            received = visitor.array(visitor.scene["lanes"][0]["node"], 2)
            assert received == order, "a visitor got another's run"
        return latencies


async def crowd(server: Server, seeds: range, together: bool = False) -> np.ndarray:
    everyone = asyncio.Barrier(len(seeds))
    return np.concatenate(
        await asyncio.gather(*(browse(server, seed, everyone, together) for seed in seeds))
    )


ORDERS = [Spec("digits", "majority", seed).run().trace.node for seed in range(2 * VISITORS + 3)]


def report(results: dict[str, np.ndarray]) -> None:
    alone = np.median(results["one visitor"])
    for name, seconds in results.items():
        median, tail = np.percentile(seconds, [50, 95])
        print(
            f"{name:26} median {median:.2f} s ({median / alone:.1f}×), "
            f"95th percentile {tail:.2f} s ({tail / alone:.1f}×)"
        )


async def burst(server: Server) -> None:
    await crowd(server, range(1), together=True)
    alone = await crowd(server, range(1, 2), together=True)
    together = await crowd(server, range(3, 3 + VISITORS), together=True)
    report({"one visitor": alone, f"{VISITORS} at once": together})


async def latency(server: Server) -> None:
    await crowd(server, range(1))
    results = {"one visitor": await crowd(server, range(1, 2))}
    results[f"{VISITORS} visitors"] = await crowd(server, range(3, 3 + VISITORS))
    async with WireVisitor(server.origin, "features", HEAVY) as heavy:
        results["one, beside a heavy job"] = await crowd(server, range(2, 3))
        last = range(3 + VISITORS, 3 + 2 * VISITORS)
        results[f"{VISITORS}, beside a heavy job"] = await crowd(server, last)
        await heavy.rerun()
        assert not heavy.whole, "the heavy job ended too soon to count"
    report(results)
    process = psutil.Process(server.process.pid)
    await asyncio.sleep(2)
    family = [process, *process.children(recursive=True)]
    for member in family:
        member.cpu_percent()
    await asyncio.sleep(2)
    print(f"after all have left, it uses {sum(m.cpu_percent() for m in family):.0f}% of a core")


async def memory(server: Server) -> None:
    process, sizes = psutil.Process(server.process.pid), []
    for seed in range(10):
        async with WireVisitor(server.origin, "", f"dataset=cora&seed={seed}") as visitor:
            for option in list(visitor.sliders["kappa"].options)[5:55]:
                await move(visitor, option)
        sizes.append(process.memory_info().rss / 2**20)
    print("MB after each 50 moves to a new run:", *(f"{size:.0f}" for size in sizes))
    print(f"the last 200 moves grew it {sizes[-1] / sizes[-5]:.2f}×")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["latency", "burst", "memory"]:
        with tempfile.TemporaryDirectory() as home, Server(home) as running:
            asyncio.run({"latency": latency, "burst": burst, "memory": memory}[name](running))
