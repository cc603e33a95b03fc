"""Lobbies, and their house rules."""

from collections.abc import Mapping

import discord

from bot.cpu.levels import Level
from bot.cpu.pool import require_expert
from bot.errors import Refused
from bot.game.rules import Value
from bot.tables import lobby
from bot.tables.table import Table
from cogs import buttons
from cogs.actions import inviting
from cogs.actions.showing import show_hand, update_lobby
from cogs.delivery.failures import CallFailed, Failure
from cogs.desk import Ask
from cogs.screens.lobby import moved_to_thread
from cogs.screens.names import plain
from cogs.screens.options import editor, game_name, read_choice, side_effects
from cogs.screens.parts import Screen
from cogs.wording import words


async def host(
    ask: Ask,
    changes: Mapping[str, Value],
    thread: bool | None = None,
    invitee: inviting.Invitee | None = None,
    invite_only: bool = False,
) -> None:
    inviting.require_audience(ask)
    guests = [inviting.guest_of(ask, invitee)] if invitee else []
    wanted = (await ask.services.servers.policy(ask.caller.guild_id)).thread if thread is None else thread
    threaded = wanted and ask.place.can_open_thread
    table = await ask.services.new_games.host(
        ask.caller, changes, threaded=threaded, guests=guests, invite_only=invite_only
    )
    await inviting.announce(
        ask, table, [invitee.id] if isinstance(invitee, discord.Role) and invitee.mentionable else []
    )
    if wanted and not threaded and ask.caller.parent_id is None:
        could = isinstance(ask.interaction.channel, discord.TextChannel) and not ask.place.tokens_only
        await ask.reply.private(ask.say("thread.forbidden" if could else "thread.impossible"))


@buttons.join.route
async def join(ask: Ask, game_id: int) -> None:
    await update_lobby(ask, await inviting.sit_down(ask, game_id))


@buttons.stand.route
async def stand_up(ask: Ask, game_id: int) -> None:
    """The lobby's own Leave, which must not give up a game that was dealt a moment before."""
    await update_lobby(ask, await ask.act(game_id, lobby.leave))


@buttons.deal.route
async def deal(ask: Ask, game_id: int) -> None:
    table = await ask.act(game_id, lobby.deal)
    if not table.threaded or ask.interaction.message is None:
        await update_lobby(ask, table)
        return
    public = words(table.language)
    name = public("thread.name", game=game_name(table.options, public), host=plain(ask.caller.name, public))
    try:
        thread_id = await ask.open_thread(ask.interaction.message.id, name)
    except CallFailed as failed:
        await update_lobby(ask, await ask.act(game_id, lobby.move_to_thread, None))
        why = {Failure.THREAD_LIMIT: "thread.limit", Failure.FORBIDDEN: "thread.forbidden"}
        await ask.reply.private(ask.say(why.get(failed.kind, "thread.failed")))
    else:
        table = await ask.act(game_id, lobby.move_to_thread, thread_id)
        await ask.reply.update(moved_to_thread(table, public))
        await show_hand(ask, table, fresh=True)


@buttons.add_cpu.route
async def add_cpu(ask: Ask, game_id: int) -> None:
    level = _level(ask.choice)
    if level is Level.EXPERT:
        require_expert()
    await update_lobby(ask, await ask.act(game_id, lobby.add_cpu, level))


@buttons.remove.route
async def remove(ask: Ask, game_id: int) -> None:
    who = int(ask.choice) if ask.choice.isdecimal() else _level(ask.choice)
    table = await ask.act(game_id, lobby.remove, who)
    await update_lobby(ask, table)
    if isinstance(who, Level) or await ask.desk.publisher.tell(table, who, lambda say: Screen(say("lobby.removed"))):
        return
    # Nothing can reach them in private any more.
    await ask.reply.public(Screen(words(table.language)("lobby.removed_publicly", mention=f"<@{who}>"), pings=who))


@buttons.change_seat.route
async def change_seat(ask: Ask, game_id: int) -> None:
    if not ask.choice.isdecimal():
        raise Refused("bad_option")
    await update_lobby(ask, await ask.act(game_id, lobby.change_seat, int(ask.choice)))


def _level(choice: str) -> Level:
    if choice not in list(Level):
        raise Refused("bad_option")
    return Level(choice)


def _house_rules(ask: Ask, table: Table, notice: str | None = None) -> Screen:
    return editor(
        ask.say("lobby.editor"),
        table.options,
        len(table.seats),
        buttons.option.name,
        table.id,
        notice=notice,
        say=ask.say,
    )


@buttons.house_rules.route
async def open_options(ask: Ask, game_id: int) -> None:
    await ask.reply.private(_house_rules(ask, await ask.act(game_id, lobby.set_options, {})))


@buttons.option.route
async def set_option(ask: Ask, game_id: int, name: str) -> None:
    changes, before = {name: read_choice(name, ask.choice)}, await ask.services.tables.get(game_id, ask.caller)
    table = await ask.act(game_id, lobby.set_options, changes)
    await ask.reply.replace(_house_rules(ask, table, side_effects(before.options, table.options, changes, ask.say)))
