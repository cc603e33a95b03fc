"""Answering with a hand or a board, and telling the publisher what is now on screen."""

from typing import Any

from bot.tables.table import Table
from cogs.desk import Ask
from cogs.screens.board import board
from cogs.screens.hand import hand


async def show_hand(ask: Ask, table: Table, *, fresh: bool = False, **extras: Any) -> None:
    """In place of the private message that was clicked, unless a `fresh` one is wanted."""
    if table.day and table.ending:
        extras["daily"] = await ask.services.stats.daily_result(ask.caller.id, table.day)
    screen = hand(table, table.seat_of(ask.caller), ask.suits, **extras)
    surface = await (ask.reply.private(screen) if fresh else ask.reply.replace(screen))
    ask.desk.publisher.hand_sent(table, ask.caller.id, surface)
    if not table.ending:
        ask.touch(table)  # someone else may have moved while this was on its way


async def post_board(ask: Ask, table: Table) -> None:
    """Answer with a new public board, then the caller's hand."""
    ask.touch(table)
    ask.desk.publisher.board_sent(table, await ask.reply.public(board(table, ask.suits)))
    await _hand_or_promise(ask, table)


async def update_lobby(ask: Ask, table: Table) -> None:
    """Answer a click on the lobby by redrawing it, as the board if it has just been dealt."""
    source, publisher = ask.interaction.message, ask.desk.publisher
    if source and source.id == (publisher.stage(table).board.message_id or source.id):
        publisher.board_sent(table, await ask.reply.update(board(table, ask.suits)))
        await _hand_or_promise(ask, table)
    else:  # a copy that could not be deleted, or a private message
        await post_board(ask, table)


async def _hand_or_promise(ask: Ask, table: Table) -> None:
    if table.find(ask.caller.id) is None:
        return
    if table.round:
        await show_hand(ask, table, fresh=True)
    else:
        ask.desk.publisher.hand_sent(table, ask.caller.id, ask.reply.line())
