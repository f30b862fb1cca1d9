"""Tables and graph files to take away from a run."""

from .spreadsheet import csv_bytes

__all__ = ["csv_bytes"]
