"""Parts of a graph that several datasets pick out."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from ...engine.arrays import Ints
from ...engine.graph import Graph


def largest_piece(graph: Graph, nodes: Ints) -> Ints:
    """The largest connected set among ``nodes``."""
    _, piece = connected_components(graph.adjacency[nodes][:, nodes], directed=False)
    return nodes[piece == np.bincount(piece).argmax()]


def count_pieces(graph: Graph, nodes: Ints) -> int:
    """How many connected sets ``nodes`` fall into."""
    return int(connected_components(graph.adjacency[nodes][:, nodes], directed=False)[0])


def pixel_blocks(side: int, block: int) -> dict[str, Ints]:
    """The squares of ``block`` × ``block`` pixels that tile a square grid, by top left pixel."""
    pixels = np.arange(side * side).reshape(side, side)
    return {
        f"block at r{row}c{column}": pixels[row : row + block, column : column + block].ravel()
        for row in range(0, side, block)
        for column in range(0, side, block)
    }
