"""Tables and graph files to take away from a run."""

from .forecasts import accuracy_by_margin, graphml_bytes, predictions
from .spreadsheet import csv_bytes
from .weights import support_sif, weights_table

__all__ = [
    "accuracy_by_margin",
    "csv_bytes",
    "graphml_bytes",
    "predictions",
    "support_sif",
    "weights_table",
]
