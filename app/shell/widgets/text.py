"""Text that shows letter for letter. Streamlit's own text elements would read it as Markdown."""

from html import escape
from typing import Literal

import streamlit as st


def notice(text: str, tone: Literal["info", "warning", "error"] = "info") -> None:
    role = "alert" if tone == "error" else "status"
    st.html(f'<p class="rw-notice rw-{tone}" role="{role}">{escape(text)}</p>')


def prose(text: str) -> None:
    st.html(f'<p class="rw-prose">{escape(text)}</p>')


def small_print(text: str) -> None:
    st.html(f'<p class="rw-small">{escape(text)}</p>')
