"""A round whose every line of play is known beforehand, as a puzzle's is. It needs no CPU, and so no expert."""

import json
import string
from collections.abc import Iterable
from typing import Final, NamedTuple

from bot.game.cards import DECK, PASS, Move
from bot.game.relabelling import relabel

Moves = tuple[Move, ...]

_MOVE_OF: Final[dict[str, Move]] = {**dict(zip(string.ascii_letters, DECK, strict=True)), "-": PASS}
_LETTER_OF: Final = {move: letter for letter, move in _MOVE_OF.items()}


def write_moves(moves: Iterable[Move]) -> str:
    """One character a move."""
    return "".join(map(_LETTER_OF.__getitem__, moves))


def read_moves(text: str) -> Moves:
    return tuple(map(_MOVE_OF.__getitem__, text))


class Script(NamedTuple):
    #: Each runs from the first position to the end of the round. The first is the solution, and the others leave it.
    lines: tuple[Moves, ...]
    #: The indexes in the solution at which the person must tap. Every legal move there has a line.
    pauses: tuple[int, ...]
    #: Where it came from (`bank`, `slip` or `lesson`), and its number there.
    source: str = "bank"
    number: int = 0
    #: Whether the answer moves the person's puzzle rating and run.
    counts: bool = False

    def next_move(self, made: Moves) -> Move | None:
        """The move that follows those `made` since the first position, or None if the person must choose it."""
        line = next(line for line in self.lines if line[: len(made)] == made)
        return None if line is self.lines[0] and len(made) in self.pauses else line[len(made)]

    def relabelled(self, order: str) -> "Script":
        return self._replace(lines=tuple(tuple(relabel(move, order) for move in line) for line in self.lines))

    def dumps(self) -> str:
        return json.dumps(self._asdict() | {"lines": list(map(write_moves, self.lines))})


def loads(text: str) -> Script:
    stored = json.loads(text)
    return Script(**stored | {"lines": tuple(map(read_moves, stored["lines"])), "pauses": tuple(stored["pauses"])})
