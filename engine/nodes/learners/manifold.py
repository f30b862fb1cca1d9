"""Manifold regularization of Belkin, Niyogi and Sindhwani (JMLR 2006), on the graph alone."""

from dataclasses import replace

from ...parameters import Number
from ..laplacian import LAPLACIAN
from .field import ALPHA, GaussianField

SMOOTHING = Number(
    name="smoothing",
    label="Smoothing",
    help="The weight of smoothness against fitting the revealed labels: the variance of the "
    "noise that the method assumes in them.",
    default=1.0,
    low=1e-8,
    high=1e6,
    span=(1e-3, 100),
    log=True,
)


class Manifold(GaussianField):
    """Minimises Σ‖f_u − e_y‖² over the revealed nodes + smoothing × trace(fᵀ(L + αI)f)."""

    name = "manifold"
    title = "Manifold regularization"
    about = (
        "Belkin, Niyogi and Sindhwani's regularized least squares, refitted after every label. "
        "Unlike the harmonic function, it may overrule a label that its neighbours contradict."
    )
    parameters = (SMOOTHING, replace(ALPHA, default=0.1), LAPLACIAN)

    def _prepare(self, smoothing: float, alpha: float, laplacian: str) -> None:
        self._condition_on(laplacian, alpha, noise=smoothing)
