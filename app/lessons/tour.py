"""What a guided tour is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..shell.state import PageState


class Caption(NamedTuple):
    """Words tied to a round. Their numbers come from the run, and ``holds`` checks the rest."""

    round: int
    text: str
    holds: bool = True


@dataclass(frozen=True, kw_only=True)
class Tour:
    """A page state, and ``tell``, which takes its finished runs and yields their captions."""

    name: str
    title: str
    about: str
    setup: PageState
    tell: Callable[..., Iterator[Caption]]

    def state(self) -> PageState:
        return replace(self.setup, tour=self.name, round=0)
