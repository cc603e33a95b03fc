"""Reading an engine question into the view of the seat to move.

A question need not say who made each move, and the rules can leave that open: who held the lead card, or whether a
player went again. So each reading is followed through the rules, and kept if a whole deal can be found for it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from bot.game import tracing
from bot.game.cards import DECK, JOKER, PASS, Card, Hand, Move, names, parse_card
from bot.game.records import BadRecord, field, illegal, read_move, read_rules, replayed
from bot.game.round import InvalidDeal, Round, hand_sizes
from bot.game.turns import UNSEEN, Act, IllegalMove, Phase
from bot.game.view import SeatView


def read_question(question: object) -> SeatView:
    """The view that a question describes, or the likeliest of several that have the same legal moves.

    Raises a ValueError if they differ in what is legal, or if no deal could lead to the question. The proof is a deal:
    one that fits the question is built, and replayed under the full rules.
    """
    likeliest, *others = sorted(readings(question), key=_doubt)
    for other in others:
        if other.legal_moves() != likeliest.legal_moves():
            one, another = (", ".join(names(view.legal_moves())) for view in (likeliest, other))
            raise BadRecord(
                f"these moves fit more than one position: one allows {one}, and another allows {another}. "
                'Add "seats", a list of the seat that made each move'
            )
    return likeliest


def _doubt(view: SeatView) -> tuple[bool, int]:
    """A sort key, likeliest first: an extra move is rarer than a first one, and players seldom stop early."""
    return view.phase is Phase.AGAIN, sum(turn.act is Act.STOP for turn in view.history)


def readings(question: object) -> Iterator[SeatView]:
    """Every view that the question could describe. If none, raise the error of the reading that got furthest."""
    rules = read_rules(question)
    moves = [
        None if text == UNSEEN else read_move(text, number)
        for number, text in enumerate(field(question, "moves", list), 1)
    ]
    players, dealer, seat = (field(question, key, int) for key in ("players", "dealer", "seat"))
    rules.check_seats(players)
    sizes, game = hand_sizes(rules, players, dealer), rules.rulebook
    if not 0 <= seat < players:
        raise BadRecord(f'"seat" must be from 0 to {players - 1}')
    cards = [parse_card(card) for card in field(question, "hand", list)]
    movers: tuple[int, ...] = ()
    if isinstance(question, Mapping) and question.get("seats") is not None:
        movers = _read_seats(question, "seats", players, len(moves), f"made each of the {len(moves)} moves")
    sevens: tuple[int, ...] = ()
    if game.laid_at_deal:
        sevens = _read_seats(question, "sevens", players, len(game.laid_at_deal), "held 7S, 7H, 7D and 7C")
    shown = _read_shown(question, players) if game.pass_limit else [frozenset()] * players
    takers: tuple[int, ...] = ()
    if rules.joker and (times := len(field(question, "takers", list, []))):
        takers = _read_seats(question, "takers", players, times, "took the joker, in order")

    counts = tuple(size - sevens.count(holder) for holder, size in enumerate(sizes))
    start = SeatView(rules, dealer, seat, frozenset(), rules.first_layout, (), counts, None, sevens=sevens)
    pending = _agreeing([replace(start, turn=first) for first in _first_seats(start)], movers)
    failures: list[tuple[int, ValueError]] = []
    found = False
    while pending:
        view = pending.pop()
        progress = len(view.history)
        try:
            if progress < len(moves):
                pending += _agreeing(_followed(view, moves[progress], shown, takers), movers)
                continue
            progress += view.turn == seat
            claimed = _holding(view, moves, cards, shown, takers)
            progress += 1
            proven = _proven(claimed)
        except (BadRecord, InvalidDeal) as error:
            failures.append((progress, error))
        else:
            found = True
            yield proven
    if not found:
        raise max(failures, key=lambda failure: failure[0])[1]


def _read_seats(question: object, key: str, players: int, length: int, which: str) -> tuple[int, ...]:
    seats = field(question, key, list)
    if len(seats) != length or any(isinstance(seat, bool) or seat not in range(players) for seat in seats):
        raise BadRecord(f'"{key}" must list the seats, from 0 to {players - 1}, that {which}')
    return tuple(map(int, seats))


def _agreeing(views: list[SeatView], movers: tuple[int, ...]) -> list[SeatView]:
    """Of the views before one move, those in which it falls to the seat that is said to have made it."""
    made = len(views[0].history)
    if made >= len(movers):
        return views
    if agreeing := [view for view in views if view.turn in (movers[made], None)]:
        return agreeing
    due = " or ".join(str(view.turn) for view in views)
    raise BadRecord(f'"seats" gives move {made + 1} to seat {movers[made]}, but seat {due} was to move', made + 1)


def _read_shown(question: object, players: int) -> list[Hand]:
    shown = field(question, "shown", list, [[]] * players)
    if len(shown) != players or not all(isinstance(cards, list) for cards in shown):
        raise BadRecord('"shown" must have a list of cards for each seat')
    hands = [frozenset(map(parse_card, cards)) for cards in shown]
    if len(frozenset().union(*hands)) != sum(map(len, shown)):
        raise BadRecord('a card is in "shown" twice')
    return hands


def _first_seats(start: SeatView) -> list[int]:
    lead = start.game.lead_card(start.rules)
    if lead is None:
        return [(start.dealer + 1) % start.players]
    if lead in start.game.laid_at_deal:
        return [start.sevens[start.game.laid_at_deal.index(lead)]]
    return list(range(start.players))


def _followed(view: SeatView, move: Move | None, shown: list[Hand], takers: tuple[int, ...]) -> list[SeatView]:
    """The views that could follow a move, found by lending the mover a hand that allows it. None is an unseen card."""
    number, written = len(view.history) + 1, str(move or UNSEEN)
    if view.turn is None:
        raise illegal(number, written, IllegalMove("round_over"))
    mover, layout = view.turn, view.layout
    if move is None:
        if not (view.game.has_gifts or view.game.has_discards):
            raise BadRecord(f"move {number} is {UNSEEN}, but every move of {view.game.name} is seen", number)
        move = max(DECK, key=lambda card: len(layout.path_to(card)))  # any card that does not fit would do
    if move is not PASS and move.rank not in layout.pack.ranks:
        raise illegal(number, written, "that card is not in this game's pack")
    hand = shown[mover] - {JOKER} if move is PASS else frozenset(layout.path_to(move) if view.rules.runs else [move])
    may_have_joker = view.joker_in_play and view.joker_taker in (None, mover) and len(hand) < view.counts[mover]
    lent = replace(
        view, seat=mover, hand=hand, has_joker=may_have_joker and (move is not PASS or JOKER in shown[mover])
    )
    try:
        if move is not PASS and (layout.has(move) or len(hand) > view.counts[mover]):
            raise IllegalMove("does_not_fit")
        turn = lent.check(move)
    except IllegalMove as error:
        raise illegal(number, written, error if written != UNSEEN else "no card is hidden here") from error
    if turn.joker and not turn.act:
        taker = next(iter(takers[_times_taken(view) :]), None)
        if taker is None or taker == mover or not view.counts[taker]:
            raise illegal(number, written, 'it needs the joker, so "takers" must name the seat that took that')
        turn = turn._replace(to=taker)
    seen = turn.seen_by(view.seat)
    if written == UNSEEN and seen.written != UNSEEN:
        raise illegal(number, written, f"seat {view.seat} saw that card")
    if turn.act is Act.BURST and (len(turn.spent) != view.counts[mover] or any(map(layout.has, hand))):
        raise illegal(number, written, f'seat {mover} bursts, so "shown" must list the cards left in its hand')

    effects = [lent.effect(turn)]
    if view.game.earns_another_move(turn):
        effects.append(replace(lent, hand=frozenset(DECK)).effect(turn))
    history = (*view.history, seen)
    return [
        replace(view, history=history, layout=layout, counts=counts, turn=seat, phase=phase, out=out)
        for layout, counts, seat, phase, out in dict.fromkeys(effects)
    ]


def _times_taken(view: SeatView) -> int:
    return sum(turn.joker and not turn.act for turn in view.history)


def _holding(
    view: SeatView, moves: list[Move | None], cards: list[Card], shown: list[Hand], takers: tuple[int, ...]
) -> SeatView:
    if view.turn is None:
        raise BadRecord("the round is over")
    if view.turn != view.seat:
        raise BadRecord(f"it is not seat {view.seat}'s turn")
    for number, (turn, move) in enumerate(zip(view.history, moves, strict=True), 1):
        if move and turn.written == UNSEEN:
            raise illegal(number, move, f"seat {view.seat} cannot have seen that card, so write {UNSEEN}")
    if len(takers) != _times_taken(view):
        raise BadRecord(f'"takers" must have one seat for each of the {_times_taken(view)} moves with the joker')
    if (JOKER in cards) != (view.joker_taker == view.seat) and (takers or not view.joker_in_play):
        raise BadRecord(f"after these moves the hand {'cannot' if JOKER in cards else 'must'} hold {JOKER}")
    laid = view.layout.cards()
    for card in cards:
        if card not in view.rules.deck:
            raise BadRecord(f"{card} is not in this game's pack")
        if cards.count(card) > 1 or card in laid or card in view.discards:
            raise BadRecord(f"{card} is in the hand twice, or has been laid")
    if len(cards) != view.counts[view.seat]:
        raise BadRecord(f"after these moves the hand must hold {view.counts[view.seat]} cards, not {len(cards)}")
    for seat, hand in enumerate(shown):
        if hand and seat not in view.burst:
            raise BadRecord(f'"shown" has cards for seat {seat}, which has not burst')
    return replace(view, hand=frozenset(cards) - {JOKER}, has_joker=JOKER in cards)


def _proven(claimed: SeatView) -> SeatView:
    dealt, history = tracing.possible_round(_fouls_untold(claimed))
    round_ = replayed(Round.begin(claimed.rules, claimed.dealer, dealt), [turn.move for turn in history])
    if round_.turn != claimed.seat:
        raise BadRecord(f"it is not seat {claimed.seat}'s turn")
    return _fouls_untold(round_.view())


def _fouls_untold(view: SeatView) -> SeatView:
    """A question has no word for a foul, so any that a rival's pass has or lacks here is made up."""
    if view.rules.passing != "penalty":
        return view
    told = (turn if turn.cards or turn.seat == view.seat else turn._replace(foul=None) for turn in view.history)
    return replace(view, history=tuple(told))
