import networkx as nx
import numpy as np
import pytest
from pcst_fast import pcst_fast

from roundwise.engine import Graph
from roundwise.engine.features.projections import PROJECTIONS
from tests.oracles.features import as_networkx, count_trees, most_energy, random_graph

both = pytest.mark.parametrize("kind", PROJECTIONS)


def select(kind, graph, vector, size, **options):
    projection = PROJECTIONS[kind](graph, size, **options)
    projection.tail(np.asarray(vector, dtype=float))
    return sorted(projection.support.nodes.tolist())


def path(n, weights=None):
    return Graph.from_edges([(node, node + 1) for node in range(n - 1)], weights, names=n)


def test_the_steiner_library_returns_the_right_indices():
    edges, prizes, costs = np.array([[0, 1], [1, 2], [2, 3]]), [0.0, 5, 6, 7], [3.0, 1, 1]
    nodes, links = pcst_fast(edges, np.array(prizes), np.array(costs), -1, 1, "gw", 0)
    assert (sorted(nodes), sorted(links)) == ([1, 2, 3], [1, 2])


@both
def test_any_sequence_of_vectors_gives_forests_within_the_limits(kind):
    rng = np.random.default_rng(0)
    for _ in range(150):
        n = int(rng.integers(1, 60))
        graph = random_graph(rng, n, rng.choice([0, 1, 2, 6]) / n)
        size, pieces = int(rng.integers(1, n + 5)), int(rng.choice([1, 1, 2, 5]))
        projection = PROJECTIONS[kind](graph, size, pieces, edge_costs=rng.random() < 0.5)
        noise = rng.normal(size=n)
        for vector in (noise, noise * 1.01 + 0.01, noise.round(), noise**31, noise * (noise > 1)):
            result = projection.tail(vector)
            nodes, parents = projection.support
            assert len(nodes) <= 1.1 * size
            assert count_trees(as_networkx(graph), nodes, parents) <= pieces
            assert np.array_equal(result, vector * np.isin(range(n), nodes))
            assert result.any() == vector.any()
            assert all(vector[node] or node in parents for node in nodes), "an idle connector"


@pytest.mark.parametrize(("kind", "worst", "mean"), [("tree", 0.85, 0.99), ("pcst", 0.8, 0.985)])
@pytest.mark.parametrize("pieces", [1, 2, 3])
def test_nearly_as_much_energy_as_brute_force(kind, worst, mean, pieces):
    rng, shares = np.random.default_rng(pieces), []
    for _ in range(40):
        graph, vector = random_graph(rng, 9, 0.3), rng.normal(size=9)
        size = int(rng.integers(2, 6))
        found = np.sum(vector[select(kind, graph, vector, size, pieces=pieces)] ** 2)
        shares.append(found / most_energy(graph, vector, size, pieces))
    assert worst <= min(shares) <= max(shares) <= 1 + 1e-12
    assert np.mean(shares) >= mean


@both
def test_a_connected_set_beats_larger_scattered_entries(kind):
    assert select(kind, path(9), [4, 0, 0, 3, -3, 3, 0, 0, -4], 3) == [3, 4, 5]


@both
def test_a_zero_entry_serves_as_a_connector(kind):
    assert select(kind, path(7), [0, 1, 5, 0, 5, 1, 0], 3) == [2, 3, 4]


@both
def test_one_huge_entry_beats_many_middling_ones(kind):
    vector = np.concatenate([np.ones(20), np.zeros(40), [10]])
    assert 60 in select(kind, path(61), vector, 20)


@both
@pytest.mark.parametrize("pieces", [1, 2, 3])
def test_each_piece_takes_the_next_best_patch(kind, pieces):
    image = np.random.default_rng(0).normal(scale=0.05, size=(12, 12))
    image[:2, :2], image[5:7, 9:11], image[10:, 2:4] = 3, 2.8, 2.6
    found = select(kind, Graph.from_grid(12, 12), image.ravel(), 4 * pieces, pieces=pieces)
    assert found == sorted(np.argsort(-image.ravel())[: 4 * pieces])


@both
def test_a_second_piece_saves_a_connector(kind):
    vector = [0.1, 9, 9, 0, 9, 9, 2, 0.1]
    assert select(kind, path(8), vector, 5) == [1, 2, 3, 4, 5]
    assert select(kind, path(8), vector, 5, pieces=2) == [1, 2, 4, 5, 6]


