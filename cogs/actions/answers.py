"""Answering with a hand or a board, and telling the publisher what is now on screen."""

from collections.abc import Callable
from typing import Any

from bot.errors import Refused
from bot.tables import leaving
from bot.tables.table import Caller, Table
from cogs.delivery.calls import MessageHandle
from cogs.delivery.failures import CallFailed, Failure
from cogs.delivery.reply import twice
from cogs.requests.request import Request, explain


async def show_hand(request: Request, table: Table, *, fresh: bool = False, **extras: Any) -> None:
    """Show the caller's hand in place of the private message that was clicked, or as a new message if `fresh`."""

    async def send() -> MessageHandle:
        screen = await request.context.pages.hand(table, request.caller, request.say, **extras)
        return await (request.reply.private(screen) if fresh else request.reply.replace(screen))

    request.publisher.hand_sent(table, request.caller.id, await twice(send, Failure.BAD_EMOJI))
    if not table.ending:
        request.publisher.publish(table)  # someone else may have moved while the hand was being sent


async def act_and_show_hand(request: Request, game_id: int, action: Callable[[Table, Caller], Table]) -> None:
    await show_hand(request, await request.act(game_id, action))


async def post_board(request: Request, table: Table) -> None:
    """Answer with a new public board, then the caller's hand.

    A game without a board gets only the hand. A game in another channel has its board posted there.
    """
    if not table.occasion.has_board:
        await show_hand(request, table)
        return
    publisher, known = request.publisher, await request.publisher.board_id(table)
    has_hand = table.round is not None and table.find(request.caller.id) is not None
    if table.place.channel_id != request.access.channel_id:
        if table.place.parent_id != request.access.channel_id:
            return  # a hand could not be played from here
    elif has_hand and request.access.private_only and known:
        pass  # a new board would be private to this person, yet would replace the public board
    elif has_hand and request.access.can_post and not table.place.tokens_only and not request.reply.can_lead_in_public:
        # A post can be found again if Discord's response is lost, and a follow-up cannot.
        await publisher.post_board(table)
    else:
        original = request.reply.handle(original=True)
        await publisher.answer_with_board(table, request.reply.public, original, request.interaction.id)
    await _send_hand_now_or_later(request, table)


async def update_lobby(request: Request, table: Table) -> None:
    """Answer a click on the lobby by redrawing it, as the board if it has just been dealt."""
    source, known = request.interaction.message, await request.publisher.board_id(table)

    async def redraw() -> MessageHandle:
        return await request.reply.update(await request.context.pages.board(table))

    in_public, here = source and not source.flags.ephemeral, request.access.channel_id
    if in_public and table.place.parent_id == here:
        # The game has moved into its thread. The lobby is left behind, showing how it began.
        await twice(redraw, Failure.BAD_EMOJI)
    elif source and source.id == known:
        await request.publisher.answer_with_board(table, request.reply.update)
    elif request.clicked_in_private and known and table.round and table.find(request.caller.id) is not None:
        await show_hand(request, table)
        return
    elif in_public and known is None and table.place.channel_id == here:
        await request.publisher.answer_with_board(table, request.reply.update, request.reply.handle(original=True))
    else:  # the click was on an old board that could not be deleted, or on a private message
        await post_board(request, table)
        return
    await _send_hand_now_or_later(request, table)


async def bring_back(request: Request, table: Table) -> None:
    """Show the hand, and post a new board if the old one is buried in chat or cannot be edited."""
    if table.occasion.has_board and not table.ending:
        here = table.place.channel_id == request.access.channel_id
        if here and request.access.shows_board and await request.publisher.needs_new_board(table):
            await post_board(request, table)
            return
        await request.publisher.check_board(table)
    if table.in_lobby:
        await request.reply.private(request.say("lobby.waiting"))
        request.publisher.hand_sent(table, request.caller.id, request.reply.handle())
    else:
        await show_hand(request, table)


async def _send_hand_now_or_later(request: Request, table: Table) -> None:
    if table.find(request.caller.id) is None:
        return
    if table.round is None:
        request.publisher.hand_sent(table, request.caller.id, request.reply.handle())
        return
    try:
        await show_hand(request, table, fresh=True)
    except CallFailed as failed:
        if failed.kind is not Failure.TRANSIENT or not request.reply.shown:
            raise
        request.publisher.hand_sent(table, request.caller.id, request.reply.handle())  # the publisher keeps trying


async def refuse_with_hand(request: Request, game_id: int, refusal: Refused) -> None:
    await show_hand(request, await request.act(game_id, leaving.return_if_away), notice=explain(refusal, request.say))
