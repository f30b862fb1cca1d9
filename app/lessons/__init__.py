"""Guided tours: each a link, and a few captions tied to rounds."""

from collections.abc import Sequence

from ...data.spec import Run
from ..shell.state import PageState
from . import features, nodes

TOURS = {tour.name: tour for tour in (*nodes.TOURS, *features.TOURS)}
#: Where each tour starts.
PRESETS = {name: tour.state() for name, tour in TOURS.items()}


def captions_for(state: PageState, runs: Sequence[Run]) -> tuple[tuple[int, str], ...]:
    """The tour's captions, for as long as the page state still shows the tour's own runs."""
    tour = TOURS.get(state.tour or "")
    if tour is None or not all(run.finished for run in runs):
        return ()
    told = [
        spec.without_defaults() for spec in tour.setup.specs if spec.dataset == state.spec.dataset
    ]
    if told != [run.spec.without_defaults() for run in runs]:
        return ()
    return tuple((int(each.round), each.text) for each in tour.tell(*runs) if each.holds)
