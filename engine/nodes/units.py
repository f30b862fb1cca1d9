"""Parameters that have the units of an edge weight, so that their defaults follow the graph.

Multiplying every weight by a constant multiplies these defaults to match, and so changes no
prediction. The normalized Laplacian has no units, and neither do they under it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from ..graph import Graph
from ..parameters import NOTHING_GIVEN, Number, Parameter
from .laplacian import chosen_laplacian
from .recent import cached

Suggestion = tuple[float, tuple[float, float]]
"""A default, and the span for a slider."""
AUTO = "auto"
"""On timed data, the word for 0: whatever suits the graph that the learner has."""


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
    zero: tuple[str, float] | None = (AUTO, 0)

    def on(self, graph: Graph, given: Mapping[str, Any] = NOTHING_GIVEN) -> Self:
        kind = chosen_laplacian(graph, given)
        unit = self.rescaled(1, graph.mean_weight, kind)
        default, span = self.suggest(graph, kind)
        default, first, last = (_tidy(value * unit) for value in (default, *span))
        low = min(self.limits[0], _tidy(self.limits[0] * unit), first)
        high = max(self.limits[1], _tidy(self.limits[1] * unit), last)
        return replace(self, default=default, span=(first, last), low=low, high=high, zero=None)

    def parse(self, value: object) -> Any:
        return super().parse(value) or self.default or 0.0

    def rescaled(self, value: float, factor: float, kind: str) -> float:
        """What means the same as ``value`` once every weight is multiplied by ``factor``."""
        return _tidy(value if kind == "normalized" else value * factor**self.power)


def without_auto(parameter: Parameter) -> Parameter:
    """``parameter`` as it stands on data with no times, where 0 is no value for such a number."""
    return replace(parameter, zero=None) if isinstance(parameter, Dimensional) else parameter


def _tidy(value: float) -> float:
    """Without the last digits, in which the rounding of a sum of weights would show."""
    return float(f"{value:.12g}")


class Connectivity(NamedTuple):
    """How strongly a typical node is joined to the rest, in units of the mean weight.

    Attributes
    ----------
    degree
        A typical entry of the Laplacian's diagonal.
    shift
        What to add to that diagonal, so that a label reaches its community and little more.
    """

    degree: float
    shift: float


def connectivity(graph: Graph, kind: str) -> Connectivity:
    """The graph's typical degree, and the shift that suits it, under that kind of Laplacian.

    With too small a shift the commonest class wins everywhere, and with too large a one only
    neighbours count. The more neighbours a node has, the sooner a label reaches every node, so the
    larger the shift must be beside the degree. ``benchmarks/node_defaults.py`` judges the rule.
    """
    degree, neighbours = cached(graph, "typical node", lambda: _typical_node(graph))
    if kind == "normalized":
        degree = 1.0
    # On a graph of a few dozen nodes, a label reaches them all however few its neighbours.
    least = min(8 / max(graph.n_nodes, 1), 0.5)
    return Connectivity(degree, degree * min(max(neighbours**0.75 / 16, least), 2))


def _typical_node(graph: Graph) -> tuple[float, float]:
    """Among nodes with an edge: a typical weighted degree, and the mean effective neighbours."""
    if graph.n_edges == 0:
        return 1.0, 1.0
    weights, firsts = np.abs(graph.adjacency.data), graph.adjacency.indptr[:-1][graph.degrees > 0]
    degrees = np.add.reduceat(weights, firsts)
    # (Σ√w)²/Σw counts equal edges fully, and an edge far lighter than the others hardly at all.
    neighbours = np.add.reduceat(np.sqrt(weights), firsts) ** 2 / degrees
    # A few huge weights can carry the mean far above every other node's degree. But the local
    # solver's work grows with mean / shift, which the floor bounds.
    mean = float(degrees.mean())
    degree = min(max(2 * float(np.median(degrees)), mean / 100), mean)
    return degree / graph.mean_weight, float(neighbours.mean())


def kappa_span(graph: Graph, default: float) -> tuple[float, float]:
    """From a κ at which every label reaches everywhere, to one that every labelling fits."""
    n = max(graph.n_nodes, 1)
    # No labelling is rougher than the sum of the absolute weights, counted from both ends.
    roughest = 2 * graph.n_edges * (2 if graph.signed else 1)
    return min(0.001 * n, default / 100), max(10 * n, roughest, 4 * default)


def _suggest_kappa(graph: Graph, kind: str) -> Suggestion:
    default = max(graph.n_nodes, 1) * connectivity(graph, kind).shift
    return default, kappa_span(graph, default)


KAPPA = Dimensional(
    name="kappa",
    label="Roughness κ",
    ends=("smooth", "rough"),
    help="The roughest labelling that the learner competes with: for the combinatorial "
    "Laplacian, twice the weight of the edges between classes. A small κ lets a label reach far.",
    suggest=_suggest_kappa,
    limits=(1e-6, 1e15),
)
