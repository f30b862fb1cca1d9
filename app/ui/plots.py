"""Charts, tables and downloads in the panels."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from ..scenes.palette import THEMES

_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtons": [["toImage"]],
    "toImageButtonOptions": {"format": "svg"},
}


def plot(data: Sequence[Mapping[str, Any]], *, key: str, height: int = 340, **layout: Any) -> None:
    """Draw Plotly traces. Pass any user's text through ``labels`` first."""
    st.plotly_chart(figure(data, height=height, **layout), key=key, config=_CONFIG)


def figure(data: Sequence[Mapping[str, Any]], **layout: Any) -> dict[str, Any]:
    base = {
        "margin": {"l": 8, "r": 8, "t": 34, "b": 8},
        "legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom", "traceorder": "normal"},
        "dragmode": False,
    }
    return {"data": list(data), "layout": base | layout}


def ink() -> str:
    """The theme's text colour."""
    return THEMES[st.context.theme.type or "light"]["textColor"]


def labels(names: Iterable[str]) -> list[str]:
    """Names that Plotly shows letter for letter, rather than as its own markup."""
    return [escape(name, quote=False) for name in names]


def named_axis(names: Sequence[str], **options: Any) -> dict[str, Any]:
    """An axis whose positions 0, 1, … carry these names, which need not differ or be words."""
    return {"tickvals": list(range(len(names))), "ticktext": labels(names), **options}


def table(frame: pd.DataFrame, *, decimals: int = 3, **options: Any) -> None:
    """A sortable table. Cells are plain text."""
    shown = st.column_config.NumberColumn(format=f"%.{decimals}f")
    formats = dict.fromkeys(frame.select_dtypes("float"), shown) | options.pop("formats", {})
    st.dataframe(frame, hide_index=True, column_config=formats, placeholder="–", **options)


def download(
    label: str, content: Callable[[], bytes], file_name: str, help: str, ready: bool = True
) -> None:
    """A button that makes its file only when pressed."""
    st.download_button(
        label,
        content,
        file_name,
        help=help,
        icon=":material/download:",
        on_click="ignore",
        disabled=not ready,
    )
