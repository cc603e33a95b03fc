"""Making the moves that need no tap: those of CPUs, of stand-ins for absent people, and automatic ones."""

import random

from bot.cpu.levels import Level, choose
from bot.cpu.pool import ExpertPool
from bot.cpu.rivals import Rival, first_of
from bot.errors import ExpertNotReady, Refused
from bot.game.cards import Move
from bot.game.relabelling import inverse, relabel, relabelled
from bot.game.view import SeatView
from bot.tables import play
from bot.tables.table import Table


async def play_on(pool: ExpertPool, table: Table) -> Table:
    """Make every move that needs no tap. Returns the table once a person must move or the round is over."""
    while table.turn is not None and (move := await _move_for(pool, table, table.turn)):
        for_a_person = table.play.finishing or table.seats[table.turn].away
        table = play.stand_in(table, move) if for_a_person else play.after(table, move)
    return table


async def _move_for(pool: ExpertPool, table: Table, index: int) -> Move | None:
    occasion, round_, seat = table.occasion, table.play.round, table.seats[index]
    if not occasion.is_game:
        return occasion.forced_move(round_.moves[table.play.first_move :])
    if seat.present:
        return play.automatic(table, round_.view())
    rival, rng = table.rivals[index] or first_of(play.STAND_IN_LEVEL), occasion.cpu_randomness(len(round_.history))
    if suits := occasion.cpu_suits():
        # The CPU sees the deal's original suits, so every entrant gets the same replies to the same moves.
        return relabel(await _choice(pool, table, rival, relabelled(round_, inverse(suits)).view(), rng), suits)
    return await _choice(pool, table, rival, round_.view(), rng)


async def _choice(pool: ExpertPool, table: Table, rival: Rival, view: SeatView, rng: random.Random) -> Move:
    if rival.needs_expert and len(view.legal_moves()) > 1:
        try:
            return await pool.search(rival.choose, view, rng)
        except Refused as refusal:
            # `hard` plays instead if the expert is off, or if waiting for it would run down a turn clock.
            if isinstance(refusal, ExpertNotReady) and not table.clocked:
                raise
    return choose(Level.HARD, view, rng) if rival.needs_expert else rival.choose(view, rng)
