"""Live labelling sessions: one file each (see :mod:`.session_file`), named by a random token."""

import json
import os
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ...engine.cache import SizedCache
from ...engine.errors import InputError
from ...engine.nodes.problem import UNLABELLED, NodeProblem
from ..home import work_folder
from ..readers.classes import checked_class, class_key
from ..readers.files import Upload
from ..readers.limits import check_limit
from . import session_file
from .problem_file import pack, problem_arrays, problem_from_arrays, unpack
from .session_file import VERSION, ChangedError, Step

__all__ = ["VERSION", "ChangedError", "Progress", "Session", "Step", "create", "open"]

_UNKNOWN = "There is no labelling session at this link. Check that it was copied whole."

_sessions = SizedCache(megabytes=256)


@dataclass(frozen=True, eq=False)
class Progress:
    """A session at one moment.

    Attributes
    ----------
    problem
        The graph with the labels known at the start, then the answers, in that order.
    steps
        Every answer and skip that has not been undone. A node's last answer counts.
    settings
        The learner's parameters that have been set. The rest take their defaults.
    revision
        Differs whenever any of this does.
    """

    problem: NodeProblem
    steps: tuple[Step, ...]
    settings: Mapping[str, Any] = field(default_factory=dict)
    revision: str = ""

    def answer_for(self, node: int) -> Step | None:
        """The answer that counts for ``node``, if it has one."""
        answers = (step for step in reversed(self.steps) if step.label is not None)
        return next((step for step in answers if step.node == node), None)

    @property
    def skipped(self) -> list[int]:
        """The nodes that were skipped and still have no label."""
        nodes = dict.fromkeys(step.node for step in self.steps if step.label is None)
        return [node for node in nodes if self.problem.labels[node] == UNLABELLED]

    def table(self) -> pd.DataFrame:
        """Every label so far, as a label table. ``origin`` is ``given`` or ``answered``."""
        problem = self.problem
        answered = {step.node for step in self.steps if step.label is not None}
        nodes = problem.labelled.tolist()
        return pd.DataFrame(
            {
                "node": [problem.graph.names[node] for node in nodes],
                "label": [problem.classes[label] for label in problem.labels[nodes].tolist()],
                "origin": ["answered" if node in answered else "given" for node in nodes],
            }
        )


@dataclass(frozen=True, eq=False)
class Session:
    """A stored session. ``start`` is the problem that it was created with.

    A change that is given a ``revision`` raises :class:`ChangedError` if the session has left it.
    """

    token: str
    title: str
    start: NodeProblem
    _path: Path

    def progress(self) -> Progress:
        stored = session_file.read_contents(self._path)
        if len(stored.classes) < self.start.n_classes or not all(
            0 <= step.node < self.start.graph.n_nodes for step in stored.steps
        ):
            raise session_file.damaged(self._path)
        answers = {step.node: step.label for step in stored.steps if step.label is not None}
        nodes, given = np.array(list(answers), dtype=int), self.start.labelled
        labels = self.start.labels.copy()
        labels[nodes] = list(answers.values())
        listed = np.concatenate([given[~np.isin(given, nodes)], nodes])
        problem = replace(self.start, labels=labels, classes=stored.classes, listed=listed)
        return Progress(problem, stored.steps, stored.settings, stored.revision)

    def revision(self) -> str:
        """That of :meth:`progress`, at a fraction of its cost."""
        return session_file.read_revision(self._path)

    def answer(self, node: int, label: int) -> None:
        """Give ``node`` the class numbered ``label``, in place of any that it had."""
        self.record(Step(int(node), int(label)))

    def skip(self, node: int) -> None:
        self.record(Step(int(node), None))

    def record(self, step: Step, revision: str | None = None) -> None:
        if not 0 <= step.node < self.start.graph.n_nodes:
            raise InputError(f"The graph has no node number {step.node}.")
        with session_file.changing(self._path, revision) as (database, stored):
            if step.label is not None and not 0 <= step.label < len(stored.classes):
                raise InputError(f"There is no class number {step.label}.")
            row = (step.node, step.label, step.author)
            database.execute("INSERT INTO steps VALUES (NULL, ?, ?, ?)", row)

    def undo(self, revision: str | None = None) -> Step | None:
        """Take back the last answer or skip, and return it. None if there is none."""
        with session_file.changing(self._path, revision) as (database, stored):
            database.execute("DELETE FROM steps WHERE step = (SELECT max(step) FROM steps)")
        return stored.steps[-1] if stored.steps else None

    def add_class(self, name: str) -> int:
        """The number of the class ``name``, which is added unless it is there in some spelling."""
        name = checked_class(name.strip())
        with session_file.changing(self._path) as (database, stored):
            keys = [class_key(known) for known in stored.classes]
            if class_key(name) in keys:
                return keys.index(class_key(name))
            check_limit("This session", len(keys) + 1, "classes", "Use one that it has.")
            database.execute("INSERT INTO classes VALUES (?, ?)", (len(keys), name))
        return len(keys)

    def change_settings(self, **changes: float | str | None) -> None:
        """Set parameters of the learner. None puts one back to its default."""
        with session_file.changing(self._path) as (database, stored):
            settings = stored.settings | changes
            kept = {name: value for name, value in settings.items() if value is not None}
            database.execute("UPDATE state SET settings = ?", (json.dumps(kept),))


def create(problem: NodeProblem, title: str) -> str:
    """Store a new session, graph included, and return the token that opens it."""
    token, arrays = secrets.token_hex(16), problem_arrays(problem)
    size = sum(array.nbytes + 256 for array in arrays.values())
    check_limit(f"{title}, once stored,", size, "bytes")
    session_file.create(_path_of(token), title, pack(arrays), problem.classes)
    return token


def open(token: str) -> Session:
    """The session of ``token``. Opening it again is quick, and gives the same graph."""
    path = _path_of(token)
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises in a folder closed to us.
        raise InputError(_UNKNOWN)

    def load() -> Session:
        title, content = session_file.read_start(path)
        name = "The labelling session"
        try:
            arrays = unpack(Upload(name, content))
        except InputError as error:
            raise session_file.damaged(path) from error
        return Session(token, title, problem_from_arrays(arrays, name), path)

    return _sessions.get_or_compute(path, load)


def _path_of(token: str) -> Path:
    if not isinstance(token, str) or not re.fullmatch("[0-9a-f]{32}", token):
        raise InputError(_UNKNOWN)
    return work_folder("labelling") / f"{token}.sqlite"
