"""Where to draw a graph's nodes. A layout depends on the edges alone, never on labels."""

from .pruning import prune_layouts
from .store import layout
from .thinning import drawn_nodes

__all__ = ["drawn_nodes", "layout", "prune_layouts"]
