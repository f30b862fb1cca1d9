"""Text in which each line is a node and then its neighbours."""

import csv
from collections.abc import Iterable, Iterator

from ....engine.errors import InputError
from ..files import Upload, suffix_of
from ..limits import check_limit
from ..names import HEADERS, header_key
from ..reading import Preview
from .network import Network
from .pathways import ends_network, numbered_lines, plainly_spaced

_READINGS = {"edges": "An edge", "neighbours": "A node and its neighbours"}
_SAMPLE = 200_000


def lists_neighbours(file: Upload, preview: Preview) -> bool:
    """Whether to read text as an adjacency list. The choice is shown wherever it could be one."""
    readings = ["neighbours"] if suffix_of(file) in (".adjlist", ".adj") else _readings(file)
    if not readings and preview.given("graph_rows") is None:
        return False
    if any(preview.given(f"{role}_column") for role in ("source", "target", "weight", "time")):
        readings = ["edges"]
    return preview.pick(file.name, "graph_rows", _READINGS, lambda: readings) == "neighbours"


def read_adjacency_list(file: Upload, preview: Preview) -> Network:
    note = preview.noting(file.name)
    ends: list[str] = []
    for node, *others in _rows([line for _, line in numbered_lines(file)]):
        if any(other.startswith("{") for other in others):
            raise InputError(
                f"{file.name} has attributes in braces, as NetworkX's multiline adjacency list "
                "does. Save the graph with write_graphml or write_weighted_edgelist."
            )
        for other in others or [""]:
            ends += node, other
        check_limit(file.name, len(ends) // 2, "edges")
    note("Read each line as a node and then its neighbours.")
    return ends_network(file.name, ends, note)


def _rows(lines: list[str]) -> Iterator[list[str]]:
    """The filled cells of each line. A colon may follow the first."""
    # NetworkX writes the program's command line straight after a "#", and then the time.
    lines = lines[1:] if len(lines) > 1 and lines[1].startswith("# GMT ") else lines
    lines = [line for line in lines if line.split(" ", 1)[0] not in ("#", "%")]
    if all(": " in line or line.rstrip().endswith(":") for line in lines):
        split = [line.rstrip().removesuffix(":").partition(": ") for line in lines]
        rests = _cells([rest for _, _, rest in split])
        return ([node.strip(), *rest] for (node, _, _), rest in zip(split, rests, strict=True))
    return filter(None, _cells(lines))


def _cells(lines: list[str]) -> Iterator[list[str]]:
    counts = {mark: sum(mark in line for line in lines) for mark in "\t;, "}
    separator = next(mark for mark, count in counts.items() if 2 * count >= max(counts.values()))
    lines = plainly_spaced(lines) if separator == " " else lines
    rows: Iterable[list[str]] = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return ([cell for cell in map(str.strip, row) if cell] for row in rows)


def _readings(file: Upload) -> list[str]:
    """The likely readings of a file with any other name, or none if it can only be a table.

    In an adjacency list no node starts two lines, and what follows the second cell is more nodes.
    """
    whole = len(file.content) <= _SAMPLE
    lines = file.content[:_SAMPLE].decode("utf-8-sig", "replace").splitlines()
    try:
        rows = list(_rows([line for line in lines[: None if whole else -1] if line.strip()]))
    except csv.Error:
        return []
    nodes = {row[0] for row in rows}
    beyond = [cell for row in rows for cell in row[2:]]
    if len(nodes) < len(rows) or len(rows) < 2 or not beyond:
        return []
    seconds = {row[1] for row in rows if len(row) > 1}
    headed = sum(header_key(cell) in HEADERS for cell in rows[0][:20]) >= 2
    repeats = sum(len(set(row)) < len(row) for row in rows)
    # SIF has a relation second, a square table repeats its numbers, and a header has no edges.
    if headed or 2 * repeats > len(rows) or seconds.isdisjoint([*nodes, *beyond]):
        return []
    known = nodes | seconds
    widths = {len(row) for row in rows[1:]} - {1}
    # A first column of times or of row numbers names no neighbour.
    if len(widths) == 1 and nodes.isdisjoint([*seconds, *beyond]):
        return []
    if not whole and len(widths) > 3:
        return ["neighbours"]
    if 2 * sum(cell in known for cell in beyond) < len(beyond):
        return []
    numbers = all(cell.isdecimal() for cell in beyond)
    pairs = {(row[0], other) for row in rows for other in row[1:]}
    if all((v, u) in pairs for u, v in pairs):
        return ["neighbours"]
    if set(rows[0]).isdisjoint(cell for row in rows[1:] for cell in row):
        return ["edges"]
    if len(widths) > 1 or (not numbers and len(rows[0]) not in widths):
        return ["neighbours"]
    # Two nodes and then whole numbers are usually an edge, with a weight and a time.
    apart = not repeats and nodes.issuperset(beyond) and max(widths, default=0) > 3
    return ["edges"] if numbers and not apart else ["edges", "neighbours"]
