"""The local solver: each new row of G is pushed out along the edges until its residual is small.

The residual that is not pushed stays where it is and joins those of later rounds, so errors do not
add up over a run, and residuals of opposite sign cancel for free.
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

_LOGGED_PUSHES = 2**26
_STATE = ("estimate", "residual", "written", "pushes")


class Local(NamedTuple):
    """F ≈ (L + shift·I)⁻¹G, for a G of k columns.

    Attributes
    ----------
    first, others, weights
        The edges in compressed rows: where each node's begin, their other ends, their weights.
    estimate, residual : (n, k)
        The exact F is ``estimate`` + (L + shift·I)⁻¹·``residual``.
    diagonal : (n,)
        The diagonal of L + shift·I.
    threshold : (n,)
        The largest residual that may stay at a node at the end of a whole run.
    written : (1,)
        How many rows have been written.
    pushes : (1,), log
        How many pushes there have been, and the node of each for as far as ``log`` reaches.
    """

    first: Ints
    others: Ints
    weights: Floats
    diagonal: Floats
    threshold: Floats
    estimate: Floats
    residual: Floats
    written: Ints
    pushes: Ints
    log: Ints
    queue: Ints
    queued: Bools
    moved: Floats


def start(matrix: Laplacian, k: int, tolerance: float) -> Local:
    """The solution for G = 0. ``tolerance`` is the residual that may stay at an average node."""
    weights, n = matrix.weights, len(matrix.diagonal)
    return Local(
        *arcs(weights),
        matrix.diagonal,
        _thresholds(weights.indptr, tolerance),
        np.zeros((n, k)),
        np.zeros((n, k)),
        np.zeros(1, np.int64),
        np.zeros(1, np.int64),
        np.empty(0, np.int32),
        np.empty(n + 1, np.int32),
        np.zeros(n, np.bool_),
        np.empty(k),
    )


def _thresholds(first: Ints, tolerance: float) -> Floats:
    # A push costs a node's degree, so a hub waits until it has more to pass on.
    cost = np.diff(first) + 1.0
    return tolerance * cost / cost.mean()


@kernel
def read(solver: Local, node: int, row: Floats) -> None:
    """``row`` ≈ F[node], with the residuals at the node and its neighbours counted in."""
    first, others, weights, diagonal, _, estimate, residual = solver[:7]
    for c in range(len(row)):
        row[c] = residual[node, c]
    for entry in range(first[node], first[node + 1]):
        other = others[entry]
        share = weights[entry] / diagonal[other]
        for c in range(len(row)):
            row[c] += share * residual[other, c]
    for c in range(len(row)):
        row[c] = estimate[node, c] + row[c] / diagonal[node]


@kernel
def write(solver: Local, node: int, row: Floats) -> None:
    """G[node] += ``row``."""
    first, others, weights, diagonal, threshold, estimate, residual = solver[:7]
    written, pushes, log, queue, queued, moved = solver[7:]
    n, k = residual.shape
    written[0] += 1
    # Early on, scores are small and labels far apart, so the push must go further.
    threshold_scale = math.sqrt(written[0] / n)
    for c in range(k):
        residual[node, c] += row[c]
    queue[0], head, tail, count = node, 0, 1, pushes[0]
    while head != tail:
        source, head = queue[head], head + 1 if head < n else 0
        queued[source] = False
        if count < len(log):
            log[count] = source
        count += 1
        # On a large graph a push is mostly waiting for memory, so fetch for the next two.
        if head != tail:
            for entry in range(first[queue[head]], first[queue[head] + 1]):
                prefetch(residual, others[entry])
                prefetch(threshold, others[entry])
            if head + 1 < tail:
                prefetch(others, first[queue[head + 1]])
                prefetch(weights, first[queue[head + 1]])
        for c in range(k):
            moved[c], residual[source, c] = residual[source, c] / diagonal[source], 0.0
            estimate[source, c] += moved[c]
        for entry in range(first[source], first[source + 1]):
            other, weight, size = others[entry], weights[entry], 0.0
            for c in range(k):
                amount = residual[other, c] + weight * moved[c]
                residual[other, c] = amount
                size += amount * amount
            if size > (threshold_scale * threshold[other]) ** 2 and not queued[other]:
                queued[other], queue[tail] = True, other
                tail = tail + 1 if tail < n else 0
                prefetch(first, other)
                prefetch(diagonal, other)
                prefetch(estimate, other)
    pushes[0] = count


def write_each(solver: Local, nodes: Ints, rows: Floats) -> Ints:
    """G[nodes[i]] += ``rows[i]``, in order. Returns the count of pushes before each."""
    share = len(nodes) / len(solver.diagonal)
    announce("repeating the local solver's pushes", 1e-6 * len(solver.others) * share)
    counts = np.empty(len(nodes), np.int64)
    _write_each(solver, nodes.astype(np.int64), np.ascontiguousarray(rows, float), counts)
    return counts


@kernel
def _write_each(solver: Local, nodes: Ints, rows: Floats, counts: Ints) -> None:
    for i in range(len(nodes)):
        counts[i] = solver.pushes[0]
        write(solver, nodes[i], rows[i])


def influence(blank: Local, node: int, sources: Ints, rows: Floats) -> Floats:
    """Each source's coefficient in what :func:`read` gives at ``node``, once ``rows`` are written.

    This is the solver's own approximation to a row of the inverse. Given the order of its pushes
    it is linear in the rows, so one pass back through those pushes finds every coefficient.
    ``blank`` is a solver with nothing written, and stays so.
    """
    # Pages of the log that are never written cost no memory. If it is too short, the second fits.
    length = _LOGGED_PUSHES
    while True:
        state = {name: getattr(blank, name).copy() for name in _STATE}
        solver = blank._replace(log=np.empty(length, np.int32), **state)
        counts = write_each(solver, sources, rows)
        if solver.pushes[0] <= length:
            break
        length = int(solver.pushes[0])
    coefficients = np.empty(len(sources))
    _push_backwards(solver, node, counts, np.zeros(len(solver.diagonal)), coefficients)
    return coefficients


@kernel
def _push_backwards(
    solver: Local, node: int, counts: Ints, adjoint: Floats, coefficients: Floats
) -> None:
    """``adjoint[u]`` is what a unit of residual at u, at that moment, adds to the final reading."""
    first, others, weights, diagonal = solver[:4]
    adjoint[node] = 1 / diagonal[node]
    for entry in range(first[node], first[node + 1]):
        adjoint[others[entry]] = weights[entry] / diagonal[others[entry]] / diagonal[node]
    end = solver.pushes[0]
    for i in range(len(counts) - 1, -1, -1):
        for push in range(end - 1, counts[i] - 1, -1):
            source = solver.log[push]
            total = 1.0 if source == node else 0.0
            for entry in range(first[source], first[source + 1]):
                total += weights[entry] * adjoint[others[entry]]
            adjoint[source] = total / diagonal[source]
        # A write begins with a push at its own node.
        end = counts[i]
        coefficients[i] = adjoint[solver.log[end]]


def read_all(solver: Local) -> Floats:
    """F (n, k), each row as :func:`read` gives it."""
    rows = np.empty_like(solver.estimate)
    _read_each(solver, rows)
    return rows


def solve_all(solver: Local, matrix: Laplacian) -> Floats:
    """F (n, k) to rounding: the whole residual is spread by a solve. The solver is unchanged."""
    # Far from every label a score is tiny, and its sign still decides the class.
    return solver.estimate + np.column_stack([solve(matrix, c, 1e-13) for c in solver.residual.T])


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
    """The inverse's diagonal: from each node's own edges, scaled to an estimate of the trace."""
    diagonal, weights = matrix
    one_hop = 1 / (diagonal - weights.power(2) @ (1 / diagonal))
    # Hutchinson's estimate, until its standard error is 0.5%. The seed is fixed so that the bound
    # belongs to the graph and not to the run.
    generator, traces = np.random.default_rng(0), []
    while len(traces) < 3 or (
        len(traces) < 100 and np.std(traces, ddof=1) > 0.005 * np.mean(traces) * len(traces) ** 0.5
    ):
        probe = generator.integers(2, size=len(diagonal)) * 2.0 - 1
        traces.append(probe @ solve(matrix, probe, 1e-3))
    return one_hop * (np.mean(traces) / one_hop.sum())
