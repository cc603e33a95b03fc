"""The options of one round, as plain values. `bot.game.rules` checks them against the game that they are for."""

from dataclasses import dataclass
from typing import Final, Literal

from bot.game.cards import AceOrder

MAX_FOULS: Final = 3


@dataclass(frozen=True, slots=True)
class HouseRules:
    """Commands, menus and records offer each field, with the values of its type, which is `bool` or a `Literal`.

    Add a new field last, and a new value last in its `Literal`: buttons on old messages refer to both by position.
    """

    #: Only Fan-Tan has this option. For the order of cards in any game, read the layout's `ace`.
    ace: AceOrder = "high"
    opening: Literal["any_seven", "seven_of_diamonds"] = "any_seven"
    runs: bool = False
    scoring: Literal["none", "points", "chips"] = "none"
    passing: Literal["strict", "penalty"] = "strict"
    card_penalty: bool = False
    teams: bool = False
    #: A key of `GAMES`.
    game: str = "fan_tan"
    tunnel: bool = False

    def side(self, seat: int, seats: int) -> tuple[int, ...]:
        """`seat`, followed by its partner if it has one."""
        return (seat, (seat + seats // 2) % seats) if self.teams else (seat,)

    @property
    def foul_limit(self) -> int:
        return MAX_FOULS if self.passing == "penalty" else 0
