"""CSV, TSV and whitespace tables."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import pandas as pd

from ....engine.errors import InputError
from ...exports.spreadsheet import unguarded
from ..files import Upload, parsing, text_of
from ..limits import check_limit
from ..names import TEXT
from .table import Table, flags, overfull

# In order of trust: names hold commas more often than tabs. A space stands for any white space.
_SEPARATORS = "\t;,| "
_GCT_SIZES = rb"(?:#1\.2\s+\d+\t\d+\t*\r?\n)?"
_PREAMBLE = re.compile(
    _GCT_SIZES + rb'(?:(?:[#%]+(?:[ \t][^\n]*)?|"?sep=."?|```\w*|[ \t]*)\r?\n)*+'
)
_NETWORKX_DATA = re.compile(rb" \{(?:'weight': ([^,}\n]*))?\}(?=\r?$)", re.MULTILINE)
_CELLS_AT_ONCE = 100_000


def read_delimited(file: Upload) -> Table:
    """Every row of a text table, without comments and blank lines."""
    content = _plain_lines(file)
    check_limit(file.name, content.count(b"\n") - 1, "rows")
    content = _blanked(content, _PREAMBLE.match(content))
    sample = [line.decode() for line in islice(filter(bytes.strip, io.BytesIO(content)), 60)]
    if not sample:
        raise InputError(f"{file.name} is empty but for comments. Export it again, with rows.")
    with parsing(file.name, "a table"):
        separator = _separator(file.name, sample)
        content = _without_asides(content, separator)
        width = max(len(row) for _, row in islice(_records(content, separator), 60))
    check_limit(file.name, width, "columns")

    def locate(row: int) -> str:
        with parsing(file.name, "a table"):
            lines = (line for line, _ in islice(_records(content, separator), row, None))
            return f"line {next(lines, row + 1)}"

    check_limit(file.name, content.count(separator.encode()) * (separator != " "), "cells")
    with parsing(file.name, "a table"):
        blocks, rows = [], 0
        for block in _blocks(file.name, content, separator, width):
            spilled = (block[:, width] != "").nonzero()[0]
            if len(spilled):
                raise overfull(file.name, locate(rows + int(spilled[0])))
            rows += len(block)
            check_limit(file.name, rows * width, "cells")
            blocks.append(trimmed(pd.Series(block[:, :width].ravel(), dtype=TEXT)))
        table = Table.of(file.name, pd.concat(blocks, ignore_index=True), width, locate)
    return replace(table, decimal_comma=separator == ";")


def trimmed(cells: pd.Series) -> pd.Series:
    """Cells without spaces at their ends, or the apostrophe that guards a formula."""
    plain = cells.str.strip()
    if (marked := flags(cells.str.startswith("'"))).any():
        plain[marked] = [unguarded(cell) for cell in cells.iloc[marked].tolist()]
    return plain


def _plain_lines(file: Upload) -> bytes:
    """The checked text, in lines that each end in a line feed."""
    content = text_of(file).encode()
    if (place := content.find(b"\0")) >= 0:
        line = content.count(b"\n", 0, place) + 1
        raise InputError(
            f"{file.name}, line {line}: a NUL character shows that this is not plain UTF-8 text. "
            "Save the file as UTF-8 CSV."
        )
    if re.search(rb"\r(?!\n)", content):
        content = re.sub(rb'("[^"]*")|\r\n?', lambda match: match[1] or b"\n", content)
    return content if content.endswith(b"\n") else content + b"\n"


def _blanked(content: bytes, match: re.Match[bytes] | None) -> bytes:
    """``content`` with its first lines emptied, so that the others keep their numbers."""
    return b"\n" * match[0].count(b"\n") + content[match.end() :] if match and match[0] else content


def _separator(name: str, sample: list[str]) -> str:
    for mark in _SEPARATORS[:-1]:
        check_limit(name, max(line.count(mark) for line in sample), "columns")
    check_limit(name, max(line.count(" ") for line in sample) // 20, "columns")

    # Under the wrong separator, a quoted carriage return would end a line halfway.
    content = "".join(sample).replace("\r", "").encode()

    def share(separator: str) -> float:
        records = [len(row) > 1 for _, row in _records(content, separator)]
        return sum(records) / max(len(records), 1)

    shares = {separator: share(separator) for separator in _SEPARATORS}
    best = max(_SEPARATORS[:-1], key=shares.__getitem__)
    return " " if shares[best] < 0.5 <= shares[" "] else best if shares[best] else ","


def _without_asides(content: bytes, separator: str) -> bytes:
    """Empty the comments between rows. ``#tag`` and ``C#`` are names, so a comment has a space."""
    if separator == " " and b" {" in content:
        content = _NETWORKX_DATA.sub(rb" \1", content)
    if not any(start in content for start in (b"\n# ", b"\n% ", b"\n```")):
        return content
    other = b"" if separator == " " else re.escape(separator.encode())
    return re.sub(rb'(?m)("[^"]*")|^(?:[#%] [^\n' + other + rb"]*|```\r?)$", rb"\1", content)


def _records(content: bytes, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that pandas will see, each with its line number, which pandas does not keep."""
    lines: Iterator[str] = (line.decode() for line in io.BytesIO(content))
    if separator == " ":
        lines = (line.replace("\t", " ").strip(" \r\n") for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for row in reader:
        if len(row) > 1 or (row and row[0].strip(" \t")):
            yield reader.line_num, row


def _blocks(name: str, content: bytes, separator: str, width: int) -> Iterator[Any]:
    """Arrays of rows with a spare column: pandas cuts a chunk's first row short in silence."""
    try:
        with pd.read_csv(
            io.BytesIO(content),
            sep=r"\s+" if separator == " " else separator,
            header=None,
            names=range(width + 1),
            dtype=object,
            na_filter=False,
            skipinitialspace=True,
            low_memory=False,
            chunksize=max(_CELLS_AT_ONCE // width, 100),
        ) as chunks:
            for chunk in chunks:
                yield chunk.to_numpy()
    except pd.errors.ParserError as error:
        if found := re.search(r"fields in (line \d+)", str(error)):
            raise overfull(name, found[1]) from error
        if found := re.search(r"EOF inside string starting at row (\d+)", str(error)):
            raise InputError(
                f"{name}, line {int(found[1]) + 1}: a quotation mark is never closed. "
                "Close it or remove it."
            ) from error
        raise
