"""Which rounds the expert solves. Asking does not load Numba."""

from bot.game.games.races import Race
from bot.game.rules import Rules


def solves(rules: Rules, players: int) -> bool:
    """Whether nothing is hidden, so that the expert and its reviews know exactly who can go out first."""
    return players == 2 and isinstance(rules.rulebook, Race)
