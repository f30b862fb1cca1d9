"""The buttons that download a table of results."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from ....data.exports.spreadsheet import TABLE_WRITERS
from ..work import file_job
from .plots import download
from .text import literal, small_print

NAMES_NOTE = (
    "CSV puts an apostrophe before names such as @alice, so that no spreadsheet runs them. "
    "The xlsx and Parquet files keep names exact."
)
_OTHERS = {".xlsx": ("xlsx", "an Excel workbook"), ".parquet": ("Parquet", "Parquet")}


def table_download(
    label: str,
    table: Callable[[], pd.DataFrame],
    stem: str,
    help: str,
    ready: bool = True,
    note: bool = True,
) -> None:
    """The button ``label`` for ``stem``.csv, and small ones for the same table in other formats.

    ``table`` is called as a job when one is pressed, so it must pickle. ``note`` says beside them
    what CSV does to names: leave it out only if the table has none, or ``NAMES_NOTE`` is near.
    """

    def content(suffix: str) -> Callable[[], bytes]:
        return lambda: TABLE_WRITERS[suffix](table())

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", width="content"):
        about = f"{help} {literal(NAMES_NOTE)}"
        download(label, content(".csv"), f"{stem}.csv", about, ready, as_job=True)
        for suffix, (title, kind) in _OTHERS.items():
            st.download_button(
                title,
                file_name=stem + suffix,
                help=f"Downloads the same table as {kind}, with names exact.",
                type="tertiary",
                disabled=not ready,
                **file_job(f"Writing {stem}{suffix}", content(suffix)),
            )
    if note:
        small_print(NAMES_NOTE)
