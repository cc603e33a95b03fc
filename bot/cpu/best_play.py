"""Both seats' best moves, in a round that the exact solver supports."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bot.cpu.reference import cards_if_any, natural_first
from bot.game.cards import Move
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
    moves = natural_first(view, legal)

    def right_answers(move: Move) -> float:
        after = position.play(move).view()
        return len(duel.winning_moves(after)) / len(after.legal_moves())

    return next((move for move in moves if duel.wins(view, move)), None) or min(cards_if_any(moves), key=right_answers)
