"""The options of one round, as plain values. `bot.game.rules` checks them against the game that they are for."""

from dataclasses import dataclass
from typing import Final, Literal

#: How often in a round a player may pass with a card that fits, where that is allowed at all.
PASSES_BY_CHOICE: Final = 3


@dataclass(frozen=True, slots=True)
class HouseRules:
    """Commands, menus and records offer each field, with the values of its type, which is `bool` or a `Literal`.

    Add a new field last, and a new value last in its `Literal`: buttons on old messages refer to both by position.
    """

    #: Not every game has this option. For the order of cards in any game, read the layout's `pack`.
    ace: Literal["high", "low"] = "high"
    opening: Literal["any_seven", "seven_of_diamonds", "seven_of_hearts"] = "any_seven"
    runs: bool = False
    scoring: Literal["none", "points", "chips", "pips", "places"] = "none"
    passing: Literal["strict", "penalty", "three"] = "strict"
    card_penalty: bool = False
    teams: bool = False
    #: A key of `GAMES`.
    game: str = "fan_tan"
    tunnel: bool = False
    joker: bool = False
    pack: Literal["52", "32"] = "52"
    #: The rank that starts each row. Each game's `usual` says what `usual` stands for.
    start: Literal["usual", "6", "8", "10", "J"] = "usual"

    def side(self, seat: int, seats: int) -> tuple[int, ...]:
        """`seat`, followed by its partner if it has one."""
        return (seat, (seat + seats // 2) % seats) if self.teams else (seat,)

    @property
    def choice_limit(self) -> int:
        """How often a seat in a race may pass while a card fits."""
        return 0 if self.passing == "strict" else PASSES_BY_CHOICE
