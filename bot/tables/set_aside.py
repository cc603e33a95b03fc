"""Recovering the games that releases up to 1.2.0 could not read, and closed by overwriting their ending."""

from dataclasses import replace
from typing import Final

from bot.tables.table import Ending, Table

#: What those releases stored as the ending.
SET_ASIDE: Final = "unreadable"


def recovered(table: Table, *, scored: bool, stopped: bool) -> Table:
    """The game with the ending that it had, as far as the rest shows, or else open again.

    `scored` is whether it has a result, and `stopped` whether a moderator ended it.
    """
    ending = _ending(table, scored, stopped)
    return replace(table, ending=ending, reopened=ending is None)


def _ending(table: Table, scored: bool, stopped: bool) -> Ending | None:
    if table.match is None or table.round is None:
        return Ending.NEVER_DEALT
    if table.round.turn is None and (table.match.over or table.mode.one_round):
        return Ending.PLAYED
    present = [seat for seat in table.seats if seat.present]
    if not present:
        return Ending.FORFEITED
    if stopped or (len(present) > 1 and all(seat.wants_end for seat in present)):
        return Ending.STOPPED
    if scored:
        return Ending.CLAIMED
    # A tournament has gone on without its game, and a puzzle is simply set again.
    return Ending.STOPPED if table.fixture or table.script else None
