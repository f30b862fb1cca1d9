"""The undirected, weighted graph that both kinds of problem live on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .arrays import Floats, Ints
from .errors import InputError


def distinct_edges(edges: Ints, weights: Floats) -> Ints:
    """The rows of ``edges`` (m, 2) that a graph keeps.

    Of an edge listed twice, in either direction, the row with the larger absolute weight stays.
    Self-loops and edges of weight zero go.
    """
    low, high = edges.min(axis=1).astype(np.int64), edges.max(axis=1).astype(np.int64)
    rows = np.flatnonzero((low != high) & (weights != 0))
    rows = rows[np.argsort(-np.abs(weights[rows]), kind="stable")]
    _, first = np.unique(low[rows] << 32 | high[rows], return_index=True)
    return rows[first]


@dataclass(frozen=True, eq=False)
class Graph:
    """Named nodes and a symmetric adjacency matrix with no self-loops.

    A weight is the strength of a tie; where an edge needs a cost, that is 1 / abs(weight).
    ``grid`` is (rows, columns) when the nodes are pixels in row-major order. ``positions``
    (n, 2) are drawing coordinates, for a graph that has its own.

    >>> Graph.from_edges([(0, 1), (1, 0), (1, 2)], names=["a", "b", "c"]).n_edges
    2
    """

    names: Sequence[str]
    adjacency: sparse.csr_array
    grid: tuple[int, int] | None = None
    positions: Floats | None = None

    @classmethod
    def from_edges(
        cls,
        edges: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        names: Sequence[str] | int | None = None,
    ) -> Self:
        """Build a graph from pairs of node numbers. ``names`` may be just the number of nodes."""
        pairs = np.asarray(edges, dtype=np.int32).reshape(-1, 2)
        strengths = np.ones(len(pairs)) if weights is None else np.asarray(weights, dtype=float)
        if names is None:
            names = int(pairs.max(initial=-1)) + 1
        if isinstance(names, int):
            names = [str(node) for node in range(names)]
        n = len(names)
        if len(pairs) and not 0 <= pairs.min() <= pairs.max() < n:
            raise InputError(f"Edges must join node numbers from 0 to {n - 1}.")
        if strengths.shape != (len(pairs),) or not np.isfinite(strengths).all():
            raise InputError("Every edge needs one finite weight.")
        kept = distinct_edges(pairs, strengths)
        half = sparse.coo_array((strengths[kept], tuple(pairs[kept].T)), shape=(n, n))
        adjacency = sparse.csr_array(half + half.T)
        adjacency.sort_indices()
        return cls(tuple(names), adjacency)

    @classmethod
    def from_grid(cls, rows: int, columns: int) -> Self:
        """A pixel grid in which each pixel is joined to the four beside it."""
        pixels = np.arange(rows * columns).reshape(rows, columns)
        across = np.column_stack([pixels[:, :-1].ravel(), pixels[:, 1:].ravel()])
        down = np.column_stack([pixels[:-1].ravel(), pixels[1:].ravel()])
        names = [f"r{row}c{column}" for row in range(rows) for column in range(columns)]
        return replace(cls.from_edges(np.vstack([across, down]), names=names), grid=(rows, columns))

    @property
    def n_nodes(self) -> int:
        return len(self.names)

    @property
    def n_edges(self) -> int:
        return self.adjacency.nnz // 2

    @cached_property
    def signed(self) -> bool:
        """Whether any weight is negative."""
        return bool((self.adjacency.data < 0).any())

    @cached_property
    def mean_weight(self) -> float:
        """The mean absolute weight of an edge, or 1 where there is none."""
        return float(np.abs(self.adjacency.data).mean()) if self.adjacency.nnz else 1.0

    @property
    def degrees(self) -> Ints:
        """How many neighbours each node has."""
        return np.diff(self.adjacency.indptr)

    def neighbours(self, node: int) -> Ints:
        start, stop = self.adjacency.indptr[node : node + 2]
        return self.adjacency.indices[start:stop]

    def edges(self) -> tuple[Ints, Floats]:
        """Each edge once: the pairs (m, 2), lower node first, and their weights (m,)."""
        upper = sparse.triu(self.adjacency, format="coo")
        return np.column_stack([upper.row, upper.col]), np.asarray(upper.data, float)

    def subgraph(self, nodes: Ints) -> "Graph":
        """The graph induced by ``nodes``, numbered in that order."""
        adjacency = sparse.csr_array(self.adjacency[nodes][:, nodes])
        adjacency.sort_indices()
        positions = None if self.positions is None else self.positions[nodes]
        names = tuple(self.names[int(node)] for node in nodes)
        return Graph(names, adjacency, positions=positions)
