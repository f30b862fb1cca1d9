"""How short a step must be for the squared loss to converge."""

import math
from collections.abc import Mapping
from typing import Any

from ...graph import Graph


def steady_gamma(graph: Graph, settings: Mapping[str, Any]) -> float:
    """A round γ, or 1/η, that is safe on standardised features.

    A step of η multiplies the residual by 1 − η‖x‖², over the features in use. A method with no
    sparsity limit may use all p of them at first.
    """
    in_use = min(settings.get("sparsity", math.inf), graph.n_nodes)
    return float(f"{2 + in_use / 3:.2g}")
