"""The same round with its suits exchanged. An order such as `HSDC` gives what stands for each of S, H, D and C."""

import random

from bot.game.cards import JOKER, PASS, Card, Move, Suit
from bot.game.round import Round
from bot.game.rules import Rules

_LETTERS = "".join(suit.letter for suit in Suit)


def shuffled_suits(rules: Rules, rng: random.Random) -> str:
    """An order that leaves the game as it is: a suit that the rules name stays in its place."""
    lead = rules.rulebook.lead_card(rules)
    free = [suit for suit in Suit if lead is None or suit is not lead.suit]
    moved = dict(zip(free, rng.sample(free, len(free)), strict=True))
    return "".join(moved.get(suit, suit).letter for suit in Suit)


def inverse(order: str) -> str:
    return "".join(_LETTERS[order.index(letter)] for letter in _LETTERS)


def relabel(move: Move, order: str) -> Move:
    return move if move is PASS else _card(move, order)


def relabelled(round_: Round, order: str) -> Round:
    dealt = Round.begin(round_.rules, round_.dealer, [[_card(card, order) for card in hand] for hand in round_.dealt])
    return dealt.play_all(relabel(move, order) for move in round_.moves)


def _card(card: Card, order: str) -> Card:
    return card if card == JOKER else Card(Suit(_LETTERS.index(order[card.suit])), card.rank)
