"""Text that shows letter for letter. Streamlit's own text elements would read it as Markdown."""

import re
from html import escape
from typing import Literal

import streamlit as st


def notice(text: str, tone: Literal["info", "warning", "error"] = "info") -> None:
    role = "alert" if tone == "error" else "status"
    # It shows only on a notice that floats over the page.
    dismiss = '<input class="rw-dismiss" type="checkbox" aria-label="Dismiss">'
    st.html(f'<p class="rw-notice rw-{tone}" role="{role}">{escape(text)}{dismiss}</p>')


def prose(text: str) -> None:
    st.html(f'<p class="rw-prose">{escape(text)}</p>')


def small_print(text: str) -> None:
    st.html(f'<p class="rw-small">{escape(text)}</p>')


def literal(text: str) -> str:
    r"""For a widget's label or help, which Streamlit always reads as Markdown.

    >>> print(literal("![a](b) is 0.1"))
    \!\[a\]\(b\) is 0.1
    """
    return re.sub(r"[\\`*_\[\]()<>!#$&|~:@]", r"\\\g<0>", " ".join(text.split()))
