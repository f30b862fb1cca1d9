import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from roundwise.engine import InputError
from roundwise.engine.nodes import run_nodes
from roundwise.engine.nodes.beliefs import beliefs
from roundwise.engine.nodes.explain import explain
from tests.oracles.nodes import dense_kernel, random_problem


@pytest.mark.parametrize("solver", ["exact", "local"])
def test_terms_are_those_of_the_dense_kernel(solver):
    problem = random_problem(0, 150, degree=4)
    trace = run_nodes(problem, kappa=40, solver=solver)
    node, kernel = trace.node[120], dense_kernel(problem.graph, 40)
    why = explain(problem, trace, node, 90)
    assert why.round == 91
    assert_array_equal(why.sources, trace.node[:90])
    pulls = kernel[node, why.sources, None] * trace.gradient[:90]
    assert_allclose(why.terms, -pulls / why.radius, atol=1e-9)
    assert_array_equal(why.terms.sum(axis=0), why.scores)
    assert_allclose(why.q, np.maximum(why.scores - why.level, 0))
    assert why.diagonal == pytest.approx(kernel[node, node])
    if solver == "exact":
        seen, gradient = kernel[why.sources][:, why.sources], trace.gradient[:90]
        assert why.energy == pytest.approx(np.trace(gradient.T @ seen @ gradient))
        assert why.remaining_trace == pytest.approx(np.trace(kernel) - np.trace(seen))
        assert_allclose(why.scores, beliefs(problem, trace, 90).scores[node], atol=1e-12)


@pytest.mark.parametrize("t", [0, 60, 149])
def test_a_revealed_node_is_explained_in_its_own_round(t):
    problem = random_problem(0, 150, degree=4)
    trace = run_nodes(problem)
    why = explain(problem, trace, trace.node[t], trace.rounds)
    assert why.round == t + 1
    assert_allclose(why.scores, trace.scores[t], atol=1e-12)


def test_refusals():
    problem = random_problem(0, 20)
    with pytest.raises(InputError, match="Only the relaxation"):
        explain(problem, run_nodes(problem, "vote"), 0, 5)
    with pytest.raises(InputError, match="A node is a number"):
        explain(problem, run_nodes(problem), 20, 5)
