"""Moves of a match that a person did not choose alone, so that no review holds them against that person."""

from typing import NamedTuple

from bot.game.cards import Move, parse_move


class Help(NamedTuple):
    round_number: int
    #: The index of the move in its round.
    at: int
    #: The move that a hint gave without the expert. None if the move was made for the person.
    hint: Move | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in self if part is not None)


def read_helped(text: str) -> tuple[tuple[int, ...], tuple[Help, ...]]:
    """The stored words: a bare index for each unchosen move of the latest round, and each `Help` as it is written."""
    unchosen, helped = [], []
    for first, *rest in (word.split(":") for word in text.split()):
        if rest:
            helped.append(Help(int(first), int(rest[0]), *map(parse_move, rest[1:])))
        else:
            unchosen.append(int(first))
    return tuple(unchosen), tuple(helped)
