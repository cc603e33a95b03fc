"""Which rounds the expert solves. Asking does not load Numba."""

from bot.game.games.races import Race
from bot.game.rules import Rules


def is_duel(rules: Rules, players: int) -> bool:
    """Whether the expert plays by the solution of the round under strict passing."""
    return players == 2 and isinstance(rules.rulebook, Race)


def solves(rules: Rules, players: int) -> bool:
    """Whether that solution is exact."""
    return is_duel(rules, players) and not rules.choice_limit
