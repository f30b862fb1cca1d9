"""How the text or the workbook that holds a table is to be parsed."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class TableChoices:
    """Each is one value for every table, or a mapping from a table's argument to its own."""
