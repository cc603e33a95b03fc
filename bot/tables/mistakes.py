"""Moves that threw away a daily deal's win, each of which cost a life."""

from typing import NamedTuple

from bot.game.cards import Move
from bot.tables.script import Moves, read_moves, write_moves


class Mistake(NamedTuple):
    #: The index in the round at which the move was tried.
    at: int
    move: Move
    #: The moves that kept the win, and the cards that best play would have left in the hand.
    better: Moves
    left: Moves

    def __str__(self) -> str:
        return ":".join([str(self.at), *map(write_moves, ([self.move], self.better, self.left))])


def read_mistakes(text: str) -> tuple[Mistake, ...]:
    words = (word.split(":") for word in text.split())
    return tuple(
        Mistake(int(at), read_moves(move)[0], read_moves(better), read_moves(left)) for at, move, better, left in words
    )
