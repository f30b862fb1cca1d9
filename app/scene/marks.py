"""What a task draws on the graph in a still picture. Nodes are numbered as the scene draws them."""

from ast import literal_eval
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ...engine.arrays import Floats, Ints

CIRCLE, SQUARE = 0, 1


@dataclass(frozen=True)
class Glyph:
    """A shape filled with a colour, or with no ``fill`` a ring."""

    fill: str | None = None
    shape: int = CIRCLE


RING = Glyph()


@dataclass(frozen=True)
class Dots:
    """A glyph on each of some nodes.

    ``area`` is against a node's usual area, which shrinks as the graph grows. ``least`` is a
    floor for that usual area, in square points, for marks that must stand out on a large graph.
    """

    nodes: Ints
    glyph: Glyph
    area: float = 1
    least: float = 0
    opacity: Floats | None = None


@dataclass(frozen=True)
class Lines:
    """A line between the two nodes of each row of ``pairs``. ``faint`` ones are plain edges."""

    pairs: Ints
    faint: bool = False


@dataclass(frozen=True)
class Caption:
    """Plain text in the graph's corner."""

    text: str


Mark = Dots | Lines | Caption
UNLIT = Glyph("#c6cad4")
"""A node of which nothing is known."""


def corners(shape: int) -> list[list[float]]:
    """A shape's corners, from the player's own table. Shapes repeat, and a circle has none.

    >>> len(corners(CIRCLE)), len(corners(SQUARE))
    (0, 4)
    """
    return _shapes()[shape % len(_shapes())]


@cache
def _shapes() -> list[list[list[float]]]:
    script = (Path(__file__).parents[1] / "player/core/shapes.js").read_text(encoding="utf-8")
    return literal_eval(script.partition("SHAPES =")[2].strip().removesuffix(";"))
