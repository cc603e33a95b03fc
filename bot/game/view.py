"""What one seat can know of a round, and the moves that follow from it."""

from dataclasses import dataclass
from typing import Final, NamedTuple

from bot.game.cards import PASS, SEVEN_OF_DIAMONDS, Hand, Move
from bot.game.layout import Layout, Line
from bot.game.rules import Rules

_REASONS: Final = {
    "round_over": "the round is over",
    "not_your_turn": "it is another seat's turn",
    "must_open": "the seven of diamonds must open the round",
    "must_play": "a player who can play must",
    "no_fouls_left": "a player may foul only three times a round",
    "not_held": "the player does not hold that card",
    "does_not_fit": "that card does not fit the rows",
}


class IllegalMove(ValueError):
    """The rules forbid the move. `code` names the rule; the message explains it."""

    def __init__(self, code: str) -> None:
        super().__init__(_REASONS[code])
        self.code = code


class Turn(NamedTuple):
    """A move as the whole table saw it. A pass lays no cards."""

    seat: int
    cards: Line
    foul: bool = False

    @property
    def move(self) -> Move:
        return self.cards[-1] if self.cards else PASS


@dataclass(frozen=True, slots=True)
class SeatView:
    """All that CPUs, hints and private hands are built from. It has no field for another hand."""

    rules: Rules
    dealer: int
    seat: int
    hand: Hand
    layout: Layout
    history: tuple[Turn, ...]
    counts: tuple[int, ...]
    #: The seat to move, or None once the round is won.
    turn: int | None

    @property
    def players(self) -> int:
        return len(self.counts)

    @property
    def fouls_left(self) -> int:
        return self.rules.foul_limit - sum(turn.foul for turn in self.history if turn.seat == self.seat)

    @property
    def must_open(self) -> bool:
        return not self.history and self.rules.opening == "seven_of_diamonds"

    def check(self, move: Move) -> Turn:
        """Return the turn that `move` makes, or raise IllegalMove."""
        if self.turn != self.seat:
            raise IllegalMove("round_over" if self.turn is None else "not_your_turn")
        cards = () if move is PASS else self.layout.path_to(move)
        if self.must_open and SEVEN_OF_DIAMONDS not in cards:
            raise IllegalMove("must_open")
        if move is PASS:
            foul = not self.hand.isdisjoint(self.layout.open_cards())
            if foul and not self.fouls_left:
                raise IllegalMove("no_fouls_left" if self.rules.foul_limit else "must_play")
            return Turn(self.seat, (), foul)
        if move not in self.hand:
            raise IllegalMove("not_held")
        if len(cards) > 1 and not (self.rules.runs and self.hand.issuperset(cards)):
            raise IllegalMove("does_not_fit")
        return Turn(self.seat, cards)

    def legal_moves(self) -> tuple[Move, ...]:
        """Every legal move in output order; none when it is not this seat's turn."""
        candidates = self.hand if self.rules.runs else self.hand & self.layout.open_cards()
        moves: list[Move] = [*sorted(candidates), PASS]
        return tuple(move for move in moves if self._allows(move))

    def _allows(self, move: Move) -> bool:
        try:
            self.check(move)
        except IllegalMove:
            return False
        return True