@both
@pytest.mark.parametrize(("weights", "costed"), [([5, -5, 1, 1], 1), ([1, 1, -5, 5], 3)])
def test_edge_costs_choose_the_stronger_route(kind, weights, costed):
    ring = Graph.from_edges([(0, 1), (1, 2), (2, 3), (3, 0)], weights)
    vector = np.array([3, 1.0, 3, 1.0])
    vector[costed] = 0.8
    assert select(kind, ring, vector, 3, edge_costs=True) == sorted([0, 2, costed])
    assert select(kind, ring, vector, 3) == sorted([0, 2, 4 - costed])


@both
def test_with_equal_prizes_edge_costs_give_the_cheapest_tree(kind):
    rng, excess = np.random.default_rng(0), []
    for _ in range(30):
        graph = random_graph(rng, 8, 0.7)
        network = as_networkx(graph)
        for *_, data in network.edges(data=True):
            data["cost"] = 1 / abs(data["weight"])
        projection = PROJECTIONS[kind](graph, 8, edge_costs=True)
        projection.tail(np.ones(8))
        links = [link for link in zip(*projection.support, strict=True) if link[1] >= 0]
        assert len(links) == 7
        cost = sum(network.edges[link]["cost"] for link in links)
        excess.append(cost / nx.minimum_spanning_tree(network, "cost").size("cost"))
    assert max(excess) == pytest.approx(1)


@both
@pytest.mark.parametrize("pieces", [1, 3])
def test_ties_fill_the_size(kind, pieces):
    assert 12 <= len(select(kind, Graph.from_grid(7, 7), np.ones(49), 12, pieces=pieces)) <= 13


@both
def test_all_zero_input_selects_nothing(kind):
    assert select(kind, path(5), np.zeros(5), 3) == []
    assert not PROJECTIONS[kind](path(5), 3).head(np.zeros(5)).any()


@both
def test_a_disconnected_graph_gives_its_best_component(kind):
    graph = Graph.from_edges([(0, 1), (2, 3), (3, 4)], names=6)
    vector = [2, 2, 2, 2, 2, 3]
    assert select(kind, graph, vector, 5) == [2, 3, 4]
    assert select(kind, graph, vector, 5, pieces=2) == [2, 3, 4, 5]
    assert select(kind, Graph.from_edges([], names=3), [1, -3, 2], 2) == [1]


@both
@pytest.mark.parametrize("size", [20, 1000])
def test_room_for_every_node_changes_nothing(kind, size):
    vector = np.random.default_rng(0).normal(size=20)
    projection = PROJECTIONS[kind](Graph.from_grid(4, 5), size)
    assert np.array_equal(projection.tail(projection.head(vector)), vector)


@both
def test_scale_changes_nothing(kind):
    graph, vector = Graph.from_grid(9, 9), np.random.default_rng(0).normal(size=81)
    found = [select(kind, graph, vector * scale, 10) for scale in (1, 2.0**-600, -(2.0**600))]
    assert found[0] == found[1] == found[2]


@both
def test_a_large_support_is_found(kind):
    image = np.random.default_rng(0).normal(size=(50, 50))
    image[10:35, 10:30] += 6
    found = select(kind, Graph.from_grid(50, 50), image.ravel(), 500)
    assert 500 <= len(found) <= 550
    assert np.sum((np.array(found) // 50 - 22) ** 2 <= 144) >= 495
    assert np.sum(image.ravel()[found] > 3) >= 495


def test_the_head_step_keeps_half_the_nodes_and_most_energy():
    vector = np.random.default_rng(0).normal(size=400)
    kept = PROJECTIONS["pcst"](Graph.from_grid(20, 20), 10).head(vector)
    assert 200 <= np.count_nonzero(kept) <= 220
    assert kept @ kept > 0.8 * (vector @ vector)


def test_a_dominant_entry_does_not_freeze_the_tree():
    """The forest is renewed when the small entries move, though the vector's length hardly does."""
    projection = PROJECTIONS["tree"](Graph.from_grid(8, 8), 8)
    rng = np.random.default_rng(0)
    for line in (np.arange(8), np.arange(8) * 8):
        vector = rng.normal(scale=0.1, size=64)
        vector[line], vector[0] = 2, 1000
        projection.tail(vector)
        assert sorted(projection.support.nodes) == line.tolist()
