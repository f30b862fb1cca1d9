"""DataFrames and Python values as text, so that they are read just as files are."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ....engine.errors import InputError
from ..files import parsing
from ..limits import check_limit
from ..names import TEXT
from .cells import CELLS_AT_ONCE, joined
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
        cells = joined(_parts(frame))
        return Table.of(name, cells, frame.shape[1]).named([str(c) for c in frame.columns])


def _parts(frame: pd.DataFrame) -> Iterator[pd.Series]:
    """The text of a few rows at a time, row after row."""
    kinds = pd.factorize(frame.dtypes)[0]
    blocks = [frame.iloc[:, kinds == kind] for kind in range(kinds.max() + 1)]
    places = np.argsort(np.argsort(kinds, kind="stable"))
    step = max(CELLS_AT_ONCE // frame.shape[1], 1)
    for start in range(0, len(frame), step):
        rows = min(step, len(frame) - start)
        texts = pd.concat([_texts(block.iloc[start : start + step]) for block in blocks])
        yield pd.Series(texts.array.take((places * rows + np.arange(rows)[:, None]).ravel()))


def _texts(block: pd.DataFrame) -> pd.Series:
    """Columns of one type as text, one after another. Arrow writes numbers exactly, and fast."""
    if (kind := str(block.iloc[:, 0].dtype)) in ("int32", "int64", "float32", "float64"):
        numbers = pd.Series(block.to_numpy().ravel("F"), dtype=f"{kind}[pyarrow]")
        return numbers.astype("large_string[pyarrow]").fillna("").astype(TEXT)
    values = block.to_numpy(dtype=object).ravel("F")
    return pd.Series([cell_text(value) for value in values], dtype=TEXT)


def cell_text(value: Any) -> str:
    """A Python value as text. Whole floats lose their ``.0``, which only a gap put there."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode()
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    return str(value)
