import numpy as np
import pytest
from numpy.testing import assert_allclose

from roundwise.engine import Graph, InputError, NodeProblem
from roundwise.engine.nodes import run_nodes
from tests.oracles.nodes import (
    all_labellings,
    dense_laplacian,
    distance,
    field_mean,
    path_graph,
    random_problem,
    smooth_labellings,
)


@pytest.mark.parametrize(("method", "noise"), [("harmonic", 0), ("manifold", 0.7)])
@pytest.mark.parametrize(
    ("weights", "laplacian", "degree", "alpha"),
    [
        ("weighted", "combinatorial", 2, 1e-4),
        ("plain", "combinatorial", 6, 1e-6),
        ("weighted", "normalized", 4, 0.1),
        ("signed", "signed", 4, 1e-4),
    ],
)
def test_fields_equal_a_direct_solve_at_each_round(
    method, noise, weights, laplacian, degree, alpha
):
    problem = random_problem(1, 170, 3, weights, degree, unlabelled=0.1)
    given = {"smoothing": noise} if noise else {}
    trace = run_nodes(problem, method, laplacian=laplacian, alpha=alpha, **given)
    matrix = dense_laplacian(problem.graph, laplacian) + alpha * np.eye(170)
    for t, node in enumerate(trace.node):
        direct = field_mean(matrix, trace.node[:t], trace.label[:t], 3, noise)
        assert_allclose(trace.scores[t], direct[node], atol=1e-7)


def test_the_floors_count_what_was_revealed():
    problem = random_problem(2, 80, 3, "signed", degree=6)
    vote, majority = run_nodes(problem, "vote"), run_nodes(problem, "majority")
    weights, one_hot = problem.graph.adjacency.toarray(), np.eye(3)[vote.label]
    assert_allclose(vote.scores, np.tril(weights[vote.node][:, vote.node]) @ one_hot)
    assert_allclose(majority.scores, one_hot.cumsum(axis=0) - one_hot)
    for trace in (vote, majority):
        assert_allclose(trace.scores[np.arange(80), trace.prediction], trace.scores.max(axis=1))


@pytest.mark.parametrize(
    ("graph", "kappa", "laplacian"),
    [
        (path_graph(7), 2, "combinatorial"),
        (random_problem(0, 7).graph, 2.5, "normalized"),
        (random_problem(1, 7, kind="signed").graph, 10, "signed"),
    ],
)
def test_minimax_meets_its_equality_on_every_sequence(graph, kappa, laplacian):
    every, smooth = all_labellings(7, 2), smooth_labellings(graph, 2, kappa, laplacian)
    distances = np.array([distance(labels, smooth) for labels in every])
    assert distances.max() > 0
    complexity = 7 / 2 - distances.mean()
    for seed, labels in enumerate(every):
        problem = NodeProblem(graph, labels, "ab")
        trace = run_nodes(problem, "minimax", seed, kappa=kappa, laplacian=laplacian)
        assert (1 - trace.played_true).sum() == pytest.approx(distances[seed] + complexity)


def test_minimax_stops_at_a_negative_probability():
    problem = NodeProblem(path_graph(6), [0, 1, 0, 1, 2, 2], "abc")
    trace = run_nodes(problem, "minimax", kappa=1, order="given")
    assert "stability" in trace.stopped
    assert trace.rounds == 5
    assert_allclose(trace.q[-1], [5 / 9, 5 / 9, -1 / 9])
    assert trace.q[:-1].min() >= 0
    assert_allclose(trace.q.sum(axis=1), 1)


def test_minimax_refuses_a_large_graph_and_an_empty_class_of_labellings():
    with pytest.raises(InputError, match="2 classes it takes at most 22 nodes"):
        run_nodes(random_problem(0, 23, 2), "minimax")
    frustrated = Graph.from_edges([(0, 1), (1, 2), (0, 2)], [-1, -1, -1])
    with pytest.raises(InputError, match="smoothest has 8"):
        run_nodes(NodeProblem(frustrated, [0, 1, 0], "ab"), "minimax", kappa=1)
