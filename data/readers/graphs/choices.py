"""The roles of the columns that describe edges."""

from dataclasses import dataclass
from typing import Any, ClassVar

from ..choices import choice
from ..tables.choices import TableChoices

GRAPH_FORMATS = (
    "An edge table, adjacency list or matrix; GraphML, GEXF, GML, Pajek, JSON, SIF, KGML, .mtx "
    "or .npz."
)


@dataclass(frozen=True, kw_only=True)
class EdgeChoices(TableChoices):
    """None leaves a choice to the reader, and ``""`` means no column."""

    #: Whether the task has a use for the edges' times.
    timed: ClassVar[bool] = False

    source_column: str | None = choice("Source", "The column with one end of each edge.")
    target_column: str | None = choice("Target", "The column with the other end of each edge.")
    weight_column: str | None = choice(
        "Weight", "The column or attribute with each edge's strength. With none, each weighs 1."
    )
    time_column: str | None = choice(
        "Time", "The column or attribute that says when each edge arrives, as numbers or dates."
    )
    date_order: Any = choice(
        "Date order",
        "Whether 01/02/2024 has its day or its month first.",
        "day|month",
        per_table=True,
    )
    header: bool | None = choice("Header row", "Whether the first row names the columns.", None)
    square: bool | None = choice(
        "Square matrix", "Whether the graph's table has a row and a column for each node.", None
    )
