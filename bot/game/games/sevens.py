"""What every game of Sevens shares. Each game overrides only what differs."""

from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Final, Literal

from bot.game.cards import PASS, Card, Line, Move
from bot.game.games.positions import FinishedRound, Mover
from bot.game.house_rules import HouseRules
from bot.game.layout import Layout
from bot.game.packs import Pack
from bot.game.turns import IllegalMove, Phase, Turn

MIN_SEATS: Final = 2
MAX_SEATS: Final = 8


class Rulebook:
    """Aces are low and the lead card opens. Play if you can, and pass if you cannot."""

    name: str
    seats: range = range(MIN_SEATS, MAX_SEATS + 1)
    #: The options, of a round or of a match, that may differ from their defaults.
    options: tuple[str, ...] = ("rounds", "next_dealer")
    #: The values that an option may take besides its default, if not all of them.
    narrowed: Mapping[str, tuple[str, ...]] = MappingProxyType({})
    #: What an option's default is called in this game, if that differs. Either name is accepted.
    usual: Mapping[str, str] = MappingProxyType({})
    #: What the game's own score counts; low is good. None where the house rules choose the scoring.
    score_kind: Literal["pips", "places"] | None = None
    #: The card whose holder opens the round.
    lead: Card | None = None
    #: Cards that go from the hands to the table before the first move.
    laid_at_deal: Line = ()
    #: How many passes a seat has, to use as it likes. None where passes are not counted.
    pass_limit: int | None = None
    has_gifts: bool = False
    has_discards: bool = False

    def lead_card(self, rules: HouseRules) -> Card | None:
        """The card whose holder moves first. Without one, the dealer's left does."""
        return self.lead

    def first_layout(self, rules: HouseRules) -> Layout:
        return Layout(Pack.ACES_LOW)

    def candidates(self, view: Mover) -> Iterable[Card]:
        """The cards that might be legal. `check` decides which are."""
        return view.fitting

    def check(self, view: Mover, move: Move) -> Turn:
        """The turn that `move` makes for the seat to move, or raise IllegalMove."""
        if view.must_open and move != self.lead:
            raise IllegalMove("must_lead")
        return self.check_pass(view) if move is PASS else self.check_card(view, move)

    def check_pass(self, view: Mover) -> Turn:
        if view.fitting:
            raise IllegalMove("must_play")
        return Turn(view.seat, ())

    def check_card(self, view: Mover, card: Card) -> Turn:
        if card not in view.hand:
            raise IllegalMove("not_held")
        if card not in view.layout.open_cards():
            raise IllegalMove("does_not_fit")
        return Turn(view.seat, (card,))

    def is_over(self, kind: str, counts: Sequence[int]) -> bool:
        """Whether a round with this kind of score has ended, given the cards left in each hand."""
        return counts.count(0) >= (len(counts) - 1 if kind == "places" else 1)

    def earns_another_move(self, turn: Turn) -> bool:
        """Whether a player who still has a card that fits moves again after `turn`."""
        return False

    def next_turn(self, view: Mover, turn: Turn, layout: Layout, counts: Sequence[int]) -> tuple[int, Phase]:
        """Who moves after `turn`. `view` is the mover's before it; `layout` and `counts` are as it left them."""
        return next_with_cards(turn.seat, counts), Phase.PLAY

    def score(self, round_: FinishedRound) -> tuple[int, ...] | None:
        """Each seat's score for a finished round, unless the first seat out is simply the winner."""
        return tuple(place - 1 for place in round_.settled_places if place) or None


def next_with_cards(seat: int, counts: Sequence[int], step: int = 1) -> int:
    """The nearest seat after `seat` that has cards; with a step of -1, the nearest before it."""
    seat = (seat + step) % len(counts)
    while not counts[seat]:
        seat = (seat + step) % len(counts)
    return seat
