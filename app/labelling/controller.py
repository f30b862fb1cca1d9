"""One visitor's place in a live labelling session, and the requests that their page sends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...data.readers.phrases import quoted
from ...data.storage.answers import Progress, Session, Step
from ...engine.errors import InputError
from ...engine.nodes.learner import MAX_SCORES
from .forecaster import Forecaster


@dataclass
class LabellingController:
    """All that must last is in ``session``; the rest may go with the visit.

    Attributes
    ----------
    chosen
        The node that the visitor asked for, in place of the proposed one.
    handled
        The id of the last request. The labelling view takes no other until it sees this.
    message, failed
        What came of that request.
    """

    session: Session
    forecaster: Forecaster = field(default_factory=Forecaster)
    chosen: int | None = None
    handled: str = ""
    message: str = ""
    failed: bool = False

    def handle(self, request: Mapping[str, Any]) -> None:
        """Carry out a request of player/labelling/view.js. Sending one again does no harm."""
        if request.get("id") == self.handled:
            return
        try:
            self.message, self.failed = self._carry_out(request, self.session.progress()), False
        except InputError as error:
            self.message, self.failed = str(error), True
        self.handled = str(request.get("id"))

    def _carry_out(self, request: Mapping[str, Any], progress: Progress) -> str:
        names = progress.problem.graph.names
        match request:
            # An answer names the node that was on show, whatever has been proposed since.
            case {"act": "answer", "node": int(node), "label": int(label)} if (
                0 <= node < len(names)
            ):
                if Step(node, label) not in progress.steps[-1:]:
                    self.session.answer(node, label)
                self.chosen = None
                return f"Saved {quoted(names[node])} as {quoted(progress.problem.classes[label])}."
            case {"act": "skip", "node": int(node)}:
                if Step(node, None) not in progress.steps[-1:]:
                    self.session.skip(node)
                self.chosen = None
                return f"Skipped {quoted(names[node])}."
            case {"act": "undo", "steps": int(steps)}:
                return self._undo(progress, steps)
            case {"act": "add", "name": str(name)}:
                return self._add_class(progress, name)
            case {"act": "choose", "node": int(node)} if 0 <= node < len(names):
                self.chosen = node
            case {"act": "find", "name": str(name)}:
                self.chosen = find_node(names, name)
            case {"act": "propose"}:
                self.chosen = None
            case _:
                raise InputError("That did not reach the server as it should. Reload the page.")
        return ""

    def _undo(self, progress: Progress, steps_seen: int) -> str:
        if steps_seen != len(progress.steps):
            raise InputError("The answers had changed, perhaps in another tab. Nothing was undone.")
        if (step := self.session.undo()) is None:
            return "There is nothing to undo."
        self.chosen = step.node
        what = "skip of" if step.label is None else "answer for"
        return f"Undid the {what} {quoted(progress.problem.graph.names[step.node])}."

    def _add_class(self, progress: Progress, name: str) -> str:
        problem = progress.problem
        # A class cannot be removed, so one that the learner would refuse must not be stored.
        if problem.graph.n_nodes * (problem.n_classes + 1) > MAX_SCORES:
            raise InputError("A graph this large has no room for another class. Use one it has.")
        label = self.session.add_class(name)
        if label < problem.n_classes:
            return f"There is a class {quoted(problem.classes[label])} already."
        return f"Added the class {quoted(name.strip())}."


def find_node(names: Sequence[str], text: str) -> int:
    """The node named ``text``, or else the shortest name that holds it in any letter case.

    >>> find_node(["Anabel", "ANA", "Ana"], "Ana"), find_node(["Anabel", "Bela"], "bel")
    (2, 1)
    """
    for exact in (text, text.strip()):
        if exact in names:
            return names.index(exact)
    part = text.strip().casefold()
    holders = (node for node, name in enumerate(names) if part in name.casefold())
    if (node := min(holders, key=lambda node: len(names[node]), default=None)) is None:
        raise InputError(f"No node has {quoted(text)} in its name. Try a shorter part of it.")
    return node
