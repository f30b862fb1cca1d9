"""Any source of a table: text, a workbook or a DataFrame."""

import io
import warnings
import zipfile
from collections.abc import Callable
from contextlib import closing
from typing import Any

import numpy as np
import pandas as pd

from ...engine.errors import InputError
from .delimited import read_delimited, trimmed
from .files import ZIP, Upload, archive_members, open_file, parsing
from .limits import check_limit
from .markup import root_tag
from .names import HEADERS, TEXT, header_key
from .phrases import examples, quoted
from .reading import Preview
from .table import Table, flags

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
    table = _read_workbook(file, note) if file.content.startswith(ZIP) else read_delimited(file)
    return _trim(table, note)


def frame_table(frame: pd.DataFrame, name: str) -> Table:
    """A DataFrame as text. An index that has a name or holds text becomes the first column."""
    if frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    if frame.empty:
        raise InputError(f"{name} is empty. Give it at least one row and one column.")
    check_limit(name, frame.size, "cells")
    check_limit(name, frame.shape[1], "columns")
    with parsing(name, "a table"):
        cells = [cell_text(cell) for cell in frame.to_numpy(dtype=object).ravel()]
        return Table.of(name, cells, frame.shape[1]).named([str(c) for c in frame.columns])


def cell_text(value: Any) -> str:
    """A Python value as text. Whole floats lose their ``.0``, which only a gap put there."""
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return str(value)


def _read_workbook(file: Upload, note: Callable[[str], None]) -> Table:
    import openpyxl

    members = archive_members(file, "bytes of XML, GML or workbook")
    if "xl/workbook.xml" not in members:
        raise InputError(
            f"{file.name} is an archive of {examples(members, 3)}, not an .xlsx workbook. "
            "Unpack it, or save the table as CSV."
        )
    with parsing(file.name, "a workbook"), warnings.catch_warnings(action="ignore"):
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            for member in members:
                if member.endswith((".xml", ".rels")):
                    root_tag(Upload(file.name, archive.read(member)))
        # pandas would pad a sheet to its farthest cell before any limit could be checked.
        stream = io.BytesIO(file.content)
        with closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as book:
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            for sheet in sheets:
                if rows := _sheet_rows(file.name, sheet):
                    if len(sheets) > 1:
                        others = examples(other.title for other in sheets if other is not sheet)
                        note(f"Read the sheet {quoted(sheet.title)}, and not {others}.")
                    width, numbers = max(map(len, rows.values())), list(rows)
                    cells = [c for row in rows.values() for c in row + [""] * (width - len(row))]
                    text = trimmed(pd.Series(cells, dtype=TEXT))
                    return Table.of(file.name, text, width, lambda at, n=numbers: f"row {n[at]}")
    raise InputError(f"{file.name} is empty. Save it again, with rows.")


def _sheet_rows(name: str, sheet: Any) -> dict[int, list[str]]:
    """The rows that hold something, by their number."""
    sheet.reset_dimensions()
    rows, width = {}, 0
    for number, row in enumerate(sheet.iter_rows(values_only=True), start=1):
        width = max(width, len(row))
        check_limit(name, number, "rows")
        check_limit(name, (len(rows) + 1) * width, "cells")
        if any(cell is not None for cell in row):
            rows[number] = [cell_text(cell) for cell in row]
    return rows


def _trim(table: Table, note: Callable[[str], None]) -> Table:
    """Leave out empty rows, empty columns at either side, a title and a row of totals."""
    filled = flags(table.cells != "").reshape(-1, table.width)
    table = table.keep(filled.any(axis=1))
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
    columns = range(used[0], used[-1] + 1)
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
