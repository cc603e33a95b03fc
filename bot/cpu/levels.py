"""The ladder of CPU levels."""

import math
import random
from enum import StrEnum
from typing import Final

from bot.cpu import expert
from bot.cpu.reference import appeal, best_looking
from bot.game.cards import PASS, Card, Move
from bot.game.view import SeatView

#: The softmax temperature of `normal`, in points of `appeal`. It often gets close calls wrong, and clear ones seldom.
NORMAL_HAZE: Final = 7.0


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"
    EXPERT = "expert"

    @property
    def rung(self) -> int:
        return list(Level).index(self)


def available_levels() -> list[Level]:
    """The levels that can play on this machine, the weakest first."""
    lacks_expert = expert.loader.why_unavailable()
    return [level for level in Level if not (level is Level.EXPERT and lacks_expert)]


def weight(view: SeatView, card: Card) -> float:
    """How likely `normal` is to pick a card, relative to the others."""
    return math.exp(appeal(view, card) / NORMAL_HAZE)


def choose(level: Level | str, view: SeatView, rng: random.Random) -> Move:
    """A legal move for the seat to move. The same view and seed give the same move.

    Raises ValueError for an unknown level, and IllegalMove if it is not the turn of the view's seat.
    """
    level = Level(level)
    view.check_turn()
    if level is Level.EXPERT:
        return expert.loader.load().choose(view, rng.getrandbits(63))
    cards = [move for move in view.legal_moves() if move is not PASS]
    if len(cards) < 2:
        return cards[0] if cards else PASS
    if level is Level.EASY:
        return rng.choice(cards)
    for card in cards if view.rules.runs else ():
        if len(view.layout.path_to(card)) == len(view.hand):
            return card
    if level is Level.NORMAL:
        return rng.choices(cards, [weight(view, card) for card in cards])[0]
    return rng.choice(best_looking(view))
