"""Making the moves that need no tap: those of CPUs, of stand-ins for absent people, and automatic ones."""

import random

from bot.cpu import expert
from bot.cpu.levels import Level, choose
from bot.cpu.pool import ExpertPool
from bot.errors import ExpertNotReady, Refused
from bot.game.cards import Move
from bot.game.relabelling import inverse, relabel, relabelled
from bot.game.view import SeatView
from bot.tables import play
from bot.tables.table import Table


async def play_on(pool: ExpertPool, table: Table) -> Table:
    """Make every move that needs no tap. Returns the table once a person must move or the round is over."""
    while table.turn is not None and (move := await _move_for(pool, table, table.turn)):
        for_a_person = table.finishing or table.seats[table.turn].away
        table = play.stand_in(table, move) if for_a_person else play.after(table, move)
    return table


async def _move_for(pool: ExpertPool, table: Table, index: int) -> Move | None:
    if table.script:
        return table.script.next_move(tuple(turn.move for turn in table.dealt[1].history[table.first_move :]))
    seat, view = table.seats[index], table.dealt[1].view()
    if seat.present:
        return play.automatic(table, view)
    level = seat.level or play.STAND_IN_LEVEL
    if table.suits and table.fixture:
        # The CPU sees the deal's original suits, so every entrant gets the same replies to the same moves.
        rng = random.Random(f"{table.fixture.stage} {len(view.history)}")
        view = relabelled(table.dealt[1], inverse(table.suits)).view()
        return relabel(await _choice(pool, table, level, view, rng), table.suits)
    return await _choice(
        pool, table, level, view, random.Random(0) if table.mode.same_replies else random.SystemRandom()
    )


async def _choice(pool: ExpertPool, table: Table, level: Level, view: SeatView, rng: random.Random) -> Move:
    if level is Level.EXPERT and len(view.legal_moves()) > 1:
        try:
            return await pool.search(choose, level, view, rng, part=expert.part_for(view.rules))
        except Refused as refusal:
            # `hard` plays instead if the expert is off, or if waiting for it would run down a turn clock.
            if isinstance(refusal, ExpertNotReady) and not table.clocked:
                raise
    return choose(Level.HARD if level is Level.EXPERT else level, view, rng)
