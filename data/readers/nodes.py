"""Your own graph and labels as a dataset for node prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...engine.errors import InputError
from ...engine.graph import Graph
from ...engine.nodes.problem import UNLABELLED, NodeProblem
from ..dataset import Dataset
from .classes import checked_class, class_key, usual_label_column
from .graphs.nearest import RowProgress
from .graphs.neighbours import NEIGHBOURS, neighbour_graph
from .graphs.network import GraphChoices
from .graphs.sources import read_network
from .labels import NodeRows, label_table, match_rows
from .limits import check_limit
from .phrases import counted, examples, quoted
from .reading import Preview, own_name
from .tables.sources import read_table


@dataclass(frozen=True, kw_only=True)
class NodeChoices(GraphChoices):
    table: Any = None
    label_column: str | None = None
    node_column: str | None = None
    labels_header: bool | None = None
    unlabelled: str | None = None
    neighbours: int = NEIGHBOURS.default
    classes: Sequence[str] | None = None
    progress: RowProgress | None = None


def read_nodes(graph: Any = None, labels: Any = None, **choices: Any) -> Dataset:
    """Read a graph and its labels. The dataset's ``notes`` say what was merged or dropped.

    A column is given by its header or its number from 1. ``""`` means none, and one that is
    left out is inferred.

    Parameters
    ----------
    graph
        A path, an :class:`Upload`, a NetworkX graph, a SciPy matrix or a DataFrame of edges.
    labels
        A table of nodes and labels (a file or a DataFrame), or a mapping. Without it, the
        labels are an attribute of the graph's nodes.
    table, neighbours
        In place of ``graph``: a table of features and labels, each row of which is joined to
        its ``neighbours`` nearest (10).
    label_column, node_column
        The column or attribute of labels, and the column of node names.
    source_column, target_column, weight_column
        The columns of an edge table. The last also names an edge attribute.
    name_column
        The attribute that names the nodes of a GraphML, GML, GEXF or NetworkX graph.
    header, labels_header
        Whether the first row of the graph or table, and of the labels, is a header.
    unlabelled
        The text that marks a node with no label, in place of ``NA``, ``?`` and the like.
    classes
        Class names beside those in the labels. With these, there need be no labels at all.
    progress
        Called with the rows done and their total, while a ``table``'s nearest rows are found.

    Examples
    --------
    >>> from roundwise.data.readers import Upload
    >>> edges = Upload("edges.csv", b"source,target\\nAna,Bo\\nBo,Cy\\nBo,Ana")
    >>> problem = read_nodes(edges, {"Ana": "red", "Cy": "blue"}).load()
    >>> problem.graph.n_edges, problem.classes, problem.labels.tolist()
    (2, ('blue', 'red'), [1, -1, 0])
    """
    return _read(graph, labels, NodeChoices(**choices), Preview())


def preview_nodes(graph: Any = None, labels: Any = None, **choices: Any) -> Preview:
    """As :func:`read_nodes`, with the columns taken and the counts. Bad input raises nothing."""
    return Preview.of(lambda preview: _read(graph, labels, NodeChoices(**choices), preview))


def _read(source: Any, label_source: Any, choices: NodeChoices, preview: Preview) -> Dataset:
    title, graph, described = _describe(source, label_source, choices, preview)
    n = graph.n_nodes
    rows = described[-1] if described else None
    labels, listed, found = np.full(n, UNLABELLED), np.arange(0), []
    if rows is not None:
        labels, listed, found = rows.labels(n, choices.unlabelled, preview)
    preview.classes = tuple(found)
    preview.counts |= {"labelled": len(listed), "classes": len(found)}
    if choices.classes is None and len(found) < 2:
        raise _too_few_classes(title, rows, found)
    classes = _with_typed_classes(found, choices.classes or ())
    if 0 < len(listed) < n:
        bare = examples(graph.names[int(node)] for node in np.flatnonzero(labels < 0))
        preview.notes.append(f"Found no label for {counted(n - len(listed), 'node')}: {bare}.")

    attributes = {name: cells for part in described for name, cells in part.attributes(n).items()}
    problem = NodeProblem(graph, labels, classes, listed=listed, attributes=attributes)
    return Dataset(
        name=own_name(graph, labels, listed, classes, attributes),
        task="nodes",
        title=title,
        about=(
            f"Your graph of {counted(n, 'node')} and {counted(graph.n_edges, 'edge')}, "
            f"with {counted(len(listed), 'label')} in {len(classes)} classes."
        ),
        notes=tuple(preview.notes),
        build=lambda: problem,
    )


def _describe(
    source: Any, label_source: Any, choices: NodeChoices, preview: Preview
) -> tuple[str, Graph, list[NodeRows]]:
    """The title, the graph, and the tables about its nodes, the one with the labels last."""
    if (source is None) == (choices.table is None) or (source is None and label_source is not None):
        raise InputError(
            "Give either a graph with its labels, or one table of features and labels."
        )
    columns = {"node_column": choices.node_column, "label_column": choices.label_column}
    if source is None:
        with preview.reading("table", choices):
            table = read_table(choices.table, preview, "The table")
        neighbours = NEIGHBOURS.parse(choices.neighbours)
        graph, rows = neighbour_graph(
            table, neighbours, preview, header=choices.header, progress=choices.progress, **columns
        )
        preview.counts |= {"nodes": graph.n_nodes, "edges": graph.n_edges}
        return table.name, graph, [rows]

    with preview.reading("graph", choices):
        network = read_network(source, choices, preview)
    title, own, numbered = network.title, network.attributes, network.numbered
    graph = network.graph(preview.noting(title))
    del network  # Its edge arrays are as large as the graph.
    preview.counts |= {"nodes": graph.n_nodes, "edges": graph.n_edges}
    described = []
    if own is not None:
        naming = [c for c in range(own.width) if tuple(own.column(c).tolist()) == graph.names]
        label = None
        if label_source is None:
            label = preview.show(own, "label_column").take(
                "label_column", choices.label_column, lambda: usual_label_column(own, naming)
            )
        described.append(NodeRows(own, np.arange(len(own)), label, {*naming}))
    if label_source is not None:
        with preview.reading("labels", choices):
            table = label_table(label_source, preview)
        graph, rows = match_rows(
            table, graph, numbered, preview, header=choices.labels_header, **columns
        )
        described.append(rows)
    return title, graph, described


def _too_few_classes(title: str, rows: NodeRows | None, classes: list[str]) -> InputError:
    if rows is None:
        return InputError(f"{title} holds no labels. Add a table with a node and a label column.")
    table = rows.table
    if rows.label is None:
        return InputError(
            f"{table.name} has no clear label column. Choose one of "
            f"{examples(table.columns, 12)}, or add a table of labels."
        )
    found = f"only the class {quoted(classes[0])}" if classes else "no labels"
    return InputError(
        f"{table.name}: the column {quoted(table.columns[rows.label])} holds {found}, and "
        "prediction needs at least two classes. Label more nodes, or choose another column."
    )


def _with_typed_classes(found: list[str], typed: Sequence[str]) -> tuple[str, ...]:
    classes, keys = list(found), {class_key(name) for name in found}
    for name in (str(name).strip() for name in typed):
        if name and class_key(name) not in keys:
            classes.append(checked_class(name))
            keys.add(class_key(name))
    check_limit("The list of classes", len(classes), "classes", "Name fewer.")
    if len(classes) < 2:
        raise InputError("Name at least two classes.")
    return tuple(classes)
