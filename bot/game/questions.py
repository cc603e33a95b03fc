"""Reading an engine question into the view of the seat to move."""

from bot.game.cards import PASS, Card, parse_card
from bot.game.deduction import possible_hands, ruled_out
from bot.game.layout import Layout
from bot.game.records import BadRecord, field, read_moves, read_rules, replayed
from bot.game.round import Round, hand_sizes
from bot.game.view import SeatView, Turn


def read_question(question: object) -> SeatView:
    """The view that a question describes, or raise a ValueError if no deal could lead to it.

    The proof is a deal: one that fits the question is built, and replayed under the full rules.
    """
    claimed = _claimed_view(question)
    dealt = [set(hand) for hand in possible_hands(claimed, ruled_out(claimed))]
    for turn in claimed.history:
        dealt[turn.seat].update(turn.cards)
    moves = [turn.move for turn in claimed.history]
    round_ = replayed(Round.begin(claimed.rules, claimed.dealer, dealt), moves)
    if round_.turn is None:
        raise BadRecord("the round is over")
    if round_.turn != claimed.seat:
        raise BadRecord(f"it is not seat {claimed.seat}'s turn")
    return round_.view()


def _claimed_view(question: object) -> SeatView:
    rules, moves = read_rules(question), read_moves(question)
    players, dealer, seat = (field(question, key, int) for key in ("players", "dealer", "seat"))
    rules.check_seats(players)
    counts = list(hand_sizes(players, dealer))
    if not 0 <= seat < players:
        raise BadRecord(f'"seat" must be from 0 to {players - 1}')
    cards: list[Card] = [parse_card(card) for card in field(question, "hand", list)]

    first = dealer + 1 if rules.opening == "any_seven" else seat - len(moves)
    layout, history = Layout(rules.ace), list[Turn]()
    for number, move in enumerate(moves, 1):
        mover = (first + number - 1) % players
        laid = () if move is PASS else layout.path_to(move)
        if 0 in counts:
            raise BadRecord(f"move {number} ({move}) is illegal: the round is over", number)
        if move is not PASS:
            if not 0 < len(laid) <= (counts[mover] if rules.runs else 1):
                raise BadRecord(f"move {number} ({move}) is illegal: that card does not fit the rows", number)
            layout = layout.reaching(move)
        counts[mover] -= len(laid)
        history.append(Turn(mover, laid))

    if (first + len(moves)) % players != seat:
        raise BadRecord(f"it is not seat {seat}'s turn")
    for card in cards:
        if cards.count(card) > 1 or not layout.path_to(card):
            raise BadRecord(f"{card} is in the hand twice, or has been laid")
    if len(cards) != counts[seat]:
        raise BadRecord(f"after these moves the hand must hold {counts[seat]} cards, not {len(cards)}")
    return SeatView(rules, dealer, seat, frozenset(cards), layout, tuple(history), tuple(counts), seat)
