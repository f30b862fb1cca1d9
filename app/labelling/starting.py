"""Begin a labelling session from any page, or go back to one that this visitor began."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np
import streamlit as st

from ...data.dataset import Dataset
from ...data.readers.phrases import counted
from ...data.spec import NodeRun
from ...data.storage import answers, bookmarks
from ...engine.arrays import Ints
from ...engine.errors import InputError
from ...engine.nodes.learners.relaxation import Relaxation
from ...engine.nodes.problem import NodeProblem
from ..shell.visit import visit
from ..shell.widgets.text import prose
from .forecaster import SETTINGS

_MOST_OFFERED = 3


def begin(
    problem: NodeProblem,
    title: str,
    files: Collection[str] = (),
    focus: Ints | None = None,
    settings: Mapping[str, Any] | None = None,
) -> NoReturn:
    """Store a new session, and go to its link. ``files`` are the digests of its uploads."""
    # Files often list one class after another, which would mislead the calibration.
    shuffled = np.random.default_rng(0).permutation(problem.labelled)
    token = answers.create(replace(problem, listed=shuffled), title, focus, settings)
    if files:
        bookmarks.add(_visitor(), files, token)
    visit().go("label", session=token)


def begin_on(run: NodeRun, nodes: Ints) -> NoReturn:
    """Begin a session with the data and settings of ``run``. It asks about ``nodes`` first."""
    dataset, values = run.spec.dataset, run.trace.parameters
    alike = run.spec.method == Relaxation.name and run.problem.timeline is None
    settings = {each.name: values[each.name] for each in SETTINGS if alike and each.name in values}
    begin(run.problem, dataset.title, files_of(dataset), nodes, settings)


def files_of(dataset: Dataset) -> list[str]:
    """The digests of the uploads behind ``dataset``. Its name stands in where there are none."""
    stored = visit().uploads.datasets().get(dataset.name)
    return [file.digest for file in stored.form.files.values()] if stored else [dataset.name]


def offer_to_continue(files: Collection[str]) -> None:
    """A button for each of the latest sessions that this visitor began on ``files``, if any."""
    found = []
    for token in bookmarks.tokens(_visitor(), files):
        try:
            count = answers.count(token)
        except InputError:  # It was deleted or is damaged, and its link says so.
            continue
        if count or not found:
            found.append((token, count))
    for token, count in found[:_MOST_OFFERED]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            prose(f"You have a labelling session on this data, with {counted(count, 'answer')}.")
            if st.button(
                "Continue",
                key=f"continue-{token[:8]}",
                icon=":material/resume:",
                help="Goes back to that session. Starting another leaves it as it is.",
            ):
                visit().go("label", session=token)


def _visitor() -> str:
    """A secret that follows from this browser's cookie."""
    return visit().uploads.store.folder.name
