"""The public message of a table that has not been dealt."""

import discord

from bot.cpu import expert
from bot.cpu.levels import Level
from bot.game.rules import TEAM_SEATS
from bot.tables.table import Table
from cogs.screens import options
from cogs.screens.names import plain, seat_name, seat_names
from cogs.screens.parts import (
    GO,
    GREEN,
    GREY,
    PRIMARY,
    Control,
    Screen,
    button,
    controls,
    dotted,
    paragraphs,
    select,
)
from cogs.wording import say


def lobby(table: Table) -> Screen:
    if table.ending:
        return Screen(embed=discord.Embed(title=say("board.title"), description=say("lobby.closed"), colour=GREY))
    names, preset = seat_names(table), table.options.preset
    seats = [
        f"`{index + 1}` " + dotted(name, say("lobby.host") if _hosts(table, index) else None, team(table, index))
        for index, name in enumerate(names)
    ]
    rules = say("lobby.rules", preset=options.label("preset", preset) if preset else say("lobby.own_rules"))
    text = paragraphs(
        say("lobby.invite", host=names[table.find(table.host_id or 0) or 0]),
        [f"**{say('lobby.seats', count=len(seats))}**", *seats],
        [f"**{rules}**", *options.in_plain_words(table.options, len(seats))],
        say("lobby.closes", due=round(table.due_at or 0)),
    )
    buttons = [
        button("join", "join", table.id, style=GO),
        button("leave", "stand", table.id),
        button("deal", "deal", table.id, style=PRIMARY),
        button("house_rules", "options", table.id),
    ]
    embed = discord.Embed(title=say("lobby.title"), description=text, colour=GREEN)
    return Screen(embed=embed, view=controls(buttons, [_cpu_menu(table)], _removal_menu(table)))


def team(table: Table, index: int) -> str | None:
    seats, rules = len(table.seats), table.options.rules
    return say("board.team", number=min(rules.side(index, seats)) + 1) if rules.teams and seats in TEAM_SEATS else None


def _hosts(table: Table, index: int) -> bool:
    return table.seats[index].user_id == table.host_id


def _cpu_menu(table: Table) -> Control:
    choices = [
        discord.SelectOption(
            label=say("name.cpu", level=say(f"level.{level}")),
            value=level,
            description=say(f"level_note.{level}"),
        )
        for level in Level
        if level is not Level.EXPERT or not expert.why_unavailable()
    ]
    return select(say("lobby.add_cpu"), choices, "cpu", table.id, state=table.version)


def _removal_menu(table: Table) -> list[Control]:
    # CPUs of one level are alike, so they share a choice.
    labels = {
        str(seat.level or seat.user_id): plain(seat_name(table, index))
        for index, seat in enumerate(table.seats)
        if not _hosts(table, index)
    }
    choices = [discord.SelectOption(label=label, value=value) for value, label in labels.items()]
    return [select(say("lobby.remove"), choices, "remove", table.id, state=table.version)] if choices else []
