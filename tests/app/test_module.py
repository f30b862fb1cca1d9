"""The plan of where nodes stand when a support is drawn apart from its graph."""

import networkx as nx
import numpy as np
import pytest

from roundwise.app.features.module import module_plan
from roundwise.data import Spec
from roundwise.engine.features.problem import Phase
from tests.support.genes import gene_problem

NETWORKS = {
    "hubs": None,
    "dense": nx.gnp_random_graph(300, 0.5, seed=0),
    "mostly lone nodes": nx.disjoint_union(nx.empty_graph(298), nx.path_graph(2)),
}
TRUTHS = {"unknown": [None], "one node": [[7]], "most of the graph": [range(200)]}
TRUTHS["moving"] = [range(60), range(40, 110)]


@pytest.mark.parametrize("network", NETWORKS)
@pytest.mark.parametrize("truths", TRUTHS)
def test_the_nodes_of_a_truth_that_own_a_place_never_share_it(network, truths):
    phases = [
        Phase(truth=None if truth is None else np.array(truth), start=40 * index)
        for index, truth in enumerate(TRUTHS[truths])
    ]
    plan = module_plan(gene_problem(NETWORKS[network], phases))
    assert sorted(plan["ranks"]) == list(range(300))
    assert set(plan["homes"]) <= set(range(len(plan["places"])))
    for truth in TRUTHS[truths]:
        truth = list(truth or range(300))
        owners = [node for node in truth if plan["ranks"][node] < plan["owners"]]
        assert len(set(plan["homes"][owners])) == len(owners) == min(len(truth), 76)


def test_joined_genes_stand_nearer_than_others():
    plan = module_plan(gene_problem(nx.path_graph(300), [Phase(truth=np.arange(50))]))
    points = plan["places"][plan["homes"][:50]]
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    assert np.diagonal(distances, 1).mean() < distances.mean() / 2.5


def test_a_grid_is_drawn_as_it_is():
    assert module_plan(Spec("grid-26").problem()) is None
