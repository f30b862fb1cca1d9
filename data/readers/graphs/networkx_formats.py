"""NetworkX graphs, and the files that NetworkX reads: GraphML, GEXF and GML."""

import io
import re
import warnings
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from ....engine.arrays import Floats
from ....engine.errors import InputError
from ..files import Upload, parsing, text_of
from ..limits import check_limit
from ..names import WEIGHT
from ..phrases import counted, examples, quoted
from ..reading import Preview
from ..tables.frames import cell_text
from ..tables.table import Table, flags
from .network import GraphChoices, Network


def parse_network(file: Upload, kind: str) -> Any:
    """The NetworkX graph in a file. XML must have passed ``root_tag``."""
    import networkx as nx

    with parsing(file.name, kind), warnings.catch_warnings(action="ignore"):
        if kind == "GraphML":
            network = nx.read_graphml(io.BytesIO(file.content), force_multigraph=True)
            for attribute, default in network.graph.get("node_default", {}).items():
                for _, values in network.nodes(data=True):
                    values.setdefault(attribute, default)
            return network
        if kind == "GEXF":
            # NetworkX knows Gephi's later version only under the earlier one's address.
            content = re.sub(
                rb"http://(www\.)?gexf\.net/1\.[23](draft)?",
                b"http://www.gexf.net/1.2draft",
                file.content,
            )
            return nx.read_gexf(io.BytesIO(content))
        # NetworkX refuses a repeated edge, unless the graph is declared a multigraph.
        text = re.sub(r"(?m)^[ \t]*multigraph[ \t]+\d", "", text_of(file))
        return nx.parse_gml(re.sub(r"\bgraph\s*\[", r"\g<0> multigraph 1 ", text, count=1), "id")


def networkx_network(
    title: str, network: Any, choices: GraphChoices, preview: Preview, keyed_by_number: bool = False
) -> Network:
    """``keyed_by_number`` says that the format's ids are not meant as names."""
    check_limit(title, len(network), "nodes")
    check_limit(title, network.number_of_edges(), "edges")
    if not len(network):
        raise InputError(f"{title} has no nodes. Export the graph again.")
    places = {node: place for place, node in enumerate(network)}
    links = list(network.edges(data=True))
    edges = np.array([(places[u], places[v]) for u, v, _ in links], dtype=np.int32).reshape(-1, 2)
    ids = [cell_text(node) for node in network]
    nodes = _attribute_table(title, {"id": ids}, [values for _, values in network.nodes(data=True)])

    def usual_name() -> int:
        if keyed_by_number or all(re.fullmatch(r"n\d+", name) for name in ids):
            for key in ("name", "label"):
                if (place := nodes.first_of([key])) is not None:
                    names = nodes.column(place)
                    if names.is_unique and (names != "").all():
                        return place
        return 0

    column = preview.show(nodes, "name_column").need("name_column", choices.name_column, usual_name)
    names = nodes.column(column).tolist()
    if wrong := [name for name, count in Counter(names).items() if count > 1 or not name]:
        raise InputError(
            f"{title}: the attribute {quoted(nodes.columns[column])} cannot name the nodes, as "
            f"{examples(wrong)} is empty or repeated. Choose one that tells them apart."
        )
    weights = _weights(title, links, choices, preview) if links else np.ones(0)
    return Network(title, names, edges, weights, attributes=nodes)


def _attribute_table(title: str, first: dict[str, list[str]], rows: list[dict]) -> Table:
    """The columns ``first``, then every attribute that is a plain value."""
    keys = dict.fromkeys(
        key for row in rows for key, value in row.items() if not isinstance(value, dict | list)
    )
    width = len(first) + len(keys)
    check_limit(title, len(rows) * width, "cells")
    cells = [
        cell
        for *start, row in zip(*first.values(), rows, strict=True)
        for cell in (*start, *(cell_text(row.get(key)).strip() for key in keys))
    ]
    with parsing(title, "text"):
        return Table.of(title, cells, width).named([*first, *map(str, keys)])


def _weights(title: str, links: list, choices: GraphChoices, preview: Preview) -> Floats:
    ends = [f"{u} – {v}" for u, v, _ in links]
    table = _attribute_table(title, {"edge": ends}, [values for _, _, values in links])
    table = replace(table, locate=lambda row: f"edge {quoted(ends[row])}")
    column = preview.show(table, "weight_column").take(
        "weight_column", choices.weight_column, lambda: table.first_of(WEIGHT)
    )
    weights = np.ones(len(links))
    if column is not None:
        given = flags(table.column(column) != "")
        # A NaN reads as an empty cell, but is a wrong weight rather than an absent one.
        given |= [values.get(table.columns[column]) is not None for _, _, values in links]
        weights[given] = table.keep(given).numbers([column], "weight")[:, 0]
        if not given.all():
            bare = examples((ends[row] for row in np.flatnonzero(~given)), 3)
            note = preview.noting(title)
            note(f"Gave weight 1 to {counted((~given).sum(), 'edge')} with none: {bare}.")
    return weights
