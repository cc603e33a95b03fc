"""A server's defaults and policy, and a person's preferences."""

import asyncio
from collections.abc import Mapping

import discord

from bot.community import policy
from bot.community.servers import require_manager
from bot.cpu.pool import require_expert
from bot.errors import Refused
from bot.game.rules import Value
from bot.tables import preferences
from bot.tables.preferences import ANY
from bot.tournaments.zones import read_zone
from cogs import buttons
from cogs.delivery import champions
from cogs.requests.request import Request, explain
from cogs.screens.common.parts import Screen, layout
from cogs.screens.community.settings import languages, policy_editor, preferences_editor
from cogs.screens.community.welcome import hello
from cogs.screens.tables.house_rules import editor, side_effects
from cogs.wording import language_names, words


async def settings(
    request: Request,
    changes: Mapping[str, Value],
    timezone: str | None = None,
    role: discord.Role | None = None,
    at: str = buttons.FRONT,
) -> None:
    # Everything is checked before anything is saved.
    require_manager(request.caller)
    zone = timezone and await asyncio.to_thread(read_zone, timezone, request.say.code, request.services.now())
    if role and not await _accept_role(request, role.id):
        return
    switches = {name: value for name, value in changes.items() if name in policy.SWITCHES}
    rules = {name: value for name, value in changes.items() if name not in (*switches, "language")}
    before = await request.services.setups.defaults(request.caller.guild_id)
    defaults = await request.services.servers.set_defaults(request.caller, rules)
    if language := changes.get("language"):
        await request.services.servers.set_language(request.caller, None if language == ANY else str(language))
    if zone and zone != (await request.services.servers.stored(request.caller.guild_id)).timezone:
        await request.services.servers.set(request.caller, timezone=zone)
        await request.services.schedules.zone_changed(request.caller.guild_id, zone)
    if role:
        await request.services.servers.set(request.caller, champion_role_id=role.id)
    if switches or language or zone or role:
        await request.services.servers.set_policy(request.caller, switches)
        if not rules:
            await request.reply.replace(await _policy_screen(request))
            return
    notice = side_effects(before, defaults, rules, request.say)
    action, more = buttons.default.id(""), buttons.where(request.say)
    await request.reply.replace(editor("settings.title", defaults, action, at, notice, request.say, more=more))


@buttons.default.route
async def set_default(request: Request, name: str) -> None:
    await settings(request, request.rule_change(name), at=name)


@buttons.where.route
async def open_policy(request: Request) -> None:
    require_manager(request.caller)
    await request.reply.private(await _policy_screen(request))


@buttons.switch.route
async def set_switch(request: Request, name: str) -> None:
    await settings(request, {name: request.pick((False, True))})


@buttons.server_language.route
async def set_language(request: Request) -> None:
    await settings(request, {"language": request.pick(languages())})


@buttons.greeting_language.route
async def set_language_from_greeting(request: Request) -> None:
    language = request.pick(language_names())
    await request.services.servers.set_language(request.caller, language)
    await request.reply.update(hello(words(language)))


async def _policy_screen(request: Request, role: discord.Role | None = None) -> Screen:
    """`role` is the champion's, if it is too new to be in the cache."""
    servers, guild_id = request.services.servers, request.caller.guild_id
    server = await servers.stored(guild_id)
    if role is None and (guild := request.context.bot.get_guild(guild_id)):
        role = guild.get_role(server.champion_role_id or 0)
    obstacle = champions.obstacle(role, server.made_role_id) if role else None
    paused = {one.place.channel_id for one in await request.services.schedules.in_server(guild_id) if one.paused}
    role_id = role.id if role else None
    return policy_editor(await servers.policy(guild_id), server, role_id, obstacle, paused, request.say)


def _manager(request: Request) -> discord.Member:
    manager = request.interaction.user
    if request.context.bot.get_guild(request.caller.guild_id) is None or not isinstance(manager, discord.Member):
        raise Refused("tournament_needs_bot")
    return manager


async def _accept_role(request: Request, role_id: int) -> bool:
    """Whether a role may be the champion's. If not, say why, and offer to make one."""
    manager = _manager(request)
    if (role := manager.guild.get_role(role_id)) is None:
        raise Refused("bad_option")
    try:
        champions.require_fit(role, manager, (await request.services.servers.stored(manager.guild.id)).made_role_id)
    except Refused as refusal:
        offer = [buttons.make_role(request.say)] if manager.guild_permissions.manage_roles else []
        await request.reply.private(layout(explain(refusal, request.say), offer))
        return False
    return True


@buttons.champion_role.route
async def set_champion_role(request: Request) -> None:
    require_manager(request.caller)
    role_id = next(iter(_picked_ids(request)), None)
    if role_id is None or await _accept_role(request, role_id):
        await request.services.servers.set(request.caller, champion_role_id=role_id)
        await request.reply.replace(await _policy_screen(request))


@buttons.make_role.route
async def make_role(request: Request) -> None:
    servers, name = request.services.servers, (await request.public_words())("champion.role_name")
    role = await champions.make_role(servers, request.context.calls, request.caller, _manager(request), name)
    await request.reply.replace(await _policy_screen(request, role))


def _picked_ids(request: Request) -> tuple[int, ...]:
    picked = dict(request.interaction.data or {}).get("values") or []
    if not isinstance(picked, list) or not all(str(one).isdecimal() for one in picked):
        raise Refused("bad_option")
    return tuple(sorted(map(int, picked[: policy.MOST_CHANNELS])))


@buttons.channels.route
async def set_channels(request: Request) -> None:
    await request.services.servers.set_policy(request.caller, {"channels": _picked_ids(request)})
    await request.services.schedules.channels_changed(request.caller.guild_id)
    await request.reply.replace(await _policy_screen(request))


@buttons.daily_channel.route
async def set_daily_channel(request: Request) -> None:
    await _post_daily_in(request, next(iter(_picked_ids(request)), None))
    await request.reply.replace(await _policy_screen(request))


@buttons.daily_here.route
async def post_daily_here(request: Request) -> None:
    await _post_daily_in(request, request.caller.channel_id)
    told = request.say("policy.daily", channel=f"<#{request.caller.channel_id}>")
    await request.reply.private(layout(told, [buttons.where(request.say)]))


async def _post_daily_in(request: Request, channel_id: int | None) -> None:
    require_manager(request.caller)
    if channel_id:
        require_expert()
        channel = request.context.bot.get_channel(channel_id)
        if not isinstance(channel, discord.TextChannel) or channel.guild.id != request.caller.guild_id:
            raise Refused("cannot_post_there")
        if not ((granted := channel.permissions_for(channel.guild.me)).send_messages and granted.embed_links):
            raise Refused("cannot_post_there")
    await request.services.servers.set_daily_channel(request.caller.guild_id, channel_id)


async def show_preferences(request: Request, changes: Mapping[str, Value], at: str = buttons.FRONT) -> None:
    profiles = request.services.profiles
    chosen = await (
        profiles.set_preferences(request.caller.id, changes) if changes else profiles.preferences(request.caller.id)
    )
    request.reads(chosen.language)
    await request.reply.replace(preferences_editor(chosen, next(iter(changes), at), request.say))


@buttons.prefer.route
async def prefer(request: Request, name: str) -> None:
    if name in buttons.PREFERENCE_PAGES:
        await show_preferences(request, {}, name)
    else:
        await show_preferences(
            request, {name: request.pick(languages() if name == "language" else preferences.CHOICES[name])}
        )
