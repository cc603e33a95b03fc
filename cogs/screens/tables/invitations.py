"""A challenge, and inviting people to a table."""

from collections.abc import Sequence
from typing import Any, Final

import discord
from discord import ui

from bot.tables.running_score import RunningScore
from bot.tables.stages import Ending, Guest
from bot.tables.table import Table
from cogs import buttons
from cogs.screens.common.names import bold, seat_names, short_names
from cogs.screens.common.parts import GREEN, GREY, Screen, controls, layout, paragraphs
from cogs.screens.tables import options
from cogs.screens.tables.running_score import games_won
from cogs.wording import Words

_MOST_NAMED: Final = 7


def challenge(table: Table, say: Words, score: RunningScore | None) -> Screen:
    title, name = say("challenge.title", game=options.game_name(table.options, say)), seat_names(table, say)[0]
    if table.ending:
        text = say("challenge.declined" if table.ending is Ending.DECLINED else "challenge.closed", name=name)
        return Screen(embed=discord.Embed(title=title, description=text, colour=GREY))
    rival = table.guests[0] if table.guests else None
    named = {table.seats[0].user_id or 0: name} | {one.user_id: bold(one.name, say) for one in table.guests}
    text = paragraphs(
        [
            say.sentences(say(f"game.{table.options.rules.game}.aim"), say("challenge.deals")),
            games_won(score, named, say) if score else None,
        ],
        options.summary(table, say),
        say("challenge.expires", due=round(table.due_at or 0)),
    )
    asks = "challenge.open" if rival is None else "challenge.rematch" if table.first_game else "challenge.named"
    row = [
        buttons.join.but("accept")(say, table.id),
        buttons.decline.but(None if rival else "take_down")(say, table.id),
    ]
    return Screen(
        say(asks, name=name, mention=rival and f"<@{rival.user_id}>"),
        discord.Embed(title=title, description=text, colour=GREEN),
        controls(row),
        pings=rival.user_id if rival else None,
    )


def guest_list(table: Table, say: Words) -> str | None:
    """Who is invited and has yet to sit down."""
    absent = [guest.name or "" for guest in table.guests if not guest.barred and table.find(guest.user_id) is None]
    waiting = short_names(absent[:_MOST_NAMED], say)
    waiting += [say("daily.others", count=len(absent) - _MOST_NAMED)] * (len(absent) > _MOST_NAMED)
    invited = say("lobby.invited", names=say.listed(waiting)) if waiting else None
    return say.sentences(say("lobby.invite_only") if table.invite_only else None, invited) or None


def guests_editor(table: Table, say: Words, notice: str | None = None) -> Screen:
    picker: ui.MentionableSelect[Any] = ui.MentionableSelect(
        custom_id=buttons.invite.id(table.id), placeholder=say("lobby.pick_guests"), max_values=7
    )
    switch = buttons.invite_only.but("open_to_all" if table.invite_only else None)(say, table.id, not table.invite_only)
    text = paragraphs([say("lobby.guests_editor"), guest_list(table, say), notice and f"> {notice}"])
    return layout(text, [picker], [switch])


def summons(table: Table, name: str, pinged: Sequence[Guest], say: Words) -> Screen:
    """Pings those who were invited."""

    def mentions(guests: Sequence[Guest]) -> str:
        return " ".join(f"<@{'&' if guest.role else ''}{guest.user_id}>" for guest in guests)

    seated = [guest for guest in pinged if table.find(guest.user_id) is not None]
    key, invited = (
        "lobby.rematch_summons" if table.first_game else "lobby.summons",
        [one for one in pinged if one not in seated],
    )
    lines = [
        say(key, mentions=mentions(invited), name=bold(name, say)).strip(),
        say("late.dealt_in", mentions=mentions(seated)) if seated else None,
    ]
    return Screen(
        paragraphs(lines),
        view=controls([buttons.sit(say, table.id)]),
        also_pings=tuple(guest.user_id for guest in pinged if not guest.role),
        pings_roles=tuple(guest.user_id for guest in pinged if guest.role),
    )


def crossed(table: Table, say: Words, *, own: bool) -> Screen:
    """The answer to a challenge that is already open: the caller's `own`, or the other person's to the caller."""
    if own:
        return layout(say("challenge.already"), [buttons.decline.but("take_down")(say, table.id)])
    text = paragraphs(say("challenge.crossed", name=seat_names(table, say)[0]), options.summary(table, say))
    return layout(text, [buttons.join.but("accept")(say, table.id)])
