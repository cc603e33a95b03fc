"""The editors of a person's preferences and of a server's policy: its language, and where games are played."""

from typing import Any, Final

import discord
from discord import ChannelType, ui

from bot.community import policy
from bot.community.policy import Policy
from bot.community.servers import Server
from bot.game.games import GAMES
from bot.game.rules import Value
from bot.tables import preferences
from bot.tables.preferences import ANY, Preferences
from cogs import buttons
from cogs.screens.common.parts import Control, Screen, layout, paragraphs
from cogs.screens.menus import Choice, menu_row, page_buttons
from cogs.screens.tables.options import key
from cogs.wording import Words, language_names

_PAGES: Final = {
    buttons.FRONT: ("language", "game", "level"),
    "of_hand": ("hand", "rows", "deck"),
    "of_moves": ("auto_pass", "auto_play"),
    "of_others": ("pings", "challenges", "private"),
}


def languages() -> tuple[Value, ...]:
    return (ANY, *language_names())


def preferences_editor(chosen: Preferences, at: str, say: Words) -> Screen:
    """The page that `at` names, or that has that preference."""
    offered, values = {**preferences.CHOICES, "language": languages()}, {"language": chosen.language, **chosen.values()}
    page = next(page for page, names in _PAGES.items() if at == page or at in names)
    rows = [
        _menu(f"preference.{name}", offered[name], values[name], buttons.prefer.id(name), chosen, say)
        for name in _PAGES[page]
    ]
    onward = page_buttons(buttons.prefer.id(""), page, _PAGES, say)
    return layout(say("preference.title"), *rows, onward, [buttons.home(say)] * (page == buttons.FRONT))


def policy_editor(
    chosen: Policy, server: Server, role_id: int | None, obstacle: str | None, paused: set[int], say: Words
) -> Screen:
    """`role_id` is the champion's role, if it exists. `obstacle` is the key of a reason why the bot cannot give it.

    `paused` has the channels of the series that these settings keep out.
    """
    language, daily_channel = server.language, server.daily_channel_id
    rows = [
        _menu(f"policy.{name}", (False, True), getattr(chosen, name), buttons.switch.id(name), chosen, say)
        for name in policy.SWITCHES
    ]
    rows.insert(0, _menu("policy.language", languages(), language or ANY, buttons.server_language.id(), language, say))
    text_kinds = [ChannelType.text, ChannelType.news]
    channels = ui.ChannelSelect[Any](
        **_picker(buttons.channels.id(), say("policy.any_channel"), *chosen.channels),
        channel_types=[*text_kinds, ChannelType.forum, ChannelType.voice],
        max_values=policy.MOST_CHANNELS,
    )
    daily = ui.ChannelSelect[Any](
        **_picker(buttons.daily_channel.id(), say("policy.no_daily"), daily_channel), channel_types=text_kinds
    )
    role = ui.RoleSelect[Any](**_picker(buttons.champion_role.id(), say("champion.none"), role_id))
    named = chosen.mentions()
    lines = [
        say("policy.title"),
        say("policy.only" if named else "policy.anywhere", channels=named),
        say("policy.daily" if daily_channel else "policy.offer_daily", channel=f"<#{daily_channel}>"),
        say("policy.timezone", zone=f"`{server.timezone or 'UTC'}`"),
        say("champion.passes", role=f"<@&{role_id}>") if role_id else None,
        f"> ⚠️ {say(obstacle)}" if obstacle else None,
        *(f"> ⚠️ {say('series.paused', channel=f'<#{channel}>')}" for channel in sorted(paused)),
    ]
    unfit = role_id is None or obstacle in ("champion.has_power", "champion.unchecked")
    return layout(paragraphs(lines), *rows, [role], [buttons.make_role(say)] if unfit else [], [channels], [daily])


def _picker(custom_id: str, placeholder: str, *picked: int | None) -> dict[str, Any]:
    """The arguments of a menu of channels or roles, which shows those that are `picked`, and can be emptied."""
    shown = [discord.Object(one) for one in picked if one]
    return {"custom_id": custom_id, "placeholder": placeholder, "min_values": 0, "default_values": shown}


def _menu(
    section: str, values: tuple[Value, ...], chosen: Value, custom_id: str, state: object, say: Words
) -> list[Control]:
    title = say(f"{section}.name")
    worded = {key(value): _worded(section, value, say) for value in values}
    choices = [Choice(value, say.setting(title, label), note) for value, (label, note) in worded.items()]
    return menu_row(title, choices, custom_id, state, chosen=key(chosen))


def _worded(section: str, value: Value, say: Words) -> tuple[str, str | None]:
    if value in language_names():
        return language_names()[str(value)], None
    if value in GAMES:
        return say(f"game.{value}.name"), say(f"game.{value}.note")
    return say(f"{section}.{key(value)}.label"), say(f"{section}.{key(value)}.note")
