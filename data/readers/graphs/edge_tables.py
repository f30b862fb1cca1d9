"""Graphs written as tables: a row for each edge, or a square of weights."""

import re
from dataclasses import replace

import numpy as np

from ....engine.errors import InputError
from ..names import HEADERS, SOURCE, TARGET, WEIGHT, header_key
from ..phrases import counted, examples
from ..reading import Preview
from ..tables.table import Table, flags, numeric
from .matrices import matrix_network
from .network import GraphChoices, Network, number_names


def table_network(table: Table, choices: GraphChoices, preview: Preview) -> Network:
    note = preview.noting(table.name)
    if _is_square(table):
        return _square_network(table.under_header(), preview)
    header = _has_header(table, choices, preview) if choices.header is None else choices.header
    table = table.under_header() if header else table
    roles = preview.show(
        table, "source_column", "target_column", "weight_column", header=table.headed
    )
    if table.width < 2:
        raise InputError(
            f"{table.name} has one column, {examples(table.row(0))}, and an edge needs two. "
            "Separate the two nodes with a comma, a semicolon, a tab or a space."
        )
    usual = _usual_ends(table)
    source = roles.need("source_column", choices.source_column, lambda: usual[0])
    target = roles.need("target_column", choices.target_column, lambda: usual[usual[1] != source])
    weight = roles.take(
        "weight_column", choices.weight_column, lambda: _usual_weight(table, source, target)
    )
    if len({source, target, weight}) < 3:
        raise InputError(f"{table.name}: choose different columns for source, target and weight.")
    unused = [name for at, name in enumerate(table.columns) if at not in (source, target, weight)]
    if unused:
        note(f"Did not use {counted(len(unused), 'column')}: {examples(unused)}.")

    codes, names = number_names(table.name, table.block([source, target]), note)
    edges = codes.reshape(-1, 2)
    if not (whole := edges.min(axis=1) >= 0).all():
        place = table.locate(int(table.rows[whole.argmin()]))
        note(f"Took no edge from {counted((~whole).sum(), 'row')} with an empty end, from {place}.")
        table, edges = table.keep(whole), edges[whole]
    ones = np.broadcast_to(1.0, len(edges))
    weights = ones if weight is None else table.numbers([weight], "weight")[:, 0]
    return Network(table.name, names, edges, weights)


def _has_header(table: Table, choices: GraphChoices, preview: Preview) -> bool:
    if table.headed:
        return True
    first = table.row(0)
    keys = [header_key(cell) for cell in first]
    if sum(key in HEADERS for key in keys) >= 2:
        return True
    given = (choices.source_column, choices.target_column, choices.weight_column)
    if any(name and not str(name).isdecimal() and header_key(name) in keys for name in given):
        return True
    body = table.keep(slice(1, None))
    if not len(body) or table.width < 2:
        return False
    written = numeric(table.keep(slice(1)).block(range(table.width)))
    ends = body.block([0, 1])
    # pandas heads unnamed columns 0 and 1, after an empty cell for its index.
    if not first[0] and first[1] == "0":
        return True
    if ends.isin([cell for cell in first[:2] if cell]).any() or written.any():
        return False
    if body.holds_numbers().any():
        return True
    # Two words that no other row uses: a header, unless most edges stand apart like that.
    shared = flags(ends.duplicated(keep=False)).reshape(-1, 2).any(axis=1)
    header = bool(shared.mean() > 0.5)
    preview.noting(table.name)(
        f"Read the first row, {examples(first)}, as {'a header' if header else 'an edge'}. "
        "If that is wrong, change the header setting."
    )
    return header


def _usual_ends(table: Table) -> tuple[int | None, int | None]:
    source, target = table.first_of(SOURCE), table.first_of(TARGET)
    if source is not None and target is not None:
        return source, target
    if table.headed:
        # Such as protein1 and protein2, or gene_a and gene_b.
        keys = [header_key(name) for name in table.columns[:50]]
        for place, key in enumerate(keys):
            twin = key[:-1] + {"1": "2", "a": "b"}.get(key[-1:], "?")
            if twin in keys and not re.fullmatch(r"\d|column\d+", key):
                return place, keys.index(twin)
        if table.first_of((*SOURCE[:2], *TARGET[:2])) is not None:
            # One end is plain. The other is not a column that Gephi writes about the edge.
            spare = (*WEIGHT, *SOURCE, *TARGET, "column1", "type", "id", "label")
            other = next((at for at, key in enumerate(keys) if key not in spare), None)
            return (other, target) if source is None else (source, other)
        free = [at for at, key in enumerate(keys) if key not in (*WEIGHT, "column1", "index")]
        if len(free) >= 2:
            return free[0], free[1]
    elif table.width == 3 and not table.holds_numbers()[1:].any():
        # SIF under another file name: the middle column holds a few kinds of relation.
        top = table.keep(slice(1000))
        firsts = top.column(0)
        if top.column(2).isin(firsts).any() and not top.column(1).isin(firsts).any():
            return 0, 2
    return 0, 1


def _usual_weight(table: Table, source: int, target: int) -> int | None:
    if (named := table.first_of(WEIGHT, but=(source, target))) is not None:
        return named
    if table.width < 3 or 2 in (source, target) or table.columns[2] != "column 3":
        return None
    return 2 if numeric(table.keep(slice(50)).column(2)).any() else None


def _is_square(table: Table) -> bool:
    """Whether the table is an adjacency matrix, with the same names down and across."""
    rows = len(table) + table.headed
    if rows != table.width or rows < 4:
        return False
    across = table.columns if table.headed else table.row(0)
    return list(across[1:]) == table.column(0).tolist()[1 - rows :]


def _square_network(table: Table, preview: Preview) -> Network:
    preview.show(table)
    codes, names = number_names(table.name, table.column(0), preview.noting(table.name))
    if (wrong := codes != np.arange(len(codes))).any():
        raise table.fault(int(wrong.argmax()), "this row of the matrix needs a name of its own.")
    weights = table.numbers(range(1, table.width), "weight")
    return replace(matrix_network(table.name, weights), names=names, numbered=False)
