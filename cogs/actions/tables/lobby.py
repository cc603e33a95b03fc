"""Lobbies, and their house rules."""

from collections.abc import Mapping

import discord

from bot.cpu.levels import Level
from bot.cpu.pool import require_expert
from bot.game.rules import Value
from bot.tables import lobby
from cogs import buttons
from cogs.actions.answers import show_hand, update_lobby
from cogs.actions.tables import invitations
from cogs.delivery.failures import CallFailed, Failure
from cogs.requests.request import Request
from cogs.screens.common.names import plain, seat_name
from cogs.screens.common.parts import Screen
from cogs.screens.tables.house_rules import editor, side_effects
from cogs.screens.tables.lobby import moved_to_thread, set_up
from cogs.screens.tables.options import game_name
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
    table = await invitations.sit_down(request, game_id)
    seated = table.find(request.caller.id) is not None
    await (update_lobby(request, table) if seated else invitations.confirm_seat(request, table))


buttons.sit.route(invitations.sit_from_afar)


@buttons.set_up.route
async def open_set_up(request: Request, game_id: int) -> None:
    table = await request.act(game_id, lobby.look_at_set_up)
    await request.reply.replace(set_up(table, request.caller.id, request.say))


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
    host_name = plain(seat_name(table, table.find(table.host_id or 0) or 0, public), public)
    name = public("thread.name", game=game_name(table.options, public), host=host_name)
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
    await invitations.show_set_up(request, await request.act(game_id, lobby.add_cpu, level))


@buttons.remove.route
async def remove(request: Request, game_id: int) -> None:
    who = int(request.choice) if request.choice.isdecimal() else request.pick(Level)
    table = await request.act(game_id, lobby.remove, who)
    await invitations.show_set_up(request, table)
    if isinstance(who, Level) or await request.publisher.tell(table, who, lambda say: Screen(say("lobby.removed"))):
        return
    # The removed person could not be told in private, so tell them in the channel.
    await request.reply.public(
        Screen(words(table.place.language)("lobby.removed_publicly", mention=f"<@{who}>"), pings=who)
    )


@buttons.change_seat.route
async def change_seat(request: Request, game_id: int) -> None:
    await invitations.show_set_up(request, await request.act(game_id, lobby.change_seat, request.picked_number()))


@buttons.option.route
async def set_option(request: Request, game_id: int, name: str) -> None:
    changes, say = request.rule_change(name), request.say
    before = await request.services.tables.get(game_id, request.caller)
    table = await request.act(game_id, lobby.set_options, changes)
    notice, action = side_effects(before.options, table.options, changes, say), buttons.option.id(game_id, "")
    back = buttons.set_up.but("previous")(say, game_id)
    await request.reply.replace(
        editor("lobby.editor", table.options, action, name, notice, say, seats=len(table.seats), more=back)
    )


@buttons.house_rules.route
async def open_options(request: Request, game_id: int) -> None:
    await set_option(request, game_id, buttons.FRONT)
