"""Challenges, and invitations to a table."""

from collections.abc import Mapping, Sequence
from typing import Any

import discord

from bot.errors import AlreadyOpen, Refused
from bot.game.rules import Value
from bot.tables import latecomers, leaving, lobby
from bot.tables.stages import Guest
from bot.tables.table import DIRECT_MESSAGES, Table
from cogs import buttons
from cogs.actions.answers import bring_back, post_board, update_lobby
from cogs.requests.request import Request
from cogs.screens.common.names import bold
from cogs.screens.common.parts import MOST_OPTIONS, layout
from cogs.screens.tables import invitations
from cogs.screens.tables.lobby import queued, set_up
from cogs.wording import words

Invitee = discord.User | discord.Member | discord.Role


def require_audience(request: Request) -> None:
    """Raise Refused unless other people could see a lobby or a challenge posted here."""
    if request.caller.guild_id == DIRECT_MESSAGES:
        raise Refused("needs_people")
    if request.access.private_only:
        raise Refused("answers_are_private")
    request.require_permissions()
    if not request.access.can_embed:
        raise Refused("no_embeds")


def guest_of(request: Request, invitee: Invitee | Guest) -> Guest:
    if isinstance(invitee, Guest):
        return invitee
    if isinstance(invitee, discord.Role):
        if invitee.id == request.caller.guild_id:
            raise Refused("invite_everyone")
        return Guest(invitee.id, f"@{invitee.name}", role=True)
    if invitee.bot or invitee.id == request.caller.id:
        raise Refused("invite_bot" if invitee.bot else "invite_self")
    return Guest(invitee.id, invitee.display_name)


async def challenge(
    request: Request, rival: discord.User | discord.Member | Guest | None, changes: Mapping[str, Value]
) -> None:
    require_audience(request)
    guest, new_games = guest_of(request, rival) if rival else None, request.services.new_games
    try:
        if open_id := await new_games.open_challenge(request.caller, guest):
            raise AlreadyOpen(open_id)
        if guest:
            await request.services.invitations.require_challengeable(request.caller.id, guest.user_id)
        await announce(request, await new_games.challenge(request.caller, guest, changes))
    except AlreadyOpen as existing:
        table = await request.services.tables.get(existing.game_id)
        await request.reply.private(invitations.crossed(table, request.say, own=table.host_id == request.caller.id))


async def announce(request: Request, table: Table, roles: Sequence[int] = ()) -> None:
    """Post a new lobby or challenge, and ping those who are invited: people who allow it, and these `roles`."""
    # A latecomer who has been seated asked for it, and must be told whatever the limits on invitations.
    seated = [guest for guest in table.guests if table.find(guest.user_id) is not None]
    pinged = [*await _to_ping(request, [guest for guest in table.guests if guest not in seated], roles), *seated]
    if not pinged:
        await request.publisher.ping_nobody(table)
    await post_board(request, table)
    if table.occasion.seating == "lobby":  # a challenge's own message already pings the rival
        await _summon(request, table, pinged, _not_pinged(request, table.guests, pinged))


async def _summon(request: Request, table: Table, pinged: Sequence[Guest], notice: str | None) -> None:
    """Ping these guests in the channel, and give the caller any `notice` in private."""
    if pinged:
        await request.reply.public(invitations.summons(table, request.caller.name, pinged, words(table.place.language)))
    if notice:
        await request.reply.private(notice)


def _not_pinged(request: Request, guests: Sequence[Guest], pinged: Sequence[Guest]) -> str | None:
    quiet = [bold(guest.name, request.say) for guest in guests if guest not in pinged]
    return request.say("lobby.not_pinged", names=request.say.listed(quiet)) if quiet else None


async def _to_ping(request: Request, guests: Sequence[Guest], roles: Sequence[int]) -> list[Guest]:
    wanted = [guest for guest in guests if not guest.role or guest.user_id in roles]
    welcome = await request.services.invitations.send(request.caller.id, [guest.user_id for guest in wanted])
    return [guest for guest in wanted if guest.user_id in welcome]


async def sit_down(request: Request, game_id: int) -> Table:
    table = await request.act(game_id, latecomers.join, request.services.now())
    others = [seat.user_id for seat in table.seats if seat.user_id not in (None, request.caller.id)]
    await request.services.invitations.taken_up(filter(None, others), request.caller.id)
    return table


