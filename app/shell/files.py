"""What is on a page, as a file. A worker may write it, so this does not import Streamlit."""

from collections.abc import Sequence

from ...data.races import Race
from ...data.spec import Run
from ..exports import FORMATS
from ..exports.page import page_bytes
from ..lessons import captions_for
from .state import PageState


def file_of(state: PageState, runs: Sequence[Run], suffix: str) -> bytes:
    pinned = state.pinned.run() if state.pinned else None
    race = Race(tuple(runs), pinned, state.round, state.view, state.node)
    if suffix == ".html":
        return page_bytes(race, captions_for(state, runs))
    return FORMATS[suffix].write(race)
