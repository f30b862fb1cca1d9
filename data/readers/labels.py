"""Labels and attributes, matched to a graph's nodes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ...engine.arrays import Ints
from ...engine.errors import InputError
from ...engine.graph import Graph
from ...engine.nodes.problem import UNLABELLED
from .classes import has_label, number_classes, usual_label_column
from .files import Upload, open_file
from .graphs.matrices import read_npy, row_numbers
from .limits import check_limit
from .names import HEADERS, NODE, exact_places, header_key, loose, match_names
from .phrases import counted, examples, quoted
from .reading import Preview
from .tables.frames import frame_table
from .tables.sources import file_table
from .tables.table import Table, flags


@dataclass(frozen=True, eq=False)
class NodeRows:
    """A table about nodes.

    Attributes
    ----------
    nodes
        The node of each row.
    label
        The column of labels, if there is one.
    hidden
        Other columns that are not worth showing as attributes.
    """

    table: Table
    nodes: Ints
    label: int | None
    hidden: set[int | None] = field(default_factory=set)

    def attributes(self, n: int) -> dict[str, list[str]]:
        shown = sorted(set(range(self.table.width)) - {self.label, *self.hidden})
        check_limit(self.table.name, n * len(shown), "cells")
        found = {}
        for column in shown:
            values = np.full(n, "", dtype=object)
            values[self.nodes] = self.table.column(column).to_numpy()
            found[self.table.columns[column]] = values.tolist()
        return found

    def labels(self, n: int, unlabelled: str | None, preview: Preview) -> tuple[Ints, Ints, list]:
        """Each node's label, the labelled nodes in the table's order, and the classes."""
        labels = np.full(n, UNLABELLED)
        if self.label is None:
            return labels, labels[:0], []
        note = preview.noting(self.table.name)
        given = has_label(self.table.column(self.label), unlabelled, note)
        table, nodes = self.table.keep(given), self.nodes[given]
        where = f"The column {quoted(table.columns[self.label])} of {table.name}"
        codes, classes = number_classes(where, table.column(self.label), note)
        if table.width > 2:
            note(f"Took the labels from the column {quoted(table.columns[self.label])}.")
        first = np.sort(np.unique(nodes, return_index=True)[1])
        labels[nodes[first]] = codes[first]
        if (differs := labels[nodes] != codes).any():
            row = int(differs.argmax())
            earlier = table.locate(int(table.rows[(nodes == nodes[row]).argmax()]))
            raise table.fault(
                row,
                f"this node is labelled {quoted(classes[codes[row]])} here and "
                f"{quoted(classes[labels[nodes[row]]])} in {earlier}. Keep one of the two.",
            )
        if len(first) < len(nodes):
            row = int(flags(pd.Series(nodes).duplicated()).argmax())
            note(
                f"Merged {counted(len(nodes) - len(first), 'repeated row')}, such as "
                f"{examples(table.row(row), 3)}."
            )
        return labels, nodes[first], classes


def label_table(source: Any, preview: Preview) -> Table:
    """A file, a DataFrame, a mapping from node to label, or a label for each node in order."""
    name = "The labels"
    if not isinstance(source, Mapping | pd.Series | pd.DataFrame | list | tuple | np.ndarray):
        file: Upload = open_file(source)
        if not file.content.startswith(b"\x93NUMPY"):
            return file_table(file, preview)
        name, source = file.name, read_npy(file)
    if isinstance(source, Mapping | pd.Series):
        source = pd.DataFrame(list(source.items()), columns=pd.Index(["node", "label"]))
    elif isinstance(source, pd.DataFrame):
        source = source.rename_axis("node") if source.shape[1] == 1 else source
    else:
        if isinstance(source, np.ndarray) and source.ndim != 1:
            raise InputError(f"{name} has {source.ndim} dimensions. Give one label for each node.")
        source = pd.DataFrame({"label": pd.Series(list(source), dtype=object)})
    return frame_table(source, name)


def match_rows(
    table: Table,
    graph: Graph,
    numbered: bool,
    preview: Preview,
    *,
    node_column: str | None,
    label_column: str | None,
    header: bool | None,
) -> tuple[Graph, NodeRows]:
    """Find each row's node. A ``numbered`` graph comes back numbered as the table is."""
    note = preview.noting(table.name)
    if header is None:
        header = _has_header(table, graph, (node_column, label_column))
    table = table.under_header() if header else table
    if table.width == 1 and numbered and len(table) == graph.n_nodes:
        preview.show(table)
        note("Gave the labels to the matrix's rows in order.")
        return graph, NodeRows(table, np.arange(len(table)), 0)

    roles = preview.show(table, "node_column", "label_column", labels_header=table.headed)
    chosen = table.find(label_column) if label_column else None
    node = roles.need("node_column", node_column, lambda: _usual_node_column(table, graph, chosen))

    def usual_label() -> int | None:
        gephi = table.columns == ("Id", "Label")
        return 1 - node if table.width == 2 and not gephi else usual_label_column(table, [node])

    label = roles.take("label_column", label_column, usual_label)
    if label == node:
        raise InputError(f"{table.name}: choose different columns for the node and the label.")
    names = table.column(node)
    if numbered:
        graph = _renumbered(graph, names, preview.noting(table.name))
    nodes = match_names(names, graph.names, note)
    found = nodes >= 0
    if not found.any():
        raise InputError(
            f"{table.name}: no name in the column {quoted(table.columns[node])} is a node of the "
            f"graph. It has {examples(names, 3)}, and the graph has {examples(graph.names, 3)}. "
            "Choose the column of node names, or spell them as the graph does."
        )
    if not found.all():
        strangers = examples(names.iloc[~found])
        note(f"Dropped {counted((~found).sum(), 'row')} with no node in the graph: {strangers}.")
    return graph, NodeRows(table.keep(found), nodes[found], label, {node})


