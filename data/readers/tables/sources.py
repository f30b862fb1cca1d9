"""Any source of a table: text, a workbook or a DataFrame."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ....engine.errors import InputError
from ..files import ZIP, Upload, open_file
from ..names import HEADERS, header_key
from ..phrases import examples, quoted
from ..reading import Preview
from .delimited import read_delimited
from .frames import frame_table
from .table import Table, flags
from .workbooks import read_workbook

_TOTALS = ("total", "totals", "sum", "grandtotal")


def read_table(source: object, preview: Preview, unnamed: str) -> Table:
    """The rows of ``source``, below any title. ``unnamed`` names a DataFrame in messages."""
    if isinstance(source, pd.DataFrame):
        return frame_table(source, unnamed)
    return file_table(open_file(source), preview)


def file_table(file: Upload, preview: Preview) -> Table:
    note = preview.noting(file.name)
    if file.content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{file.name} is an old or locked workbook. Save it as .xlsx or CSV.")
    workbook = file.content.startswith(ZIP)
    return _trim(read_workbook(file, note) if workbook else read_delimited(file), workbook, note)


def _trim(table: Table, workbook: bool, note: Callable[[str], None]) -> Table:
    """Leave out empty rows, empty columns at either side, a title and a row of totals."""
    filled = flags(table.cells != "").reshape(-1, table.width)
    table = table.keep(np.flatnonzero(filled.any(axis=1)))
    if not len(table):
        raise InputError(f"{table.name} is empty. Save or export it again.")
    if start := _title_rows(table):
        note(f"Skipped the title {examples(_filled(table, row)[0] for row in range(start))}.")
        table = table.keep(slice(start, None))
    last = table.row(-1)
    if table.width > 2 and len(table) > 2 and header_key(last[0]) in _TOTALS and not last[1]:
        note(f"Skipped the last row, {quoted(last[0])}.")
        table = table.keep(slice(-1))
    used = np.flatnonzero(filled[table.rows].any(axis=0))
    # With no header, an empty first column may be one that lost its values.
    indented = sum(header_key(cell) in HEADERS for cell in _filled(table, 0)[:20]) >= 2
    columns = range(used[0] if indented or workbook else 0, used[-1] + 1)
    return table if len(columns) == table.width else table.only(columns)


def _filled(table: Table, row: int) -> list[str]:
    return [cell for cell in table.row(row) if cell]


def _title_rows(table: Table) -> int:
    """How many rows stand above the table: lone cells, or short rows above a known header."""
    top = [_filled(table, row) for row in range(min(len(table), 10))]
    for row, cells in enumerate(top):
        known = sum(header_key(cell) in HEADERS for cell in cells[:20])
        if known >= 2 and all(len(above) < len(cells) for above in top[:row]):
            return row
    start = next((row for row, cells in enumerate(top) if len(cells) > 1), 0)
    # pandas heads its index with an empty cell, which leaves a header of one word.
    return start - 1 if start and table.width == 2 and table.row(start - 1)[1] else start
