"""Ending a game early: leaving, resigning, agreeing to stop, and claiming a win."""

from collections.abc import Callable
from functools import partial

from bot.errors import Refused
from bot.events import Question
from bot.tables import leaving
from bot.tables.stages import Ending
from bot.tables.table import Caller, Table
from cogs import buttons
from cogs.actions.answers import act_and_show_hand, show_hand
from cogs.requests.request import Request
from cogs.screens.common.parts import layout
from cogs.screens.tables import questions


@buttons.resign.route
async def resign(request: Request, game_id: int) -> None:
    await _report(request, await request.act(game_id, leaving.leave))


@buttons.end.route
async def end(request: Request, game_id: int, sure: bool = False) -> None:
    """Act as a player in one's own game. A moderator is asked before ending anyone else's."""
    caller, moderation = request.caller, request.services.moderation
    table = await request.services.tables.get(game_id, caller)
    own = table.host_id == caller.id if table.in_lobby else table.find(caller.id) is not None
    if own or not caller.moderator:
        await _act_or_confirm(request, game_id, leaving.end)
    elif sure:
        await _report(request, await moderation.end(caller, game_id))
    else:
        await request.reply.replace(
            questions.end_for_others(await moderation.game_to_end(caller, game_id), request.say)
        )


async def _act_or_confirm(request: Request, game_id: int, action: Callable[[Table, Caller], Table | Question]) -> None:
    done = await request.attempt(game_id, action)
    await (ways_out(request, game_id) if done.question else _report(request, done.state))


buttons.leave.route(partial(_act_or_confirm, action=leaving.leave_unless_won))


@buttons.ways_out.route
async def ways_out(request: Request, game_id: int) -> None:
    table = await request.act(game_id, leaving.return_if_away)
    table.require_open()
    if table.seats[table.seat_of(request.caller)].away:
        raise Refused("you_left")
    await request.reply.replace(questions.ways_out(table, table.seat_of(request.caller), request.say))


@buttons.leave_queue.route
async def leave_queue(request: Request, game_id: int) -> None:
    table = await request.services.new_games.leave_queue(game_id, request.caller)
    if table.find(request.caller.id) is None:
        await request.reply.replace(layout(request.say("late.left")))
    else:  # they have been dealt in meanwhile
        await ways_out(request, game_id)


buttons.agree.route(partial(act_and_show_hand, action=leaving.vote_to_end))
buttons.withdraw.route(partial(act_and_show_hand, action=leaving.withdraw_vote))
buttons.claim.route(partial(act_and_show_hand, action=leaving.claim))


async def _report(request: Request, table: Table) -> None:
    """Tell the caller the outcome of their request to leave or end, judging by the stored table."""
    index = table.find(request.caller.id)
    own = None if index is None else table.seats[index]
    if own and not table.occasion.has_board:
        await show_hand(request, table)
        return
    if own and own.wants_end and not table.ending:
        await show_hand(request, table, notice=request.say("done.voted"))
        return
    if table.round is None:
        key = "done.closed" if table.ending else "done.left_lobby"
    elif own and own.quit:
        key = "done.resigned" if table.ending else "done.left_table"
    else:
        key = "done.agreed" if own and own.wants_end and table.ending is Ending.STOPPED else "done.ended"
    text = request.say(key)
    await (request.reply.replace(layout(text)) if request.clicked_in_private else request.reply.private(text))
