"""Keeps the player and the page state at one position. player/live/position.js is the other end.

The player reports where it goes. When the page state goes anywhere else, by Back, a lesson or a
search for a node, the page places the player, and ignores whatever it had reported before.
"""

import secrets
from typing import NamedTuple

from .state import PageState


class Position(NamedTuple):
    round: int | None
    node: int | None
    view: str
    playing: bool
    guess: bool
    step: int

    @classmethod
    def of(cls, state: PageState) -> "Position":
        return cls(state.round, state.node, state.view, state.playing, state.guess, state.step)


class Placement:
    """One time that the page put the player at the position of ``state``. A token names it."""

    def __init__(self, state: PageState, token: str | None = None) -> None:
        self.token = token or secrets.token_hex(6)
        self.placed = self._agreed = Position.of(state)
        self._state = state

    def holds_for(self, state: PageState) -> bool:
        """Whether nothing but the player has moved ``state`` since."""
        return state is self._state and Position.of(state) == self._agreed

    def take(self, token: str, reported: Position) -> None:
        """Move the page state to where the player is, unless the page has moved it meanwhile."""
        state = self._state
        if token == self.token and self.holds_for(state):
            vars(state).update(reported._asdict())
            self._agreed = reported
