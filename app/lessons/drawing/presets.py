"""Drawings to start from. The page opens on the first of each kind."""

import math
from collections.abc import Iterable
from itertools import combinations, pairwise

import numpy as np

from ....data.catalog.shapes import shape
from ....data.drawing import Drawing, GraphDrawing, ShapeDrawing
from ....data.drawing.graph import Edge, Node
from ....data.drawing.shape import SIDE
from ....engine.arrays import Bools
from ....engine.graph import Graph


def _graph(nodes: Iterable[Node], pairs: Iterable[Iterable[int]]) -> GraphDrawing:
    return GraphDrawing(tuple(nodes), tuple(Edge(*pair) for pair in pairs))


def _ring(x: int, y: int, radius: int, labels: list[int], turn: float = 0) -> list[Node]:
    """Nodes evenly around a circle, clockwise from the right or from ``turn`` of the way round."""
    angles = (math.tau * (turn + at / len(labels)) for at in range(len(labels)))
    return [
        Node(round(x + radius * math.cos(angle)), round(y + radius * math.sin(angle)), label)
        for angle, label in zip(angles, labels, strict=True)
    ]


def _two_cliques() -> GraphDrawing:
    nodes = [*_ring(62, 84, 54, [0] * 6), *_ring(194, 172, 54, [1] * 6, turn=0.5)]
    return _graph(nodes, [*combinations(range(6), 2), *combinations(range(6, 12), 2), (0, 6)])


def _path() -> GraphDrawing:
    heights = (round(128 - 70 * math.sin(math.tau * at / 11)) for at in range(12))
    nodes = (Node(7 + 22 * at, y, at // 6) for at, y in enumerate(heights))
    return _graph(nodes, pairwise(range(12)))


def grid(side: int) -> GraphDrawing:
    """A square lattice whose left half is one class, and whose right half another."""
    places = np.linspace(12, 244, side).round().astype(int).tolist()
    nodes = (Node(x, y, 2 * column // side) for y in places for column, x in enumerate(places))
    return _graph(nodes, Graph.from_grid(side, side).edges()[0].tolist())


def _star() -> GraphDrawing:
    nodes = [Node(128, 128, 0), *_ring(128, 128, 108, [0] * 8 + [1] * 3)]
    return _graph(nodes, ((0, leaf) for leaf in range(1, 12)))


def _shape(mask: Bools) -> ShapeDrawing:
    return ShapeDrawing(tuple(np.flatnonzero(mask).tolist()))


def _face() -> ShapeDrawing:
    rows, columns = np.indices((SIDE, SIDE)) - SIDE // 2
    eyes = np.hypot(rows + 7, abs(columns) - 7) < 2.7
    mouth = (abs(np.hypot(rows + 1, columns) - 11.5) < 1.1) & (rows > 3)
    return _shape(eyes | mouth)


def _centred(size: int) -> ShapeDrawing:
    """One of the grid benchmark's shapes, moved to the middle."""
    mask = shape(size)
    shift = [(SIDE - 1 - lit.min() - lit.max()) // 2 for lit in mask.nonzero()]
    return _shape(np.roll(mask, shift, axis=(0, 1)))


PRESETS: dict[str, dict[str, Drawing]] = {
    GraphDrawing.kind: {
        "Two cliques": _two_cliques(),
        "Path": _path(),
        "Grid": grid(6),
        "Star": _star(),
        "Blank": GraphDrawing(),
    },
    ShapeDrawing.kind: {
        "Face": _face(),
        "Heart": _centred(46),
        "Spiral": _centred(92),
        "Sprig": _centred(26),
        "Blank": ShapeDrawing(),
    },
}
