"""A page's last good runs. They stay on show while their successors compute, or are refused."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...data.spec import Run
from .state import PageState


@dataclass(frozen=True)
class Shown:
    """What the player, the tabs and the address all describe.

    Attributes
    ----------
    source
        The page state that asked for these runs. It has their round, and may since ask for others.
    asked
        A copy of it from that time.
    """

    source: PageState
    asked: PageState
    runs: Sequence[Run]
    pinned: Run | None

    @property
    def reached(self) -> int:
        """The round on screen. The page does not follow a run in play, which may be at any."""
        growing = [run.trace.rounds for run in self.runs if not run.finished]
        last = min(growing, default=max(run.trace.rounds for run in self.runs))
        return last if self.source.playing else min(self.source.round or 0, last)

    def state(self) -> PageState:
        """A page state with these runs' settings, at the player's position."""
        asked = self.asked
        return replace(self.source, spec=asked.spec, rivals=asked.rivals, pinned=asked.pinned)
