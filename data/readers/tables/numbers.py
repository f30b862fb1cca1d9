"""Numbers as people and their programs write them."""

import pandas as pd
import pyarrow as pa

from ....engine.arrays import Bools, Floats
from .cells import flags

#: What programs write for a value that was not measured.
MISSING = (
    "",
    "NA",
    "N/A",
    "n/a",
    "#N/A",
    "na",
    "NaN",
    "nan",
    "NULL",
    "null",
    "None",
    "?",
    "-",
    ".",
)

_NUMBER = r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?"
_GROUPED = "[-+−]?[1-9][0-9]{0,2}([ \u00a0\u202f,.][0-9]{3})+([.,][0-9]+)?"
_THOUSANDS = r"[-+]?[1-9][0-9]{0,2},[0-9]{3}"


def numeric(cells: pd.Series) -> Bools:
    """Which cells are written as numbers."""
    return flags(cells.str.fullmatch(_NUMBER))


def number_like(cells: pd.Series) -> Bools:
    """Which cells are numbers, with or without thousands marks."""
    return flags(cells.str.fullmatch(f"({_NUMBER}|{_GROUPED})"))


def plain_numbers(cells: pd.Series, decimal: str) -> Floats | None:
    """The values of ``cells``, if all are written as programs write numbers."""
    if decimal == ",":
        if cells.str.contains(".", regex=False).any():
            return None
        cells = cells.str.replace(",", ".")
    try:
        return pa.chunked_array(cells).cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None


def decimal_mark(cells: pd.Series, semicolons: bool) -> str:
    """The one decimal mark that ``cells`` show, or ``""``. Only semicolons tell what 1,250 is.

    >>> [decimal_mark(pd.Series([text]), False) for text in ("0.5", "1.250,5", "1,250", "7")]
    ['.', ',', '', '']
    """
    points, commas = (
        flags(cells.str.fullmatch(f"[-+−]?[0-9 {other}]*[{mark}][0-9]+([eE][-+]?[0-9]+)?"))
        for mark, other in (".,", ",.")
    )
    if points.any() == commas.any():
        return ""
    if points.any():
        return "."
    return "," if semicolons or not cells.iloc[commas].str.fullmatch(_THOUSANDS).all() else ""


def with_points(cells: pd.Series, decimal: str, semicolons: bool) -> tuple[pd.Series, Bools]:
    """Numbers with a decimal point and no thousands mark, and which cells cannot be so written.

    With no ``decimal`` mark, the cells themselves must show which mark is which.
    """
    if not numeric(cells).all():
        cells = cells.str.normalize("NFKC").str.replace("−", "-")
    for mark, fraction in ((" ", "([.,][0-9]+)?"), (",", r"\.[0-9]+"), (".", ",[0-9]+")):
        groups = f"[-+]?[1-9][0-9]{{0,2}}([{mark}][0-9]{{3}})+"
        if mark != decimal and (decimal or cells.str.fullmatch(groups + fraction).any()):
            grouped = flags(cells.str.fullmatch(f"{groups}({fraction})?"))
            cells = cells.mask(grouped, cells.str.replace(mark, "", regex=False))
    points, commas = (flags(cells.str.contains(mark, regex=False)) for mark in ".,")
    if decimal:
        doubtful = commas if decimal == "." else points
    else:
        grouped = flags(cells.str.fullmatch(_THOUSANDS))[commas].all()
        doubtful = commas & (points.any() or (grouped and not semicolons))
    return cells.str.replace(",", "."), doubtful & numeric(cells)
