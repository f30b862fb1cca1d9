"""What a guided tour is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..session.desk import Desk


class Caption(NamedTuple):
    """Words tied to a round. Their numbers come from the run, and ``holds`` checks the rest."""

    round: int
    text: str
    holds: bool = True


@dataclass(frozen=True, kw_only=True)
class Tour:
    """A desk, and ``tell``, which takes its finished runs and yields their captions."""

    name: str
    title: str
    about: str
    setup: Desk
    tell: Callable[..., Iterator[Caption]]

    def desk(self) -> Desk:
        return replace(self.setup, tour=self.name, round=0)
