"""The widget for a parameter, derived from its declaration."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from ....data.titles import value_text
from ....engine.parameters import SEED, Choice, Number, Parameter
from ...scene.sliders import stops_with
from .text import literal

_SLIDER_STEPS = 121
_MOST_WHOLE_STEPS = 320


def stops(parameter: Number, *extra: float) -> list[float]:
    """The values that a parameter's slider offers."""
    first, last = parameter.span or (parameter.low, parameter.high)
    each_one = parameter.integer and not parameter.log and last - first < _MOST_WHOLE_STEPS
    count = int(last - first) + 1 if each_one else _SLIDER_STEPS
    return stops_with(parameter, count, parameter.default, *extra)


def control(
    parameter: Parameter,
    value: Any,
    change: Callable[[Any], None],
    *,
    key: str,
) -> None:
    """Show ``value``, and call ``change`` with a new one."""
    common: Mapping[str, Any] = {
        "label": literal(parameter.label),
        "help": literal(parameter.help) or None,
        **showing(value, change, key),
    }
    if parameter is SEED:
        st.number_input(min_value=0, max_value=int(SEED.high), value=value, **common)
    elif isinstance(parameter, Number):
        text = partial(value_text, parameter)
        st.select_slider(options=stops(parameter, value), format_func=text, value=value, **common)
    elif isinstance(parameter, Choice):
        titles = parameter.titles()
        index = list(titles).index(value)
        st.selectbox(options=list(titles), index=index, format_func=titles.__getitem__, **common)
    else:
        st.toggle(value=value, **common)


def showing(value: Any, change: Callable[[Any], None], key: str) -> dict[str, Any]:
    """The ``key`` and ``on_change`` of a widget whose default is ``value``.

    Every rerun brings each widget's value, so one that is under way when the page changes a value
    would change it back. The page therefore never writes to a widget: it draws a new one, with a
    number after its key.
    """
    known = st.session_state.setdefault("controls", {})
    edition, held = known.get(key, (0, value))
    edition += held != value
    known[key] = edition, value
    widget = f"{key}--{edition}" if edition else key

    def changed() -> None:
        known[key] = edition, st.session_state[widget]
        change(st.session_state[widget])

    return {"key": widget, "on_change": changed}
