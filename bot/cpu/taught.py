"""What the expert has been taught. Its kernels have their own copy of the rules, so each game and rule opts in here.

This is outside the expert's package so that asking does not load Numba.
"""

from typing import Final

from bot.game.rules import Rules, Value

#: Besides Fan-Tan, the games that the expert can play and review.
REGIONAL_GAMES: Final = ("badam_satti", "shichi_narabe", "ristiseiska", "sjuan", "pai_qi")
#: The games that the exact solver supports for two players: plain races, with no gifts, discards or free passes.
_SOLVED_GAMES: Final = ("fan_tan", "badam_satti")
#: The values of each house rule that it knows, apart from the default.
_HOUSE_RULES: Final[dict[str, tuple[Value, ...]]] = {
    "game": REGIONAL_GAMES,
    "ace": ("low",),
    "opening": ("seven_of_diamonds",),
    "scoring": ("points", "chips"),
    "passing": ("penalty",),
    **dict.fromkeys(("runs", "card_penalty", "teams", "tunnel"), (True,)),
}


def knows(rules: Rules) -> bool:
    """Whether the expert can play this game, with each house rule that differs from its default."""
    return all(value in _HOUSE_RULES.get(name, ()) for name, value in rules.options().items())


def solves(rules: Rules, players: int) -> bool:
    """Whether the exact solver supports the round."""
    return players == 2 and rules.game in _SOLVED_GAMES and not rules.foul_limit and knows(rules)
