"""The daily deal. Each of its buttons carries its own day, so that none changes meaning at midnight."""

from datetime import date

from bot.errors import Refused
from bot.tables import play
from bot.tables.table import DIRECT_MESSAGES
from cogs import buttons
from cogs.actions.showing import show_hand
from cogs.desk import Ask
from cogs.screens.daily import daily_outcome, shared
from cogs.screens.stats import leaderboard


@buttons.daily.route
async def daily(ask: Ask) -> None:
    table = await ask.services.new_games.daily(ask.caller)
    open_games = await ask.services.tables.all_games_of(ask.caller)
    older = [
        ask.say.day(other.day)
        for other in open_games
        if other.mode.counts == "daily" and other.day and other.day != table.day
    ]
    notice = ask.say("daily.unfinished", days=ask.say.listed(older), count=len(older)) if older else None
    await show_hand(ask, table, fresh=True, notice=notice)


@buttons.practise.route
async def practise(ask: Ask, day: date) -> None:
    await show_hand(ask, await ask.services.new_games.practise_daily(ask.caller, day), fresh=True)


@buttons.finish.route
async def finish(ask: Ask, game_id: int) -> None:
    await show_hand(ask, await ask.act(game_id, play.finish))


@buttons.share.route
async def share(ask: Ask, day: date) -> None:
    result = await ask.services.stats.daily_result(ask.caller.id, day)
    game_id = await ask.services.stats.first_attempt(ask.caller.id, day)
    if result is None or game_id is None:
        raise Refused("nothing_to_share")
    if ask.place.private_only:
        raise Refused("cannot_share")
    played = await ask.services.tables.readable([game_id])
    report = played[0].seats[0].report if played else None
    await ask.reply.public(shared(result, report, ask.caller.name, await ask.public_words()))


@buttons.days_results.route
async def days_results(ask: Ask, day: date) -> None:
    if ask.caller.guild_id != DIRECT_MESSAGES:
        board = await ask.services.stats.leaderboard(ask.caller, "today", "all", 1, day)
        await ask.reply.private(leaderboard(board, ask.caller.id, ask.say))
    elif result := await ask.services.stats.daily_result(ask.caller.id, day):
        await ask.reply.private(ask.say("daily.alone", day=day, **daily_outcome(result, ask.say)))
    else:
        raise Refused("nothing_to_share")
