"""A rival's kind word at the end of a game: something that is true of it, and that was not said lately."""

from collections.abc import Container
from typing import Final, NamedTuple

from bot.achievements import moments
from bot.game.cards import ACE
from bot.game.rules import Rules
from bot.tables.stages import Ending
from bot.tables.table import Table

#: A remark is not made again within this many of a person's games.
RESTS_FOR: Final = 5


class Remark(NamedTuple):
    name: str
    #: The seat that makes it, and the figure in it.
    speaker: int
    figure: int


def true_remarks(table: Table) -> dict[str, Remark]:
    """By name, the rarest first. Only one round of Fan-Tan, played to the end alone against CPUs, has any."""
    rules, round_ = table.options.rules, table.play.round
    plain = table.single_round and rules.game == Rules().game and not rules.teams and rules.scoring != "places"
    if not (plain and table.top_rival and table.ending is Ending.PLAYED and table.occasion.counts == "results"):
        return {}
    seat, winner = table.rivals.index(None), round_.out[0]
    won, own = winner == seat, moments.turns_of(round_, seat)
    speaker = table.rivals.index(table.top_rival) if won else winner
    left, passes = round_.cards_left[speaker], moments.passes(round_, seat)
    # Each has its figure, and the least that is worth a word.
    figures = {
        "comeback": (won * moments.greatest_lead(round_, speaker, seat), 3),
        "ace": (won and own[-1].cards[-1].rank == ACE, 1),
        "led": ((not won) * moments.greatest_lead(round_, seat, speaker), 2),
        "rows": (sum(card.rank == round_.layout.start_rank for turn in own for card in turn.cards), 3),
        "no_pass": (not passes, 1),
        "stuck": (moments.times_stuck(round_, speaker), 3),
        "close": (left * (left <= 2), 1),
        "flow": (bool(passes) * moments.longest_laying(round_, seat), 10),
    }
    return {name: Remark(name, speaker, int(figure)) for name, (figure, least) in figures.items() if figure >= least}


def choose_remark(table: Table, said_lately: Container[str | None]) -> str | None:
    return next((name for name in true_remarks(table) if name not in said_lately), None)
