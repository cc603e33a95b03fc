"""The daily deal. Each of its buttons carries its own day, so that none changes meaning at midnight."""

from datetime import date
from functools import partial

from bot.errors import Refused
from bot.tables import play
from bot.tables.table import DIRECT_MESSAGES
from cogs import buttons
from cogs.actions import sharing
from cogs.actions.answers import act_and_show_hand, show_hand
from cogs.requests.request import Request
from cogs.screens.stats.leaderboards import leaderboard
from cogs.screens.tables.daily import daily_outcome, shared


@buttons.daily.route
async def daily(request: Request) -> None:
    table = await request.services.new_games.daily(request.caller)
    older = [request.say.day(day) for day in await request.services.new_games.unfinished_dailies(request.caller, table)]
    notice = request.say("daily.unfinished", days=request.say.listed(older), count=len(older)) if older else None
    await show_hand(request, table, fresh=True, notice=notice)


@buttons.practise.route
async def practise(request: Request, day: date) -> None:
    await show_hand(request, await request.services.new_games.practise_daily(request.caller, day), fresh=True)


buttons.finish.route(partial(act_and_show_hand, action=play.finish))


@buttons.share.route
async def share(request: Request, day: date) -> None:
    result = await request.services.stats.daily_result(request.caller.id, day)
    game_id = await request.services.stats.first_attempt(request.caller.id, day)
    if result is None or game_id is None:
        raise Refused("nothing_to_share")
    table = await request.services.tables.get(game_id)
    squares = partial(shared, result, table, request.caller.name)
    await sharing.share(request, table, "result", squares, shows_cards=False)


@buttons.days_results.route
async def days_results(request: Request, day: date) -> None:
    if request.caller.guild_id != DIRECT_MESSAGES:
        board = await request.services.stats.leaderboard(request.caller, "today", "all", 1, day)
        await request.reply.private(leaderboard(board, request.caller.id, request.say))
    elif result := await request.services.stats.daily_result(request.caller.id, day):
        await request.reply.private(request.say("daily.alone", day=day, **daily_outcome(result, request.say)))
    else:
        raise Refused("nothing_to_share")
