"""The exact solver, in which a round follows one path of the elimination tree.

It keeps the result of the forward substitution, and substitutes backwards only for the row that is
read. The nodes outside the dense core are called outer.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...compiled import inner, kernel
from .factor import Factor, forward_solve_unit


class Exact(NamedTuple):
    """F = (L + shift·I)⁻¹G, for a G of k columns.

    Attributes
    ----------
    offsets : (outer, k)
        Δ⁻¹C⁻¹G. A row of F is its offset less C's column times the later rows of F.
    on_core : (k, n − outer)
        F on the core, transposed so that updates run along memory.
    x, path, column
        Workspace. ``x`` is all zeros between calls.
    """

    factor: Factor
    offsets: Floats
    on_core: Floats
    x: Floats
    path: Ints
    column: Floats


def start(factor: Factor, k: int) -> Exact:
    """The solution for G = 0."""
    n, outer = len(factor.position), len(factor.variance)
    offsets, on_core = np.zeros((outer, k)), np.zeros((k, n - outer))
    return Exact(factor, offsets, on_core, np.zeros(n), np.empty(n, np.int32), np.empty(n - outer))


@kernel
def read(solver: Exact, node: int, row: Floats) -> None:
    """``row`` = F[node]."""
    factor, offsets, on_core, x, path, _ = solver
    depth, size = forward_solve_unit(factor, node, x, path)
    for c in range(len(row)):
        total = 0.0
        for step in range(depth):
            total += x[path[step]] * offsets[path[step], c]
        for step in range(depth, size):
            total += x[path[step]] * on_core[c, path[step] - len(offsets)]
        row[c] = total
    for step in range(size):
        x[path[step]] = 0.0


@kernel
def write(solver: Exact, node: int, row: Floats) -> None:
    """G[node] += ``row``."""
    factor, offsets, on_core, x, path, column = solver
    depth, size = forward_solve_unit(factor, node, x, path)
    for step in range(depth):
        j = path[step]
        for c in range(len(row)):
            offsets[j, c] += x[j] * factor.variance[j] * row[c]
    if size > depth:
        core_column(factor.core, x, path[depth:size], column)
        for c in range(len(row)):
            add_multiple(on_core[c], row[c], column)
    for step in range(size):
        x[path[step]] = 0.0


@inner
def core_column(core: Floats, x: Floats, touched: Ints, column: Floats) -> None:
    """``column`` = the core's block times x, which is nonzero there only at ``touched``."""
    for i in range(len(column)):
        column[i] = 0.0
    for j in touched:
        add_multiple(column, float(x[j]), core[j - (len(x) - len(core))])


@inner
def add_multiple(target: Floats, multiple: float, source: Floats) -> None:
    if multiple != 0:
        for i in range(len(target)):
            target[i] += multiple * source[i]


def write_all(solver: Exact, rows: Floats) -> None:
    """G += ``rows`` (n, k)."""
    factor, offsets, on_core = solver[:3]
    ordered = np.empty(rows.shape)
    ordered[factor.position] = rows
    _forward(factor, ordered)
    offsets += ordered[: len(offsets)] * factor.variance[:, None]
    on_core += ordered[len(offsets) :].T @ factor.core


def read_all(solver: Exact) -> Floats:
    """F (n, k)."""
    ordered = np.empty((len(solver.x), len(solver.on_core)))
    ordered[: len(solver.offsets)] = solver.offsets
    ordered[len(solver.offsets) :] = solver.on_core.T
    _backward(solver.factor, ordered)
    return ordered.take(solver.factor.position, axis=0)


@kernel
def _forward(factor: Factor, ordered: Floats) -> None:
    _, starts, rows, values, variance, _ = factor
    for j in range(len(variance)):
        for a in range(starts[j], starts[j + 1]):
            for c in range(ordered.shape[1]):
                ordered[rows[a], c] -= values[a] * ordered[j, c]


@kernel
def _backward(factor: Factor, ordered: Floats) -> None:
    _, starts, rows, values, variance, _ = factor
    for j in range(len(variance) - 1, -1, -1):
        for c in range(ordered.shape[1]):
            total = ordered[j, c]
            for a in range(starts[j], starts[j + 1]):
                total -= values[a] * ordered[rows[a], c]
            ordered[j, c] = total
