"""Parameter values that suit each feature dataset, by method.

They were chosen on validation samples, by ``python -m roundwise.app.reproduce.features_defaults``.
An entry ending in ``/squared`` holds what changes when two classes meet the squared loss.
"""

from typing import Any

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
        "graphda": {"gamma": 50, "sparsity": 46},
        "da-iht": {"gamma": 50, "sparsity": 46},
    },
    "grid-92": {
        "graphda": {"gamma": 50, "sparsity": 92},
        "da-iht": {"gamma": 50, "sparsity": 92},
    },
    "grid-132": {
        "graphda": {"gamma": 50, "sparsity": 132},
        "da-iht": {"gamma": 50, "sparsity": 132},
    },
    "mnist-pixels": {
        "graphda": {"gamma": 50, "sparsity": 52},
        "da-iht": {"gamma": 50, "sparsity": 52},
    },
    "mnist-pixels/against": {
        "graphda": {"gamma": 50, "sparsity": 52},
        "da-iht": {"gamma": 50, "sparsity": 52},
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
    },
    "kegg-relations": {
        "graphda": {"gamma": 50, "sparsity": 52},
        "da-iht": {"gamma": 50, "sparsity": 52},
    },
    "p53": {
        "graphda": {"gamma": 50, "sparsity": 52},
        "da-iht": {"gamma": 50, "sparsity": 52},
    },
}


def resized(defaults: Defaults, planted: int) -> Defaults:
    """The defaults for a true support of another size, with every sparsity in proportion."""
    ratio = planted / defaults["graphda"]["sparsity"]
    return {
        method: values | {"sparsity": max(round(values["sparsity"] * ratio), 1)}
        if "sparsity" in values
        else values
        for method, values in defaults.items()
    }
