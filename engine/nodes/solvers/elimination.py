"""A fill-reducing order, and the pattern of the factor that it gives.

Nodes of low degree are eliminated first, until what is left, the core, is best treated as dense.
The pattern comes from the graph alone: read from computed values, it would lose the entries in
which weights of opposite sign cancel.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...arrays import Floats, Ints
from ...compiled import kernel
from ...graph import Graph
from ...progress import announce
from ..laplacian import float_adjacency
from ..recent import cached

DENSE = 0.06
"""The core begins where every node is joined to this share of the others."""
MAX_CORE = 10_000
MAX_ENTRIES = 40_000_000

_WAITING, _HUB, _CLIQUE, _ABSORBED = range(4)


class Pattern(NamedTuple):
    """Where the factor is nonzero. Nodes are numbered by ``position`` in the order.

    Column j holds ``rows[starts[j]:starts[j + 1]]``, ascending, so its first row is j's parent in
    the elimination tree. The core is the positions from ``outer`` on; each of its columns lists
    only itself.
    """

    order: Ints
    position: Ints
    starts: Ints
    rows: Ints
    outer: int


def eliminate(graph: Graph, max_steps: float) -> Pattern | None:
    """The pattern, or None if it is past the limits or takes over ``max_steps`` steps to find."""
    return cached(
        graph, ("pattern", max_steps), lambda: _pattern(float_adjacency(graph), float(max_steps))
    )


def _pattern(weights: sparse.csr_array, max_steps: float) -> Pattern | None:
    announce("ordering the nodes for a factorisation", 5e-7 * weights.nnz)
    n = len(weights.indptr) - 1
    order, starts = np.empty(n, np.int32), np.zeros(n + 1, np.int32)
    # Pages of this buffer that are never written cost no memory.
    rows = np.empty(min(MAX_ENTRIES, n * n) + n, np.int32)
    degree = np.diff(weights.indptr)
    # Keeping a hub's list current would cost its degree for each of its neighbours.
    state = np.where(degree > 10 * np.sqrt(n), _HUB, _WAITING).astype(np.int8)
    waiting = np.flatnonzero(state == _WAITING).astype(np.int32)
    scratch = np.full((5, n), -1, np.int32)
    lists = weights.indptr, weights.indices.copy(), degree.copy()
    outer = _minimum_degree(*lists, degree, state, waiting, scratch, order, starts, rows, max_steps)
    if outer < 0 or n - outer > MAX_CORE:
        return None
    order[outer:] = np.flatnonzero(state <= _HUB)
    position = np.empty(n, np.int32)
    position[order] = np.arange(n)
    starts[outer:] = starts[outer] + np.arange(n - outer + 1)
    rows[starts[outer] : starts[n]] = order[outer:]
    entries = position[rows[: starts[n]]]
    columns = sparse.csr_array((np.ones(len(entries), np.int8), entries, starts), shape=(n, n))
    return Pattern(order, position, starts, columns.tocsc().tocsr().indices, outer)


def path_lengths(pattern: Pattern) -> tuple[float, float]:
    """Summed over the nodes: the entries on its way up the tree, and the core rows it reaches."""
    entries, reached = np.zeros(len(pattern.order)), np.ones(len(pattern.order))
    _measure_paths(pattern.starts, pattern.rows, pattern.outer, entries, reached)
    return entries.sum(), reached.sum()


@kernel
def _measure_paths(starts: Ints, rows: Ints, outer: int, entries: Floats, reached: Floats) -> None:
    for j in range(outer - 1, -1, -1):
        entries[j] = reached[j] = starts[j + 1] - starts[j]
        if entries[j] > 0 and rows[starts[j]] < outer:
            entries[j] += entries[rows[starts[j]]]
            reached[j] = reached[rows[starts[j]]]


@kernel
def _minimum_degree(
    first: Ints,
    lists: Ints,
    length: Ints,
    degree: Ints,
    state: Ints,
    waiting: Ints,
    scratch: Ints,
    order: Ints,
    starts: Ints,
    rows: Ints,
    max_steps: float,
) -> int:
    """Approximate minimum degree on the quotient graph (Amestoy, Davis and Duff 1996).

    An eliminated node stands for the clique of its neighbours, so a node's list holds nodes and
    cliques and never grows. Each sweep takes nodes that are not adjacent, which keeps the tree
    shallow. Returns how many nodes were eliminated, or -1 on running out of steps or of ``rows``.
    """
    member, counted, outside = scratch[0], scratch[1], scratch[2]
    swept, column = scratch[3], scratch[4]
    n, left, done, chain_start, degree_margin = len(degree), len(waiting), 0, 0, 1
    while True:
        lowest, kept = n, 0
        for i in range(left):
            if state[waiting[i]] == _WAITING:
                waiting[kept] = waiting[i]
                lowest = min(lowest, degree[waiting[i]])
                kept += 1
        left, before = kept, done
        max_steps -= left
        if left == 0 or lowest >= DENSE * (n - done):
            return done
        i, next_pivot = 0, -1
        while i < left or next_pivot >= 0:
            if next_pivot >= 0:
                pivot, next_pivot = next_pivot, -1
            else:
                pivot, chain_start, i = waiting[i], done, i + 1
                if degree[pivot] > lowest + degree_margin or swept[pivot] >= before:
                    continue
            begin = end = starts[done]
            if max_steps < 0 or begin + n - done > len(rows) - n:
                return -1
            # The new clique is the pivot's neighbours and the members of its cliques.
            member[pivot] = done
            for entry in range(first[pivot], first[pivot] + length[pivot]):
                other = lists[entry]
                if state[other] == _CLIQUE:
                    state[other] = _ABSORBED
                    for row in range(starts[column[other]], starts[column[other] + 1]):
                        if member[rows[row]] != done:
                            member[rows[row]], rows[end] = done, rows[row]
                            end += 1
                elif state[other] <= _HUB and member[other] != done:
                    member[other], rows[end] = done, other
                    end += 1
            # Count how much of each neighbouring clique lies outside the new one.
            for row in range(begin, end):
                node = rows[row]
                if state[node] == _WAITING:
                    max_steps -= float(length[node])
                    for entry in range(first[node], first[node] + length[node]):
                        other = lists[entry]
                        if state[other] == _CLIQUE:
                            if counted[other] != done:
                                counted[other], outside[other] = done, degree[other]
                            outside[other] -= 1
            # Drop from each member's list what the new clique covers, and bound its degree.
            for row in range(begin, end):
                node = rows[row]
                if state[node] == _WAITING:
                    reach, free = end - begin - 1, first[node]
                    for entry in range(first[node], first[node] + length[node]):
                        other = lists[entry]
                        if state[other] == _CLIQUE and outside[other] == 0:
                            state[other] = _ABSORBED
                        if state[other] != _ABSORBED and member[other] != done:
                            reach += outside[other] if state[other] == _CLIQUE else 1
                            lists[free] = other
                            free += 1
                    if swept[node] < before:
                        swept[node] = chain_start
                    # With no neighbour outside the clique it can go next for free, unless that
                    # would chain this pivot to an earlier one of the same sweep.
                    if free == first[node] and swept[node] == chain_start:
                        next_pivot = node
                    lists[free] = pivot
                    length[node], degree[node] = free + 1 - first[node], min(reach, n)
            state[pivot], degree[pivot], column[pivot] = _CLIQUE, end - begin, done
            order[done], starts[done + 1] = pivot, end
            done += 1
        # Few pivots in a sweep would mean many sweeps and a deep tree.
        if 50 * (done - before) < left:
            degree_margin += 1 + degree_margin // 2
        else:
            degree_margin = max(degree_margin // 2, 1)
