"""Answering with a hand or a board, and telling the publisher what is now on screen."""

from collections.abc import Awaitable, Callable
from typing import Any

from bot.tables.table import Table
from cogs.delivery.calls import Surface
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.hands import hand_screen
from cogs.desk import Ask
from cogs.screens.board import board
from cogs.screens.parts import Screen
from cogs.wording import words


async def show_hand(ask: Ask, table: Table, *, fresh: bool = False, **extras: Any) -> None:
    """In place of the private message that was clicked, unless a `fresh` one is wanted."""

    async def send() -> Surface:
        screen = await hand_screen(ask.desk.props, table, table.seat_of(ask.caller), ask.say, **extras)
        return await (ask.reply.private(screen) if fresh else ask.reply.replace(screen))

    ask.desk.publisher.hand_sent(table, ask.caller.id, await _despite_emojis(send))
    if not table.ending:
        ask.touch(table)  # someone else may have moved while this was on its way


async def post_board(ask: Ask, table: Table) -> None:
    """Answer with a new public board, then the caller's hand.

    A game without a board gets only the hand. One in another channel has its board posted there.
    """
    if not table.mode.has_board:
        await show_hand(ask, table)
        return
    stage = ask.desk.publisher.stage(ask.touch(table))
    has_hand = table.round is not None and table.find(ask.caller.id) is not None
    if table.channel_id != ask.place.channel_id:
        if table.parent_id != ask.place.channel_id:
            return  # a hand could not be played from here
    elif has_hand and ask.place.private_only and stage.board.message_id:
        pass  # a board that only this person saw would take the place of everyone's
    elif has_hand and ask.place.can_post and not table.tokens_only and not ask.reply.can_lead_in_public:
        stage.public_board.move()  # a follow-up whose response is lost cannot be found again, but a post can
    else:
        async with stage.public_board.answering(ask.reply.line(original=True), after=ask.interaction.id):
            await _answer_with_board(ask, table, ask.reply.public)
    await _hand_or_promise(ask, table)


async def update_lobby(ask: Ask, table: Table) -> None:
    """Answer a click on the lobby by redrawing it, as the board if it has just been dealt."""
    source, stage = ask.interaction.message, ask.desk.publisher.stage(ask.touch(table))
    known = stage.board.message_id
    if source and not source.flags.ephemeral and table.parent_id == ask.place.channel_id:
        # The game has moved into its thread. The lobby is left behind, showing how it began.
        await _despite_emojis(lambda: ask.reply.update(board(table, ask.suits, words(table.language))))
    elif source and source.id == known:
        await _answer_with_board(ask, table, ask.reply.update)
    elif source and source.flags.ephemeral and known and table.round and table.find(ask.caller.id) is not None:
        await show_hand(ask, table)
        return
    elif source and not source.flags.ephemeral and known is None and table.channel_id == ask.place.channel_id:
        async with stage.public_board.answering(ask.reply.line(original=True)):
            await _answer_with_board(ask, table, ask.reply.update)
    else:  # a copy that could not be deleted, or a private message
        await post_board(ask, table)
        return
    await _hand_or_promise(ask, table)


async def bring_back(ask: Ask, table: Table) -> None:
    """Show the hand, and move the board down if it is buried or out of reach."""
    if table.mode.has_board and not table.ending:
        stage, here = ask.desk.publisher.stage(ask.touch(table)), table.channel_id == ask.place.channel_id
        if here and ask.place.shows_board and await stage.public_board.out_of_sight():
            await post_board(ask, table)
            return
        stage.board.shown = -1  # drawing it again finds out whether it was deleted
    if table.in_lobby:
        await ask.reply.private(ask.say("lobby.waiting"))
        ask.desk.publisher.hand_sent(table, ask.caller.id, ask.reply.line())
    else:
        await show_hand(ask, table)


async def _answer_with_board(ask: Ask, table: Table, answer: Callable[[Screen], Awaitable[Surface]]) -> None:
    public_board = ask.desk.publisher.stage(table).public_board
    ask.desk.publisher.board_sent(table, await _despite_emojis(lambda: answer(public_board.screen(table))))


async def _despite_emojis(draw_and_send: Callable[[], Awaitable[Surface]]) -> Surface:
    """A refused emoji puts them all in doubt, so a screen that is drawn again has text in their place."""
    try:
        return await draw_and_send()
    except CallFailed as failed:
        if failed.kind is not Failure.BAD_EMOJI:
            raise
    return await draw_and_send()


async def _hand_or_promise(ask: Ask, table: Table) -> None:
    if table.find(ask.caller.id) is None:
        return
    if table.round is None:
        ask.desk.publisher.hand_sent(table, ask.caller.id, ask.reply.line())
        return
    try:
        await show_hand(ask, table, fresh=True)
    except CallFailed as failed:
        if failed.kind is not Failure.PASSING or not ask.reply.shown:
            raise
        ask.desk.publisher.hand_sent(table, ask.caller.id, ask.reply.line())  # the publisher keeps trying
