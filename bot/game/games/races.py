"""The race to lay one's cards, with its house rules, and the four games that are forms of it."""

from collections.abc import Iterable
from types import MappingProxyType
from typing import Final

from bot.game.cards import FACES, PASS, SEVEN_OF_DIAMONDS, SEVEN_OF_HEARTS, Card, Move, Suit
from bot.game.games.positions import Mover
from bot.game.games.sevens import Rulebook
from bot.game.house_rules import HouseRules
from bot.game.layout import Layout, Undecided
from bot.game.packs import Pack
from bot.game.turns import IllegalMove, Turn

_SCORING: Final = ("scoring", "card_penalty", "pot")
_PLAY: Final = ("runs", "passing", "teams", "target", *Rulebook.options)


class Race(Rulebook):
    """Deal the whole pack, lay a card if one fits, and be first out."""

    def candidates(self, view: Mover) -> Iterable[Card]:
        return view.hand if view.rules.runs else view.fitting

    def check(self, view: Mover, move: Move) -> Turn:
        if move is not PASS and move.rank not in view.layout.pack.ranks:
            raise IllegalMove("not_held")
        cards = () if move is PASS else view.layout.path_to(move)
        if view.must_open and self.lead_card(view.rules) not in cards:
            raise IllegalMove("must_lead")
        if move is PASS:
            return self.check_pass(view)
        if move not in view.hand:
            raise IllegalMove("not_held")
        if len(cards) > 1 and not (view.rules.runs and view.hand.issuperset(cards)):
            raise IllegalMove("does_not_fit")
        return Turn(view.seat, cards)

    def check_pass(self, view: Mover) -> Turn:
        if not view.fitting:
            return Turn(view.seat, ())
        if not view.rules.choice_limit or view.layout.undecided:
            raise IllegalMove("must_play")
        foul = view.rules.passing == "penalty"
        if not view.choices_left:
            raise IllegalMove("no_fouls_left" if foul else "no_passes_left")
        return Turn(view.seat, (), foul, bluff=not foul)


class FanTan(Race):
    name = "Fan-Tan"
    options = ("ace", "opening", *_SCORING, *_PLAY)
    _LEADS = MappingProxyType({"seven_of_diamonds": SEVEN_OF_DIAMONDS, "seven_of_hearts": SEVEN_OF_HEARTS})

    def lead_card(self, rules: HouseRules) -> Card | None:
        return self._LEADS.get(rules.opening)

    def first_layout(self, rules: HouseRules) -> Layout:
        return Layout(_french(rules))


class BadamSatti(Race):
    """From India."""

    name = "Badam Satti"
    options = _PLAY
    narrowed = MappingProxyType({"passing": ("three",)})
    usual = MappingProxyType({"scoring": "pips"})
    score_kind = "pips"
    lead = SEVEN_OF_HEARTS


class Cinquillo(Race):
    """From Spain."""

    name = "Cinquillo"
    options = ("start", *_SCORING, *_PLAY)
    narrowed = MappingProxyType({"start": ("6",), "scoring": ("points", "chips", "places")})
    usual = MappingProxyType({"start": "5"})

    def lead_card(self, rules: HouseRules) -> Card:
        return Card(Suit.DIAMONDS, 6 if rules.start == "6" else 5)

    def first_layout(self, rules: HouseRules) -> Layout:
        return Layout(Pack.SPANISH, start_rank=self.lead_card(rules).rank)


class Domino(Race):
    """From France and Germany."""

    name = "Domino"
    options = ("pack", "start", "ace", *_SCORING, *_PLAY)
    narrowed = MappingProxyType({"start": ("8", "10", "J")})
    usual = MappingProxyType({"start": "first"})

    def first_layout(self, rules: HouseRules) -> Layout:
        if rules.start == "usual":
            return Undecided(_french(rules))
        return Layout(_french(rules), start_rank=FACES.index(rules.start))


def _french(rules: HouseRules) -> Pack:
    return Pack.SHORT if rules.pack == "32" else Pack.ACES_LOW if rules.ace == "low" else Pack.ACES_HIGH
