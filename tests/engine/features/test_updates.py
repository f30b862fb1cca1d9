"""Each method's weights against the minimiser of its own objective, or a closed form."""

from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import minimize

from roundwise.engine import Graph
from roundwise.engine.features.learners import LEARNERS
from tests.oracles.features import supports

P, ROUNDS, GAMMA = 6, 12, 7.0
PATH = Graph.from_edges([(node, node + 1) for node in range(P - 1)])
LOSS_VALUES = {
    "logistic": lambda score, y: np.log(1 + np.exp(-y * score)),
    "squared": lambda score, y: (score - y) ** 2 / 2,
}
pytestmark = pytest.mark.parametrize("loss", LOSS_VALUES)


def history(method, loss, graph=PATH, **parameters):
    """The weights before each round and after the last, and each gradient by complex steps."""
    rng, p = np.random.default_rng(3), graph.n_nodes
    learner = LEARNERS[method](graph, loss=loss, **parameters)
    weights, gradients = [learner.weights.copy()], []
    for _ in range(ROUNDS):
        y = rng.choice([-1, 1])
        x = np.append(rng.normal(size=p) / 2 + y * np.isin(range(p), [1, 2, 3]), 1)
        nudged = learner.weights + 1e-20j * np.eye(p + 1)
        gradients.append(LOSS_VALUES[loss](nudged @ x, y).imag / 1e-20)
        learner.learn_one(x[:-1], y)
        weights.append(learner.weights.copy())
    return np.array(weights), np.array(gradients)


def norm(vector):
    """The Euclidean norm, with its corner rounded off for the optimiser."""
    return np.sqrt(np.sum(vector**2) + 1e-14)


def l1(vector):
    return np.sqrt(vector**2 + 1e-14).sum()


def minimiser(objective, size):
    def gradient(point):
        return np.array([objective(row).imag for row in point + 1e-20j * np.eye(size)]) / 1e-20

    return minimize(objective, np.full(size, 0.1), jac=gradient, options={"gtol": 1e-10}).x


def dual_averaging(gradients, penalty, forgetting=0.0):
    shares = (1 - forgetting) ** np.arange(ROUNDS)[::-1]
    mean, t = np.average(gradients, axis=0, weights=shares), shares.sum()
    return minimiser(
        lambda w: mean @ w + GAMMA / (2 * np.sqrt(t)) * w @ w + penalty(w[:-1], t), len(mean)
    )


def nearest(vector, allowed):
    """The nearest vector with one of the ``allowed`` supports. The intercept is always free."""
    options = [vector * np.isin(range(P + 1), [*nodes, P]) for nodes in allowed]
    return min(options, key=lambda option: np.sum((option - vector) ** 2))


def assert_sparse_and_close(found, expected):
    assert 0 < np.count_nonzero(found[:-1]) < len(found) - 1
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("forgetting", [0, 0.1])
@pytest.mark.parametrize("projection", ["tree", "pcst"])
def test_graphda(loss, projection, forgetting):
    weights, gradients = history(
        "graphda", loss, gamma=GAMMA, sparsity=3, projection=projection, forgetting=forgetting
    )
    free = dual_averaging(gradients, lambda w, t: 0, forgetting)
    assert_sparse_and_close(weights[-1], nearest(free, supports(PATH, 3)))


def test_da_iht(loss):
    weights, gradients = history("da-iht", loss, gamma=GAMMA, sparsity=4)
    free = dual_averaging(gradients, lambda w, t: 0)
    assert_sparse_and_close(weights[-1], nearest(free, combinations(range(P), 4)))


@pytest.mark.parametrize("forgetting", [0, 0.1])
def test_l1_rda(loss, forgetting):
    weights, gradients = history(
        "l1-rda", loss, gamma=GAMMA, l1=0.05, rho=0.02, forgetting=forgetting
    )
    expected = dual_averaging(
        gradients, lambda w, t: (0.05 + GAMMA * 0.02 / np.sqrt(t)) * l1(w), forgetting
    )
    assert_sparse_and_close(weights[-1], expected)


