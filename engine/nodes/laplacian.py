"""The three Laplacians, and the smoothness of a labelling under each."""

from typing import NamedTuple, cast

import numpy as np
from scipy import sparse

from ..arrays import Floats, Ints
from ..errors import InputError
from ..graph import Graph
from ..parameters import Choice, Number
from .recent import cached

LAPLACIAN = Choice(
    name="laplacian",
    label="Laplacian",
    help="How disagreement along an edge is measured. The normalized one discounts hubs, and "
    "the signed one reads a negative weight as a tie between different classes.",
    default="combinatorial",
    options={"combinatorial": "Combinatorial", "normalized": "Normalized", "signed": "Signed"},
    advanced=True,
    fit=lambda graph: {"default": "signed" if graph.signed else "combinatorial"},
)


def _fit_kappa(graph: Graph) -> dict[str, object]:
    n = max(graph.n_nodes, 1)
    # No labelling is rougher than the sum of the absolute weights, counted from both ends.
    roughest = float(np.abs(graph.adjacency.data).sum()) * (2 if graph.signed else 1)
    return {"default": float(n), "span": (0.001 * n, min(max(10.0 * n, roughest), KAPPA.high))}


KAPPA = Number(
    name="kappa",
    label="κ",
    help="The roughest labelling that the learner competes with: for the combinatorial "
    "Laplacian, twice the weight of the edges between classes. A small κ lets a label reach far.",
    low=1e-6,
    high=1e15,
    log=True,
    fit=_fit_kappa,
)


class Laplacian(NamedTuple):
    """L = diag(``diagonal``) − ``weights``."""

    diagonal: Floats
    weights: sparse.csr_array

    def smoothness(self, labels: Ints) -> float:
        """trace(YᵀLY) for the one-hot matrix Y of ``labels``."""
        weights = self.weights
        same = np.repeat(labels, np.diff(weights.indptr)) == labels[weights.indices]
        # A constant labelling's cost is summed apart, so that it is exactly 0 where it should be.
        constant = (self.diagonal - weights @ np.ones(len(labels))).sum()
        return max(float(constant + weights.data[~same].sum()), 0.0)

    def shifted(self, shift: float) -> "Laplacian":
        """L + ``shift``·I, which must be far enough from singular to be solved."""
        if shift < 1e-13 * self.diagonal.max(initial=0):
            raise InputError(
                "The edge weights are too large for this setting: the matrix is singular to "
                "rounding. Raise kappa (or alpha), or scale the weights down."
            )
        return Laplacian(self.diagonal + shift, self.weights)


def laplacian(graph: Graph, kind: str) -> Laplacian:
    """The graph's Laplacian of that kind.

    >>> path = Graph.from_edges([(0, 1), (1, 2)])
    >>> laplacian(path, "combinatorial").smoothness(np.array([0, 0, 1]))
    2.0
    """
    if graph.signed and kind != "signed":
        pairs, strengths = graph.edges()
        first = int(np.argmax(strengths < 0))
        one, other = (graph.names[node][:40] for node in pairs[first])
        raise InputError(
            f"The graph has negative weights, which the {kind} Laplacian cannot take: "
            f'the edge between "{one}" and "{other}" weighs {strengths[first]:g}. '
            "Choose the signed Laplacian."
        )
    return cached(graph, ("laplacian", kind), lambda: _build(graph, kind))


def float_adjacency(graph: Graph) -> sparse.csr_array:
    """The adjacency matrix in the one set of types that the kernels are compiled for."""
    given = graph.adjacency
    weights = sparse.csr_array(given, dtype=np.float64)
    weights.indices = given.indices.astype(np.int32, copy=False)
    weights.indptr = given.indptr.astype(np.int32, copy=False)
    return weights


def arcs(weights: sparse.csr_array) -> tuple[Ints, Ints, Floats]:
    """For a kernel: where each node's arcs begin, the nodes that they reach, and their weights."""
    return weights.indptr, weights.indices, cast(Floats, weights.data)


def _build(graph: Graph, kind: str) -> Laplacian:
    weights = float_adjacency(graph)
    strength = (abs(weights) if graph.signed else weights) @ np.ones(graph.n_nodes)
    if kind != "normalized":
        return Laplacian(strength, weights)
    joined = strength > 0
    scale = 1 / np.sqrt(np.where(joined, strength, 1))
    weights.data = weights.data * (np.repeat(scale, graph.degrees) * scale[weights.indices])
    return Laplacian(joined.astype(np.float64), weights)
