"""The score of one round: points, pips, places or chips."""

from collections.abc import Sequence
from typing import Final

from bot.game.cards import pips
from bot.game.round import Round, hand_sizes
from bot.game.rules import Rules
from bot.game.turns import Turn

PASS_COST: Final = 1
FOUL_COST: Final = 3


def stakes(rules: Rules, players: int, dealer: int, history: Sequence[Turn]) -> tuple[int, ...]:
    """The chips that each seat has put in so far: its ante, its passes and its fouls."""
    sizes = hand_sizes(rules, players, dealer)
    paid = [1 + (size < max(sizes)) for size in sizes]
    for turn in history:
        if not turn.cards:
            paid[turn.seat] += FOUL_COST if turn.foul else PASS_COST
    return tuple(paid)


def winners(round_: Round) -> tuple[int, ...]:
    """The winner, then its partner or the seats that tie with it; nobody while the round goes on."""
    if round_.winner is None:
        return ()
    if own := round_.game.score(round_):
        return tuple(seat for seat, figure in enumerate(own) if figure == min(own))
    return round_.rules.side(round_.winner, round_.players)


def points(round_: Round) -> tuple[int, ...]:
    """The cards left that count against each seat."""
    spared = winners(round_)
    return tuple(0 if seat in spared else left for seat, left in enumerate(round_.cards_left))


def payments(round_: Round) -> tuple[int, ...]:
    """Each seat's stakes, with the card penalty once the round is won."""
    paid = stakes(round_.rules, round_.players, round_.dealer, round_.history)
    if round_.winner is None or not round_.rules.card_penalty:
        return paid
    return tuple(chips + cards for chips, cards in zip(paid, points(round_), strict=True))


def share(pot: int, takers: Sequence[int], players: int) -> tuple[int, ...]:
    """Split a pot among `takers`. Odd chips go to the first of them."""
    each, odd = divmod(pot, len(takers))
    return tuple(each + (takers.index(seat) < odd) if seat in takers else 0 for seat in range(players))


def score(round_: Round) -> tuple[int, ...] | None:
    """Each seat's score, of the rules' `score_kind`; None until the round is over, and without scoring."""
    if round_.turn is not None:
        return None
    kind, own = round_.rules.score_kind, round_.game.score(round_)
    if own or kind == "none":
        return own
    if kind == "points":
        return points(round_)
    if kind == "pips":
        return tuple(pips(hand) if left else 0 for hand, left in zip(round_.hands, points(round_), strict=True))
    paid = payments(round_)
    taken = share(sum(paid), winners(round_), round_.players)
    return tuple(gain - loss for gain, loss in zip(taken, paid, strict=True))
