"""Guided tours."""

from collections.abc import Sequence

from ..data.spec import Run
from .session.desk import Desk


def captions_for(desk: Desk, runs: Sequence[Run]) -> tuple[tuple[int, str], ...]:
    return ()
