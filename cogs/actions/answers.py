"""Answering with a hand or a board, and telling the publisher what is now on screen."""

from collections.abc import Awaitable, Callable
from typing import Any

from bot.errors import Refused
from bot.tables import leaving
from bot.tables.table import Table
from cogs.delivery.calls import MessageHandle
from cogs.delivery.failures import CallFailed, Failure, tolerating
from cogs.delivery.tables.hands import hand_screen
from cogs.requests.request import Request, explain
from cogs.screens.common.parts import Screen
from cogs.screens.tables.board import board
from cogs.wording import words


async def show_hand(request: Request, table: Table, *, fresh: bool = False, **extras: Any) -> None:
    """Show the caller's hand in place of the private message that was clicked, or as a new message if `fresh`."""

    async def send() -> MessageHandle:
        screen = await hand_screen(
            request.context.delivery, table, table.seat_of(request.caller), request.say, request.caller, **extras
        )
        return await (request.reply.private(screen) if fresh else request.reply.replace(screen))

    request.publisher.hand_sent(table, request.caller.id, await _despite_emojis(send))
    if not table.ending:
        request.touch(table)  # someone else may have moved while the hand was being sent


async def post_board(request: Request, table: Table) -> None:
    """Answer with a new public board, then the caller's hand.

    A game without a board gets only the hand. A game in another channel has its board posted there.
    """
    if not table.mode.has_board:
        await show_hand(request, table)
        return
    messages = request.publisher.messages_of(request.touch(table))
    has_hand = table.round is not None and table.find(request.caller.id) is not None
    if table.channel_id != request.access.channel_id:
        if table.parent_id != request.access.channel_id:
            return  # a hand could not be played from here
    elif has_hand and request.access.private_only and messages.channel.board.message_id:
        pass  # a new board would be private to this person, yet would replace the public board
    elif has_hand and request.access.can_post and not table.tokens_only and not request.reply.can_lead_in_public:
        # A post can be found again if Discord's response is lost, and a follow-up cannot.
        await request.publisher.post_board(table)
    else:
        async with messages.public_board.answering(request.reply.handle(original=True), after=request.interaction.id):
            await _answer_with_board(request, table, request.reply.public)
    await _send_hand_now_or_later(request, table)


async def update_lobby(request: Request, table: Table) -> None:
    """Answer a click on the lobby by redrawing it, as the board if it has just been dealt."""
    source, messages = request.interaction.message, request.publisher.messages_of(request.touch(table))
    known = messages.channel.board.message_id
    if source and not source.flags.ephemeral and table.parent_id == request.access.channel_id:
        # The game has moved into its thread. The lobby is left behind, showing how it began.
        await _despite_emojis(lambda: request.reply.update(board(table, request.suits, words(table.language))))
    elif source and source.id == known:
        await _answer_with_board(request, table, request.reply.update)
    elif source and source.flags.ephemeral and known and table.round and table.find(request.caller.id) is not None:
        await show_hand(request, table)
        return
    elif source and not source.flags.ephemeral and known is None and table.channel_id == request.access.channel_id:
        async with messages.public_board.answering(request.reply.handle(original=True)):
            await _answer_with_board(request, table, request.reply.update)
    else:  # the click was on an old board that could not be deleted, or on a private message
        await post_board(request, table)
        return
    await _send_hand_now_or_later(request, table)


async def bring_back(request: Request, table: Table) -> None:
    """Show the hand, and post a new board if the old one is buried in chat or cannot be edited."""
    if table.mode.has_board and not table.ending:
        messages, here = (
            request.publisher.messages_of(request.touch(table)),
            table.channel_id == request.access.channel_id,
        )
        if here and request.access.shows_board and await messages.public_board.out_of_sight():
            await post_board(request, table)
            return
        messages.channel.board.shown = -1  # redrawing the board reveals whether it was deleted
    if table.in_lobby:
        await request.reply.private(request.say("lobby.waiting"))
        request.publisher.hand_sent(table, request.caller.id, request.reply.handle())
    else:
        await show_hand(request, table)


async def _answer_with_board(
    request: Request, table: Table, answer: Callable[[Screen], Awaitable[MessageHandle]]
) -> None:
    public_board = request.publisher.messages_of(table).public_board
    request.publisher.board_sent(table, await _despite_emojis(lambda: answer(public_board.screen(table))))


async def _despite_emojis(draw_and_send: Callable[[], Awaitable[MessageHandle]]) -> MessageHandle:
    """Retry once if Discord refuses an emoji. That turns all emojis off, so the second try uses text."""
    with tolerating(Failure.BAD_EMOJI):
        return await draw_and_send()
    return await draw_and_send()


async def _send_hand_now_or_later(request: Request, table: Table) -> None:
    if table.find(request.caller.id) is None:
        return
    if table.round is None:
        request.publisher.hand_sent(table, request.caller.id, request.reply.handle())
        return
    try:
        await show_hand(request, table, fresh=True)
    except CallFailed as failed:
        if failed.kind is not Failure.PASSING or not request.reply.shown:
            raise
        request.publisher.hand_sent(table, request.caller.id, request.reply.handle())  # the publisher keeps trying


async def refuse_with_hand(request: Request, game_id: int, refusal: Refused) -> None:
    table = await request.act(game_id, leaving.return_if_away)
    if refusal.reason == "confirm_foul":
        await show_hand(request, table, confirm_foul=table.turn == table.find(request.caller.id))
    else:
        await show_hand(request, table, notice=explain(refusal, request.say))
