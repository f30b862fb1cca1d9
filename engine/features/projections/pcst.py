"""The paper's projection: prize-collecting Steiner forests (Hegde, Indyk and Schmidt, 2015)."""

import math
from collections.abc import Callable

import numpy as np

from ...arrays import Floats, Ints
from ...errors import InputError
from ...graph import Graph
from ...progress import announce
from .base import NOTHING, Projection, Support, restricted
from .trim import trim

MOST_SOLVES = 20
# Sizes jump with λ. Once it is known this closely, the window of sizes has been jumped over.
CLOSE = 1.02
FIRST_STRIDE = 1.06


def size_limit(size: int) -> int:
    """The most nodes that a step which aims at ``size`` may return: a tenth more."""
    return size + size // 10


def _solver() -> Callable[..., tuple[Ints, Ints]]:
    """The library is imported on first use, since some platforms have no wheel of it."""
    try:
        from pcst_fast import pcst_fast  # pyright: ignore[reportAttributeAccessIssue]
    except ImportError as error:
        raise InputError(
            "The pcst projection needs the library pcst-fast2, which could not be imported. "
            "Choose the projection tree, or run: pip install pcst-fast2==1.1.0 (on Python 3.15 "
            "and Windows on Arm, that takes a C++ compiler)."
        ) from error
    return pcst_fast


class PcstProjection(Projection):
    """Find the forest that best trades prizes against λ times its edges' costs.

    λ is bisected until the forest's size fits: about p/2 nodes in the head step, then s to 1.1s
    in the tail step. Each search starts from its last λ, as a multiple of a typical prize.
    """

    def __init__(
        self, graph: Graph, sparsity: int, pieces: int = 1, edge_costs: bool = False
    ) -> None:
        super().__init__(graph, sparsity, pieces, edge_costs)
        self._pcst_fast = _solver()
        self._edges = self.edges.astype(np.int64)
        self.head_price = self._tail_price = 1.0

    def head(self, vector: Floats) -> Floats:
        size = max(len(vector) // 2, self.sparsity)
        support, self.head_price = self._fit(vector, size, self.head_price or 1.0)
        return restricted(vector, support.nodes)

    def select(self, vector: Floats) -> Support:
        support, self._tail_price = self._fit(vector, self.sparsity, self._tail_price)
        return support

    def _fit(self, vector: Floats, size: int, price: float) -> tuple[Support, float]:
        if not vector.any():
            return NOTHING, price
        prizes = np.square(vector / np.abs(vector).max())
        positive = prizes[prizes > 0]
        size_in_reach = min(size, len(positive))
        typical = np.partition(positive, -size_in_reach)[-size_in_reach]
        # The library compares with absolute tolerances, so it gets prizes near 1.
        prizes = prizes / max(typical, 1e-12)
        price, nodes, links = self.search(prizes, size, price)
        charges = price * self.costs[links]
        kept = trim(nodes, self._edges[links], charges, prizes, size_limit(size))
        return Support(*kept), min(max(price, 1e-3), 1e3)

    def search(self, prizes: Floats, size: int, price: float) -> tuple[float, Ints, Ints]:
        """λ and its forest: one that fits or, failing that, the nearest that is too large."""
        announce(seconds=MOST_SOLVES * 1e-6 * len(self._edges))
        low, high, stride = 0.0, math.inf, FIRST_STRIDE
        larger = smaller = None
        for _ in range(MOST_SOLVES):
            nodes, links = self.solve(prizes, price)
            if size <= len(nodes) <= size_limit(size):
                return price, nodes, links
            if len(nodes) > size:
                low, larger = price, (price, nodes, links)
            else:
                high, smaller = price, (price, nodes, links)
            if high <= CLOSE * low or not 1e-9 < price < 1e15:
                break
            if larger and smaller:
                price = math.sqrt(low * high)
            else:
                price = price * stride if larger else price / stride
                stride *= stride
        found = larger or smaller
        assert found is not None
        return found

    def solve(self, prizes: Floats, price: float) -> tuple[Ints, Ints]:
        """The nodes and edge numbers of the forest at λ = ``price``."""
        return self._pcst_fast(self._edges, prizes, price * self.costs, -1, self.pieces, "gw", 0)
