"""Projections onto vectors whose support is small and connected."""

from collections.abc import Mapping
from typing import Any

from ...graph import Graph
from .base import Projection, Support
from .pcst import PcstProjection
from .tree import TreeProjection

__all__ = ["PROJECTIONS", "Projection", "Support", "make_projection"]

PROJECTIONS: dict[str, type[Projection]] = {"tree": TreeProjection, "pcst": PcstProjection}


def make_projection(graph: Graph, settings: Mapping[str, Any]) -> Projection:
    """The projection that a learner's settings ask for."""
    kind = PROJECTIONS[settings["projection"]]
    return kind(graph, settings["sparsity"], settings["pieces"], settings["edge_costs"])
