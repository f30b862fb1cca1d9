"""Reads a game from its link. What cannot be read takes its default, with a notice."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ....engine.errors import InputError
from ....engine.parameters import SEED, Choice, Parameter, Switch
from .adversary import OPPONENTS, adversary_scene
from .boards import ADVERSARY_BOARDS, PREDICT_BOARDS, Board
from .predict import predict_scene

GAMES = {"predict": "You predict", "adversary": "You are the adversary"}
_SURPRISES = Switch(name="surprises", default=False)


def game_scene(query: Mapping[str, str]) -> dict[str, Any]:
    """The game that ``query`` describes. Its ``link`` is the query as it was understood.

    >>> game_scene({"game": "adversary", "moves": "A0B1"})["expected"]
    [0.5, 1.5]
    """
    link = _Link(query)
    game = link.choose("game", GAMES)
    boards = PREDICT_BOARDS if game == "predict" else ADVERSARY_BOARDS
    board = boards[link.choose("graph", boards)]
    if game == "predict":
        scene = predict_scene(board, link.read(SEED), link.read(_SURPRISES), link.guesses(board))
    else:
        scene = adversary_scene(board, link.choose("opponent", OPPONENTS), link.moves(board))
    return scene | {
        "link": link.understood,
        "notices": link.notices,
        "games": GAMES,
        "graphs": {name: each.title for name, each in boards.items()},
    }


class _Link:
    def __init__(self, query: Mapping[str, str]) -> None:
        self._query = query
        self.understood: dict[str, str] = {}
        self.notices: list[str] = []

    def read(self, parameter: Parameter) -> Any:
        name, value = parameter.name, parameter.default
        try:
            value = parameter.parse(self._query[name]) if name in self._query else value
        except InputError as error:
            self.notices.append(f"In this link, {error} It is now {str(value).lower()}.")
        self.understood[name] = str(value).lower()
        return value

    def choose(self, name: str, options: Mapping[str, object]) -> str:
        return self.read(Choice(name=name, options=list(options), default=next(iter(options))))

    def guesses(self, board: Board) -> list[int]:
        """A digit for each round: the number of the class guessed."""
        problem = board.build()
        n, last = problem.graph.n_nodes, problem.n_classes - 1
        rule = f"at most {n} digits from 0 to {last}"
        text = self._query.get("moves", "")
        valid = re.fullmatch(f"[0-{last}]{{0,{n}}}", text) is not None
        return [int(digit) for digit in self._accepted(text, valid, rule)]

    def moves(self, board: Board) -> list[tuple[int, int]]:
        """A letter and a digit for each round: the node's name, and the number of its label."""
        names: Sequence[str] = board.build().graph.names
        rule = f"pairs such as A0B1, with each node from {names[0]} to {names[-1]} at most once"
        text = self._query.get("moves", "")
        paired = re.fullmatch(f"([{''.join(names)}][01])*", text) is not None
        text = self._accepted(text, paired and len(set(text[::2])) == len(text[::2]), rule)
        return [(names.index(text[at]), int(text[at + 1])) for at in range(0, len(text), 2)]

    def _accepted(self, moves: str, valid: bool, rule: str) -> str:
        if not valid:
            self.notices.append(
                f"In this link, moves must be {rule}, not {moves[:40]!r}. The game starts anew."
            )
        # Moves that were made in some other game mean nothing in this one.
        self.understood["moves"] = "" if self.notices else moves
        return self.understood["moves"]
