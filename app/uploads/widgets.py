"""Widgets that show a value which is kept elsewhere."""

from collections.abc import Callable
from typing import Any

import streamlit as st


def bound_widget(
    widget: Callable[..., Any],
    label: str,
    value: Any,
    change: Callable[[Any], None],
    *,
    key: str,
    **options: Any,
) -> None:
    """Draw ``widget`` showing ``value``, and call ``change`` with a new one."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(label, key=key, on_change=lambda: change(st.session_state[key]), **options)
