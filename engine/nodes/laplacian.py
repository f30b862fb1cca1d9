"""The three Laplacians, and the smoothness of a labelling under each."""

from collections.abc import Mapping
from typing import Any, NamedTuple, cast

import numpy as np
from scipy import sparse

from ..arrays import Floats, Ints
from ..errors import InputError
from ..graph import Graph
from ..parameters import Choice
from .recent import cached

LAPLACIAN = Choice(
    name="laplacian",
    label="Laplacian",
    help="How disagreement along an edge is measured. The normalized one discounts hubs, and "
    "the signed one reads a negative weight as an edge between different classes.",
    default="combinatorial",
    options={"combinatorial": "Combinatorial", "normalized": "Normalized", "signed": "Signed"},
    advanced=True,
    fit=lambda graph: {"default": "signed" if graph.signed else "combinatorial"},
)


def chosen_laplacian(graph: Graph, given: Mapping[str, Any]) -> str:
    """The kind of Laplacian that the values ``given`` name, or else the default for the graph."""
    kind = given.get("laplacian")
    return LAPLACIAN.on(graph).default if kind is None else LAPLACIAN.parse(kind)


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