@pytest.mark.parametrize(("method", "lasso"), [("da-gl", {}), ("da-sgl", {"l1": 0.03})])
def test_group_methods(loss, method, lasso):
    named = {"a": np.array([1, 2, 3]), "b": np.array([4, 5]), "empty": np.array([], int)}
    weights, gradients = history(
        method, loss, groups=named, gamma=GAMMA, group_penalty=0.12, **lasso
    )

    def penalty(w, t):
        groups = sum(np.sqrt(len(nodes)) * norm(w[nodes]) for nodes in ([0], [1, 2, 3], [4, 5]))
        return 0.12 * groups + lasso.get("l1", 0) * l1(w)

    assert_sparse_and_close(weights[-1], dual_averaging(gradients, penalty))


def test_overlapping_groups_act_as_duplicated_features(loss):
    named = {"a": np.array([0, 1, 2]), "b": np.array([2, 3]), "c": np.array([4, 5])}
    weights, gradients = history("da-gl", loss, groups=named, gamma=GAMMA, group_penalty=0.12)
    columns, groups = [0, 1, 2, 2, 3, 4, 5, 6], ([0, 1, 2], [3, 4], [5, 6])
    copies = dual_averaging(
        gradients[:, columns],
        lambda w, t: 0.12 * sum(np.sqrt(len(nodes)) * norm(w[nodes]) for nodes in groups),
    )
    assert_sparse_and_close(weights[-1], np.bincount(columns, copies))


def test_without_groups_a_grid_has_blocks_and_other_graphs_single_nodes(loss):
    grid, settings = Graph.from_grid(4, 4), {"gamma": GAMMA, "group_penalty": 0.1}
    blocks = {"a": [0, 1, 2, 4, 5, 6, 8, 9, 10], "b": [3, 7, 11], "c": [12, 13, 14]}
    named, _ = history("da-gl", loss, grid, groups=blocks, **settings)
    np.testing.assert_allclose(history("da-gl", loss, grid, **settings)[0], named)
    lasso, _ = history("l1-rda", loss, gamma=GAMMA, l1=0.1)
    np.testing.assert_allclose(history("da-gl", loss, **settings)[0], lasso)


def test_adagrad(loss):
    weights, gradients = history("adagrad", loss, step_size=0.2, l1=0.1, delta=0.5)
    metric = 0.5 + np.linalg.norm(gradients, axis=0)
    expected = minimiser(
        lambda w: (
            0.2 * (gradients.mean(axis=0) @ w + 0.1 * l1(w[:-1])) + w @ (metric * w) / (2 * ROUNDS)
        ),
        P + 1,
    )
    assert_sparse_and_close(weights[-1], expected)


def test_adam(loss):
    weights, gradients = history("adam", loss, step_size=0.05)
    for t in range(1, ROUNDS + 1):
        ages = np.arange(t)[::-1]
        mean = np.average(gradients[:t], axis=0, weights=0.9**ages)
        square = np.average(gradients[:t] ** 2, axis=0, weights=0.999**ages)
        step = -0.05 * mean / (np.sqrt(square) + 1e-8)
        np.testing.assert_allclose(weights[t] - weights[t - 1], step, atol=1e-12)


@pytest.mark.parametrize(
    ("method", "allowed"),
    [("sto-iht", list(combinations(range(P), 3))), ("graph-sto-iht", list(supports(PATH, 3)))],
)
def test_projected_gradient_steps(loss, method, allowed):
    weights, gradients = history(method, loss, step_size=0.2, sparsity=3)
    for t in range(1, ROUNDS + 1):
        moved = weights[t - 1] - 0.2 / np.sqrt(t) * gradients[t - 1]
        assert_sparse_and_close(weights[t], nearest(moved, allowed))


def test_graph_sto_iht_head_projects_the_gradient(loss):
    learner = LEARNERS["graph-sto-iht"](
        PATH, loss=loss, step_size=0.1, sparsity=3, projection="pcst"
    )
    learner.learn_one([0, 0, 0, 1, 1, 1], 1)
    before = learner.weights.copy()
    # The gradient's head is nodes 0 to 2, so the small entry at node 4 must not reach w.
    learner.learn_one([0.3, 0.3, 0.3, 0, 0.01, 0], 1)
    np.testing.assert_array_equal(learner.weights[:-1], before[:-1])
    assert learner.weights[-1] > before[-1]