def _has_header(table: Table, graph: Graph, given: tuple[str | None, ...]) -> bool:
    """A first row is data if it names a node, or if its last cell is a label that recurs."""
    if table.headed:
        return True
    first = table.row(0)
    keys = [header_key(cell) for cell in first]
    if sum(key in HEADERS for key in keys) >= min(2, len(keys)) or not first[0]:
        return True
    if any(name and not str(name).isdecimal() and header_key(name) in keys for name in given):
        return True
    if (table.column(table.width - 1).iloc[1:] == first[-1]).any():
        return False
    cells = {loose(cell) for cell in first[:2]}
    return not any(loose(name) in cells for name in graph.names)


def _usual_node_column(table: Table, graph: Graph, label: int | None) -> int | None:
    """The column with a telling header if it holds nodes; else the one that names the most."""
    free = [column for column in range(min(table.width, 50)) if column != label]
    if (named := table.first_of(NODE, but=[label])) is not None:
        free.insert(0, named)
    if not free:
        return None
    top = table.keep(slice(2000))
    places = exact_places(top.block(free), graph.names).reshape(-1, len(free))
    matches = [len(np.unique(found[found >= 0])) for found in places.T]
    # Labels 0 and 1 are also the names of two nodes, which proves nothing.
    telling = max(matches) > max(2 * matches[0], len(top) // 2)
    return free[int(np.argmax(matches))] if telling else free[0]


def _renumbered(graph: Graph, names: pd.Series, note: Callable[[str], None]) -> Graph:
    """Number a matrix's rows from 0 or from 1, if the labels fit only the other way."""
    low, high = (bool((names == str(end)).any()) for end in (0, graph.n_nodes))
    first = int(high)
    if low == high or graph.names[0] == str(first):
        return graph
    note(f"Numbered the matrix's rows from {first}, as this table does.")
    return replace(graph, names=tuple(row_numbers(graph.n_nodes, first)))
