"""A puzzle, and the one line of text in which it is stored."""

import zlib
from dataclasses import replace
from typing import Final, NamedTuple

from bot.game.cards import DECK, Move, Suit
from bot.game.relabelling import relabelled
from bot.game.round import Round
from bot.game.rules import Rules
from bot.tables.script import Script, read_moves, write_moves

#: A position is late enough for a puzzle once the player holds no more cards than this.
MOST_CARDS: Final = 12
MOST_CHOICES: Final = 3


class Puzzle(NamedTuple):
    #: The player is the seat to move. Seat 0 made the round's first move.
    position: Round
    script: Script
    rating: int = 0
    theme: str | None = None

    @property
    def id(self) -> int:
        """The same for two positions that differ only by their suits, and in any version of the bank."""
        own, layout = self.position.view().hand, self.position.layout
        rows = (
            "".join("y" if card in own else "-" if layout.has(card) else "r" for card in layout.row(suit))
            for suit in Suit
        )
        return zlib.crc32(" ".join(sorted(rows)).encode()) >> 1

    @property
    def solution(self) -> Move:
        return self.script.lines[0][0]

    def relabelled(self, order: str) -> "Puzzle":
        return self._replace(position=relabelled(self.position, order), script=self.script.relabelled(order))

    def dumps(self) -> str:
        """Id, rating, theme, aces, seat 0's cards as bits, the moves so far, the pauses, and then each line."""
        position = self.position
        first_hand = sum(1 << place for place, card in enumerate(DECK) if card in position.dealt[0])
        head = (self.id, self.rating, self.theme or "-", position.rules.ace, f"{first_hand:x}")
        pauses = ",".join(map(str, self.script.pauses))
        return " ".join((*map(str, head), write_moves(position.moves), pauses, *map(write_moves, self.script.lines)))


def taken_back(round_: Round, index: int) -> Round:
    """A puzzle's round before the move at `index`. It is plain Fan-Tan for two, so nothing needs replaying."""
    later, spans = round_.history[index:], list(round_.layout.spans)
    for card in (card for turn in reversed(later) for card in turn.cards):
        low, high = spans[card.suit] or (0, 0)
        spans[card.suit] = (
            None if low == high else (low + 1, high) if round_.layout.place(card) == low else (low, high - 1)
        )
    hands = tuple(
        hand.union(*(turn.cards for turn in later if turn.seat == seat)) for seat, hand in enumerate(round_.hands)
    )
    layout = replace(round_.layout, spans=tuple(spans))
    return Round(round_.rules, round_.dealer, round_.dealt, hands, layout, round_.history[:index], later[0].seat)


def loads(text: str) -> Puzzle:
    number, rating, theme, ace, first_hand, moves, pauses, *lines = text.split()
    hands = [[card for at, card in enumerate(DECK) if int(first_hand, 16) >> at & 1 != seat] for seat in (0, 1)]
    position = Round.begin(Rules(ace="low" if ace == "low" else "high"), 1, hands).play_all(read_moves(moves))
    script = Script(tuple(map(read_moves, lines)), tuple(map(int, pauses.split(","))), number=int(number))
    return Puzzle(position, script, int(rating), None if theme == "-" else theme)
