"""The deal of the day: the same for everyone, proved winnable, and not to be won by luck."""

import hashlib
import itertools
import random
from datetime import date
from functools import lru_cache
from typing import Final

from bot.cpu import expert
from bot.cpu.levels import Level
from bot.cpu.reference import best_looking
from bot.game.cards import DECK
from bot.game.round import Round
from bot.game.rules import Rules

#: Random play must lose every one of this many tries.
RANDOM_TRIES: Final = 150
#: Play in the style of `hard` must win one of this many tries, so that a person has a chance without a solver.
SENSIBLE_TRIES: Final = 6


@lru_cache(maxsize=32)
def daily_deal(day: date) -> Round:
    """The first suitable shuffle for `day`. The person is seat 0 and moves first."""
    shuffles = (_shuffle(day, attempt) for attempt in itertools.count())
    return next(round_ for round_ in shuffles if _suitable(round_))


def _shuffle(day: date, attempt: int) -> Round:
    # Ordering by a hash gives the same deal on every platform and Python version.
    deck = sorted(DECK, key=lambda card: hashlib.sha256(f"{day} {attempt} {card}".encode()).digest())
    return Round.begin(Rules(), 1, [deck[::2], deck[1::2]])


def _suitable(round_: Round) -> bool:
    view = round_.view()
    duel, rng = expert.loader.load().solve(view), random.Random(0)

    def holds_the_win(level: Level) -> bool:
        # The expert never hands a win back, so one slip ends a try.
        position = round_
        while position.turn is not None:
            cards = position.legal_moves()
            if level is Level.HARD or position.turn == 1:
                cards = best_looking(position.view())
            # Only random() is promised to give the same numbers in every Python version.
            move = cards[int(rng.random() * len(cards))]
            if position.turn == 0 and not duel.wins(position.view(), move):
                return False
            position = position.play(move)
        return True

    return (
        bool(duel.winning_moves(view))
        and any(holds_the_win(Level.HARD) for _ in range(SENSIBLE_TRIES))
        and not any(holds_the_win(Level.EASY) for _ in range(RANDOM_TRIES))
    )
