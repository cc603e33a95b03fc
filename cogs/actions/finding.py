"""`hand`, `leave` and `end`: the commands that must first work out which game is meant."""

from collections.abc import Awaitable, Callable, Sequence

from bot.tables import play
from bot.tables.errors import Refused
from bot.tables.table import Ending, Kind, Table
from cogs.actions.showing import post_board, show_hand
from cogs.desk import Ask
from cogs.screens.parts import layout
from cogs.screens.questions import MOST_CHOICES, which_game
from cogs.wording import say


async def _with_one(ask: Ask, tables: Sequence[Table], action: Callable[[Ask, int], Awaitable[None]]) -> None:
    if not tables:
        raise Refused("no_game_here")
    if len(tables) == 1:
        await action(ask, tables[0].id)
    else:
        question = "choose.which_to_end" if action is end else "choose.which"
        await ask.reply.private(which_game(question, tables, ask.caller.id, action.__name__))


def _still_playing(ask: Ask, tables: Sequence[Table]) -> list[Table]:
    seats = [table.seats[table.seat_of(ask.caller)] for table in tables]
    return [table for table, seat in zip(tables, seats, strict=True) if not (seat.quit and seat.away)]


async def hand_command(ask: Ask) -> None:
    tables = await ask.services.tables.games_of(ask.caller)
    await _with_one(ask, _still_playing(ask, tables) or tables, bring)


async def leave_command(ask: Ask) -> None:
    await _with_one(ask, _still_playing(ask, await ask.services.tables.games_of(ask.caller)), leave)


async def end_command(ask: Ask) -> None:
    tables = await ask.services.tables.games_of(ask.caller)
    candidates = {table.id: table for table in _still_playing(ask, tables) or tables}
    if ask.caller.moderator:
        others = await ask.services.tables.games_in(ask.caller.channel_id, MOST_CHOICES)
        # Other people's solo games are offered only when nothing else could be meant.
        candidates |= {table.id: table for table in others if table.kind is Kind.TABLE}
        candidates = candidates or {table.id: table for table in others}
    await _with_one(ask, list(candidates.values()), end)


async def bring(ask: Ask, game_id: int) -> None:
    """Show the hand, and move the board down if it is buried or out of reach."""
    table = await ask.act(game_id, play.return_if_minded)
    if table.kind is not Kind.DAILY and not table.ending:
        stage = ask.desk.publisher.stage(ask.touch(table))
        if not ask.missing_permissions() and (stage.silenced or await stage.buried()):
            await post_board(ask, table)
            return
        stage.board.shown = -1  # drawing it again finds out whether it was deleted
    if table.in_lobby:
        await ask.reply.private(say("lobby.waiting"))
        ask.desk.publisher.hand_sent(table, ask.caller.id, ask.reply.line())
    else:
        await show_hand(ask, table)


async def leave(ask: Ask, game_id: int) -> None:
    table = await ask.act(game_id, play.leave)
    await _report(ask, table, "done.left_table" if table.round else "done.left_lobby")


async def agree(ask: Ask, game_id: int) -> None:
    table = await ask.act(game_id, play.vote_to_end)
    await _report(ask, table, "done.ended" if table.ending else "done.voted")


async def end(ask: Ask, game_id: int) -> None:
    table = await ask.act(game_id, play.end)
    await _report(ask, table, "done.ended" if table.ending else "done.voted")


async def _report(ask: Ask, table: Table, key: str) -> None:
    if table.ending is Ending.FORFEITED:
        if table.day:
            await show_hand(ask, table)
            return
        key = "done.resigned"
    source = ask.interaction.message
    await (ask.reply.replace(layout(say(key))) if source and source.flags.ephemeral else ask.reply.private(say(key)))
