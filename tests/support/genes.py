"""A made-up gene graph, too large to read whole, with one pathway raised in the ill."""

from functools import cache

import networkx as nx
import numpy as np

from roundwise.data.dataset import Dataset
from roundwise.engine.features.problem import FeatureProblem, Phase, Samples
from roundwise.engine.graph import Graph

NAMES = [f"GENE{node}" for node in range(300)]
TRUTH = NAMES[:16]


def gene_problem(network=None, phases=None):
    network = network or nx.barabasi_albert_graph(len(NAMES), 2, seed=0)
    graph = Graph.from_edges(list(network.edges), names=NAMES)
    random, truth = np.random.default_rng(0), np.arange(len(TRUTH))
    y = random.choice([-1.0, 1.0], 80)
    x = random.normal(size=(len(y), len(NAMES)))
    x[:, truth] += 0.3 * y[:, None]
    groups = {"raised": truth, "quiet": np.arange(100, 300)}
    phases = phases or [Phase(truth=truth)]
    return FeatureProblem(graph, Samples(x, y), phases, ("well", "ill"), groups=groups)


@cache
def gene_dataset():
    return Dataset(name="own-genes", task="features", title="Genes", about="", build=gene_problem)
