"""Where genes stand when the player draws a support apart from the whole graph.

The picture is a lattice of places, each with room for a name. Every node has a home there, which
depends on the problem and not on the run. So a gene stands in one place in every round, in every
lane, and at every value of a slider. player/features/places.js settles who gets a shared home.
"""

from typing import Any

import numpy as np
import scipy
from scipy.sparse.csgraph import connected_components

from ...data.layout.stress import stress_layouts
from ...engine.arrays import Floats, Ints
from ...engine.features.problem import FeatureProblem
from ...engine.graph import Graph
from ...engine.nodes.recent import cached
from ..scene.packing import for_each_problem, narrowed
from ..scene.picture import picture_of

#: The player names every node of a graph this small, which leaves a module nothing to add.
_READABLE = 60
_COLUMNS, _ROWS = 10, 13
#: This many nodes get a place to themselves. The other places take whoever else is selected.
_MOST_OWNERS = 76
_LIKELY_GUESTS = 6000
_SAMPLES_READ = 1000


def _lattice() -> Floats:
    """Staggered rows in the unit square, less the corners for the inset and the zoom buttons."""
    across = 2 * _COLUMNS - 2
    return np.array(
        [
            (column / across, row / (_ROWS - 1))
            for row in range(_ROWS)
            for column in range(row % 2, across + 1, 2)
            if row < _ROWS - 3 or 3 < column < across
        ]
    )


PLACES = _lattice()


@for_each_problem
def module_plan(problem: FeatureProblem) -> dict[str, Any] | None:
    """As ``ModulePlan`` in player/types.d.ts. None for a graph that is readable whole.

    The owners of places are the true support or, where that is unknown, the features that go
    most with the target. They only arrange the picture: what is lit in it is the learner's doing.
    """
    graph = problem.graph
    if graph.grid or graph.n_nodes <= _READABLE:
        return None
    picture = picture_of(graph)
    order = picture.nodes[np.argsort(-_association(problem)[picture.nodes], kind="stable")]
    truths = [phase.truth for phase in problem.phases if phase.truth is not None]
    cores = [order[np.isin(order, truth)] for truth in truths] or [order]
    owned: dict[int, int] = {}
    for core in cores:
        owned = _places_of(graph, np.sort(core[:_MOST_OWNERS]), owned) | owned
    owns = np.isin(order, list(owned))
    homes = np.zeros(graph.n_nodes, int)
    homes[picture.nodes] = cached(graph, "places", lambda: _places_in(picture.scene["positions"]))
    # A projection joins a node to its strongest neighbour, so that one has the last word.
    for owner in order[owns][::-1].tolist():
        homes[graph.neighbours(owner)] = owned[owner]
    homes[list(owned)] = list(owned.values())
    guests = order[~owns]
    homes[guests] = _spread(homes[guests], np.setdiff1d(np.arange(len(PLACES)), homes[order[owns]]))
    ranked = picture.slots[np.concatenate([order[owns], guests])]
    return {
        "places": PLACES,
        "lattice": [_COLUMNS, _ROWS],
        "homes": narrowed(homes[picture.nodes]),
        "ranks": narrowed(np.argsort(ranked)),
        "owners": len(owned),
        "nodes": graph.n_nodes,
    }


def module_positions(graph: Graph, nodes: Ints) -> Floats:
    """A place in the unit square for each of these nodes, with room for its name."""
    places = _places_of(graph, np.sort(nodes), {})
    return PLACES[[places[node] for node in nodes.tolist()]]


def _association(problem: FeatureProblem) -> Floats:
    """The size of each feature's covariance with the target, up to a common factor."""
    x, y = problem.train.x[:_SAMPLES_READ], problem.train.y[:_SAMPLES_READ]
    centred = (y - y.mean()) / (np.abs(y).max() or 1)
    return np.abs(centred.astype(np.result_type(x, np.float32)) @ x)


def _places_of(graph: Graph, core: Ints, owned: dict[int, int]) -> dict[int, int]:
    """A place for each node of ``core`` that has none, with joined nodes near each other."""
    if not len(core):
        return {}
    points = cached(graph, ("module", core.tobytes()), lambda: _arranged(graph.subgraph(core)))
    # The two phases of a moving support are never wanted at once, so they may share places.
    free = np.setdiff1d(np.arange(len(PLACES)), [owned.get(node, -1) for node in core.tolist()])
    new = ~np.isin(core, list(owned))
    nodes, places = scipy.optimize.linear_sum_assignment(
        _squared_distances(points[new], PLACES[free])
    )
    return dict(zip(core[new][nodes].tolist(), free[places].tolist(), strict=True))


def _arranged(core: Graph) -> Floats:
    """A stress layout, evened out over as much of the unit square as its size calls for."""
    size = core.n_nodes
    weights = np.zeros((size + 1, size + 1))
    weights[:size, :size] = core.adjacency.toarray() != 0
    # The layout needs one piece, so an unseen node holds on to each.
    firsts = np.unique(connected_components(core.adjacency != 0)[1], return_index=True)[1]
    weights[size, firsts] = weights[firsts, size] = 0.5
    layout = stress_layouts(weights[None])[0, :size]
    points = _untangled(_evened(np.column_stack([layout.real, layout.imag])), weights[:size, :size])
    return 0.5 + np.clip(np.sqrt(size / _MOST_OWNERS) * 1.1, 0.6, 1) * (points - 0.5)


def _untangled(points: Floats, joined: Floats) -> Floats:
    """Swap two nodes at a time, for as long as that shortens the edges."""
    while True:
        distances = _squared_distances(points, points)
        # Row i is what node i's edges would cost at each of the points.
        costs = joined @ distances
        changes = costs - np.diagonal(costs)[:, None] + joined * distances
        changes = changes + changes.T
        first, second = divmod(int(changes.argmin()), len(points))
        if changes[first, second] > -1e-9:
            return points
        points[[first, second]] = points[[second, first]]


def _spread(wanted: Ints, spare: Ints) -> Ints:
    """A spare place near each wanted one, such that the guests of like rank never share one.

    Past the likeliest guests, who gets which hardly matters, and they are dealt in turn.
    """
    if not len(spare):
        return wanted
    homes = np.resize(spare, len(wanted))
    distances = _squared_distances(PLACES, PLACES[spare])
    for first in range(0, min(len(wanted), _LIKELY_GUESTS), len(spare)):
        batch = slice(first, first + len(spare))
        homes[batch] = spare[scipy.optimize.linear_sum_assignment(distances[wanted[batch]])[1]]
    return homes


def _places_in(positions: Floats) -> Ints:
    """For each node, the place that answers to its position in the whole graph."""
    return _squared_distances(_evened(positions), PLACES).argmin(axis=1)


def _evened(points: Floats) -> Floats:
    """The points dealt into columns of equal count, so that they fill the unit square."""
    evened = np.zeros(points.shape)
    columns = np.array_split(np.argsort(points[:, 0]), round(np.sqrt(len(points))))
    for at, column in enumerate(columns):
        evened[column, 0] = (at + 0.5) / len(columns)
        evened[column, 1] = (points[column, 1].argsort().argsort() + 0.5) / len(column)
    return evened


def _squared_distances(points: Floats, places: Floats) -> Floats:
    return ((points[:, None] - places) ** 2).sum(axis=2)
