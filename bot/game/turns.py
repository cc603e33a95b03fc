"""A round's phases and turns, and the reasons for refusing a move."""

from enum import StrEnum
from typing import Final, NamedTuple

from bot.game.cards import JOKER, PASS, Card, Line, Move

#: How a card is written for a seat that did not see it.
UNSEEN: Final = "?"

_REASONS: Final = {
    "round_over": "the round is over",
    "not_your_turn": "it is another seat's turn",
    "must_lead": "the lead card must open the round",
    "must_play": "a player who can play must",
    "no_fouls_left": "a player may foul only three times a round",
    "no_passes_left": "a player who has used three passes must play if they can",
    "not_held": "the player does not hold that card",
    "does_not_fit": "that card does not fit the rows",
    "must_give": "the player must give a card to the one who passed",
    "gift_fits": "a gift must be a card that does not fit, unless every card in the hand fits",
    "must_discard": "there is no pass: a player who cannot play puts a card face down",
}


class IllegalMove(ValueError):
    """The rules forbid the move. `code` names the rule; the message explains it."""

    def __init__(self, code: str) -> None:
        super().__init__(_REASONS[code])
        self.code = code


class Phase(StrEnum):
    """What the whole table knows it is waiting for."""

    PLAY = "play"
    GIVE = "give"
    AGAIN = "again"
    OVER = "over"


class Ask(StrEnum):
    """What is asked of one seat. It depends on the hand, so it is for that seat's eyes only."""

    NOTHING = "nothing"
    LAY = "lay"
    PASS = "pass"
    LAY_OR_PASS = "lay_or_pass"
    #: To pass with no passes left, which puts the hand on the table.
    BURST = "burst"
    GIVE = "give"
    AGAIN_OR_STOP = "again_or_stop"
    DISCARD = "discard"


class Act(StrEnum):
    """The kinds of move."""

    LAY = "lay"
    PASS = "pass"
    BURST = "burst"
    GIVE = "give"
    STOP = "stop"
    DISCARD = "discard"


class Turn(NamedTuple):
    """A move and what it did."""

    seat: int
    #: The cards that went face up to the table. A pass lays none, and a burst a whole hand.
    cards: Line
    #: None for a pass that may have been a foul, in a view that was read from a bare list of moves.
    foul: bool | None = False
    #: Set for any move but a lay or a plain pass. Read `kind`, which covers those too.
    act: Act | None = None
    #: The card given or put face down. None for anyone who did not see it.
    secret: Card | None = None
    #: The seat that received the gift, or that held the skipped card and so took the joker.
    to: int | None = None
    #: Whether the joker left the hand: in a burst, or to lay the last of `cards` by skipping the first.
    joker: bool = False
    #: A pass with a card that fits, where nobody is told of that. False for anyone but its maker.
    bluff: bool = False

    @property
    def spent(self) -> Line:
        """The cards that the table saw leave the mover's hand, with the joker."""
        if not self.joker:
            return self.cards
        return (*(self.cards if self.act else self.cards[1:]), JOKER)

    @property
    def stuck(self) -> bool:
        """Whether it is a pass that is not known to have been by choice."""
        return self.kind is Act.PASS and not (self.foul or self.bluff)

    @property
    def kind(self) -> Act:
        return self.act or (Act.LAY if self.cards else Act.PASS)

    @property
    def hidden(self) -> bool:
        """Whether a card left the hand without being shown to the table."""
        return self.act is Act.GIVE or self.act is Act.DISCARD

    @property
    def move(self) -> Move:
        """The move that was made. Raises LookupError for a card that has been blanked."""
        if self.act is None:
            return self.cards[-1] if self.cards else PASS
        if self.hidden and self.secret is None:
            raise LookupError("this seat did not see the card")
        return self.secret or PASS

    @property
    def written(self) -> str:
        """The move as a record or a question has it."""
        return UNSEEN if self.hidden and self.secret is None else str(self.move)

    def seen_by(self, seat: int | None) -> "Turn":
        """The turn as `seat` saw it; with None, as a spectator did."""
        if not (self.secret or self.bluff) or (seat is not None and seat in (self.seat, self.to)):
            return self
        return Turn(self.seat, self.cards, self.foul, self.act, None, self.to)
