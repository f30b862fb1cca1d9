"""Long computations say what they are about to do, to whoever listens.

A listener may show it, or may raise to abandon the computation there.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float], None]

_listener = ContextVar[Listener | None]("listener", default=None)


def announce(step: str = "", seconds: float = 0.0) -> None:
    """``step`` comes next, and cannot be interrupted for roughly ``seconds``.

    With no arguments, this only says that there is more to do.
    """
    if listener := _listener.get():
        listener(step, seconds)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Give this thread's announcements to ``listener``.

    >>> with listening(print):
    ...     announce("factorising", 2.5)
    factorising 2.5
    """
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
