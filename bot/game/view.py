"""What one seat can know of a round, and the moves that follow from it."""

from dataclasses import dataclass, field

from bot.game.cards import PASS, Card, Hand, Line, Move, pips
from bot.game.layout import Layout
from bot.game.public import Public
from bot.game.rules import Rules
from bot.game.turns import Act, Ask, IllegalMove, Phase, Turn

#: How the table stands after a turn: its layout, counts, turn, phase and order of going out.
Effect = tuple[Layout, tuple[int, ...], int | None, Phase, tuple[int, ...]]


@dataclass(frozen=True, slots=True)
class SeatView(Public):
    """All that CPUs, hints and private hands are built from. It has no field for another hand."""

    rules: Rules
    dealer: int
    seat: int
    hand: Hand
    layout: Layout
    #: Gifts and face-down cards that this seat did not see are blanked, and so are others' bluffs.
    history: tuple[Turn, ...]
    counts: tuple[int, ...]
    #: The seat to move, or None once the round is over.
    turn: int | None
    phase: Phase = Phase.PLAY
    #: The seats that have emptied their hands without bursting, in order.
    out: tuple[int, ...] = ()
    #: The seat that held each of the game's `laid_at_deal`.
    sevens: tuple[int, ...] = ()
    #: Whether this seat holds the joker, which is counted in `counts` but is not in `hand`.
    has_joker: bool = False
    _legal: tuple[Move, ...] | None = field(default=None, init=False, repr=False, compare=False)

    @property
    def players(self) -> int:
        return len(self.counts)

    @property
    def choices_left(self) -> int:
        """How many more times this seat may pass in a race while a card fits."""
        own = (turn for turn in self.history if turn.seat == self.seat)
        return self.rules.choice_limit - sum(turn.foul or turn.bluff for turn in own)

    @property
    def must_open(self) -> bool:
        if self.history:
            return False
        return self.game.lead_card(self.rules) in self.layout.open_cards()

    @property
    def fitting(self) -> Hand:
        """The held cards that fit the rows."""
        return self.hand & self.layout.open_cards()

    @property
    def joker_moves(self) -> dict[Card, Card]:
        """Each held card that the joker would let this seat lay, with the card of another's that it would skip."""
        if not self.has_joker:
            return {}
        waiting, theirs = self.hand - self.layout.open_cards(), self.layout.open_cards() - self.hand
        return {
            card: skipped
            for skipped in sorted(theirs, key=lambda card: -pips([card]))  # so that the fewest pips come last, and win
            for card in waiting.intersection(self.layout.adding([skipped]).open_in(skipped.suit))
        }

    @property
    def discards(self) -> Line:
        """The cards that this seat has put face down, in order."""
        if not self.game.has_discards:
            return ()
        return tuple(turn.secret for turn in self.history if turn.act is Act.DISCARD and turn.secret)

    @property
    def killed(self) -> Hand:
        """The cards, whoever has them, that can never be laid because of this seat's discards."""
        return frozenset(card for down in self.discards for line in self.layout.behind(down) for card in line)

    @property
    def asked(self) -> Ask:
        kinds = {self.check(move).kind for move in self.legal_moves()}
        if Act.STOP in kinds:
            return Ask.AGAIN_OR_STOP
        if len(kinds) > 1:
            return Ask.LAY_OR_PASS
        return Ask(kinds.pop()) if kinds else Ask.NOTHING

    def check_turn(self) -> None:
        """Raise IllegalMove unless this seat is to move."""
        if self.turn != self.seat:
            raise IllegalMove("round_over" if self.turn is None else "not_your_turn")

    def check(self, move: Move) -> Turn:
        """Return the turn that `move` makes, or raise IllegalMove."""
        self.check_turn()
        return self.rules.rulebook.check(self, move)

    def legal_moves(self) -> tuple[Move, ...]:
        """Every legal move in output order; none when it is not this seat's turn."""
        if self._legal is None:
            moves: list[Move] = [*sorted(self.rules.rulebook.candidates(self)), PASS]
            object.__setattr__(self, "_legal", tuple(filter(self._allows, moves)))
        return self._legal or ()

    def effect(self, turn: Turn) -> Effect:
        """What follows from a turn that `check` returned."""
        game, left, out = self.rules.rulebook, list(self.counts), self.out
        layout = self.layout.adding(turn.cards) if turn.cards else self.layout
        left[turn.seat] -= len(turn.spent) + (turn.secret is not None)
        if turn.secret and turn.to is not None:
            left[turn.to] += 1
        counts = tuple(left)
        if not counts[turn.seat]:
            out = out if turn.act is Act.BURST else (*out, turn.seat)
            if game.is_over(self.rules.score_kind, counts):
                return layout, counts, None, Phase.OVER, out
        seat, phase = game.next_turn(self, turn, layout, counts)
        return layout, counts, seat, phase, out

    def _allows(self, move: Move) -> bool:
        try:
            self.check(move)
        except IllegalMove:
            return False
        return True
