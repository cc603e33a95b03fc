"""Finding a whole round that fits the view of the seat to move, even when gifts and discards have moved cards unseen.

The rules only ever ask whether a hand holds a card that fits. So until a card fits, or is seen, it does not matter
which card it is: the search deals blanks, and names each one as late as it can.
"""

from collections.abc import Iterator
from typing import Final, NamedTuple

from bot.game.cards import JOKER, Card, Hand
from bot.game.deduction import layouts, possible_hands, unseen
from bot.game.round import InvalidDeal
from bot.game.turns import Act, Phase, Turn
from bot.game.view import SeatView

#: The face-down cards are treated as one more hand, after those of the seats.
_PILE: Final = -1
_NONE: Final[Hand] = frozenset()
_Hands = tuple[Hand, ...]


class Trace(NamedTuple):
    dealt: list[Hand]
    #: The view's history with nothing blanked.
    history: list[Turn]


class _Moment(NamedTuple):
    """The position before a turn, or the present one."""

    fits: Hand
    counts: tuple[int, ...]
    #: The cards that each hand could hold at this moment and still reach the present, judging each card by itself.
    possible: _Hands
    #: A seat that is known to hold a card that fits.
    able: int | None
    #: For each hand: the cards that it will lay (`due`), and how many cards it holds or will be given (`room`).
    due: _Hands
    room: tuple[int, ...]


def possible_round(view: SeatView) -> Trace:
    """One way that the round could have gone, in any game, or raise InvalidDeal."""
    if view.game.has_gifts or view.game.has_discards:
        return _searched(view)
    dealt = possible_hands(view)
    for turn in reversed(view.history):
        if turn.to is not None:
            dealt[turn.to] = dealt[turn.to] - {JOKER} | {turn.cards[0]}
        dealt[turn.seat] = dealt[turn.seat].union(turn.spent)
    for card, seat in zip(view.game.laid_at_deal, view.sevens, strict=True):
        dealt[seat] |= {card}
    return Trace(dealt, list(view.history))


def _searched(view: SeatView) -> Trace:
    moments = _moments(view)
    start = _with((_NONE,) * (view.players + 1), view.seat, moments[0].possible[view.seat])
    # Depth first, on a stack of its own: a round can have more turns than Python allows calls.
    options, tried = [_naming(start, moments[0], _NONE)], set[tuple[int, _Hands]]()
    path: list[_Hands] = []
    while options:
        time, named = len(options) - 1, next(options[-1], None)
        del path[time:]
        if named is None:
            options.pop()
        elif (time, named) not in tried:
            tried.add((time, named))
            path.append(named)
            if time == len(view.history):
                return _filled_in(view, path, moments[-1])
            options.append(_successors(named, view.history[time], moments[time], moments[time + 1]))
    raise InvalidDeal("no deal fits these moves")


def went_again(view: SeatView, index: int) -> bool:
    """Whether the maker of a turn that earns another move got it, and so still held a card that fitted."""
    if index + 1 == len(view.history):
        return view.phase is Phase.AGAIN
    return view.history[index + 1].seat == view.history[index].seat


def _taker(turn: Turn) -> int:
    return _PILE if turn.to is None else turn.to


def _moments(view: SeatView) -> list[_Moment]:
    """The `_Moment` before each turn and at the present, oldest first. They are worked out backwards."""
    hidden, counts = unseen(view), [*view.counts, sum(view.face_down)]
    possible = [hidden if count else _NONE for count in counts]
    possible[view.seat] = view.hand
    possible[_PILE] |= frozenset(view.discards)
    fitted = [layout.open_cards() for layout in (*layouts(view), view.layout)]
    moments, due, room = [], [_NONE] * len(counts), list(counts)
    for time in reversed(range(len(fitted))):
        fits, able = fitted[time], None
        if time < len(view.history):
            turn = view.history[time]
            _undo(turn, fits, possible, counts)
            due[turn.seat] = due[turn.seat].union(turn.cards)
            room[turn.seat] += len(turn.cards) + turn.hidden
        if time and view.game.earns_another_move(last := view.history[time - 1]):
            if went_again(view, time - 1):
                able = last.seat
            else:
                possible[last.seat] -= fits
        # The search would find these out too, but only after trying everything that comes before them.
        if fits.difference(*possible) or (able is not None and not possible[able] & fits):
            raise InvalidDeal("no deal fits these moves: they leave a card that fits with nobody to hold it")
        moments.append(_Moment(fits, tuple(counts), tuple(possible), able, tuple(due), tuple(room)))
    if len(possible[view.seat]) != counts[view.seat]:
        raise InvalidDeal("no deal fits these moves: this seat could not have made its own with this hand")
    return moments[::-1]


