"""Each step of the tree projection solves its own problem exactly."""

import networkx as nx
import numpy as np
import pytest

from roundwise.engine import Graph
from roundwise.engine.features.projections.forest import heaviest_forest, rooted
from roundwise.engine.features.projections.knapsack import best_subtree
from roundwise.engine.features.projections.subtrees import candidates
from roundwise.engine.features.projections.trim import trim
from tests.oracles.features import as_networkx, count_trees, most_energy, random_graph, supports


def random_tree(rng, n):
    return Graph.from_edges([(node, rng.integers(node)) for node in range(1, n)], names=n)


def forest_of(graph, sizes, costs):
    edges = graph.edges()[0].astype(np.uint32)
    return rooted(graph.n_nodes, edges, heaviest_forest(sizes, edges, np.ones(len(edges))), costs)


@pytest.mark.parametrize("seed", range(10))
def test_the_forest_is_the_heaviest(seed):
    rng = np.random.default_rng(seed)
    graph, sizes = random_graph(rng, 60, 0.02 * (seed + 1)), rng.random(60) ** 4
    nodes, places, _ = forest_of(graph, sizes, np.ones(graph.n_edges))
    parents = np.append(nodes.astype(int), -1)[places]
    network = as_networkx(graph)
    assert count_trees(network, nodes, parents) == nx.number_connected_components(network)
    assert (places > np.arange(60)).all()
    nx.set_edge_attributes(network, {edge: sizes[list(edge)].sum() for edge in network.edges}, "w")
    weight = (sizes[nodes] + sizes[parents])[parents >= 0].sum()
    assert weight == pytest.approx(nx.maximum_spanning_tree(network, "w").size("w"), rel=1e-6)


@pytest.mark.parametrize("seed", range(15))
def test_the_candidates_are_the_best_subtree_at_their_price(seed):
    rng = np.random.default_rng(seed)
    graph, rewards, costs = random_tree(rng, 9), rng.random(9), rng.random(8) + 0.1
    rewards /= rewards.max()
    forest = forest_of(graph, rewards, costs)
    nodes, _, price = candidates(rewards, *forest, 1, 4, 5, rng.choice([0.0, 0.5, 50.0]))

    def value(nodes):
        inside = np.isin(graph.edges()[0], nodes).all(axis=1)
        return rewards[nodes].sum() - price * costs[inside].sum()

    assert len(nodes) >= 4
    assert value(nodes) == pytest.approx(max(map(value, supports(graph, 9))))


@pytest.mark.parametrize("seed", range(15))
def test_the_knapsack_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    graph, vector, size = random_tree(rng, 10), rng.normal(size=10), seed % 7 + 1
    links, prizes = graph.edges()[0].astype(np.int64), vector**2
    rooted = trim(np.arange(10, dtype=np.int32), links, np.zeros(9), prizes, 10)
    nodes, parents = best_subtree(*rooted, prizes, size)
    assert len(nodes) == size
    assert count_trees(as_networkx(graph), nodes, parents) == 1
    assert prizes[nodes].sum() == pytest.approx(most_energy(graph, vector, size))


@pytest.mark.parametrize(("charges", "kept"), [([0, 0, 0], [0, 1, 2]), ([0, 5, 0], [0, 1, 3])])
def test_trimming_drops_the_leaf_that_is_worth_least(charges, kept):
    star, prizes = np.array([[0, 1], [0, 2], [0, 3]]), np.array([0.1, 4, 3, 2])
    nodes, _ = trim(np.arange(4, dtype=np.int32), star, np.array(charges, float), prizes, 3)
    assert sorted(nodes) == kept
