"""The CPUs' characters, and the ladder that runs through eight of them."""

import random
from collections.abc import Container
from typing import Final, NamedTuple

from bot.cpu.levels import Level, choose, weight
from bot.game.cards import PASS, Move
from bot.game.view import SeatView


class Rival(NamedTuple):
    #: It is stored, and is in the ids of buttons. It is the same in every language.
    name: str
    face: str
    level: Level
    #: How far its strength is from its level's, in levels: a half for one on the way to the next, or -1.
    offset: float = 0

    def __str__(self) -> str:
        return self.name

    @property
    def rung(self) -> float:
        return self.level.rung + self.offset

    @property
    def needs_expert(self) -> bool:
        return self.rung > Level.HARD.rung

    def choose(self, view: SeatView, rng: random.Random) -> Move:
        if self.offset < 0 and (cards := [move for move in view.legal_moves() if move is not PASS]):
            return rng.choices(cards, [1 / weight(view, card) for card in cards])[0]  # `normal`, upside down
        plays_up = self.offset > 0 and rng.random() < _PLAYS_UP[self.level]
        return choose(list(Level)[self.level.rung + plays_up], view, rng)


#: The share of its moves that a rival between two levels takes from the higher, which puts it about midway.
_PLAYS_UP: Final = {Level.EASY: 0.5, Level.NORMAL: 0.5, Level.HARD: 0.85}

#: Seven of each level, since a table can have so many CPUs. They are seated in this order.
_OF_LEVEL: Final = {
    Level.EASY: "🐰Clover 🐹Nugget 🐨Snooze 🐷Truffle 🐮Meadow 🐑Fleece 🐢Pebble",
    Level.NORMAL: "🐶Biscuit 🐼Mochi 🐧Waddle 🐵Mango 🦆Dabble 🦔Bramble 🐴Pepper",
    Level.HARD: "🦊Ember 🐺Frost 🦝Bandit 🐻Boulder 🐯Blaze 🐊Snap 🦅Talon",
    Level.EXPERT: "🦉Hoot 🐲Cinder 🦁Rumble 🐘Tusk 🐬Sonar 🦈Razor 🐍Riddle",
}
_CAST: Final = {level: [Rival(one[1:], one[0], level) for one in words.split()] for level, words in _OF_LEVEL.items()}
#: Each beats the one before it, one on one in Fan-Tan.
LADDER: Final = (
    Rival("Pip", "🐥", Level.EASY, -1),
    _CAST[Level.EASY][0],
    Rival("Puddle", "🐸", Level.EASY, 0.5),
    _CAST[Level.NORMAL][0],
    Rival("Velvet", "🐱", Level.NORMAL, 0.5),
    _CAST[Level.HARD][0],
    Rival("Inky", "🐙", Level.HARD, 0.5),
    _CAST[Level.EXPERT][0],
)
RIVALS: Final = {rival.name: rival for rivals in (LADDER, *_CAST.values()) for rival in rivals}


def first_of(level: Level, seated: Container[Rival | None] = ()) -> Rival:
    """The first character that plays at exactly this level, and is not seated yet if any such is left."""
    return next((one for one in _CAST[level] if one not in seated), _CAST[level][0])
