"""A table of samples, matched to a graph's nodes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....engine.arrays import Floats, Ints
from ....engine.errors import InputError
from ....engine.graph import Graph
from ..graphs.neighbours import has_header
from ..graphs.network import note_dates
from ..limits import check_limit
from ..names import LABEL, TEXT, header_key, match_names
from ..phrases import counted, examples
from ..reading import Preview, Roles
from ..tables.table import Table
from .targets import read_targets, target_in_row

_ANNOTATIONS = ("description", "id", "geneid", "entrez", "entrezid", "entrezgeneid", "length")


@dataclass(frozen=True, eq=False)
class Measured:
    """The values ``x`` (m, p) of the graph's ``nodes`` (p,), which rise, and m targets."""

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
    feature_column: str | None,
    keyword: str,
) -> Measured:
    """Read the features that are nodes of ``graph``. ``target`` is a name or a file of classes.

    The nodes of a ``numbered`` graph, such as pixels, may also be matched by position.
    """
    note = preview.noting(table.name)
    if not (numbered and table.width - graph.n_nodes in (0, 1)) or has_header(table):
        table = table.under_header()
    listing, as_rows = _feature_listing(table, graph)
    if features_as_rows is None:
        features_as_rows = as_rows or bool(feature_column)
    keywords = [keyword] if target is None or isinstance(target, str) else []
    keywords = ["feature_column"] if features_as_rows else keywords
    roles = preview.show(table, *keywords, features_as_rows=features_as_rows)
    if features_as_rows:
        listing = roles.need("feature_column", feature_column, lambda: listing)
        nodes, x, targets = _by_rows(table, listing, graph, preview, target)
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


def _feature_listing(table: Table, graph: Graph) -> tuple[int, bool]:
    """The column that names the most nodes, and whether it names more than the header does."""

    def matches(names: pd.Series) -> int:
        return len(set(match_names(names, graph.names, lambda _: None).tolist()) - {-1})

    candidates = [0, *np.flatnonzero(~table.holds_numbers())[:5].tolist()]
    down = {column: matches(table.column(column)) for column in dict.fromkeys(candidates)}
    best = max(down, key=down.__getitem__)
    # A feature of whole numbers may name nodes by chance, but would repeat itself.
    varied = 4 * int(table.column(best).nunique()) > len(table)
    return best, varied and down[best] > matches(pd.Series(table.columns, dtype=TEXT))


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
    table: Table, listing: int, graph: Graph, preview: Preview, target: object
) -> tuple[Ints, Floats, Table]:
    columns = [
        at
        for at in np.flatnonzero(table.holds_numbers()).tolist()
        if at != listing and header_key(table.columns[at]) not in _ANNOTATIONS
    ]
    check_limit(table.name, len(columns), "samples")
    if not columns:
        raise InputError(f"{table.name} has no column of numbers. Give each sample a column.")
    if skipped := [
        table.columns[at] for at in sorted(set(range(table.width)) - {listing, *columns})
    ]:
        note = preview.noting(table.name)
        note(f"Took {counted(len(skipped), 'column')} for no sample: {examples(skipped)}.")
    if target is None or isinstance(target, str):
        table, targets = target_in_row(table, listing, columns, target)
    else:
        targets = read_targets(target, [table.columns[at] for at in columns], preview)
    nodes = _match(table.name, table.column(listing).tolist(), graph, preview, "row")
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
