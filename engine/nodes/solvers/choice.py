"""Choosing a solver by its predicted cost, and using whichever was chosen."""

from typing import Any

import numpy as np
from numba.extending import overload

from ...arrays import Floats
from ...errors import InputError
from ...graph import Graph
from ..laplacian import Laplacian, laplacian
from ..recent import recall
from . import exact, local
from .elimination import MAX_CORE, MAX_ENTRIES, Pattern, eliminate
from .factor import Factor, factorise, inverse_diagonal

Solver = exact.Exact | local.Local

PATIENCE = 1.0
"""Predicted seconds that an exact answer is always worth."""


def exact_factor(graph: Graph, kind: str, shift: float, pattern: Pattern) -> Factor:
    matrix = laplacian(graph, kind).shifted(shift)
    return recall(graph, ("factor", kind, shift), lambda: factorise(matrix, pattern))


def required_pattern(graph: Graph, who: str, remedy: str) -> Pattern:
    """The graph's pattern, or a refusal in the name of ``who``."""
    pattern = eliminate(graph, 3e8)
    if pattern is None:
        raise InputError(
            f"This graph ({graph.n_nodes:,} nodes, {graph.n_edges:,} edges) is too large for "
            f"{who}, whose factor may have {MAX_ENTRIES:,} sparse entries and a dense core of "
            f"{MAX_CORE:,} nodes. {remedy}"
        )
    return pattern


def start_solver(
    graph: Graph, kind: str, shift: float, k: int, name: str, tolerance: float
) -> tuple[Solver, Floats]:
    """A solver of (L + shift·I)F = G at G = 0, and the diagonal of that matrix's inverse."""
    matrix = laplacian(graph, kind).shifted(shift)
    pattern = None
    if name == "exact":
        pattern = required_pattern(graph, "the exact solver", "Choose the local solver.")
    elif name == "auto":
        pattern = eliminate(graph, 3e8)
    if pattern is None:
        diagonal = recall(graph, ("estimate", kind, shift), lambda: local.estimate_diagonal(matrix))
        return local.start(matrix, k, tolerance), diagonal
    factor = exact_factor(graph, kind, shift, pattern)
    diagonal = recall(graph, ("diagonal", kind, shift), lambda: inverse_diagonal(factor))
    return exact.start(factor, k), diagonal


def inverse_column(solver: Solver, matrix: Laplacian, node: int) -> Floats:
    """One column of the inverse of ``matrix``, to full precision under either solver."""
    unit = np.zeros(len(matrix.diagonal))
    unit[node] = 1
    if isinstance(solver, local.Local):
        return local.solve(matrix, unit, 1e-10)
    column = exact.start(solver.factor, 1)
    exact.write(column, node, np.ones(1))
    return exact.read_all(column)[:, 0]


def _module(solver_class: type) -> Any:
    return exact if solver_class is exact.Exact else local


def read_all(solver: Solver) -> Floats:
    return _module(type(solver)).read_all(solver)


def read(solver: Solver, node: int, row: Floats) -> None:
    _module(type(solver)).read(solver, node, row)


def write(solver: Solver, node: int, row: Floats) -> None:
    _module(type(solver)).write(solver, node, row)


# Inside a kernel the choice is made at compile time, so only the solver in use gets compiled.
overload(read, strict=False, jit_options={"error_model": "numpy"})(
    lambda solver, node, row: _module(solver.instance_class).read.py_func
)
overload(write, strict=False, jit_options={"error_model": "numpy"})(
    lambda solver, node, row: _module(solver.instance_class).write.py_func
)
