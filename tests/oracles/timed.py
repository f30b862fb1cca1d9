"""A graph that changes, written out densely: everything is worked out afresh at each moment."""

import numpy as np

from roundwise.engine import Graph, NodeProblem, Timeline
from tests.oracles.nodes import dense_kernel, dense_laplacian, project_on_simplex


def random_contacts(seed, n=14, count=60, signed=False):
    """Pairs, whole-number times with ties, and weights."""
    random = np.random.default_rng(seed)
    tails = random.integers(n, size=count)
    pairs = np.column_stack([tails, (tails + random.integers(1, n, count)) % n])
    signs = random.choice([-1, 1, 1], count) if signed else 1
    return pairs, random.integers(100, size=count) * 1.0, signs * random.uniform(0.2, 4, count)


def timed_problem(contacts, n=14, label_times=None, unlabelled=(), **others):
    timeline, labels = Timeline(*contacts, label_times=label_times), np.arange(n) % 3
    labels[list(unlabelled)] = -1
    graph = timeline.graph([str(node) for node in range(n)])
    return NodeProblem(graph, labels, "abc", timeline=timeline, **others)


def graph_at(contacts, n, moment, half_life=0):
    totals = np.zeros((n, n))
    for (one, other), time, weight in zip(*contacts, strict=True):
        if time <= moment:
            totals[one, other] += weight * 0.5 ** ((moment - time) / half_life if half_life else 0)
    totals += totals.T
    return Graph([str(node) for node in range(n)], np.sign(totals) * np.log1p(np.abs(totals)))


def even_moments(contacts, rounds):
    times = sorted(contacts[1])
    return [times[-(-t * len(times) // rounds) - 1] for t in range(1, rounds + 1)] + [times[-1]]


def relaxation_scores(graphs, nodes, labels, kappa_of, kind, rows_of=None, weight=0.0):
    """Every node's scores before each round and after the last, with A and T from that graph."""
    n = graphs[0].n_nodes
    G, one_hot, tables = np.zeros((n, 3)), np.eye(3), []
    for t, graph in enumerate(graphs):
        M = dense_kernel(graph, kappa_of(graph), kind)
        if weight:
            M = M + weight * M.diagonal().mean() * rows_of(t) @ rows_of(t).T
        T = np.trace(M) - M.diagonal()[nodes[:t]].sum()
        tables.append(-M @ G / np.sqrt(np.trace(G.T @ M @ G) + 2 * T))
        if t < len(nodes):
            psi, y = tables[-1][nodes[t]], labels[t]
            support = project_on_simplex(psi) > 0
            missed = (one_hot[psi.argmax()] - one_hot[y]) / (1 + 1 / support.sum())
            G[nodes[t]] = support / support.sum() - one_hot[y] if support[y] else missed
    return np.array(tables)


def field_scores(graph, known, labels, alpha, noise, kind):
    K = np.linalg.inv(dense_laplacian(graph, kind) + alpha * np.eye(graph.n_nodes))
    seen = K[np.ix_(known, known)] + noise * np.eye(len(known))
    return K[:, known] @ np.linalg.solve(seen, np.eye(3)[labels])
