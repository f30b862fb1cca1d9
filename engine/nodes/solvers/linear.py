"""A linear function of the nodes' features, which a round reads and writes at one node."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...compiled import OPTIONS, compiled, kernel


class Linear(NamedTuple):
    """F = ``scale``·X̃X̃ᵀG, for a G of k columns.

    Attributes
    ----------
    rows : (n, r)
        X̃.
    sums : (k, r)
        GᵀX̃.
    """

    rows: Floats
    sums: Floats
    scale: float


def start(rows: Floats, k: int, scale: float = 1.0) -> Linear:
    """F for G = 0."""
    return Linear(rows, np.zeros((k, rows.shape[1])), float(scale))


# Summing in any order lets the processor add several products at once.
@compiled(**OPTIONS, fastmath={"reassoc"})
def add_row(linear: Linear, node: int, row: Floats) -> None:
    """``row`` += F[node]."""
    rows, sums, scale = linear
    for c in range(len(row)):
        total = 0.0
        for i in range(rows.shape[1]):
            total += rows[node, i] * sums[c, i]
        row[c] += scale * total


@kernel
def write(linear: Linear, node: int, row: Floats) -> None:
    """G[node] += ``row``."""
    rows, sums, _ = linear
    for c in range(len(row)):
        multiple = row[c]
        if multiple != 0:
            for i in range(rows.shape[1]):
                sums[c, i] += multiple * rows[node, i]


def write_each(linear: Linear, nodes: Ints, rows: Floats) -> None:
    """G[nodes[i]] += ``rows[i]``."""
    linear.sums[:] += rows.T @ linear.rows[nodes]


def diagonal(linear: Linear) -> Floats:
    """Of ``scale``·X̃X̃ᵀ."""
    return linear.scale * np.einsum("ij,ij->i", linear.rows, linear.rows)


def read_all(linear: Linear) -> Floats:
    """F (n, k)."""
    return linear.rows @ (linear.scale * linear.sums.T)
