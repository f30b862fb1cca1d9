"""The quick projection: the best subtree of one well-chosen spanning forest."""

import numpy as np

from ...arrays import Floats, Ints
from ...graph import Graph
from .base import NOTHING, Projection, Support
from .forest import rank_edges, spanning_forest
from .knapsack import best_subtree
from .subtrees import candidates
from .trim import trim

# The exact last step takes time in s², and gains little when s is large.
LARGEST_EXACT = 400


class TreeProjection(Projection):
    """At most s nodes, in time linear in the graph. It needs no head step and has no guarantee.

    1. Span the graph with the forest whose edges join the largest entries.
    2. Put a price on its edges, such that the best subtree has s nodes or a few more.
    3. Of those, keep the connected s with the most energy.

    Step 2 rewards an entry's size, not its square, so that a few large noisy entries do not buy
    chains of connectors. If that leaves out the largest entry, squares get a try as well.
    """

    def __init__(
        self, graph: Graph, sparsity: int, pieces: int = 1, edge_costs: bool = False
    ) -> None:
        super().__init__(graph, sparsity, pieces, edge_costs)
        # Unsigned indices spare the kernels a test for negative ones.
        self._edges = self.edges.astype(np.uint32)
        self._strengths = self.costs.min(initial=1) / self.costs
        self._prices = {"sizes": 0.0, "squares": 0.0}

    def select(self, vector: Floats) -> Support:
        sizes = np.abs(vector)
        largest = sizes.argmax()
        if not sizes[largest]:
            return NOTHING
        sizes /= sizes[largest]
        prizes = sizes * sizes
        ranked = rank_edges(sizes, self._edges, self._strengths)
        forest = spanning_forest(len(sizes), self._edges, ranked, self.costs)
        support = self._subtree(forest, sizes, prizes, "sizes")
        if largest not in support.nodes:
            other = self._subtree(forest, prizes, prizes, "squares")
            if prizes.take(other.nodes).sum() > prizes.take(support.nodes).sum():
                return other
        return support

    def _subtree(
        self, forest: tuple[Ints, Ints, Floats], rewards: Floats, prizes: Floats, search: str
    ) -> Support:
        s = self.sparsity
        nodes, links, self._prices[search] = candidates(
            rewards, *forest, self.pieces, s, s + s // 5, self._prices[search]
        )
        if s > LARGEST_EXACT:
            return Support(*trim(nodes, links, np.zeros(len(links)), prizes, s))
        nodes, parents = trim(nodes, links, np.zeros(len(links)), prizes, 2 * s + 16)
        return Support(*best_subtree(nodes, parents, prizes, s))
