"""The deal of the day: the same for everyone, proved winnable, and harder as the week goes on."""

import hashlib
import itertools
import random
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from statistics import fmean
from typing import TYPE_CHECKING, Final, NamedTuple

from bot.cpu import expert
from bot.cpu.levels import weight
from bot.game.cards import DECK, PASS, Card
from bot.game.round import Round
from bot.game.rules import Rules

if TYPE_CHECKING:
    from bot.cpu.expert.duel import Duel

LIVES: Final = 3


class Difficulty(NamedTuple):
    name: str
    #: How often `normal` should win the deal, with its lives, against the expert.
    chance: float


#: From Monday to Sunday.
WEEK: Final = (
    *(Difficulty("gentle", chance) for chance in (0.9, 0.82)),
    *(Difficulty("moderate", chance) for chance in (0.73, 0.65)),
    *(Difficulty("tricky", chance) for chance in (0.57, 0.48)),
    Difficulty("fierce", 0.4),
)
#: How far the mean chance may be from the day's after each further line of play, so that most deals cost one line.
_TOLERANCES: Final = (0.3, 0.22, 0.16, 0.12, 0.1, 0.08)
#: Past this many shuffles the tolerances grow in proportion to the number tried, which cuts long searches short.
_PATIENCE: Final = 50
#: Nodes for each of the expert's replies here. A real game has six times as many, so the chance comes out too high.
_BUDGET: Final = 20_000
#: By how much: a fixed amount, and a further share of the chance of losing. Both are fitted to tests/bench/daily.py.
_OVERESTIMATE: Final = (0.04, 0.15)
#: A line with a better chance than this cannot cost every life, so the deal would be dull for whoever takes it.
_NO_RISK: Final = 0.9999


def difficulty_of(day: date) -> Difficulty:
    return WEEK[day.weekday()]


@lru_cache(maxsize=32)
def daily_deal(day: date) -> Round:
    """The first suitable shuffle for `day`. The person is seat 0 and moves first."""
    shuffles = ((_shuffle(day, attempt), max(1, attempt / _PATIENCE)) for attempt in itertools.count())
    return next(round_ for round_, slack in shuffles if _suitable(round_, difficulty_of(day).chance, slack))


def _shuffle(day: date, attempt: int) -> Round:
    # Ordering by a hash gives the same deal on every platform and Python version.
    deck = sorted(DECK, key=lambda card: hashlib.sha256(f"{day} {attempt} {card}".encode()).digest())
    return Round.begin(Rules(), 1, [deck[::2], deck[1::2]])


def _suitable(deal: Round, wanted: float, slack: float) -> bool:
    duel, rng, chances = expert.loader.load().solve(deal.view(), chaser=1), random.Random(0), list[float]()
    if not duel.winning_moves(deal.view()):
        return False
    aim = wanted + _OVERESTIMATE[0] + _OVERESTIMATE[1] * (1 - wanted)
    for tolerance in _TOLERANCES:
        chances.append(_survival(deal, duel, rng, natural=not chances))
        if chances[-1] > _NO_RISK or abs(fmean(chances) - aim) > tolerance * slack:
            return False
    return True


def _survival(position: Round, duel: "Duel", rng: random.Random, *, natural: bool) -> float:
    """The chance that `normal` has a life left at the end of one winning line, which is drawn as it would play it.

    In the `natural` line it plays the best-looking card that wins, as a good player would.
    """
    lost = [1.0] + [0.0] * (LIVES - 1)  # the chance of having lost each number of lives
    while position.turn is not None and sum(lost) > 0.02:
        view = position.view()
        cards: list[Card] = [move for move in view.legal_moves() if move is not PASS]
        if len(cards) < 2:
            move = view.legal_moves()[0]
        elif position.turn:
            move = duel.trickiest(view, list(cards), rng.getrandbits(62) | 1, _BUDGET)
        else:
            weights, right = {card: weight(view, card) for card in cards}, duel.winning_moves(view)
            wrong = [weights.pop(card) for card in cards if card not in right]
            now = [_chance_of_slips(count, wrong, sum(weights.values())) for count in range(LIVES)]
            lost = [sum(lost[before] * now[total - before] for before in range(total + 1)) for total in range(LIVES)]
            move = max(weights, key=weights.__getitem__) if natural else rng.choices([*weights], [*weights.values()])[0]
        position = position.play(move)
    return sum(lost)


def _chance_of_slips(count: int, wrong: Sequence[float], right: float) -> float:
    """The chance of trying exactly `count` wrong cards before a right one, given each card's weight."""
    total = right + sum(wrong)
    if not count:
        return right / total
    return sum(
        first / total * _chance_of_slips(count - 1, [*wrong[:at], *wrong[at + 1 :]], right)
        for at, first in enumerate(wrong)
    )
