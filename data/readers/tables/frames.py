"""DataFrames and Python values as text, so that they are read just as files are."""

from typing import Any

import numpy as np
import pandas as pd

from ....engine.errors import InputError
from ..files import parsing
from ..limits import check_limit
from ..names import TEXT
from .table import Table


def frame_table(frame: pd.DataFrame, name: str) -> Table:
    """A DataFrame as text. An index that has a name or holds text becomes the first column."""
    if frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    if frame.empty:
        raise InputError(f"{name} is empty. Give it at least one row and one column.")
    check_limit(name, frame.size, "cells")
    check_limit(name, frame.shape[1], "columns")
    with parsing(name, "a table"):
        cells = _cells(frame)
        return Table.of(name, cells, frame.shape[1]).named([str(c) for c in frame.columns])


def _cells(frame: pd.DataFrame) -> Any:
    """The text of every cell, row after row. Arrow writes numbers exactly, and far faster."""
    kinds = np.array([str(dtype) for dtype in frame.dtypes])
    parts, order = [], []
    for kind in dict.fromkeys(kinds.tolist()):
        columns = np.flatnonzero(kinds == kind)
        block = frame.iloc[:, columns]
        if kind in ("int32", "int64", "float32", "float64"):
            numbers = pd.Series(block.to_numpy().ravel("F"), dtype=f"{kind}[pyarrow]")
            parts.append(numbers.astype("large_string[pyarrow]").fillna("").astype(TEXT))
        else:
            values = block.to_numpy(dtype=object).ravel("F")
            parts.append(pd.Series([cell_text(value) for value in values], dtype=TEXT))
        order += columns.tolist()
    places = np.argsort(order) * len(frame) + np.arange(len(frame))[:, None]
    return pd.concat(parts, ignore_index=True).array.take(places.ravel())


def cell_text(value: Any) -> str:
    """A Python value as text. Whole floats lose their ``.0``, which only a gap put there."""
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return str(value)
