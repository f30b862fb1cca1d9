"""From a column of labels to classes."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from ...engine.arrays import Bools, Ints
from ...engine.errors import InputError
from .limits import LIMITS, check_limit
from .names import LABEL, loose
from .phrases import counted, examples, quoted
from .tables.table import Table, flags

NO_LABEL = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?")


def class_key(name: str) -> str:
    """Labels with the same key are one class."""
    return loose(name).removesuffix(".")


def checked_class(name: str) -> str:
    """A class name that someone typed, if a label table could carry it."""
    if not 0 < len(name) <= 100 or not name.replace("\u200d", "").isprintable():
        raise InputError("A class needs a name of 1 to 100 characters, on one line.")
    if name in NO_LABEL:
        raise InputError(f"In a table, {quoted(name)} means no label. Spell the class out.")
    return name


def has_label(cells: pd.Series, unlabelled: str | None, note: Callable[[str], None]) -> Bools:
    """Which cells are neither empty nor the mark for no label, by default one of ``NO_LABEL``."""
    filled = flags(cells != "")
    marked = filled & flags(cells.isin(NO_LABEL if unlabelled is None else [str(unlabelled)]))
    if marked.any():
        marks = examples(cells.iloc[marked].unique())
        note(f"Read {marks} as no label, in {counted(marked.sum(), 'row')}.")
    return filled & ~marked


def number_classes(
    where: str, cells: pd.Series, note: Callable[[str], None]
) -> tuple[Ints, list[str]]:
    """Each label's class, and the class names in order. A class keeps its commonest spelling."""
    codes, found = cells.array.factorize()
    remedy = "Choose the column that holds the classes."
    check_limit(where, len(found) // 10, "classes", remedy)
    spellings: list[str] = found.tolist()
    usual: dict[str, str] = {}
    for place in np.argsort(-np.bincount(codes), kind="stable"):
        usual.setdefault(class_key(spellings[place]), spellings[place])
    # Where case is all that tells the labels apart, as in AA, Aa and aa, it is meant.
    meant = [usual[class_key(name)] for name in spellings] if len(usual) > 1 else spellings
    if merged := [pair for pair in zip(spellings, meant, strict=True) if pair[0] != pair[1]]:
        pairs = ", ".join(f"{quoted(typed)} into {quoted(name)}" for typed, name in merged[:5])
        note(f"Merged {counted(len(merged), 'spelling')} of a class: {pairs}.")
    check_limit(where, len(set(meant)), "classes", remedy)
    classes = sorted(set(meant), key=_class_order)
    return np.array([classes.index(name) for name in meant], dtype=int)[codes], classes


def _class_order(name: str) -> tuple[float, str, str]:
    whole = name.removeprefix("-").isdecimal() and len(name) < 16
    return (int(name) if whole else np.inf, name.casefold(), name)


def usual_label_column(table: Table, but: Sequence[int | None]) -> int | None:
    """The column with a telling header, or else the only one whose values fall into classes."""
    passed = list(but)
    while (column := table.first_of(LABEL, but=passed)) is not None:
        filled, distinct = _spread(table, column)
        # Gephi's Label, beside its Id, is a display name.
        names = filled == distinct and (filled > 20 or table.first_of(["id"]) is not None)
        if not names:
            return column
        passed.append(column)
    spreads = {c: _spread(table, c) for c in sorted(set(range(table.width)) - set(passed))[:50]}
    repeating = [c for c, (filled, distinct) in spreads.items() if distinct < filled]
    fitting = [c for c in repeating if len(spreads) == 1 or 1 < spreads[c][1] <= LIMITS["classes"]]
    return fitting[0] if len(fitting) == 1 else None


def _spread(table: Table, column: int) -> tuple[int, int]:
    """How many cells are filled, and with how many different values."""
    cells = table.column(column)
    filled = cells.iloc[flags(cells != "")]
    return len(filled), int(filled.nunique())
