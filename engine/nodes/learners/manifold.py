"""Manifold regularization of Belkin, Niyogi and Sindhwani (JMLR 2006), on the graph alone."""

from dataclasses import replace

from ...graph import Graph
from ..laplacian import LAPLACIAN
from ..units import Dimensional, Suggestion, connectivity
from .field import ALPHA, GaussianField


def _suggest_smoothing(graph: Graph, kind: str) -> Suggestion:
    default = 4 / connectivity(graph, kind).degree
    return default, (min(1e-3, default / 100), max(100, 10 * default))


def _suggest_alpha(graph: Graph, kind: str) -> Suggestion:
    default = connectivity(graph, kind).shift / 2
    return default, (min(1e-6, default / 100), max(10, 10 * default))


SMOOTHING = Dimensional(
    name="smoothing",
    label="Smoothing",
    help="The weight of smoothness against fitting the revealed labels: the variance of the "
    "noise that the method assumes in them.",
    suggest=_suggest_smoothing,
    limits=(1e-8, 1e6),
    power=-1,
)


class Manifold(GaussianField):
    """Minimises Σ‖f_u − e_y‖² over the revealed nodes + smoothing × trace(fᵀ(L + αI)f)."""

    name = "manifold"
    title = "Manifold regularization"
    about = (
        "Belkin, Niyogi and Sindhwani's regularized least squares, refitted after every label. "
        "Unlike the harmonic function, it may overrule a label that its neighbours contradict."
    )
    formula = r"\psi = K_{uS}\, (K_{SS} + <smoothing> I)^{-1}\, Y_S, \quad K = (L + <alpha> I)^{-1}"
    parameters = (
        SMOOTHING,
        replace(ALPHA, suggest=_suggest_alpha),
        LAPLACIAN,
    )

    def _prepare(self, smoothing: float, alpha: float, laplacian: str) -> None:
        self._condition_on(laplacian, alpha, noise=smoothing)
