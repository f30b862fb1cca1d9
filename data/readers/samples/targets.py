"""The samples' targets: where they stand, and what they mean."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ....engine.arrays import Bools, Floats
from ....engine.errors import InputError
from ..classes import class_key, has_label, number_classes, usual_label_column
from ..files import Upload, open_file, suffix_of
from ..graphs.pathways import read_cls
from ..labels import label_table
from ..names import TEXT, header_key, match_names
from ..phrases import counted, examples, quoted
from ..reading import Preview
from ..tables.table import Table, flags, numeric


def read_targets(source: object, samples: list[str], preview: Preview) -> Table:
    """One column of targets: from a ``.cls`` file, a list, or a table that names the samples."""
    if isinstance(source, Path | Upload):
        source = open_file(source)
        if suffix_of(source) == ".cls":
            values = read_cls(source)
            return Table.of(source.name, values, 1, lambda at: f"sample {at + 1}")
    table = label_table(source, preview)
    if table.width == 1:
        return table.under_header() if len(table) == len(samples) + 1 else table
    table = table if table.row(0)[0] in samples else table.under_header()
    preview.show(table)
    column = 1 if table.width == 2 else usual_label_column(table, [0])
    if column is None:
        raise InputError(f"{table.name} has no clear column of targets. Head it with target.")
    listed = table.column(0)
    if (again := flags(listed.duplicated())).any():
        raise table.fault(int(again.argmax()), "this sample is listed twice. Keep one row.")
    rows = match_names(pd.Series(samples, dtype=TEXT), listed.tolist(), preview.noting(table.name))
    if (rows < 0).any():
        missing = examples(samples[place] for place in np.flatnonzero(rows < 0))
        raise InputError(f"{table.name} does not list the samples {missing}. Add a row for each.")
    return table.keep(rows).only([column])


def target_in_row(
    table: Table, listing: int, columns: Sequence[int], name: object
) -> tuple[Table, Table]:
    """A table of features as rows without its row of targets, and that row as a column."""
    keys = [header_key(cell) for cell in table.column(listing).tolist()]
    wanted = [header_key(str(name))] if name else ("target", "class", "label", "phenotype")
    row = next((keys.index(key) for key in wanted if key in keys), None)
    if row is None:
        raise InputError(
            f"{table.name} has its features as rows, and no row {quoted(name or 'target')}. "
            "Give the samples' classes as a .cls file."
        )
    targets = Table.of(
        table.name,
        table.keep(slice(row, row + 1)).block(columns),
        1,
        lambda at: f"sample {quoted(table.columns[columns[at]])}",
    )
    targets = replace(targets, decimal=table.decimal, semicolons=table.semicolons)
    targets = targets.named([table.row(row)[listing]])
    return table.keep(np.arange(len(table)) != row), targets


def known_targets(targets: Table, preview: Preview) -> Bools:
    """Which samples have a target."""
    note = preview.noting(targets.name)
    known = has_label(targets.column(0), None, note)
    if not known.any():
        raise InputError(f"{_where(targets)} is empty. Fill it in, or choose another target.")
    if not known.all():
        first = targets.locate(int(targets.rows[known.argmin()]))
        note(f"Dropped {counted((~known).sum(), 'sample')} with no target, from {first}.")
    return known


def target_classes(targets: Table, preview: Preview) -> tuple[str, str] | None:
    """The names of the classes -1 and +1, or None for a numeric target."""
    cells = targets.column(0)
    if len({class_key(cell) for cell in cells.unique()}) > 2 and numeric(cells).mean() > 0.5:
        return None
    _, classes = number_classes(_where(targets), cells, preview.noting(targets.name))
    if len(classes) != 2:
        raise InputError(
            f"{_where(targets)} holds {'only one class' if len(classes) == 1 else 'the classes'}"
            f" {examples(classes)}. Feature learning needs two classes or a number: "
            "choose another target, or mend this one."
        )
    return classes[0], classes[1]


def target_values(targets: Table, classes: tuple[str, str] | None) -> Floats:
    if classes is None:
        return targets.numbers([0], "target")[:, 0]
    # An exact spelling comes last, and so wins where case alone tells the classes apart.
    signs = dict(zip((*map(class_key, classes), *classes), (-1.0, 1.0) * 2, strict=True))
    cells = targets.column(0).tolist()
    y = np.array([signs.get(cell) or signs.get(class_key(cell), 0) for cell in cells])
    if (y == 0).any():
        row = int((y == 0).argmax())
        raise targets.fault(
            row, f"the class {quoted(cells[row])} is not one of {examples(classes)}. Mend it."
        )
    return y


def _where(targets: Table) -> str:
    column = f"the target {quoted(targets.columns[0])}" if targets.headed else "the target"
    return f"{targets.name}: {column}"
