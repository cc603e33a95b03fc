"""Challenges, and invitations to a table."""

from collections.abc import Mapping, Sequence
from typing import Any

import discord

from bot.errors import AlreadyOpen, Refused
from bot.game.rules import Value
from bot.tables import lobby
from bot.tables.table import DIRECT_MESSAGES, Guest, Table
from cogs import buttons
from cogs.actions.showing import post_board, update_lobby
from cogs.desk import Ask
from cogs.screens import invitations
from cogs.screens.names import bold
from cogs.wording import words

Invitee = discord.User | discord.Member | discord.Role


def require_audience(ask: Ask) -> None:
    """Other people must be able to see a lobby or a challenge."""
    if ask.caller.guild_id == DIRECT_MESSAGES:
        raise Refused("needs_people")
    if ask.place.private_only:
        raise Refused("answers_are_private")
    ask.require_permissions()
    if not ask.place.can_embed:
        raise Refused("no_embeds")


def guest_of(ask: Ask, invitee: Invitee) -> Guest:
    if isinstance(invitee, discord.Role):
        if invitee.id == ask.caller.guild_id:
            raise Refused("invite_everyone")
        return Guest(invitee.id, f"@{invitee.name}", role=True)
    if invitee.bot or invitee.id == ask.caller.id:
        raise Refused("invite_bot" if invitee.bot else "invite_self")
    return Guest(invitee.id, invitee.display_name)


async def challenge(ask: Ask, rival: discord.User | discord.Member | None, changes: Mapping[str, Value]) -> None:
    require_audience(ask)
    guest, new_games = guest_of(ask, rival) if rival else None, ask.services.new_games
    try:
        if open_id := await new_games.open_challenge(ask.caller, guest):
            raise AlreadyOpen(open_id)
        if guest:
            await ask.services.invitations.require_welcome(ask.caller.id, guest.user_id)
        await announce(ask, await new_games.challenge(ask.caller, guest, changes))
    except AlreadyOpen as existing:
        table = await ask.services.tables.get(existing.game_id)
        await ask.reply.private(invitations.crossed(table, ask.say, own=table.host_id == ask.caller.id))


async def announce(ask: Ask, table: Table, roles: Sequence[int] = ()) -> None:
    """Post a new lobby or challenge, and ping those who are invited: people who allow it, and these `roles`."""
    pinged = await _to_ping(ask, table.guests, roles)
    await post_board(ask, table)
    if pinged and table.mode.seating == "lobby":  # a challenge is its own ping
        await ask.reply.public(invitations.summons(table, ask.caller.name, pinged, words(table.language)))
    if table.mode.seating == "lobby" and (quiet := _not_pinged(ask, table.guests, pinged)):
        await ask.reply.private(quiet)


def _not_pinged(ask: Ask, guests: Sequence[Guest], pinged: Sequence[Guest]) -> str | None:
    quiet = [bold(guest.name, ask.say) for guest in guests if guest not in pinged]
    return ask.say("lobby.not_pinged", names=ask.say.listed(quiet)) if quiet else None


async def _to_ping(ask: Ask, guests: Sequence[Guest], roles: Sequence[int]) -> list[Guest]:
    wanted = [guest for guest in guests if not guest.role or guest.user_id in roles]
    welcome = await ask.services.invitations.send(ask.caller.id, [guest.user_id for guest in wanted])
    return [guest for guest in wanted if guest.user_id in welcome]


async def sit_down(ask: Ask, game_id: int) -> Table:
    table = await ask.act(game_id, lobby.join)
    others = [seat.user_id for seat in table.seats if seat.user_id not in (None, ask.caller.id)]
    await ask.services.invitations.taken_up(filter(None, others), ask.caller.id)
    return table


@buttons.decline.route
async def decline(ask: Ask, game_id: int) -> None:
    table = await ask.act(game_id, lobby.decline)
    if table.host_id and table.host_id != ask.caller.id:
        await ask.services.invitations.declined(table.host_id, ask.caller.id)
    source = ask.interaction.message
    await (
        ask.reply.replace(invitations.withdrawn(ask.say))
        if source and source.flags.ephemeral
        else update_lobby(ask, table)
    )


@buttons.guests.route
async def open_guests(ask: Ask, game_id: int) -> None:
    await ask.reply.private(invitations.guests_editor(await ask.act(game_id, lobby.invite, []), ask.say))


@buttons.invite_only.route
async def invite_only(ask: Ask, game_id: int, only: bool) -> None:
    await ask.reply.replace(invitations.guests_editor(await ask.act(game_id, lobby.set_invite_only, only), ask.say))


@buttons.invite.route
async def invite(ask: Ask, game_id: int) -> None:
    picked, roles = _picked(ask)
    table = await ask.act(game_id, lobby.invite, picked)
    absent = [guest for guest in picked if table.find(guest.user_id) is None]
    pinged = await _to_ping(ask, absent, roles)
    await ask.reply.replace(invitations.guests_editor(table, ask.say, _not_pinged(ask, absent, pinged)))
    if pinged:
        await ask.reply.public(invitations.summons(table, ask.caller.name, pinged, words(table.language)))


def _resolved(ask: Ask, kind: str) -> dict[str, Any]:
    resolved = dict(ask.interaction.data or {}).get("resolved")
    return dict(resolved.get(kind, {})) if isinstance(resolved, dict) else {}


def picked_people(ask: Ask) -> dict[int, str]:
    """The people picked from a menu, less bots, each with their name here."""
    members = _resolved(ask, "members")
    return {
        int(key): members.get(key, {}).get("nick") or user.get("global_name") or user["username"]
        for key, user in _resolved(ask, "users").items()
        if not user.get("bot")
    }


def _picked(ask: Ask) -> tuple[list[Guest], list[int]]:
    """The people and roles picked from a menu, less the host; and which of the roles may be pinged."""
    roles = _resolved(ask, "roles")
    guests = [Guest(user_id, name) for user_id, name in picked_people(ask).items() if user_id != ask.caller.id]
    guests += [
        Guest(int(key), f"@{role['name']}", role=True) for key, role in roles.items() if int(key) != ask.caller.guild_id
    ]
    if not guests:
        raise Refused("invite_nobody")
    return guests, [int(key) for key, role in roles.items() if role.get("mentionable")]
