"""Excel workbooks."""

import io
import warnings
import zipfile
from collections.abc import Callable
from contextlib import closing
from typing import Any

import pandas as pd

from ....engine.errors import InputError
from ..files import Upload, archive_members, parsing
from ..limits import check_limit
from ..markup import root_tag
from ..names import TEXT
from ..phrases import examples, quoted
from .delimited import trimmed
from .frames import cell_text
from .table import Table


def read_workbook(file: Upload, note: Callable[[str], None]) -> Table:
    """The first visible sheet that holds a table, with the values that formulas last had."""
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
                content = archive.read(member)
                if member.endswith((".xml", ".rels")) or content.lstrip().startswith(b"<?xml"):
                    root_tag(Upload(file.name, content))
        # pandas would pad a sheet to its farthest cell before any limit could be checked.
        stream = io.BytesIO(file.content)
        with closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as book:
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            title, rows = _first_table(file.name, sheets)
    if others := [sheet.title for sheet in sheets if sheet.title != title]:
        note(f"Read the sheet {quoted(title)}, and not {examples(others)}.")
    width, numbers = max(map(len, rows.values())), list(rows)
    cells = [cell for row in rows.values() for cell in row + [""] * (width - len(row))]
    text = trimmed(pd.Series(cells, dtype=TEXT))
    return Table.of(file.name, text, width, lambda at: f"row {numbers[at]}")


def _first_table(name: str, sheets: list[Any]) -> tuple[str, dict[int, list[str]]]:
    """A sheet of one column is a cover page, unless there is no other."""
    cover = None
    for sheet in sheets:
        rows = _sheet_rows(name, sheet)
        if sum(sum(map(bool, row)) > 1 for row in rows.values()) > 1:
            return sheet.title, rows
        if rows and cover is None:
            cover = (sheet.title, rows)
    if cover is None:
        raise InputError(f"{name} is empty. Save it again, with rows.")
    return cover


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
