"""A table of samples, matched to a graph's nodes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...engine.arrays import Floats, Ints
from ...engine.errors import InputError
from ...engine.graph import Graph
from .limits import check_limit
from .names import LABEL, TEXT, header_key, match_names
from .neighbours import has_header
from .network import note_dates
from .phrases import counted, examples
from .reading import Preview, Roles
from .table import Table
from .targets import read_targets, target_in_row


@dataclass(frozen=True, eq=False)
class Measured:
    """The values ``x`` (m, p) of the graph's ``nodes`` (p,), in rising order, and m rows of targets."""

    name: str
    nodes: Ints
    x: Floats
    targets: Table


def measure(
    table: Table,
    graph: Graph,
    preview: Preview,
    *,
    numbered: bool,
    target: object,
    features_as_rows: bool | None,
    keyword: str = "target",
) -> Measured:
    """Read the features that are nodes of ``graph``. ``target`` is a name or a file of classes.

    The nodes of a ``numbered`` graph, such as pixels, may also be matched by position.
    """
    note = preview.noting(table.name)
    if not (numbered and table.width - graph.n_nodes in (0, 1)) or has_header(table):
        table = table.under_header()
    if features_as_rows is None:
        features_as_rows = _lists_features(table, graph)
    in_table = target is None or isinstance(target, str)
    keywords = [keyword] * (in_table and not features_as_rows)
    roles = preview.show(table, *keywords, features_as_rows=features_as_rows)
    if features_as_rows:
        nodes, x, targets = _by_rows(table, graph, preview, target)
    else:
        nodes, x, targets = _by_columns(roles, graph, preview, numbered, target, keyword)
    if len(targets) != len(x):
        raise InputError(
            f"{targets.name} has {len(targets):,} targets, but {table.name} has "
            f"{counted(len(x), 'sample')}. Give one for each sample, in the same order."
        )
    distinct, first, copies = np.unique(nodes, return_index=True, return_counts=True)
    if len(distinct) == len(nodes):
        return Measured(table.name, distinct, x[:, first], targets)
    repeated = examples(graph.names[node] for node in distinct[copies > 1])
    note(f"Averaged {counted((copies > 1).sum(), 'feature')} listed more than once: {repeated}.")
    sums = np.add.reduceat(x[:, np.argsort(nodes, kind="stable")], copies.cumsum() - copies, axis=1)
    return Measured(table.name, distinct, sums / copies, targets)


def _lists_features(table: Table, graph: Graph) -> bool:
    """Whether the first column names more nodes than the header does."""
    down, across = (
        len(set(match_names(names, graph.names, lambda _: None).tolist()) - {-1})
        for names in (table.column(0), pd.Series(table.columns, dtype=TEXT))
    )
    # A feature of whole numbers may name nodes by chance, but would repeat itself.
    return down > across and 2 * table.column(0).nunique() > len(table)


def _by_columns(
    roles: Roles, graph: Graph, preview: Preview, numbered: bool, target: object, keyword: str
) -> tuple[Ints, Floats, Table]:
    table = roles.table
    check_limit(table.name, len(table), "samples")
    column = None
    if target is None or isinstance(target, str):
        column = roles.need(keyword, target, lambda: _usual_target(table, graph))
        targets = table.only([column])
    else:
        targets = read_targets(target, table.column(0).tolist(), preview)
    others = np.array([place for place in range(table.width) if place != column], dtype=int)
    measured = others[table.holds_numbers()[others]]
    if numbered and len(measured) == graph.n_nodes:
        names = [table.columns[place] for place in measured]
        if set(names) != set(graph.names):
            preview.noting(table.name)("Gave the columns of numbers to the nodes in order.")
            return np.arange(len(names)), table.numbers(measured.tolist(), "feature value"), targets
    headers = [table.columns[at].removesuffix(f" (column {at + 1})") for at in others]
    nodes = _match(table.name, headers, graph, preview, "column")
    return nodes[nodes >= 0], table.numbers(others[nodes >= 0].tolist(), "feature value"), targets


def _by_rows(
    table: Table, graph: Graph, preview: Preview, target: object
) -> tuple[Ints, Floats, Table]:
    numbers = table.holds_numbers()
    columns = [
        at
        for at in range(1, table.width)
        if numbers[at] and header_key(table.columns[at]) not in ("description", "entrezgeneid")
    ]
    if not columns:
        raise InputError(f"{table.name} has no column of numbers. Give each sample a column.")
    if skipped := [table.columns[at] for at in sorted(set(range(1, table.width)) - set(columns))]:
        note = preview.noting(table.name)
        note(f"Took {counted(len(skipped), 'column')} for no sample: {examples(skipped)}.")
    if target is None or isinstance(target, str):
        table, targets = target_in_row(table, columns, target)
    else:
        targets = read_targets(target, [table.columns[at] for at in columns], preview)
    nodes = _match(table.name, table.column(0).tolist(), graph, preview, "row")
    return nodes[nodes >= 0], table.keep(nodes >= 0).numbers(columns, "feature value").T, targets


def _usual_target(table: Table, graph: Graph) -> int | None:
    """Among the columns that are not nodes, the one with a telling header, or the only one."""
    nodes = set(graph.names)
    features = [place for place, name in enumerate(table.columns) if name in nodes]
    if (named := table.first_of(("target", *LABEL), but=features)) is not None:
        return named
    others = set(range(table.width)) - set(features)
    return others.pop() if len(others) == 1 else None


def _match(name: str, features: list[str], graph: Graph, preview: Preview, kind: str) -> Ints:
    """Each feature's node, or -1."""
    note = preview.noting(name)
    note_dates(features, note)
    nodes = match_names(pd.Series(features, dtype=TEXT), graph.names, note)
    if not (nodes >= 0).any():
        pixels = f", or give exactly {graph.n_nodes:,} columns of pixels" if graph.grid else ""
        raise InputError(
            f"{name}: no {kind} is named after a node of the graph. It has "
            f"{examples(features, 3)}, and the graph has {examples(graph.names, 3)}. "
            f"Name the features as the graph does{pixels}."
        )
    if len(unmatched := np.flatnonzero(nodes < 0)):
        shown = examples(features[place] for place in unmatched)
        note(f"Dropped {counted(len(unmatched), kind)} with no node in the graph: {shown}.")
    return nodes
