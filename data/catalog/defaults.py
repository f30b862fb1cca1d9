"""Parameter values that suit each feature dataset, by method.

They were chosen on validation samples, by ``python -m roundwise.app.reproduce.features_defaults``.
An entry ending in ``/squared`` holds what changes when two classes meet the squared loss.
"""

from typing import Any

from ...engine.features.problem import FeatureProblem

Defaults = dict[str, dict[str, Any]]

DEFAULTS: dict[str, Defaults] = {
    "grid-26": {
        "graphda": {"sparsity": 26, "gamma": 16},
        "graphda/squared": {"gamma": 63},
        "da-iht": {"sparsity": 26, "gamma": 100},
        "da-iht/squared": {"gamma": 160},
        "l1-rda": {"l1": 0.04, "gamma": 25, "rho": 0.001},
        "l1-rda/squared": {"l1": 0.063, "gamma": 400, "rho": 0.001},
        "da-gl": {"group_penalty": 0.032, "gamma": 25},
        "da-gl/squared": {"group_penalty": 0.079, "gamma": 400},
        "da-sgl": {"l1": 0.02, "group_penalty": 0.016, "gamma": 25},
        "da-sgl/squared": {"l1": 0.079, "group_penalty": 0.016, "gamma": 400},
        "adagrad": {"l1": 0.04, "step_size": 0.025, "delta": 1},
        "adagrad/squared": {"l1": 0.1, "step_size": 0.0025, "delta": 1},
        "adam": {"step_size": 0.001},
        "adam/squared": {"step_size": 0.00016},
        "sto-iht": {"sparsity": 35, "step_size": 0.63},
        "sto-iht/squared": {"step_size": 0.1},
        "graph-sto-iht": {"sparsity": 100, "step_size": 0.1},
        "graph-sto-iht/squared": {"step_size": 0.01},
    },
    "grid-46": {
        "graphda": {"sparsity": 46, "gamma": 100},
        "graphda/squared": {"gamma": 100},
        "da-iht": {"sparsity": 46, "gamma": 100},
        "da-iht/squared": {"gamma": 100},
        "l1-rda": {"l1": 0.04, "gamma": 100, "rho": 0},
        "l1-rda/squared": {"l1": 0.1, "gamma": 1000, "rho": 0},
        "da-gl": {"group_penalty": 0.032, "gamma": 100},
        "da-gl/squared": {"group_penalty": 0.05, "gamma": 400},
        "da-sgl": {"l1": 0.016, "group_penalty": 0.016, "gamma": 25},
        "da-sgl/squared": {"l1": 0.025, "group_penalty": 0.04, "gamma": 1000},
        "adagrad": {"l1": 0.04, "step_size": 0.004, "delta": 0.01},
        "adagrad/squared": {"l1": 0.1, "step_size": 0.001, "delta": 0.01},
        "adam": {"step_size": 0.001},
        "adam/squared": {"step_size": 0.0004},
        "sto-iht": {"sparsity": 70, "step_size": 0.1},
        "sto-iht/squared": {"step_size": 0.04},
        "graph-sto-iht": {"sparsity": 150, "step_size": 0.63},
        "graph-sto-iht/squared": {"step_size": 0.063},
    },
    "grid-92": {
        "graphda": {"sparsity": 92, "gamma": 100},
        "graphda/squared": {"gamma": 630},
        "da-iht": {"sparsity": 92, "gamma": 100},
        "da-iht/squared": {"gamma": 250},
        "l1-rda": {"l1": 0.032, "gamma": 100, "rho": 0},
        "l1-rda/squared": {"l1": 0.05, "gamma": 400, "rho": 0},
        "da-gl": {"group_penalty": 0.025, "gamma": 100},
        "da-gl/squared": {"group_penalty": 0.04, "gamma": 1000},
        "da-sgl": {"l1": 0.016, "group_penalty": 0.016, "gamma": 100},
        "da-sgl/squared": {"l1": 0.04, "group_penalty": 0.016, "gamma": 400},
        "adagrad": {"l1": 0.032, "step_size": 0.00063, "delta": 1},
        "adagrad/squared": {"l1": 0.05, "step_size": 0.0025, "delta": 1},
        "adam": {"step_size": 0.00016},
        "adam/squared": {"step_size": 0.00016},
        "sto-iht": {"sparsity": 150, "step_size": 0.63},
        "sto-iht/squared": {"step_size": 0.004},
        "graph-sto-iht": {"sparsity": 70, "step_size": 1},
        "graph-sto-iht/squared": {"step_size": 0.1},
    },
    "grid-132": {
        "graphda": {"sparsity": 132, "gamma": 100},
        "graphda/squared": {"gamma": 100},
        "da-iht": {"sparsity": 132, "gamma": 63},
        "da-iht/squared": {"gamma": 250},
        "l1-rda": {"l1": 0.02, "gamma": 40, "rho": 0},
        "l1-rda/squared": {"l1": 0.05, "gamma": 400, "rho": 0},
        "da-gl": {"group_penalty": 0.032, "gamma": 25},
        "da-gl/squared": {"group_penalty": 0.05, "gamma": 400},
        "da-sgl": {"l1": 0.0063, "group_penalty": 0.016, "gamma": 25},
        "da-sgl/squared": {"l1": 0.01, "group_penalty": 0.063, "gamma": 400},
        "adagrad": {"l1": 0.02, "step_size": 0.025, "delta": 1},
        "adagrad/squared": {"l1": 0.05, "step_size": 0.0025, "delta": 1},
        "adam": {"step_size": 0.00016},
        "adam/squared": {"step_size": 0.00016},
        "sto-iht": {"sparsity": 150, "step_size": 0.016},
        "sto-iht/squared": {"step_size": 0.01},
        "graph-sto-iht": {"sparsity": 130, "step_size": 0.1},
        "graph-sto-iht/squared": {"step_size": 0.01},
    },
    "mnist-pixels": {
        "graphda": {"sparsity": 100, "gamma": 25},
        "da-iht": {"sparsity": 100, "gamma": 25},
        "l1-rda": {"l1": 0.0063, "gamma": 25, "rho": 0.01},
        "da-gl": {"group_penalty": 0.013, "gamma": 25},
        "da-sgl": {"l1": 0.0063, "group_penalty": 0.0063, "gamma": 25},
        "adagrad": {"l1": 0.016, "step_size": 0.04, "delta": 0.01},
        "adam": {"step_size": 0.001},
        "sto-iht": {"sparsity": 80, "step_size": 0.04},
        "graph-sto-iht": {"sparsity": 150, "step_size": 0.04},
    },
    "mnist-pixels/against": {
        "graphda": {"sparsity": 130, "gamma": 25},
        "graphda/squared": {"gamma": 100},
        "da-iht": {"sparsity": 150, "gamma": 25},
        "da-iht/squared": {"gamma": 160},
        "l1-rda": {"l1": 0.0063, "gamma": 25, "rho": 0},
        "l1-rda/squared": {"l1": 0.0063, "gamma": 250, "rho": 0},
        "da-gl": {"group_penalty": 0.013, "gamma": 25},
        "da-gl/squared": {"group_penalty": 0.013, "gamma": 250},
        "da-sgl": {"l1": 0.0025, "group_penalty": 0.0063, "gamma": 25},
        "da-sgl/squared": {"l1": 0.0025, "group_penalty": 0.0063, "gamma": 250},
        "adagrad": {"l1": 0.0063, "step_size": 0.025, "delta": 1},
        "adagrad/squared": {"l1": 0.0063, "step_size": 0.004, "delta": 1},
        "adam": {"step_size": 0.001},
        "adam/squared": {"step_size": 0.0004},
        "sto-iht": {"sparsity": 150, "step_size": 0.1},
        "sto-iht/squared": {"step_size": 0.004},
        "graph-sto-iht": {"sparsity": 150, "step_size": 0.1},
        "graph-sto-iht/squared": {"step_size": 0.004},
    },
    "kegg": {
        "graphda": {"sparsity": 52, "gamma": 100, "edge_costs": False},
        "graphda/squared": {"gamma": 630},
        "da-iht": {"sparsity": 52, "gamma": 100},
        "da-iht/squared": {"gamma": 630},
        "l1-rda": {"l1": 0.079, "gamma": 100, "rho": 0.001},
        "l1-rda/squared": {"l1": 0.05, "gamma": 1600, "rho": 0.001},
        "da-gl": {"group_penalty": 0.079, "gamma": 25},
        "da-gl/squared": {"group_penalty": 0.13, "gamma": 1600},
        "da-sgl": {"l1": 0.025, "group_penalty": 0.063, "gamma": 40},
        "da-sgl/squared": {"l1": 0.063, "group_penalty": 0.1, "gamma": 1600},
        "adagrad": {"l1": 0.079, "step_size": 0.001, "delta": 1},
        "adagrad/squared": {"l1": 0.13, "step_size": 0.00063, "delta": 1},
        "adam": {"step_size": 2.5e-05},
        "adam/squared": {"step_size": 1e-05},
        "sto-iht": {"sparsity": 150, "step_size": 0.1},
        "sto-iht/squared": {"step_size": 0.01},
        "graph-sto-iht": {"sparsity": 150, "step_size": 0.016, "edge_costs": True},
        "graph-sto-iht/squared": {"step_size": 0.0016},
    },
    "kegg-relations": {
        "graphda": {"sparsity": 51, "gamma": 100},
        "graphda/squared": {"gamma": 630},
        "da-iht": {"sparsity": 51, "gamma": 40},
        "da-iht/squared": {"gamma": 250},
        "l1-rda": {"l1": 0.079, "gamma": 100, "rho": 0},
        "l1-rda/squared": {"l1": 0.13, "gamma": 1600, "rho": 0},
        "da-gl": {"group_penalty": 0.079, "gamma": 100},
        "da-gl/squared": {"group_penalty": 0.13, "gamma": 1600},
        "da-sgl": {"l1": 0.004, "group_penalty": 0.079, "gamma": 100},
        "da-sgl/squared": {"l1": 0.004, "group_penalty": 0.13, "gamma": 1600},
        "adagrad": {"l1": 0.079, "step_size": 0.004, "delta": 1},
        "adagrad/squared": {"l1": 0.13, "step_size": 0.0016, "delta": 1},
        "adam": {"step_size": 0.00016},
        "adam/squared": {"step_size": 6.3e-05},
        "sto-iht": {"sparsity": 80, "step_size": 0.1},
        "sto-iht/squared": {"step_size": 0.016},
        "graph-sto-iht": {"sparsity": 150, "step_size": 0.63},
        "graph-sto-iht/squared": {"step_size": 0.025},
    },
    "p53": {
        "graphda": {"sparsity": 42, "gamma": 25},
        "da-iht": {"sparsity": 42, "gamma": 100},
        "l1-rda": {"l1": 0.1, "gamma": 40, "rho": 0},
        "l1-rda/squared": {"l1": 0.25, "rho": 0},
        "da-gl": {"group_penalty": 0.079, "gamma": 25},
        "da-gl/squared": {"group_penalty": 0.2},
        "da-sgl": {"l1": 0.0063, "group_penalty": 0.1, "gamma": 25},
        "da-sgl/squared": {"l1": 0.0063, "group_penalty": 0.25},
        "adagrad": {"l1": 0.079, "step_size": 0.016, "delta": 1},
        "adagrad/squared": {"l1": 0.32, "delta": 1},
        "adam": {"step_size": 2.5e-05},
        "sto-iht": {"sparsity": 90, "step_size": 0.1},
        "graph-sto-iht": {"sparsity": 52, "step_size": 0.063},
    },
}


def tuned_on_its_samples(problem: FeatureProblem) -> bool:
    """Whether real samples of the problem had a part in its defaults. Others' were simulated."""
    return problem.defaults == DEFAULTS["mnist-pixels/against"]


def resized(defaults: Defaults, planted: int) -> Defaults:
    """The defaults for a true support of another size, with every sparsity in proportion."""
    ratio = planted / defaults["graphda"]["sparsity"]
    return {
        method: values | {"sparsity": max(round(values["sparsity"] * ratio), 1)}
        if "sparsity" in values
        else values
        for method, values in defaults.items()
    }
