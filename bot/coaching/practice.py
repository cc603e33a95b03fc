"""Practice games made from a finished round. They count towards no result, rating or streak."""

from dataclasses import replace

from bot.cpu.levels import Level
from bot.game.match import Match
from bot.game.round import Round
from bot.game.rules import MatchRules
from bot.tables.occasions import Practice
from bot.tables.stages import Play
from bot.tables.table import Caller, Seat, Table

#: The level that takes over another person's cards.
STAND_IN = Level.HARD


def other_seat(round_: Round, seat: int) -> int:
    """The seat to swap hands with for practice: the winner's, or the next seat if `seat` won or nobody did."""
    return (seat + 1) % round_.players if round_.winner in (None, seat) else round_.winner or 0


def practice(old: Table, position: Round, caller: Caller, seat: int) -> Table:
    """A practice table with the caller in `seat` at `position`, against the CPUs that they met in `old`."""
    cpus = [Seat(level=rival.level if rival else STAND_IN, rival=rival) for rival in old.rivals]
    cpus[old.seat_of(caller)] = cpus[seat]
    seats = [Seat(caller.id, caller.name) if index == seat else cpu for index, cpu in enumerate(cpus)]
    options = replace(old.options, match=MatchRules(position.rules))
    stage = Play.begin(Match.begin(options.match, len(seats)), position)
    return Table(Practice(), caller.place, stage, options, tuple(seats), slot=f"practice {caller.id}")
