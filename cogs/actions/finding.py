"""`hand`, `leave` and `end`, which must first work out which game is meant; and the ways out of a game."""

from collections.abc import Callable, Sequence
from typing import Any

from bot.errors import Refused
from bot.tables import leaving, play
from bot.tables.table import Caller, Ending, Table
from cogs import buttons
from cogs.actions import competing
from cogs.actions.showing import bring_back, show_hand
from cogs.desk import Ask
from cogs.screens import questions
from cogs.screens.parts import layout
from cogs.screens.questions import MOST_CHOICES, elsewhere, which_game


async def _with_one(ask: Ask, tables: Sequence[Table], button: buttons.Button[Any], question: str) -> None:
    """Act at once only where the game is plain: the only one, and in this channel."""
    if not tables:
        raise Refused("no_game_here")
    if len(tables) == 1 and button.handler and (button is buttons.bring or tables[0].is_in(ask.caller.channel_id)):
        await button.handler(ask, tables[0].id)
    else:
        await ask.reply.private(which_game(question, tables, ask.caller.id, button.name, ask.say))


def _still_playing(ask: Ask, tables: Sequence[Table]) -> list[Table]:
    seats = [table.seats[table.seat_of(ask.caller)] for table in tables]
    return [table for table, seat in zip(tables, seats, strict=True) if not (seat.quit and seat.away)]


def _in_reach(ask: Ask, tables: Sequence[Table]) -> list[Table]:
    """The games in this channel, and any deal that everyone plays, whose hand can be on show anywhere."""
    return [table for table in tables if table.is_in(ask.caller.channel_id) or table.mode.same_replies]


async def hand_command(ask: Ask) -> None:
    mine = await ask.services.tables.all_games_of(ask.caller)
    near = _in_reach(ask, mine)
    others = _still_playing(ask, [table for table in mine if table not in near])
    waiting = [table for table in others if table.clocked and table.turn == table.find(ask.caller.id)]
    if not any(table.fixture for table in near) and (event_id := await competing.deal_waiting(ask)):
        await (
            ask.reply.private(questions.next_deal(near, ask.caller.id, event_id, ask.say))
            if near
            else competing.compete(ask, event_id)
        )
        return
    if near or not others:
        await _with_one(ask, _still_playing(ask, near) or near, buttons.bring, "choose.which")
    if waiting or (others and not near):
        await ask.reply.private(elsewhere(waiting if near else others, ask.caller.id, ask.say))


async def leave_command(ask: Ask) -> None:
    tables = _in_reach(ask, await ask.services.tables.all_games_of(ask.caller))
    await _with_one(ask, _still_playing(ask, tables), buttons.leave, "choose.which_to_leave")


async def end_command(ask: Ask) -> None:
    tables = _in_reach(ask, await ask.services.tables.all_games_of(ask.caller))
    candidates = {table.id: table for table in _still_playing(ask, tables) or tables}
    if ask.caller.moderator:
        others = await ask.services.tables.games_in(ask.caller.channel_id, MOST_CHOICES)
        # Other people's solo games are offered only when nothing else could be meant.
        candidates |= {table.id: table for table in others if not table.mode.personal}
        candidates = candidates or {table.id: table for table in others}
    await _with_one(ask, list(candidates.values()), buttons.end, "choose.which_to_end")


@buttons.bring.route
async def bring(ask: Ask, game_id: int) -> None:
    await bring_back(
        ask, await ask.act(game_id, lambda table, caller: play.follow(leaving.return_if_away(table, caller), caller))
    )


@buttons.leave.route
async def leave(ask: Ask, game_id: int) -> None:
    await _unless_costly(ask, game_id, leaving.leave_unless_won)


@buttons.resign.route
async def resign(ask: Ask, game_id: int) -> None:
    await _report(ask, await ask.act(game_id, leaving.leave))


@buttons.end.route
async def end(ask: Ask, game_id: int) -> None:
    await _unless_costly(ask, game_id, leaving.end)


async def _unless_costly(ask: Ask, game_id: int, action: Callable[[Table, Caller], Table]) -> None:
    try:
        table = await ask.act(game_id, action)
    except Refused as refusal:
        if refusal.reason != "confirm_resign":
            raise
        await ways_out(ask, game_id)
    else:
        if action is leaving.end and table.ending is Ending.STOPPED and table.find(ask.caller.id) is None:
            await ask.services.moderation.note_ending(ask.caller, game_id)
        await _report(ask, table)


@buttons.ways_out.route
async def ways_out(ask: Ask, game_id: int) -> None:
    table = await ask.act(game_id, leaving.return_if_away)
    table.require_open()
    if table.seats[table.seat_of(ask.caller)].away:
        raise Refused("you_left")
    await ask.reply.replace(questions.ways_out(table, table.seat_of(ask.caller), ask.say))


@buttons.agree.route
async def agree(ask: Ask, game_id: int) -> None:
    await show_hand(ask, await ask.act(game_id, leaving.vote_to_end))


@buttons.withdraw.route
async def withdraw(ask: Ask, game_id: int) -> None:
    await show_hand(ask, await ask.act(game_id, leaving.withdraw_vote))


@buttons.claim.route
async def claim(ask: Ask, game_id: int) -> None:
    await show_hand(ask, await ask.act(game_id, leaving.claim))


async def _report(ask: Ask, table: Table) -> None:
    """Say what a request to leave or end came to, from what was stored."""
    index = table.find(ask.caller.id)
    own = None if index is None else table.seats[index]
    if own and not table.mode.has_board:
        await show_hand(ask, table)
        return
    if own and own.wants_end and not table.ending:
        await show_hand(ask, table, notice=ask.say("done.voted"))
        return
    if table.round is None:
        key = "done.closed" if table.ending else "done.left_lobby"
    elif own and own.quit:
        key = "done.resigned" if table.ending else "done.left_table"
    else:
        key = "done.agreed" if own and own.wants_end and table.ending is Ending.STOPPED else "done.ended"
    source = ask.interaction.message
    await (
        ask.reply.replace(layout(ask.say(key)))
        if source and source.flags.ephemeral
        else ask.reply.private(ask.say(key))
    )
