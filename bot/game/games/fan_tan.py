"""Fan-Tan, with its house rules. The first empty hand wins; `scoring` counts the points and chips."""

from collections.abc import Iterable

from bot.game.cards import PASS, SEVEN_OF_DIAMONDS, Card, Move
from bot.game.games.positions import Mover
from bot.game.games.sevens import Rulebook
from bot.game.house_rules import HouseRules
from bot.game.layout import Layout
from bot.game.turns import IllegalMove, Turn


class FanTan(Rulebook):
    name = "Fan-Tan"
    options = (
        *("ace", "opening", "runs", "scoring", "passing", "card_penalty", "teams", "target", "pot"),
        *Rulebook.options,
    )

    def lead_card(self, rules: HouseRules) -> Card | None:
        return SEVEN_OF_DIAMONDS if rules.opening == "seven_of_diamonds" else None

    def first_layout(self, rules: HouseRules) -> Layout:
        return Layout(rules.ace, start_rank=self.start_rank)

    def candidates(self, view: Mover) -> Iterable[Card]:
        return view.hand if view.rules.runs else view.fitting

    def check(self, view: Mover, move: Move) -> Turn:
        cards = () if move is PASS else view.layout.path_to(move)
        if view.must_open and SEVEN_OF_DIAMONDS not in cards:
            raise IllegalMove("must_open")
        if move is PASS:
            return self.check_pass(view)
        if move not in view.hand:
            raise IllegalMove("not_held")
        if len(cards) > 1 and not (view.rules.runs and view.hand.issuperset(cards)):
            raise IllegalMove("does_not_fit")
        return Turn(view.seat, cards)

    def check_pass(self, view: Mover) -> Turn:
        foul = bool(view.fitting)
        if foul and not view.rules.foul_limit:
            raise IllegalMove("must_play")
        if foul and not view.fouls_left:
            raise IllegalMove("no_fouls_left")
        return Turn(view.seat, (), foul)
