"""Badam Satti, from India. The first empty hand ends the round, and the pips left in the others count."""

from bot.game.cards import SEVEN, Card, Suit, pips
from bot.game.games.positions import FinishedRound
from bot.game.games.sevens import Rulebook


class BadamSatti(Rulebook):
    name = "Badam Satti"
    lead = Card(Suit.HEARTS, SEVEN)
    score_kind = "pips"

    def score(self, round_: FinishedRound) -> tuple[int, ...]:
        return tuple(map(pips, round_.hands))
