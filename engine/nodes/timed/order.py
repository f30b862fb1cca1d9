"""The orders on timed data. Each goes by the edges so far, so that it gives nothing away."""

from collections import deque
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count

import numpy as np

from ...arrays import Ints
from ...progress import announce
from ..problem import UNLABELLED, NodeProblem
from .growing import edges_of, timeline_of
from .timing import moments


def timed_order(problem: NodeProblem, order: str, nodes: Ints) -> Ints:
    """The labelled nodes in that order, with ties as in ``nodes``.

    Where labels have times, those come first, and the order only settles who is first at each.
    It is the same under every timing and half-life, so that the lanes of a race share it.
    """
    labelled, times = nodes[problem.labels[nodes] != UNLABELLED], timeline_of(problem).label_times
    if times is not None:
        labelled = labelled[np.argsort(times[labelled], kind="stable")]
    if order not in ("degree", "breadth-first"):
        return labelled
    announce("ordering the nodes", 3e-6 * len(edges_of(problem).first_contact))
    choose = _by_degree if order == "degree" else _breadth_first
    return np.fromiter(choose(nodes.tolist(), _news(problem, labelled)), np.int64)


def due_by(problem: NodeProblem) -> Ints:
    """For each round, how many labels may have been asked for by then."""
    times = moments(problem)[:-1] if problem.timeline else None
    if times is None or timeline_of(problem).label_times is None:
        return np.full(len(problem.labelled), len(problem.labelled))
    return np.searchsorted(times, times, "right")


News = Iterator[tuple[list[list[int]], list[int]]]
"""For each round: the edges that have just arrived, and the nodes that have just fallen due."""


def _news(problem: NodeProblem, labelled: Ints) -> News:
    timeline, contacts = timeline_of(problem), edges_of(problem).first_contact
    arrived = np.searchsorted(timeline.times[contacts], moments(problem)[:-1], "right")
    pairs, edges, nodes = timeline.pairs[contacts], 0, 0
    for edges_now, nodes_now in zip(arrived.tolist(), due_by(problem).tolist(), strict=True):
        yield pairs[edges:edges_now].tolist(), labelled[nodes:nodes_now].tolist()
        edges, nodes = edges_now, nodes_now


def _by_degree(nodes: list[int], news: News) -> Iterator[int]:
    rank = {node: place for place, node in enumerate(nodes)}
    degree, waiting, heap = [0] * len(nodes), set[int](), []
    for edges, due in news:
        waiting.update(due)
        ends = [node for edge in edges for node in edge]
        for node in ends:
            degree[node] += 1
        for node in waiting.intersection([*due, *ends]):
            heappush(heap, (-degree[node], rank[node], node))
        while (node := heappop(heap)[2]) not in waiting:
            continue
        waiting.remove(node)
        yield node


def _breadth_first(nodes: list[int], news: News) -> Iterator[int]:
    """The search goes only as far as each round needs, and takes up an old node's new edges."""
    neighbours: list[list[int]] = [[] for _ in nodes]
    found, searched, waiting = dict[int, int](), set[int](), set[int]()
    queue, heap, roots, turn = deque[int](), [], iter(nodes), count()

    def find(node: int) -> None:
        if node not in found:
            found[node] = next(turn)
            queue.append(node)
            if node in waiting:
                heappush(heap, (found[node], node))

    for edges, due in news:
        waiting.update(due)
        for node in found.keys() & due:
            heappush(heap, (found[node], node))
        for edge in edges:
            for node, other in (edge, edge[::-1]):
                neighbours[node].append(other)
                if node in searched:
                    find(other)
        while not heap:
            if not queue:
                find(next(roots))
                continue
            searched.add(node := queue.popleft())
            for other in sorted(neighbours[node]):
                find(other)
        yield heappop(heap)[1]
