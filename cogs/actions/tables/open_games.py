"""`/fantan hand`, `leave` and `end`, which must first work out which of the open games is meant."""

from collections.abc import Sequence
from typing import Any

from bot.errors import Refused
from bot.tables import latecomers, leaving, play
from bot.tables.table import Table
from cogs import buttons
from cogs.actions import tournaments
from cogs.actions.answers import bring_back
from cogs.requests.request import Request
from cogs.screens.tables import questions
from cogs.screens.tables.questions import MOST_CHOICES, elsewhere, which_game


async def _with_one(request: Request, tables: Sequence[Table], button: buttons.Button[Any], question: str) -> None:
    """Run `button`'s action if there is only one game, or else ask which. Leave and end also ask if it is not here."""
    if not tables:
        await request.services.tables.require_none_paused(request.caller)
        raise Refused("no_game_here")
    in_reach = button is buttons.bring or tables[0].place.includes(request.caller.channel_id)
    if len(tables) == 1 and button.handler and in_reach:
        await button.handler(request, tables[0].id)
    else:
        await request.reply.private(which_game(question, tables, request.caller.id, button.name, request.say))


def still_playing(request: Request, tables: Sequence[Table]) -> list[Table]:
    seats = [table.seats[table.seat_of(request.caller)] for table in tables]
    return [table for table, seat in zip(tables, seats, strict=True) if not (seat.quit and seat.away)]


def _in_reach(request: Request, tables: Sequence[Table]) -> list[Table]:
    """The games in this channel, plus daily and duplicate-format deals, whose hands can be open in any channel."""
    return [table for table in tables if table.place.includes(request.caller.channel_id) or table.occasion.same_replies]


async def hand_command(request: Request) -> None:
    mine = await request.services.tables.all_games_of(request.caller)
    near = _in_reach(request, mine)
    others = still_playing(request, [table for table in mine if table not in near])
    waiting = [table for table in others if table.clocked and table.turn == table.find(request.caller.id)]
    in_tournament = any(table.occasion.tournament_id for table in near)
    if not in_tournament and (tournament_id := await tournaments.deal_waiting(request)):
        if near:
            await request.reply.private(questions.next_deal(near, request.caller.id, tournament_id, request.say))
        else:
            await tournaments.compete(request, tournament_id)
        return
    if near or not others:
        await _with_one(request, still_playing(request, near) or near, buttons.bring, "choose.which")
    if waiting or (others and not near):
        boards = await request.services.boards.of_lobbies(listed := waiting if near else others)
        await request.reply.private(elsewhere(listed, boards, request.caller.id, request.say))


async def leave_command(request: Request) -> None:
    tables = _in_reach(request, await request.services.tables.all_games_of(request.caller))
    if playing := still_playing(request, tables):
        await _with_one(request, playing, buttons.leave, "choose.which_to_leave")
        return
    here = await request.services.tables.games_in(request.caller.channel_id, MOST_CHOICES)
    queues = [table for table in here if latecomers.waits(table, request.caller.id)]
    await _with_one(request, queues, buttons.leave_queue, "choose.which")


async def end_command(request: Request) -> None:
    tables = _in_reach(request, await request.services.tables.all_games_of(request.caller))
    candidates = {table.id: table for table in still_playing(request, tables) or tables}
    if request.caller.moderator:
        others = await request.services.tables.games_in(request.caller.channel_id, MOST_CHOICES)
        # Other people's solo games are offered only when nothing else could be meant.
        candidates |= {table.id: table for table in others if not table.occasion.personal}
        candidates = candidates or {table.id: table for table in others}
    await _with_one(request, list(candidates.values()), buttons.end, "choose.which_to_end")


@buttons.bring.route
async def bring(request: Request, game_id: int) -> None:
    table = await request.act(game_id, lambda table, caller: play.follow(leaving.return_if_away(table, caller), caller))
    await bring_back(request, table)
