"""Slow, plain answers about connected supports, and small problems to try the learners on."""

from itertools import combinations

import networkx as nx
import numpy as np

from roundwise.engine import FeatureProblem, Graph, Phase, Samples


def as_networkx(graph):
    return nx.from_scipy_sparse_array(graph.adjacency)


def random_graph(rng, n, density):
    """Often disconnected, with signed weights of very different sizes."""
    edges = [pair for pair in combinations(range(n), 2) if rng.random() < density]
    weights = rng.choice([-1, 1], len(edges)) * np.exp(rng.normal(size=len(edges)))
    return Graph.from_edges(edges, weights, names=n)


def supports(graph, size, pieces=1):
    """Every set of 1 to ``size`` nodes that lies in at most ``pieces`` connected pieces."""
    network = as_networkx(graph)
    for count in range(1, size + 1):
        for nodes in combinations(range(graph.n_nodes), count):
            if nx.number_connected_components(network.subgraph(nodes)) <= pieces:
                yield list(nodes)


def most_energy(graph, vector, size, pieces=1):
    return max(np.sum(vector[nodes] ** 2) for nodes in supports(graph, size, pieces))


def count_trees(network, nodes, parents):
    """How many trees the links from ``nodes`` to ``parents`` form. They must be a true forest."""
    links = [(node, parent) for node, parent in zip(nodes, parents, strict=True) if parent >= 0]
    forest = nx.Graph(links)
    forest.add_nodes_from(nodes)
    assert all(network.has_edge(*link) for link in links)
    assert len(forest) == len(nodes), "a node is listed twice, or a parent is not selected"
    trees = nx.number_connected_components(forest)
    assert trees == len(nodes) - len(links)
    return trees


def frame(frames, index):
    """One frame's nodes, weights and parents."""
    span = slice(*frames.offsets[index : index + 2])
    parents = None if frames.parents is None else frames.parents[span]
    return frames.nodes[span], frames.weights[span], parents


def planted_problem(seed=0, *, side=6, rounds=60, regression=False, signal=1.0, held_out=100):
    """Standard normal pixels on a square grid, of which five in the second row carry the target."""
    rng, truth = np.random.default_rng(seed), np.arange(side, side + 5)

    def draw(count):
        x = rng.normal(size=(count, side * side))
        y = x[:, truth].sum(axis=1) / np.sqrt(5) + rng.normal(size=count) / (3 * signal)
        return Samples(x, y if regression else np.sign(y))

    train = draw(rounds)
    return FeatureProblem(
        Graph.from_grid(side, side),
        train,
        [Phase(test=draw(held_out), validation=draw(held_out), truth=truth)],
        classes=None if regression else ("no", "yes"),
    )
