"""Live labelling sessions: one SQLite file each, named by an unguessable token.

Every change is one transaction on a connection of its own, so threads and processes can share a
session, and a change that returns is on disk.
"""

import os
import re
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ...engine.cache import SizedCache
from ...engine.errors import InputError
from ...engine.nodes.problem import UNLABELLED, NodeProblem
from ..home import work_folder
from ..readers.classes import checked_class, class_key
from ..readers.files import Upload
from ..readers.limits import check_limit
from .problem_file import pack, problem_arrays, problem_from_arrays, unpack

VERSION = 1
_SCHEMA = (
    "CREATE TABLE session (title TEXT NOT NULL, problem BLOB NOT NULL)",
    "CREATE TABLE classes (label INTEGER PRIMARY KEY, name TEXT NOT NULL)",
    # A step with no label is a skip.
    "CREATE TABLE steps (step INTEGER PRIMARY KEY, node INTEGER NOT NULL, label INTEGER)",
    f"PRAGMA user_version = {VERSION}",
)
_UNKNOWN = "There is no labelling session at this link. Check that it was copied whole."

_sessions = SizedCache(megabytes=256)


@dataclass(frozen=True)
class Step:
    """An answer, or a skip if ``label`` is None."""

    node: int
    label: int | None


@dataclass(frozen=True, eq=False)
class Progress:
    """A session at one moment.

    Attributes
    ----------
    problem
        The graph with the labels known at the start, then the answers, in that order.
    steps
        Every answer and skip that has not been undone. A node's last answer counts.
    """

    problem: NodeProblem
    steps: tuple[Step, ...]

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
    """A stored session. ``start`` is the problem that it was created with."""

    token: str
    title: str
    start: NodeProblem
    _path: Path

    def progress(self) -> Progress:
        with _transaction(self._path) as database:
            classes = _classes(database)
            rows = database.execute("SELECT node, label FROM steps ORDER BY step").fetchall()
        answers = {node: label for node, label in rows if label is not None}
        nodes, given = np.array(list(answers), dtype=int), self.start.labelled
        labels = self.start.labels.copy()
        labels[nodes] = list(answers.values())
        listed = np.concatenate([given[~np.isin(given, nodes)], nodes])
        problem = replace(self.start, labels=labels, classes=classes, listed=listed)
        return Progress(problem, tuple(Step(*row) for row in rows))

    def answer(self, node: int, label: int) -> None:
        """Give ``node`` the class numbered ``label``, in place of any that it had."""
        self._record(Step(int(node), int(label)))

    def skip(self, node: int) -> None:
        self._record(Step(int(node), None))

    def undo(self) -> Step | None:
        """Take back the last answer or skip, and return it. None if there is none."""
        with _transaction(self._path, write=True) as database:
            last = "FROM steps WHERE step = (SELECT max(step) FROM steps)"
            row = database.execute(f"SELECT node, label {last}").fetchone()
            database.execute(f"DELETE {last}")
        return row and Step(*row)

    def add_class(self, name: str) -> int:
        """The number of the class ``name``, which is added unless it is there in some spelling."""
        name = checked_class(name.strip())
        with _transaction(self._path, write=True) as database:
            keys = [class_key(known) for known in _classes(database)]
            if class_key(name) in keys:
                return keys.index(class_key(name))
            check_limit("This session", len(keys) + 1, "classes", "Use one that it has.")
            database.execute("INSERT INTO classes VALUES (?, ?)", (len(keys), name))
        return len(keys)

    def _record(self, step: Step) -> None:
        if not 0 <= step.node < self.start.graph.n_nodes:
            raise InputError(f"The graph has no node number {step.node}.")
        with _transaction(self._path, write=True) as database:
            if step.label is not None and not 0 <= step.label < len(_classes(database)):
                raise InputError(f"There is no class number {step.label}.")
            database.execute("INSERT INTO steps VALUES (NULL, ?, ?)", (step.node, step.label))


def create(problem: NodeProblem, title: str) -> str:
    """Store a new session, graph included, and return the token that opens it."""
    token, arrays = secrets.token_hex(16), problem_arrays(problem)
    size = sum(array.nbytes + 256 for array in arrays.values())
    check_limit(f"{title}, once stored,", size, "bytes")
    path = _path_of(token)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise _not_saved(error.strerror) from error
    try:
        with _transaction(path, write=True) as database:
            for statement in _SCHEMA:
                database.execute(statement)
            database.execute("INSERT INTO session VALUES (?, ?)", (title, pack(arrays)))
            database.executemany("INSERT INTO classes VALUES (?, ?)", enumerate(problem.classes))
    except InputError:
        with suppress(OSError):
            path.unlink()
        raise
    return token


def open(token: str) -> Session:
    """The session of ``token``. Opening it again is quick, and gives the same graph."""
    path = _path_of(token)
    if not os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises in a folder closed to us.
        raise InputError(_UNKNOWN)

    def load() -> Session:
        with _transaction(path) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise InputError("A later version of Roundwise saved this session. Upgrade to it.")
            title, content = database.execute("SELECT title, problem FROM session").fetchone()
        name = "The labelling session"
        return Session(token, title, problem_from_arrays(unpack(Upload(name, content)), name), path)

    return _sessions.get_or_compute(path, load)


def _path_of(token: str) -> Path:
    if not isinstance(token, str) or not re.fullmatch("[0-9a-f]{32}", token):
        raise InputError(_UNKNOWN)
    return (work_folder("labelling") / f"{token}.sqlite").absolute()


def _classes(database: sqlite3.Connection) -> tuple[str, ...]:
    return tuple(name for (name,) in database.execute("SELECT name FROM classes ORDER BY label"))


def _not_saved(reason: object) -> InputError:
    return InputError(
        f"This could not be saved: {reason}. Earlier answers are kept. Free some disk space, or "
        "make the folder ROUNDWISE_HOME writable, and try again."
    )


@contextmanager
def _transaction(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    try:
        address = f"{path.as_uri()}?mode=rw"
        connection = sqlite3.connect(address, uri=True, timeout=30, isolation_level=None)
        with closing(connection) as database:
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield database
            database.execute("COMMIT")
    except sqlite3.Error as error:
        if write:
            raise _not_saved(error) from error
        raise InputError(f"This labelling session could not be read: {error}.") from error