def _undo(turn: Turn, fits: Hand, possible: list[Hand], counts: list[int]) -> None:
    seat, taker = turn.seat, _taker(turn)
    possible[seat] = possible[seat].union(turn.cards)
    counts[seat] += len(turn.cards) + turn.hidden
    counts[taker] -= turn.hidden
    if turn.secret:
        moved = possible[taker] & {turn.secret}
        possible[:] = [cards - {turn.secret} for cards in possible]
        possible[seat] |= moved
    elif turn.hidden:
        all_could_fit = counts[seat] <= len(fits & (possible[seat] | possible[taker]))
        possible[seat] |= possible[taker] if all_could_fit else possible[taker] - fits
    if turn.kind in (Act.PASS, Act.DISCARD):
        possible[seat] -= fits


def _successors(named: _Hands, turn: Turn, before: _Moment, after: _Moment) -> Iterator[_Hands]:
    """Each way that the named cards could lie after a turn."""
    hand = named[turn.seat]
    if not turn.hidden:
        if hand.issuperset(turn.cards):
            yield from _naming(_with(named, turn.seat, hand.difference(turn.cards)), after, before.fits)
        return
    has_blank = len(hand) < before.counts[turn.seat]
    choices: list[Card | None] = [*sorted(hand if not has_blank and hand <= before.fits else hand - before.fits)]
    if turn.secret:
        was_blank = has_blank and not any(turn.secret in cards for cards in named)
        choices = [turn.secret] if was_blank or turn.secret in choices else []
    elif has_blank:
        choices.insert(0, None)
    for card in choices:
        moved = frozenset([card] if card else [])
        given = _with(_with(named, turn.seat, hand - moved), _taker(turn), named[_taker(turn)] | moved)
        yield from _naming(given, after, before.fits)


def _naming(named: _Hands, moment: _Moment, fitted: Hand) -> Iterator[_Hands]:
    """Each way to find a holder for the cards that have come to fit since `fitted` did."""
    if not all(map(frozenset.issubset, named, moment.possible)):
        return
    if new := (moment.fits - fitted).difference(*named):
        card = min(new)
        # The hand with most blanks is the least likely to need them all for other cards.
        for holder in sorted(range(len(named)), key=lambda holder: len(named[holder]) - moment.counts[holder]):
            if card not in moment.possible[holder]:
                continue
            hand = named[holder] | {card}
            if len(hand) <= moment.counts[holder] and len(hand | moment.due[holder]) <= moment.room[holder]:
                yield from _naming(_with(named, holder, hand), moment, fitted)
    elif moment.able is None or named[moment.able] & moment.fits:
        yield named


def _with(hands: _Hands, holder: int, hand: Hand) -> _Hands:
    changed = list(hands)
    changed[holder] = hand
    return tuple(changed)


def _filled_in(view: SeatView, path: list[_Hands], present: _Moment) -> Trace:
    """Name the blanks that are left, and carry every card back to the deal."""
    spare = sorted(unseen(view).difference(*path[-1]))
    hands = [
        {*named, *(spare.pop() for _ in range(count - len(named)))}
        for named, count in zip(path[-1], present.counts, strict=True)
    ]
    history = list(view.history)
    for time, turn in reversed(list(enumerate(history))):
        hands[turn.seat].update(turn.cards)
        if turn.hidden:
            taker = _taker(turn)
            named = path[time + 1][taker]
            card = min(named - path[time][taker] or hands[taker] - named)
            hands[taker].remove(card)
            hands[turn.seat].add(card)
            history[time] = turn._replace(secret=card)
    return Trace([frozenset(hand) for hand in hands[:_PILE]], history)
