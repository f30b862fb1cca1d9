"""CSV that a spreadsheet shows as text, and never runs."""

import re
from typing import Any

import pandas as pd

# What starts a formula, also behind spaces or apostrophes of the text's own. Spaces at either
# end are guarded too, since the readers trim every cell that is not.
_NEEDS_GUARD = re.compile(r"'*[=+\-@＝＋－＠\s].*|.*\s", re.DOTALL)
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")


def guarded(value: Any) -> Any:
    """``value`` behind an apostrophe, if it is text that needs one.

    >>> guarded("=1+1"), guarded("-1"), guarded(-1.5)
    ("'=1+1", '-1', -1.5)
    """
    risky = isinstance(value, str) and _NEEDS_GUARD.fullmatch(value)
    return f"'{value}" if risky and not _NEGATIVE_NUMBER.fullmatch(value) else value


def unguarded(cell: str) -> str:
    """The text that a cell stands for: the inverse of :func:`guarded`, or else the cell trimmed.

    >>> unguarded("'=1+1"), unguarded(" 'tis")
    ('=1+1', "'tis")
    """
    return cell[1:] if cell.startswith("'") and _NEEDS_GUARD.fullmatch(cell, 1) else cell.strip()


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """``frame`` as UTF-8 CSV without its index. Text that could run gets a leading apostrophe.

    >>> csv_bytes(pd.DataFrame({"node": ["=1+1"], "weight": [-2.5]})).decode().split()
    ['node,weight', "'=1+1,-2.5"]
    """
    safe = frame.copy(deep=False)
    for position, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(position, frame.iloc[:, position].astype(object).map(guarded).to_numpy())
    header = [guarded(str(name)) for name in frame.columns]
    # With this line end, the writer quotes a cell that holds either half of it.
    return safe.to_csv(index=False, header=header, lineterminator="\r\n").encode(errors="replace")
