"""A graph is what its maker meant, or is refused with the cause."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from roundwise.engine import Graph, InputError

NAMES = ("a", "b", "c")
DENSE = np.array([[0, 2.0, 1], [2, 0, 0], [1, 0, 0]])


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_triples_are_weighted_edges(count):
    triples = [(0, 1, 2.5), (2, 3, 4.0), (3, 4, -1), (4, 5, 7)][:count]
    pairs, weights = Graph.from_edges(triples).edges()
    assert [(*pair, weight) for pair, weight in zip(pairs, weights, strict=True)] == triples


@pytest.mark.parametrize(
    ("edges", "weights", "message"),
    [
        ([(0, 1.5)], None, "whole node numbers from 0, not 1.5"),
        ([(0, -1)], None, "not -1"),
        ([(0, np.nan)], None, "not nan"),
        ([(0, 2**32 + 1)], None, "not 4294967297"),
        ([(0, 1, 2, 3)], None, r"not \(1, 4\)"),
        ([0, 1, 2], None, r"not \(3,\)"),
        ([(0, 1), (1, 2, 3)], None, "all of one length"),
        ([("a", "b")], None, "node numbers"),
        ([(0, 1, {"weight": 2})], None, "end in a weight"),
        ([(0, 1, 2)], [3], "weights once"),
        ([(0, 1, np.inf)], None, "finite weight"),
        ([(0, 1)], [1, 2], "one finite weight"),
        ([(0, 1)], ["heavy"], "one finite weight"),
    ],
)
def test_other_edge_lists_are_refused(edges, weights, message):
    with pytest.raises(InputError, match=message):
        Graph.from_edges(edges, weights)


def untidy():
    """``DENSE`` with unsorted and repeated entries, a stored zero and a self-loop."""
    parts = [1, 0.5, 1.5, 2, 9, 0, 1.0], [2, 1, 1, 0, 1, 2, 0], [0, 3, 6, 7]
    return sparse.csr_array(tuple(map(np.array, parts)), shape=(3, 3))


@pytest.mark.parametrize(
    "matrix",
    [
        DENSE,
        DENSE.tolist(),
        DENSE + np.eye(3),
        DENSE * (1 + 1e-15 * np.tri(3)),
        sparse.csr_matrix(DENSE),
        sparse.coo_array(DENSE.astype(np.uint8)),
        sparse.csc_array(DENSE.astype(np.float32)),
        sparse.lil_array(DENSE),
        untidy(),
    ],
)
def test_any_form_of_a_matrix_gives_the_same_graph(matrix):
    graph = Graph(NAMES, matrix)
    assert isinstance(graph.adjacency, sparse.csr_array)
    assert (graph.n_edges, graph.adjacency.indices.tolist()) == (2, [1, 2, 0, 0])
    assert_allclose(graph.adjacency.toarray(), DENSE)
    assert_array_equal(graph.adjacency.toarray(), graph.adjacency.toarray().T)


def test_the_callers_matrix_is_left_as_it_was():
    matrix = untidy()
    Graph(NAMES, matrix)
    assert_array_equal(matrix.indices, untidy().indices)
    assert_array_equal(matrix.data, untidy().data)


@pytest.mark.parametrize(
    ("matrix", "more", "message"),
    [
        (np.triu(DENSE), {}, 'symmetric, but it has 2 from "a" to "b" and 0 back'),
        (1e-20 * (DENSE + 0.01 * np.tril(DENSE)), {}, "symmetric"),
        (np.triu(DENSE) - np.tril(DENSE), {}, "and -2 back"),
        (np.where(DENSE == 1, np.nan, DENSE), {}, "finite"),
        (DENSE * 1j, {}, "real"),
        (DENSE[:2], {}, r"shape is \(2, 3\)"),
        (np.ones((4, 4)), {}, "each of the 3 names"),
        ([["x"] * 3] * 3, {}, "matrix of numbers"),
        (None, {}, "matrix of numbers"),
        (DENSE, {"grid": (2, 2)}, "does not have 3 nodes"),
        (DENSE, {"positions": np.zeros((2, 2))}, "two coordinates"),
    ],
)
def test_other_matrices_are_refused(matrix, more, message):
    with pytest.raises(InputError, match=message):
        Graph(NAMES, matrix, **more)


def test_a_flat_list_gives_each_edges_ends_in_turn():
    assert Graph.from_edges([0, 1, 1, 2]).edges()[0].tolist() == [[0, 1], [1, 2]]
