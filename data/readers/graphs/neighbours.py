"""A plain table of features as a nearest-neighbour graph."""

import numpy as np

from ....engine.arrays import Floats
from ....engine.errors import InputError
from ....engine.graph import Graph
from ....engine.parameters import Number
from ..classes import usual_label_column
from ..labels import NodeRows
from ..limits import check_limit
from ..names import LABEL, NODE, header_key
from ..phrases import counted, examples, quoted
from ..reading import Preview
from ..tables.table import Table, flags, numeric
from .matrices import row_numbers
from .nearest import RowProgress, nearest_rows

NEIGHBOURS = Number(
    name="neighbours",
    label="Neighbours",
    help="How many of the nearest rows each row is joined to.",
    default=10,
    low=1,
    high=100,
    integer=True,
)
_FEATURES_SHOWN = 12


def neighbour_graph(
    table: Table,
    neighbours: int,
    preview: Preview,
    *,
    node_column: str | None,
    label_column: str | None,
    header: bool | None,
    progress: RowProgress | None = None,
) -> tuple[Graph, NodeRows]:
    """Join each row to its nearest, by Euclidean distance between standardised features."""
    note = preview.noting(table.name)
    table = table.under_header() if (has_header(table) if header is None else header) else table
    check_limit(table.name, len(table), "samples")
    roles = preview.show(table, "node_column", "label_column", header=table.headed)
    numbers = table.holds_numbers()
    chosen = table.find(label_column) if label_column else None
    node = roles.take("node_column", node_column, lambda: _usual_name_column(table, chosen))

    def usual_label() -> int | None:
        # A measurement may be headed y or value; classes are whole numbers.
        measured = [
            column
            for column in np.flatnonzero(numbers).tolist()
            if header_key(table.columns[column]) not in LABEL
            or not table.column(column).str.fullmatch(r"(-?[0-9]+(\.0+)?)?|NA").all()
        ]
        return usual_label_column(table, [node, *measured])

    label = roles.take("label_column", label_column, usual_label)
    others = [column for column in range(table.width) if column not in (node, label)]
    features = [column for column in others if numbers[column]]
    if not features or len(table) < 2:
        raise InputError(
            f"{table.name} needs at least two rows and a column of numbers, beside the names and "
            "labels, to measure distances. If it lists edges, give it as the graph."
        )
    if words := [table.columns[column] for column in others if not numbers[column]]:
        note(f"Left {counted(len(words), 'column')} of text out of distances: {examples(words)}.")
    x = table.numbers(features, "feature value")
    neighbours = min(neighbours, len(table) - 1)
    names = _names(table, node)
    nearest = nearest_rows(_standardised(x), neighbours, progress)
    note(
        f"Joined each row to its {neighbours} nearest, by "
        f"{counted(len(features), 'standardised feature')}."
    )
    edges = np.column_stack([np.repeat(np.arange(len(x)), neighbours), nearest.ravel()])
    graph = Graph.from_edges(edges, names=names)
    preview.counts["features"] = len(features)
    return graph, NodeRows(table, np.arange(len(table)), label, {node, *features[_FEATURES_SHOWN:]})


def _standardised(x: Floats) -> Floats:
    """Each column with mean 0 and variance 1, or all 0.

    Rounding decides which of two equally near rows is taken. scikit-learn's scaler rounds in
    another way, and would give a table of whole numbers another graph than its earlier runs had.
    """
    # Dividing by the largest value first keeps the squares finite.
    size = np.abs(x).max(axis=0)
    unit = x / np.where(size > 0, size, 1)
    spread = unit.std(axis=0)
    unit -= unit.mean(axis=0)
    unit /= np.where(spread > 1e-12, spread, np.inf)
    return unit


def has_header(table: Table) -> bool:
    """Whether the first row differs in kind from the numbers below it, or counts 0, 1, 2, …"""
    numbers = table.keep(slice(1, None)).holds_numbers()
    first = table.keep(slice(1)).block(np.flatnonzero(numbers))
    counting = len(first) > 2 and first.tolist()[:3] in (["0", "1", "2"], ["1", "2", "3"])
    return counting or not numbers.any() or 2 * numeric(first).sum() <= len(first) or not all(first)


def _usual_name_column(table: Table, label: int | None) -> int | None:
    named = table.first_of((*NODE, "index"), but=[label])
    if named is not None and table.column(named).is_unique:
        return named
    unheaded_index = table.headed and table.columns[0] == "column 1"
    if (
        label != 0
        and table.column(0).is_unique
        and (unheaded_index or not table.holds_numbers()[0])
    ):
        return 0
    return None


def _names(table: Table, column: int | None) -> list[str]:
    if column is None:
        return row_numbers(len(table), first=1)
    names = table.column(column)
    if (wrong := flags(names.duplicated()) | flags(names == "")).any():
        row = int(wrong.argmax())
        raise table.fault(
            row, f"the name {quoted(names.iloc[row])} is empty or repeated. Give each row its own."
        )
    return names.tolist()
