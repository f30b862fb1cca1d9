"""The harmonic function of Zhu, Ghahramani and Lafferty (ICML 2003)."""

from dataclasses import replace

from ..laplacian import LAPLACIAN
from .field import ALPHA, GaussianField


class Harmonic(GaussianField):
    """Revealed nodes keep their labels, and every other node is the average of its neighbours.

    >>> from roundwise.engine import Graph
    >>> learner = Harmonic(Graph.from_edges([(0, 1), (1, 2), (2, 3)]), 2)
    >>> learner.learn_one(0, 0)
    >>> learner.learn_one(3, 1)
    >>> learner.beliefs().q[1].round(2)
    array([0.67, 0.33])
    """

    name = "harmonic"
    title = "Harmonic function"
    about = (
        "Zhu, Ghahramani and Lafferty's label propagation, refitted after every label. A score is "
        "the chance that a random walk from the node meets that class first."
    )
    formula = r"\psi = K_{uS}\, K_{SS}^{-1}\, Y_S, \quad K = (L + <alpha> I)^{-1}"
    parameters = (replace(ALPHA, advanced=True), LAPLACIAN)

    def _prepare(self, alpha: float, laplacian: str) -> None:
        self._condition_on(laplacian, alpha, noise=0.0)
