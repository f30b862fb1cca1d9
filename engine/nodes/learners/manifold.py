"""Manifold regularization of Belkin, Niyogi and Sindhwani (JMLR 2006), on the graph alone."""

from dataclasses import replace

from ..laplacian import LAPLACIAN
from ..units import Dimensional
from .field import ALPHA, GaussianField

SMOOTHING = Dimensional(
    name="smoothing",
    label="Smoothing",
    help="The weight of smoothness against fitting the revealed labels: the variance of the "
    "noise that the method assumes in them.",
    suggest=lambda graph, kind: (1, (1e-3, 100)),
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
        replace(ALPHA, suggest=lambda graph, kind: (0.1, (1e-6, 10))),
        LAPLACIAN,
    )

    def _prepare(self, smoothing: float, alpha: float, laplacian: str) -> None:
        self._condition_on(laplacian, alpha, noise=smoothing)
