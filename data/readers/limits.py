"""How much can be read. Each limit is checked before the memory for it is taken."""

from ...engine.errors import InputError

LIMITS = {
    "bytes": 400_000_000,
    # These are parsed into Python objects, at many times their size.
    "bytes of XML, GML or workbook": 100_000_000,
    "bytes of JSON or Pajek": 100_000_000,
    "nodes": 2_000_000,
    "edges": 12_000_000,
    "classes": 200,
    "samples": 100_000,
    "rows": 12_000_000,
    "columns": 100_000,
    "cells": 50_000_000,
}


def check_limit(where: str, count: int, what: str, remedy: str = "Use a part of the data.") -> None:
    """Refuse a ``count`` of ``what``, a key of ``LIMITS``, that is past its limit."""
    if count > LIMITS[what]:
        raise InputError(f"{where} is past the limit of {LIMITS[what]:,} {what}. {remedy}")
