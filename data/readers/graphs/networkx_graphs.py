"""A NetworkX graph that is given in Python."""

from typing import Any

import numpy as np
import pandas as pd

from ..files import parsing
from ..limits import check_limit
from ..names import TEXT
from ..tables.frames import cell_text
from .listing import Listing, Records, edge_table, python_row, usual_naming


def networkx_listing(graph: Any) -> Listing:
    title = str(graph.name or "The graph")
    check_limit(title, len(graph), "nodes")
    check_limit(title, graph.number_of_edges(), "edges")
    nodes, edges, ends = Records(title), Records(title), []
    places = {node: place for place, node in enumerate(graph)}
    with parsing(title, "text"):
        for _, values in graph.nodes(data=True):
            nodes.add(python_row(values))
        for u, v, values in graph.edges(data=True):
            ends += places[u], places[v]
            edges.add(python_row(values, of_edge=True))
        ids = pd.Series([cell_text(node) for node in graph], dtype=TEXT)
        pairs = np.array(ends, dtype=np.int32).reshape(-1, 2)
        table = edge_table(ids, pairs, edges.table)
        return Listing(nodes.table("id", ids), table, pairs, usual_naming(ids))
