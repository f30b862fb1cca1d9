"""The widget for a parameter, derived from its declaration."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from ....data.titles import number
from ....engine.parameters import SEED, Choice, Number, Parameter
from .inbox import brings_messages
from .text import literal

_SLIDER_STEPS = 121
_MOST_WHOLE_STEPS = 320


def stops(parameter: Number, *extra: float) -> list[float]:
    """The values that a parameter's slider offers."""
    valid = [
        value for value in (parameter.default, *extra) if parameter.low <= value <= parameter.high
    ]
    first, last = parameter.span or (parameter.low, parameter.high)
    each_one = parameter.integer and not parameter.log and last - first < _MOST_WHOLE_STEPS
    usual = parameter.steps(int(last - first) + 1 if each_one else _SLIDER_STEPS)
    # A slider tells its stops apart by their text, so an exact value displaces a round one.
    by_text = {number(value): value for value in (*usual, *valid)}
    return sorted(by_text.values())


def control(
    parameter: Parameter,
    value: Any,
    change: Callable[[Any], None],
    *,
    key: str,
) -> None:
    """Show ``value``, and call ``change`` with a new one."""
    # Writing an unchanged value would pull a slider out of the hand that is dragging it.
    if st.session_state.get(key) != value:
        st.session_state[key] = value

    def changed() -> None:
        # Messages come with every widget's value, which may be from before the last message.
        if not brings_messages():
            change(st.session_state[key])

    common: Mapping[str, Any] = {
        "label": literal(parameter.label),
        "help": literal(parameter.help) or None,
        "key": key,
        "on_change": changed,
    }
    if parameter is SEED:
        st.number_input(min_value=0, max_value=int(SEED.high), **common)
    elif isinstance(parameter, Number):
        st.select_slider(options=stops(parameter, value), format_func=number, **common)
    elif isinstance(parameter, Choice):
        titles = parameter.titles()
        st.selectbox(options=list(titles), format_func=titles.__getitem__, **common)
    else:
        st.toggle(**common)
