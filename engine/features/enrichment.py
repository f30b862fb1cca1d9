"""Which groups a support overlaps more than chance would."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Ints


class Enrichment(NamedTuple):
    """``overlap`` of the group's ``size`` nodes are in the support."""

    name: str
    overlap: int
    size: int
    p_value: float
    adjusted: float


def enrichment(support: Ints, groups: Mapping[str, Ints], p: int) -> list[Enrichment]:
    """The groups that ``support`` overlaps, the most surprising first.

    A p-value is the chance of at least that overlap, had the support been drawn at random from
    the ``p`` nodes. The Benjamini–Hochberg adjustment counts every group, overlapped or not.

    >>> groups = {"near": np.array([0, 1, 2]), "far": np.array([7, 8])}
    >>> [(row.name, round(1 / row.p_value)) for row in enrichment(np.arange(3), groups, 10)]
    [('near', 120)]
    """
    # The tours import this module, and scipy.stats takes half a second.
    from scipy.stats import false_discovery_control, hypergeom

    members = {name: np.unique(nodes) for name, nodes in groups.items() if len(nodes)}
    if not members:
        return []
    selected = np.isin(np.arange(p), support)
    overlaps = np.array([selected[nodes].sum() for nodes in members.values()])
    sizes = np.array([len(nodes) for nodes in members.values()])
    p_values = hypergeom.sf(overlaps - 1, p, sizes, selected.sum()).clip(0, 1)
    columns = (overlaps, sizes, p_values, np.atleast_1d(false_discovery_control(p_values)))
    rows = map(Enrichment, members, *(column.tolist() for column in columns))
    return sorted((row for row in rows if row.overlap), key=lambda row: row.p_value)
