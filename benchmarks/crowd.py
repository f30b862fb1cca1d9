"""Thirty visitors moving κ on one server, against one visitor; and memory over 500 moves.

    python -m benchmarks.crowd [latency] [burst] [heavy] [memory]

Each visitor has a seed of its own, so no run is shared, and pauses 2 to 8 seconds between moves.
In a burst, all move at the same instant.
Latency runs from the move until the page is finished and holds the whole run.
In ``heavy``, five visitors ask for the harmonic function on MNIST, each with an α of its own. For a
minute, or until one of them has it, newcomers open digits, move κ and ask for the health check.
"""

import asyncio
import itertools
import random
import sys
import tempfile
import time
import urllib.request

import numpy as np
import psutil

from roundwise.data import Spec
from tests.support.dashboard import Server

from .wire import WireVisitor

VISITORS, MOVES = 30, 8
HEAVY = "dataset=kegg&projection=pcst&rounds=1000"


async def until_whole(visitor: WireVisitor) -> None:
    while not visitor.whole:
        await asyncio.sleep(0.4)
        await visitor.rerun()


async def move(visitor: WireVisitor, option: str) -> float:
    started = time.perf_counter()
    await visitor.rerun("kappa", option)
    await until_whole(visitor)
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
    async with WireVisitor(server.origin, "features", HEAVY) as other:
        results["one, beside a heavy job"] = await crowd(server, range(2, 3))
        last = range(3 + VISITORS, 3 + 2 * VISITORS)
        results[f"{VISITORS}, beside a heavy job"] = await crowd(server, last)
        await other.rerun()
        assert not other.whole, "the heavy job ended too soon to count"
    report(results)
    await asyncio.sleep(2)
    used = await load(psutil.Process(server.process.pid))
    print(f"after all have left, it uses {used:.0f}% of a core")


async def factorise(server: Server, number: int) -> None:
    link = f"dataset=mnist&method=harmonic&seed={number}&alpha={1e-4 * (1 + number)}"
    async with WireVisitor(server.origin, "", link) as visitor:
        await until_whole(visitor)
        assert not visitor.errors, visitor.errors


async def probe(server: Server, seed: int) -> tuple[float, float, float]:
    """Seconds for a newcomer's digits, for a move of κ, and for the health check."""
    started = time.perf_counter()
    async with WireVisitor(server.origin, "", f"dataset=digits&seed={seed}") as visitor:
        await until_whole(visitor)
        opened = time.perf_counter() - started
        moved = await move(visitor, visitor.sliders["kappa"].options[10 + seed % 40])
    started = time.perf_counter()
    await asyncio.to_thread(lambda: urllib.request.urlopen(f"{server.url}/_stcore/health").close())
    return opened, moved, time.perf_counter() - started


async def heavy(server: Server) -> None:
    process, seeds = psutil.Process(server.process.pid), itertools.count()
    await probe(server, next(seeds))
    # A new server compiles in the background, so it is not idle yet.
    while await load(process) > 5:
        pass
    idle = [await probe(server, next(seeds)) for _ in range(40)]
    busy, most = [], 0
    async with asyncio.TaskGroup() as group:
        others = [group.create_task(factorise(server, number)) for number in range(5)]
        started = time.perf_counter()
        while time.perf_counter() - started < 60 and not any(other.done() for other in others):
            busy.append(await probe(server, next(seeds)))
            most = max(most, sum(each.memory_info().rss for each in family(process)))
            await asyncio.sleep(0.3)
        print(f"{sum(each.done() for each in others)} of the five had finished by the last probe")
        for other in others:
            other.cancel()
    names = ("opening digits", "moving κ", "the health check")
    for name, alone, beside in zip(names, np.transpose(idle), np.transpose(busy), strict=True):
        usual, figures = np.median(alone), np.percentile(beside, [50, 95, 100])
        median, tail, worst = (f"{each:.3f} s ({each / usual:.1f}×)" for each in figures)
        print(f"{name:17} idle {usual:.3f} s; median {median}, 95th {tail}, worst {worst}")
    print(f"{len(busy)} probes; the server and its workers held at most {most / 2**30:.1f} GB")
    await asyncio.sleep(2)
    print(f"after all have left, it uses {await load(process):.0f}% of a core")


def family(process: psutil.Process) -> list[psutil.Process]:
    return [process, *process.children(recursive=True)]


async def load(process: psutil.Process) -> float:
    """The percentage of a core that the server and its workers use over two seconds."""
    members = family(process)
    for member in members:
        member.cpu_percent()
    await asyncio.sleep(2)
    return sum(member.cpu_percent() for member in members if member.is_running())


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
    parts = {"latency": latency, "burst": burst, "heavy": heavy, "memory": memory}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as home, Server(home) as running:
            asyncio.run(parts[name](running))
