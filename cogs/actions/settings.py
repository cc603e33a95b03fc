"""A server's defaults and policy, and a person's preferences."""

from collections.abc import Mapping
from typing import Final

import discord

from bot.community import policy
from bot.cpu.pool import require_expert
from bot.errors import Refused
from bot.game.rules import Value
from bot.tables import preferences
from bot.tables.preferences import ANY
from cogs import buttons
from cogs.desk import Ask
from cogs.screens.choices import languages, policy_editor, preferences_editor
from cogs.screens.options import editor, key, read_choice, side_effects
from cogs.screens.parts import Screen

#: The table size for which a server's defaults estimate a match's length.
_TYPICAL_SEATS: Final = 4


async def settings(ask: Ask, changes: Mapping[str, Value]) -> None:
    switches = {name: value for name, value in changes.items() if name in policy.SWITCHES}
    rules = {name: value for name, value in changes.items() if name not in (*switches, "language")}
    before = await ask.services.servers.defaults(ask.caller.guild_id)
    defaults = await ask.services.servers.set_defaults(ask.caller, rules)
    if language := changes.get("language"):
        await ask.services.servers.set_language(ask.caller, None if language == ANY else str(language))
    if switches or language:
        chosen = await ask.services.servers.set_policy(ask.caller, switches)
        if not rules:
            await ask.reply.replace(await _where(ask, chosen))
            return
    notice = side_effects(before, defaults, rules, ask.say)
    screen = editor(
        ask.say("settings.title"),
        defaults,
        _TYPICAL_SEATS,
        buttons.default.name,
        notice=notice,
        more=buttons.where(ask.say),
        say=ask.say,
    )
    await ask.reply.replace(screen)


@buttons.default.route
async def set_default(ask: Ask, name: str) -> None:
    await settings(ask, {name: read_choice(name, ask.choice)})


@buttons.where.route
async def open_policy(ask: Ask) -> None:
    await ask.reply.private(await _where(ask, await ask.services.servers.set_policy(ask.caller, {})))


@buttons.switch.route
async def set_switch(ask: Ask, name: str) -> None:
    await settings(ask, {name: _picked(ask, (False, True))})


@buttons.server_language.route
async def set_language(ask: Ask) -> None:
    await settings(ask, {"language": _picked(ask, languages())})


async def _where(ask: Ask, chosen: policy.Policy) -> Screen:
    servers, guild_id = ask.services.servers, ask.caller.guild_id
    return policy_editor(chosen, await servers.daily_channel(guild_id), await servers.language(guild_id), ask.say)


def _channels(ask: Ask) -> tuple[int, ...]:
    picked = dict(ask.interaction.data or {}).get("values") or []
    if not isinstance(picked, list) or not all(str(one).isdecimal() for one in picked):
        raise Refused("bad_option")
    return tuple(sorted(map(int, picked[: policy.MOST_CHANNELS])))


@buttons.channels.route
async def set_channels(ask: Ask) -> None:
    chosen = await ask.services.servers.set_policy(ask.caller, {"channels": _channels(ask)})
    await ask.reply.replace(await _where(ask, chosen))


@buttons.daily_channel.route
async def set_daily_channel(ask: Ask) -> None:
    chosen, channel_id = await ask.services.servers.set_policy(ask.caller, {}), next(iter(_channels(ask)), None)
    if channel_id:
        require_expert()
        channel = ask.desk.bot.get_channel(channel_id)
        granted = (
            channel.permissions_for(channel.guild.me)
            if isinstance(channel, discord.TextChannel) and channel.guild.id == ask.caller.guild_id
            else None
        )
        if not (granted and granted.send_messages and granted.embed_links):
            raise Refused("cannot_post_there")
    await ask.services.servers.set_daily_channel(ask.caller.guild_id, channel_id)
    await ask.reply.replace(await _where(ask, chosen))
    ask.desk.bot.dispatch("daily_channel_chosen")


async def show_preferences(ask: Ask, changes: Mapping[str, Value]) -> None:
    profiles = ask.services.profiles
    chosen = await (
        profiles.set_preferences(ask.caller.id, changes) if changes else profiles.preferences(ask.caller.id)
    )
    ask.reads(chosen.language)
    await ask.reply.replace(preferences_editor(chosen, ask.say))


@buttons.prefer.route
async def prefer(ask: Ask, name: str) -> None:
    await show_preferences(ask, {name: _picked(ask, languages() if name == "language" else preferences.CHOICES[name])})


def _picked(ask: Ask, values: tuple[Value, ...]) -> Value:
    for value in values:
        if key(value) == ask.choice:
            return value
    raise Refused("bad_option")
