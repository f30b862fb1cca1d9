"""What a reader did: the columns that it took, and all that it merged, dropped or missed."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ...engine.errors import InputError
from ...engine.graph import Graph
from ..dataset import Dataset
from .phrases import examples
from .tables.table import Table

_ROWS_SHOWN, _COLUMNS_SHOWN = 8, 30


@dataclass(frozen=True, eq=False)
class FilePreview:
    """One table as it was understood.

    Attributes
    ----------
    columns, rows
        Every column's name, and the top left corner of the table as text.
    taken
        The choices made, by the keyword that overrides each. A keyword that ends in ``_column``,
        and ``target``, has one of ``columns``, or ``""`` for none. The others are true or false.
    """

    name: str
    columns: tuple[str, ...]
    rows: pd.DataFrame
    taken: dict[str, str | bool]


@dataclass(eq=False)
class Preview:
    """The outcome of reading: a ``dataset``, or an ``error`` with all that was learned before it.

    ``classes`` are those that the files name.
    """

    dataset: Dataset | None = None
    error: str | None = None
    files: list[FilePreview] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    classes: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, read: Callable[["Preview"], Dataset]) -> "Preview":
        preview = cls()
        try:
            preview.dataset = read(preview)
        except InputError as error:
            preview.error = str(error)
        return preview

    def noting(self, name: str) -> Callable[[str], None]:
        """A function that adds a note about the file ``name``."""
        return lambda text: self.notes.append(f"{name}: {text}")

    def show(self, table: Table, *keywords: str, **switches: bool) -> "Roles":
        """List ``table``, before its columns are chosen, so that a wrong choice can be mended."""
        columns = table.columns[:_COLUMNS_SHOWN]
        corner = table.keep(slice(_ROWS_SHOWN)).block(range(len(columns))).to_numpy()
        rows = pd.DataFrame(corner.reshape(-1, len(columns)), columns=pd.Index(columns))
        taken: dict[str, str | bool] = {**dict.fromkeys(keywords, ""), **switches}
        self.files.append(FilePreview(table.name, table.columns, rows, taken))
        return Roles(table, taken)


@dataclass(frozen=True)
class Roles:
    """Chooses a table's columns, and records each choice."""

    table: Table
    taken: dict[str, str | bool]

    def take(self, keyword: str, given: str | None, guess: Callable[[], int | None]) -> int | None:
        """The column ``given``, no column for ``""``, or the ``guess`` for None."""
        column = guess() if given is None else None if given == "" else self.table.find(given)
        self.taken[keyword] = "" if column is None else self.table.columns[column]
        return column

    def need(self, keyword: str, given: str | None, guess: Callable[[], int | None]) -> int:
        column = self.take(keyword, given or None, guess)
        if column is None:
            role = keyword.removesuffix("_column")
            raise InputError(
                f"{self.table.name} has no clear {role} column. Add one, or choose it among "
                f"{examples(self.table.columns, 12)}."
            )
        return column


def own_name(graph: Graph, *parts: object) -> str:
    """A dataset's name: a digest of all that its content and the choices came to."""
    digest = hashlib.sha256()
    matrix = graph.adjacency
    for part in (graph.names, graph.grid, matrix.indptr, matrix.indices, matrix.data, *parts):
        if isinstance(part, np.ndarray):
            digest.update(f"{part.dtype}{part.shape}".encode())
            digest.update(np.ascontiguousarray(part).ravel().data)
        else:
            digest.update(json.dumps(part).encode())
    return f"own-{digest.hexdigest()[:24]}"
