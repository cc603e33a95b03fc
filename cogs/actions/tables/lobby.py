"""Lobbies, and their house rules."""

from collections.abc import Mapping

import discord

from bot.cpu.levels import Level
from bot.cpu.pool import require_expert
from bot.game.rules import Value
from bot.tables import lobby
from bot.tables.table import Table
from cogs import buttons
from cogs.actions.answers import show_hand, update_lobby
from cogs.actions.tables import invitations
from cogs.delivery.failures import CallFailed, Failure
from cogs.requests.request import Request
from cogs.screens.common.names import plain
from cogs.screens.common.parts import Screen
from cogs.screens.tables.lobby import moved_to_thread
from cogs.screens.tables.options import editor, game_name, read_choice, side_effects
from cogs.wording import words


async def host(
    request: Request,
    changes: Mapping[str, Value],
    thread: bool | None = None,
    invitee: invitations.Invitee | None = None,
    invite_only: bool = False,
) -> None:
    invitations.require_audience(request)
    guests = [invitations.guest_of(request, invitee)] if invitee else []
    wanted = (await request.services.servers.policy(request.caller.guild_id)).thread if thread is None else thread
    threaded = wanted and request.access.can_open_thread
    table = await request.services.new_games.host(
        request.caller, changes, threaded=threaded, guests=guests, invite_only=invite_only
    )
    await invitations.announce(
        request, table, [invitee.id] if isinstance(invitee, discord.Role) and invitee.mentionable else []
    )
    if wanted and not threaded and request.caller.parent_id is None:
        could = isinstance(request.interaction.channel, discord.TextChannel) and not request.access.tokens_only
        await request.reply.private(request.say("thread.forbidden" if could else "thread.impossible"))


@buttons.join.route
async def join(request: Request, game_id: int) -> None:
    await update_lobby(request, await invitations.sit_down(request, game_id))


@buttons.stand.route
async def stand_up(request: Request, game_id: int) -> None:
    """The lobby's Leave button. It must not resign a game that was dealt a moment before the click."""
    await update_lobby(request, await request.act(game_id, lobby.leave))


@buttons.deal.route
async def deal(request: Request, game_id: int) -> None:
    table = await request.act(game_id, lobby.deal)
    if not table.place.threaded or request.interaction.message is None:
        await update_lobby(request, table)
        return
    public = words(table.place.language)
    name = public("thread.name", game=game_name(table.options, public), host=plain(request.caller.name, public))
    try:
        thread_id = await request.open_thread(request.interaction.message.id, name)
    except CallFailed as failed:
        await update_lobby(request, await request.act(game_id, lobby.move_to_thread, None))
        why = {Failure.THREAD_LIMIT: "thread.limit", Failure.FORBIDDEN: "thread.forbidden"}
        await request.reply.private(request.say(why.get(failed.kind, "thread.failed")))
    else:
        table = await request.act(game_id, lobby.move_to_thread, thread_id)
        await request.reply.update(moved_to_thread(table, public))
        await show_hand(request, table, fresh=True)


@buttons.add_cpu.route
async def add_cpu(request: Request, game_id: int) -> None:
    level = request.pick(Level)
    if level is Level.EXPERT:
        require_expert()
    await update_lobby(request, await request.act(game_id, lobby.add_cpu, level))


@buttons.remove.route
async def remove(request: Request, game_id: int) -> None:
    who = int(request.choice) if request.choice.isdecimal() else request.pick(Level)
    table = await request.act(game_id, lobby.remove, who)
    await update_lobby(request, table)
    if isinstance(who, Level) or await request.publisher.tell(table, who, lambda say: Screen(say("lobby.removed"))):
        return
    # The removed person could not be told in private, so tell them in the channel.
    await request.reply.public(
        Screen(words(table.place.language)("lobby.removed_publicly", mention=f"<@{who}>"), pings=who)
    )


@buttons.change_seat.route
async def change_seat(request: Request, game_id: int) -> None:
    await update_lobby(request, await request.act(game_id, lobby.change_seat, request.picked_number()))


def _house_rules(request: Request, table: Table, notice: str | None = None) -> Screen:
    action = buttons.option.id(table.id, "")
    return editor("lobby.editor", table.options, action, notice, request.say, seats=len(table.seats))


@buttons.house_rules.route
async def open_options(request: Request, game_id: int) -> None:
    await request.reply.private(_house_rules(request, await request.act(game_id, lobby.set_options, {})))


@buttons.option.route
async def set_option(request: Request, game_id: int, name: str) -> None:
    changes = {name: read_choice(name, request.choice)}
    before = await request.services.tables.get(game_id, request.caller)
    table = await request.act(game_id, lobby.set_options, changes)
    await request.reply.replace(
        _house_rules(request, table, side_effects(before.options, table.options, changes, request.say))
    )
