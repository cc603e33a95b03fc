"""The public message of a table that has not been dealt."""

import discord

from bot.cpu.levels import available_levels
from bot.cpu.rivals import first_of
from bot.game.rules import TEAM_SEATS
from bot.tables.running_score import RunningScore
from bot.tables.table import Table
from cogs import buttons
from cogs.screens.common.names import rival_name, seat_labels, seat_names
from cogs.screens.common.parts import GREEN, GREY, Control, Screen, controls, dotted, paragraphs
from cogs.screens.menus import Choice, menu_row
from cogs.screens.tables import options
from cogs.screens.tables.invitations import challenge, guest_list
from cogs.wording import Words


def lobby(table: Table, say: Words, score: RunningScore | None) -> Screen:
    if table.occasion.seating == "invitation":
        return challenge(table, say, score)
    game = options.game_name(table.options, say)
    if table.ending:
        return Screen(embed=discord.Embed(title=game, description=say("lobby.closed"), colour=GREY))
    names, host = seat_names(table, say), table.find(table.host_id or 0)
    seats = [
        f"`{index + 1}` " + dotted(name, say("lobby.host") if index == host else None, team(table, index, say))
        for index, name in enumerate(names)
    ]
    invite = say("lobby.invite", host=names[host or 0])
    text = paragraphs(
        say.sentences(say(f"game.{table.options.rules.game}.aim"), invite),
        [f"**{say('lobby.seats', count=len(seats))}**", *seats, guest_list(table, say)],
        options.summary(table, len(seats), say),
        [say("lobby.threaded") if table.place.threaded else None, say("lobby.closes", due=round(table.due_at or 0))],
    )
    row = [
        make(say, table.id) for make in (buttons.join, buttons.stand, buttons.deal, buttons.house_rules, buttons.guests)
    ]
    embed = discord.Embed(title=say("lobby.title", game=game), description=text, colour=GREEN)
    same = [buttons.same_as_last(say, table.id)] if table.lobby.previous else []
    menus = _seat_menu(table, say), _cpu_menu(table, say), _removal_menu(table, say)
    return Screen(embed=embed, view=controls(row, same, *menus))


def moved_to_thread(table: Table, say: Words) -> Screen:
    """What the lobby's message shows once its table has moved to a thread."""
    text = say("lobby.moved", thread=f"<#{table.place.channel_id}>")
    embed = discord.Embed(title=options.game_name(table.options, say), description=text, colour=GREY)
    return Screen(embed=embed, view=controls([buttons.my_hand(say, table.id)]))


def team(table: Table, index: int, say: Words) -> str | None:
    seats, rules = len(table.seats), table.options.rules
    return say("board.team", number=min(rules.side(index, seats)) + 1) if rules.teams and seats in TEAM_SEATS else None


def _seat_menu(table: Table, say: Words) -> list[Control]:
    choices = [
        Choice(index, say("lobby.swap_with", number=index + 1, name=name), team(table, index, say))
        for index, name in enumerate(seat_labels(table, say))
    ]
    # With two seats, neither is better, so there is no menu.
    return menu_row(say("lobby.change_seat"), choices if len(choices) > 2 else [], buttons.change_seat.id(table.id))


def _cpu_menu(table: Table, say: Words) -> list[Control]:
    levels = available_levels(table.options.rules)
    choices = [Choice(one, rival_name(first_of(one, table.rivals), say), say(f"level_note.{one}")) for one in levels]
    return menu_row(say("lobby.add_cpu"), choices, buttons.add_cpu.id(table.id))


def _removal_menu(table: Table, say: Words) -> list[Control]:
    # CPUs of one level play alike, so only the last of them is offered.
    named = zip(table.seats, seat_labels(table, say), strict=True)
    labels = {str(seat.level or seat.user_id): name for seat, name in named if seat.user_id != table.host_id}
    return menu_row(say("lobby.remove"), (Choice(*one) for one in labels.items()), buttons.remove.id(table.id))
