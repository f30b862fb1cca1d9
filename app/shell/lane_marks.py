"""What a panel has found out about a run, for the player to draw on that run's lane."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

import streamlit as st

from ...data.spec import Spec

_MOST_KEPT = 16


class LaneMarks(NamedTuple):
    """``parts`` join the lane in the scene. ``key`` tells them from other marks of that run."""

    key: Hashable
    parts: Mapping[str, object]


def marks_of(spec: Spec) -> LaneMarks:
    return _kept().get(spec, LaneMarks(None, {}))


def mark(spec: Spec, marks: LaneMarks) -> None:
    """Keep ``marks``, and draw the page again: the player above has been drawn without them."""
    kept = _kept()
    kept[spec] = marks
    if len(kept) > _MOST_KEPT:
        del kept[next(iter(kept))]
    st.rerun()


def _kept() -> dict[Spec, LaneMarks]:
    return st.session_state.setdefault("lane-marks", {})
