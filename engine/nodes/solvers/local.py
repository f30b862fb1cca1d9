"""The local solver: each new row of G is pushed out along the edges until it is small.

What is left unpushed stays where it is and joins the leftovers of later rounds, so errors do not
add up over a run, and leftovers of opposite sign cancel for free.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import diags_array
from scipy.sparse.linalg import aslinearoperator, cg

from ...arrays import Bools, Floats, Ints
from ...compiled import kernel, prefetch
from ...progress import announce
from ..laplacian import Laplacian, arcs


class Local(NamedTuple):
    """F ≈ (L + shift·I)⁻¹G, for a G of k columns.

    Attributes
    ----------
    settled, pending : (n, k)
        The exact F is ``settled`` + (L + shift·I)⁻¹·``pending``.
    pivot : (n,)
        The diagonal of L + shift·I.
    allowance : (n,)
        The most that may stay pending at a node at the end of a whole run.
    written : (1,)
        How many rows have been written.
    """

    first: Ints
    others: Ints
    weights: Floats
    pivot: Floats
    allowance: Floats
    settled: Floats
    pending: Floats
    written: Ints
    queue: Ints
    queued: Bools
    moved: Floats


def start(matrix: Laplacian, k: int, tolerance: float) -> Local:
    """The solution for G = 0. ``tolerance`` is what may stay pending at an average node."""
    weights, n = matrix.weights, len(matrix.diagonal)
    return Local(
        *arcs(weights),
        matrix.diagonal,
        _allowance(weights.indptr, tolerance),
        np.zeros((n, k)),
        np.zeros((n, k)),
        np.zeros(1, np.int64),
        np.empty(n + 1, np.int32),
        np.zeros(n, np.bool_),
        np.empty(k),
    )


def _allowance(first: Ints, tolerance: float) -> Floats:
    # A push costs a node's degree, so a hub waits until it has more to pass on.
    cost = np.diff(first) + 1.0
    return tolerance * cost / cost.mean()


@kernel
def read(solver: Local, node: int, row: Floats) -> None:
    """``row`` ≈ F[node], with what is pending at the node and its neighbours counted in."""
    first, others, weights, pivot, _, settled, pending = solver[:7]
    for c in range(len(row)):
        row[c] = pending[node, c]
    for entry in range(first[node], first[node + 1]):
        other = others[entry]
        share = weights[entry] / pivot[other]
        for c in range(len(row)):
            row[c] += share * pending[other, c]
    for c in range(len(row)):
        row[c] = settled[node, c] + row[c] / pivot[node]


@kernel
def write(solver: Local, node: int, row: Floats) -> None:
    """G[node] += ``row``."""
    first, others, weights, pivot, allowance, settled, pending, written, queue, queued, moved = (
        solver
    )
    n, k = pending.shape
    written[0] += 1
    # Early on, scores are small and labels far apart, so the push must go further.
    strictness = math.sqrt(written[0] / n)
    for c in range(k):
        pending[node, c] += row[c]
    queue[0], head, tail = node, 0, 1
    while head != tail:
        source, head = queue[head], head + 1 if head < n else 0
        queued[source] = False
        # On a large graph a push is mostly waiting for memory, so fetch for the next two.
        if head != tail:
            for entry in range(first[queue[head]], first[queue[head] + 1]):
                prefetch(pending, others[entry])
                prefetch(allowance, others[entry])
            if head + 1 < tail:
                prefetch(others, first[queue[head + 1]])
                prefetch(weights, first[queue[head + 1]])
        for c in range(k):
            moved[c], pending[source, c] = pending[source, c] / pivot[source], 0.0
            settled[source, c] += moved[c]
        for entry in range(first[source], first[source + 1]):
            other, weight, size = others[entry], weights[entry], 0.0
            for c in range(k):
                amount = pending[other, c] + weight * moved[c]
                pending[other, c] = amount
                size += amount * amount
            if size > (strictness * allowance[other]) ** 2 and not queued[other]:
                queued[other], queue[tail] = True, other
                tail = tail + 1 if tail < n else 0
                prefetch(first, other)
                prefetch(pivot, other)
                prefetch(settled, other)


def read_all(solver: Local) -> Floats:
    """F (n, k), each row as :func:`read` gives it."""
    rows = np.empty_like(solver.settled)
    _read_each(solver, rows)
    return rows


def solve_all(solver: Local, matrix: Laplacian) -> Floats:
    """F (n, k) to rounding: all that is pending is spread by a solve. The solver is unchanged."""
    # Far from every label a score is tiny, and its sign still decides the class.
    return solver.settled + np.column_stack([solve(matrix, c, 1e-13) for c in solver.pending.T])


@kernel
def _read_each(solver: Local, rows: Floats) -> None:
    for node in range(len(rows)):
        read(solver, node, rows[node])


def solve(matrix: Laplacian, right: Floats, precision: float) -> Floats:
    """matrix⁻¹·``right`` (n,) by conjugate gradients, to a relative residual of ``precision``."""
    diagonal, weights = matrix
    system = aslinearoperator(diags_array(diagonal)) - aslinearoperator(weights)
    scaling, step = diags_array(1 / diagonal), "solving by conjugate gradients"
    return cg(system, right, rtol=precision, M=scaling, callback=lambda _: announce(step))[0]


def estimate_diagonal(matrix: Laplacian) -> Floats:
    """The inverse's diagonal: each node's star solved alone, scaled to a stochastic trace."""
    diagonal, weights = matrix
    stars = 1 / (diagonal - weights.power(2) @ (1 / diagonal))
    # Hutchinson's estimate, until its standard error is 0.5%. The seed is fixed so that the bound
    # belongs to the graph and not to the run.
    generator, traces = np.random.default_rng(0), []
    while len(traces) < 3 or (
        len(traces) < 100 and np.std(traces, ddof=1) > 0.005 * np.mean(traces) * len(traces) ** 0.5
    ):
        probe = generator.integers(2, size=len(diagonal)) * 2.0 - 1
        traces.append(probe @ solve(matrix, probe, 1e-3))
    return stars * (np.mean(traces) / stars.sum())
