"""GraphDA: Algorithm 1 of Zhou, Chen and Ying (KDD 2019)."""

from ...arrays import Floats
from ..settings import FORGETTING, GAMMA, GRAPH_MODEL
from .dual_averaging import DualAveraging


class GraphDA(DualAveraging):
    """Project the dual average onto a connected support of about s nodes.

    On a path whose middle three features carry the class:

    >>> import numpy as np
    >>> from roundwise.engine import Graph
    >>> learner = GraphDA(Graph.from_grid(1, 9), sparsity=3)
    >>> rng = np.random.default_rng(0)
    >>> for y in [-1, 1] * 50:
    ...     learner.learn_one(rng.normal(size=9) + y * np.isin(range(9), [3, 4, 5]), y)
    >>> sorted(learner.support.nodes.tolist())
    [3, 4, 5]
    >>> learner.predict_one([0, 0, 0, 1, 1, 1, 0, 0, 0])
    1.0
    """

    name = "graphda"
    title = "GraphDA"
    about = "Averages all gradients, then keeps the strongest connected set of about s nodes."
    parameters = (GAMMA, *GRAPH_MODEL, FORGETTING)

    def constrain(self, z: Floats) -> Floats:
        assert self.projection is not None
        return self.projection.tail(self.projection.head(z))