async def sit_from_afar(request: Request, game_id: int) -> None:
    """Join a table by a button that is not on its lobby."""
    table = await request.services.tables.get(game_id, request.caller)
    others = await request.services.tables.games_in(request.caller.channel_id, MOST_OPTIONS) if table.ending else []
    if instead := [one for one in others if latecomers.has_room(one) and not one.invite_only]:
        await request.reply.private(layout(request.say("lobby.another"), [buttons.sit(request.say, instead[-1].id)]))
    elif table.find(request.caller.id) is None:
        await confirm_seat(request, await sit_down(request, game_id))
    else:
        await bring_back(request, await request.act(game_id, leaving.return_if_away))


async def confirm_seat(request: Request, table: Table) -> None:
    """Tell someone in private that they have a seat or are in the queue, and keep the token to send their hand."""
    say = request.say
    await request.reply.private(say("lobby.joined") if table.in_lobby else queued(table, request.caller.id, say))
    request.publisher.hand_sent(table, request.caller.id, request.reply.handle())


async def show_set_up(request: Request, table: Table) -> None:
    """Answer a change to a lobby, on the private page or on the lobby itself, whichever was clicked."""
    if request.clicked_in_private and table.in_lobby:
        await request.reply.replace(set_up(table, request.caller.id, request.say))
        request.publisher.hand_sent(table, request.caller.id, request.reply.handle())
    else:
        await update_lobby(request, table)


@buttons.decline.route
async def decline(request: Request, game_id: int) -> None:
    table = await request.act(game_id, lobby.decline)
    if table.host_id and table.host_id != request.caller.id:
        await request.services.invitations.declined(table.host_id, request.caller.id)
    if request.clicked_in_private:
        await request.reply.replace(layout(request.say("challenge.withdrawn")))
    else:
        await update_lobby(request, table)


@buttons.same_as_last.route
async def same_as_last(request: Request, game_id: int) -> None:
    tables = request.services.tables
    before = await tables.get(game_id, request.caller)
    table = await request.act(game_id, lobby.same_as, await tables.get(before.lobby.previous or 0))
    absent = [guest for guest in table.guests if not before.guest(guest.user_id) and table.find(guest.user_id) is None]
    pinged = await _to_ping(request, absent, [])
    await show_set_up(request, table)
    await _summon(request, table, pinged, _not_pinged(request, absent, pinged))


@buttons.guests.route
async def open_guests(request: Request, game_id: int) -> None:
    await request.reply.private(invitations.guests_editor(await request.act(game_id, lobby.invite, []), request.say))


@buttons.invite_only.route
async def invite_only(request: Request, game_id: int, only: bool) -> None:
    table = await request.act(game_id, lobby.set_invite_only, only)
    await request.reply.replace(invitations.guests_editor(table, request.say))


@buttons.invite.route
async def invite(request: Request, game_id: int) -> None:
    picked, roles = _picked(request)
    table = await request.act(game_id, lobby.invite, picked)
    absent = [guest for guest in picked if table.find(guest.user_id) is None]
    pinged = await _to_ping(request, absent, roles)
    await request.reply.replace(invitations.guests_editor(table, request.say, _not_pinged(request, absent, pinged)))
    await _summon(request, table, pinged, None)


def _resolved(request: Request, kind: str) -> dict[str, Any]:
    resolved = dict(request.interaction.data or {}).get("resolved")
    return dict(resolved.get(kind, {})) if isinstance(resolved, dict) else {}


def picked_people(request: Request) -> dict[int, str]:
    """The people picked from a menu, except bots, as user id to display name."""
    members = _resolved(request, "members")
    return {
        int(key): members.get(key, {}).get("nick") or user.get("global_name") or user["username"]
        for key, user in _resolved(request, "users").items()
        if not user.get("bot")
    }


def _picked(request: Request) -> tuple[list[Guest], list[int]]:
    """The people and roles picked from a menu, except the host, and the ids of the roles that may be pinged."""
    roles = _resolved(request, "roles")
    guests = [Guest(user_id, name) for user_id, name in picked_people(request).items() if user_id != request.caller.id]
    guests += [
        Guest(int(key), f"@{role['name']}", role=True)
        for key, role in roles.items()
        if int(key) != request.caller.guild_id
    ]
    if not guests:
        raise Refused("invite_nobody")
    return guests, [int(key) for key, role in roles.items() if role.get("mentionable")]
