"""Graph-structured stochastic iterative hard thresholding (Zhou, Chen and Ying, ICML 2019)."""

import math

from ...arrays import Floats
from ..settings import GRAPH_MODEL, STEP_SIZE
from .sto_iht import StoIHT


class GraphStoIHT(StoIHT):
    """Head-project this round's gradient, step by η/√t against it, then tail-project."""

    name = "graph-sto-iht"
    title = "GraphStoIHT"
    about = "Steps against the newest gradient alone, then keeps a connected set of about s nodes."
    formula = (
        r"w \leftarrow w - \tfrac{<step_size>}{\sqrt t} g \text{, on a connected "
        r"set of about } <sparsity> \text{ nodes}"
    )
    offers = ("weights", "projection")
    parameters = (STEP_SIZE, *GRAPH_MODEL)

    def update(self, gradient: Floats) -> None:
        assert self.projection is not None
        step = self.settings["step_size"] / math.sqrt(self.rounds)
        self.before = self.weights[:-1] - step * gradient[:-1]
        moved = self.weights[:-1] - step * self.projection.head(gradient[:-1])
        self.weights[:-1] = self.projection.tail(moved)
        self.weights[-1] -= step * gradient[-1]
