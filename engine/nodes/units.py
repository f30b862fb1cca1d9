"""Parameters that have the units of an edge weight, so that their defaults follow the graph.

Multiplying every weight by a constant multiplies these defaults to match, and so changes no
prediction. The normalized Laplacian has no units, and neither do they under it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from ..graph import Graph
from ..parameters import NOTHING_GIVEN, Number
from .laplacian import chosen_laplacian

Suggestion = tuple[float, tuple[float, float]]
"""A default, and the span for a slider."""


@dataclass(frozen=True, kw_only=True)
class Dimensional(Number):
    """A number in units of the mean edge weight, raised to ``power``.

    Attributes
    ----------
    suggest
        ``(graph, kind of Laplacian)`` → the default and the span, in those units.
    limits
        ``low`` and ``high`` where the mean weight is 1. Other weights widen them.
    """

    suggest: Callable[[Graph, str], Suggestion]
    limits: tuple[float, float]
    power: int = 1
    low: float = 1e-100
    high: float = 1e100
    log: bool = True

    def on(self, graph: Graph, given: Mapping[str, Any] = NOTHING_GIVEN) -> Self:
        kind = chosen_laplacian(graph, given)
        unit = self.rescaled(1, graph.mean_weight, kind)
        default, span = self.suggest(graph, kind)
        default, first, last = (_tidy(value * unit) for value in (default, *span))
        low = min(self.limits[0], _tidy(self.limits[0] * unit), first)
        high = max(self.limits[1], _tidy(self.limits[1] * unit), last)
        return replace(self, default=default, span=(first, last), low=low, high=high)

    def rescaled(self, value: float, factor: float, kind: str) -> float:
        """What means the same as ``value`` once every weight is multiplied by ``factor``."""
        return _tidy(value if kind == "normalized" else value * factor**self.power)


def _tidy(value: float) -> float:
    """Without the last digits, in which the rounding of a sum of weights would show."""
    return float(f"{value:.12g}")


def mean_degree(graph: Graph, kind: str) -> float:
    """The mean of the Laplacian's diagonal, in units of the mean weight, and at least 1."""
    return 1.0 if kind == "normalized" else max(2 * graph.n_edges / max(graph.n_nodes, 1), 1.0)


def _suggest_kappa(graph: Graph, kind: str) -> Suggestion:
    n = max(graph.n_nodes, 1)
    default = n * mean_degree(graph, kind) / 2
    return default, (0.001 * n, 10 * max(n, default))


KAPPA = Dimensional(
    name="kappa",
    label="κ",
    help="The roughest labelling that the learner competes with: for the combinatorial "
    "Laplacian, twice the weight of the edges between classes. A small κ lets a label reach far.",
    suggest=_suggest_kappa,
    limits=(1e-6, 1e15),
)
