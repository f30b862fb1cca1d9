"""What both projections share."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...graph import Graph


class Support(NamedTuple):
    """The selected nodes and, where they form trees, the node each is joined to (-1 at a root)."""

    nodes: Ints
    parents: Ints | None


def size_limit(size: int) -> int:
    """The most nodes that a projection asked for ``size`` may return: a tenth more."""
    return size + size // 10


class Projection:
    """Keeps a vector's entries on about ``sparsity`` nodes in at most ``pieces`` connected pieces.

    A node's prize is its entry squared. A projection is meant for a sequence of similar vectors,
    and may start from what it found last. ``support`` is what the last tail step selected.
    """

    def __init__(
        self, graph: Graph, sparsity: int, pieces: int = 1, edge_costs: bool = False
    ) -> None:
        self.graph, self.edge_costs = graph, edge_costs
        self.sparsity = min(sparsity, graph.n_nodes)
        self.pieces = min(pieces, self.sparsity)
        self.support = Support(np.empty(0, np.int32), np.empty(0, np.int32))

    def head(self, vector: Floats) -> Floats:
        """The vector on a large connected set that holds most of its energy, if that is needed."""
        return vector

    def tail(self, vector: Floats) -> Floats:
        """The vector on the support, and zero elsewhere."""
        self.support = self.select(vector * vector)
        return restricted(vector, self.support.nodes)

    def select(self, prizes: Floats) -> Support:
        raise NotImplementedError

    def costs(self, weights: Floats) -> Floats:
        """The edges' costs, scaled to a mean of 1, which leaves the best support as it is."""
        if not self.edge_costs or not len(weights):
            return np.ones(len(weights))
        strengths = np.abs(weights).astype(float)
        costs = strengths.min() / strengths
        return costs / costs.mean()


def restricted(vector: Floats, nodes: Ints) -> Floats:
    """A copy of ``vector`` that is zero off ``nodes``."""
    result = np.zeros(len(vector))
    result.put(nodes, vector.take(nodes))
    return result
