"""Asking a learner from outside for answers, none of which is trusted."""

import math
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..graph import Graph
from ..methods import Method

MOST_DIAGNOSTICS = 8
LONGEST_TEXT = 400
#: What is caught from a learner's code. Ctrl+C is not.
FAILURES = (Exception, SystemExit)


@dataclass(frozen=True, kw_only=True)
class Setup:
    """What a learner is made from. ``n_classes`` is None for a numeric target.

    ``on_request`` makes those further arguments that a learner gets only if it names them.
    """

    task: str
    graph: Graph
    n_classes: int | None
    seed: int
    settings: Mapping[str, Any]
    groups: Mapping[str, Ints] = field(default_factory=dict)
    on_request: Mapping[str, Callable[[], Any]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, kw_only=True)
class Report:
    """What a learner from outside said about itself as it ran.

    It is recorded, because such a learner may not repeat itself, nor be there to ask again.

    Attributes
    ----------
    diagnostics
        Its own numbers after each round, (rounds,) each.
    explanations
        Its account of each round's prediction.
    mistake_bound
        The most mistakes that it claims to make. Nothing checks the claim but the run.
    """

    diagnostics: Mapping[str, Floats]
    explanations: Sequence[str]
    mistake_bound: float | None

    def columns(self) -> dict[str, Any]:
        """For a table with one row per round."""
        told = {"explanation": list(self.explanations)} if self.explanations else {}
        return {f"own_{name}": curve for name, curve in self.diagnostics.items()} | told


class AnswerError(Exception):
    """The learner answered with something that the protocol does not allow."""


class Reporter:
    """Collects the fields of a :class:`Report`."""

    def __init__(self, method: Method, rounds: int) -> None:
        self.explains = "explanation" in method.offers
        self.measures = "diagnostics" in method.offers
        self._claims = "mistake bound" in method.offers
        self._rounds = rounds
        self._diagnostics: dict[str, Floats] = {}
        self._explanations: list[str] = []
        self._mistake_bound: float | None = None

    def explain(self, learner: Any, question: object) -> None:
        self._explanations.append(plain_text(learner.explain_one(question)))

    def measure(self, learner: Any, row: int) -> None:
        numbers = learner.diagnostics()
        if not isinstance(numbers, Mapping):
            raise AnswerError(f"diagnostics returned {_brief(numbers)}, not a dict of numbers.")
        for name, value in numbers.items():
            if name not in self._diagnostics:
                if len(self._diagnostics) == MOST_DIAGNOSTICS:
                    raise AnswerError(f"diagnostics gave more than {MOST_DIAGNOSTICS} names.")
                self._diagnostics[name] = np.full(self._rounds, np.nan)
            self._diagnostics[name][row] = finite(value, f"diagnostics, for {name!r},")

    def finish(self, learner: Any) -> None:
        if self._claims and (bound := learner.mistake_bound()) is not None:
            self._mistake_bound = finite(bound, "mistake_bound")

    def fields(self, rounds: int) -> dict[str, Any]:
        curves = self._diagnostics.items()
        return {
            "diagnostics": {plain_text(str(name)[:40]): curve[:rounds] for name, curve in curves},
            "explanations": self._explanations[:rounds],
            "mistake_bound": self._mistake_bound,
        }


def probabilities(answer: Any, classes: Sequence[int]) -> list[float] | None:
    """What ``predict_proba_one`` returned, checked. None is a learner that has no answer yet."""
    if type(answer) is not np.ndarray and isinstance(answer, Mapping):
        if stray := answer.keys() - set(classes):
            raise AnswerError(f"predict_proba_one named {_brief(stray.pop())}, which is no class.")
        answer = [answer.get(each, 0.0) for each in classes]
    if answer is None:
        return None
    try:
        array = np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        raise AnswerError(f"predict_proba_one returned {_brief(answer)}, not numbers.") from None
    if array.shape != (len(classes),):
        raise AnswerError(
            f"predict_proba_one returned the shape {array.shape}, not one probability for each "
            f"of the {len(classes)} classes."
        )
    shares = array.tolist()
    total = sum(shares)
    if math.isnan(total):
        raise AnswerError("predict_proba_one returned NaN.")
    if not any(shares):
        return None
    if abs(total - 1) > 1e-3 or min(shares) < 0:
        raise AnswerError(
            f"predict_proba_one returned {_brief(shares)}. Probabilities are at least 0 and add "
            "up to 1."
        )
    return shares


def chosen_class(answer: Any, classes: Sequence[int]) -> int | None:
    """What ``predict_one`` returned, checked. None is a learner that has no answer yet."""
    if answer is None:
        return None
    if type(answer) is not int:
        answer = finite(answer, "predict_one")
    if answer not in classes:
        allowed = f"{classes[0]} {'to' if len(classes) > 2 else 'or'} {classes[-1]}"
        raise AnswerError(f"predict_one returned {answer:g}, not a class: {allowed}.")
    return int(answer)


def finite(answer: Any, source: str) -> float:
    try:
        single = not isinstance(answer, str) and not getattr(answer, "ndim", 0)
        number = float(answer) if single else None
    except (TypeError, ValueError):
        number = None
    if number is None:
        raise AnswerError(f"{source} returned {_brief(answer)}, not one number.")
    if not math.isfinite(number):
        raise AnswerError(f"{source} returned {'NaN' if math.isnan(number) else number}.")
    return number


def failure(method: Method, moment: str, error: BaseException) -> str:
    """Why a lane stopped: the learner's name, the moment, the cause and where it arose."""
    cause = plain_text(error)
    if not isinstance(error, AnswerError):
        frames = list(traceback.walk_tb(error.__traceback__))[1:]
        theirs = [each for each in frames if "site-packages" not in _path_of(each[0])] or frames
        cause = f"{type(error).__name__}: {cause}".removesuffix(": ")
        for frame, line in theirs[-1:]:
            file = _path_of(frame).replace("\\", "/").rpartition("/")[2]
            cause += f" (in {frame.f_code.co_name}, {file}, line {line})"
    return f"{method.title} failed {moment}: {cause}"


def _path_of(frame: FrameType) -> str:
    """Code that was pickled for a worker has lost its file's name, but its globals have not."""
    return str(frame.f_globals.get("__file__") or frame.f_code.co_filename)


def plain_text(value: object) -> str:
    """One line of bounded length that every encoding into UTF-8 takes."""
    return " ".join(str(value)[:LONGEST_TEXT].split()).encode(errors="replace").decode()


def _brief(value: object) -> str:
    text = plain_text(repr(value))
    return text if len(text) <= 60 else f"{text[:60]}…"
