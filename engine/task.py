"""What node prediction and feature learning have in common, so that one app can drive both."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from .parameters import Choice, Parameter

ProblemT = TypeVar("ProblemT")
TraceT = TypeVar("TraceT")


class Method(Protocol):
    """What a learner's class declares about itself."""

    name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    parameters: ClassVar[tuple[Parameter, ...]]


def method_choice(methods: Mapping[str, type[Method]]) -> Choice:
    """The choice among ``methods``, of which the first is the default."""
    return Choice(
        name="method",
        label="Method",
        help="The learner that plays the rounds.",
        default=next(iter(methods)),
        options={name: method.title for name, method in methods.items()},
    )


@dataclass(frozen=True, kw_only=True)
class Task(Generic[ProblemT, TraceT]):
    """One kind of learning problem, with its learners.

    Attributes
    ----------
    methods
        The learners by name, the default first.
    shared
        The parameters that every method takes, such as the order of the nodes.
    parameters
        ``(problem, method, given)`` → every parameter of that run, with its default settled.
        ``given`` holds values chosen so far, since one default can depend on another value.
    stream
        ``(problem, method, seed=0, **parameters)`` → ever longer traces, the whole run last.
        Closing the iterator abandons the run.
    summary
        ``(problem, trace)`` → the run's figures, as JSON values.
    table
        ``(problem, trace)`` → columns with one row per round.
    """

    name: str
    methods: Mapping[str, type[Method]]
    shared: tuple[Parameter, ...]
    parameters: Callable[[ProblemT, str, Mapping[str, Any]], tuple[Parameter, ...]]
    stream: Callable[..., Iterator[TraceT]]
    summary: Callable[[ProblemT, TraceT], dict[str, Any]]
    table: Callable[[ProblemT, TraceT], Mapping[str, Sequence[Any] | Any]]

    @property
    def method(self) -> Choice:
        """The choice of learner, as a parameter."""
        return method_choice(self.methods)
