"""Both seats' best moves, in a round that the exact solver supports."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from bot.cpu.reference import appeal
from bot.game.cards import PASS, Card, Move
from bot.game.round import Round

if TYPE_CHECKING:
    from bot.cpu.expert.duel import Duel


def best_line(position: Round, duel: "Duel") -> Iterator[Move]:
    """The moves to the end of the round. Each is searched for only when it is asked for."""
    while position.turn is not None:
        yield (move := _best_move(position, duel))
        position = position.play(move)


def _best_move(position: Round, duel: "Duel") -> Move:
    """The most natural move that wins. If none does, the one that leaves the winner the fewest right answers."""
    view = position.view()
    if len(legal := view.legal_moves()) == 1:
        return legal[0]
    cards = sorted((move for move in legal if move is not PASS), key=lambda card: (-appeal(view, card), card))

    def right_answers(card: Card) -> float:
        after = position.play(card).view()
        return len(duel.winning_moves(after)) / len(after.legal_moves())

    moves: Sequence[Move] = [*cards, PASS] if PASS in legal else cards
    return next((move for move in moves if duel.wins(view, move)), None) or min(cards, key=right_answers)
