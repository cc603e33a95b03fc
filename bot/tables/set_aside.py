"""Recovering the games that releases up to 1.2.0 could not read, and closed by overwriting their ending."""

from typing import Final

from bot.tables.stages import Ending
from bot.tables.table import Table

#: What those releases stored as the ending.
SET_ASIDE: Final = "unreadable"


def recovered(table: Table, *, scored: bool, stopped: bool) -> Table:
    """The game with the ending that it had, as far as the rest shows, or else open again.

    `scored` is whether it has a result, and `stopped` whether a moderator ended it.
    """
    ending = _ending(table, scored, stopped)
    return table.with_stage(ending=ending) if ending else table.with_stage(reopened=True)


def _ending(table: Table, scored: bool, stopped: bool) -> Ending | None:
    if table.round is None:
        return Ending.NEVER_DEALT
    if table.round.turn is None and (table.play.match.over or table.occasion.one_round):
        return Ending.PLAYED
    present = [seat for seat in table.seats if seat.present]
    if not present:
        return Ending.FORFEITED
    if stopped or (len(present) > 1 and all(seat.wants_end for seat in present)):
        return Ending.STOPPED
    if scored:
        return Ending.CLAIMED
    # A tournament has gone on without its game, and a puzzle is simply set again.
    return Ending.STOPPED if table.occasion.tournament_id or not table.occasion.is_game else None
