"""A table that has not been dealt: its public message, and the private page that sets it up."""

from typing import Any

import discord
from discord import ui

from bot.cpu.levels import available_levels
from bot.cpu.rivals import first_of
from bot.game.rules import TEAM_SEATS
from bot.tables import latecomers
from bot.tables.alerts import can_be_given
from bot.tables.running_score import RunningScore
from bot.tables.table import Table
from cogs import buttons
from cogs.screens.common.names import names_in_a_list, rival_name, seat_labels, seat_names
from cogs.screens.common.parts import GREEN, GREY, Control, Screen, controls, dotted, layout, link, paragraphs, small
from cogs.screens.menus import Choice, menu_row
from cogs.screens.tables import alerts, options
from cogs.screens.tables.invitations import challenge, guest_list
from cogs.wording import Words


def lobby(table: Table, say: Words, score: RunningScore | None) -> Screen:
    if table.occasion.seating == "invitation":
        return challenge(table, say, score)
    game = options.game_name(table.options, say)
    if table.ending:
        return Screen(embed=discord.Embed(title=game, description=say("lobby.closed"), colour=GREY))
    host, due = table.find(table.host_id or 0), round(table.due_at or 0)
    seats = [
        f"`{team(table, index) or index + 1}` " + dotted(name, say("lobby.host") if index == host else None)
        for index, name in enumerate(seat_names(table, say))
    ]
    notes = say.sentences(
        say("lobby.anyone_deals") if table.lobby.anyone_deals else None,
        say("lobby.guests_may_deal") if table.against_cpus else None,
        say("lobby.host_deals" if table.awaits_host else "lobby.closes", due=due),
        say("lobby.threaded") if table.place.threaded else None,
        say("lobby.no_pings") if table.place.tokens_only else None,
    )
    text = paragraphs(
        [
            f"**{say('lobby.seats', count=len(seats), most=table.options.rules.seats[-1])}**",
            *seats,
            guest_list(table, say),
        ],
        options.in_a_line(table, say),
        f"*{notes}*",
    )
    rows = (
        [make(say, table.id) for make in (buttons.join, buttons.deal, buttons.stand)],
        [buttons.set_up(say, table.id), buttons.rules(say, table.id)],
        [buttons.same_as_last(say, table.id)] * bool(table.lobby.previous and len(seats) == 1 and not table.guests),
        [alerts.switch(say, on=True)] * can_be_given(table.place),
    )
    embed = discord.Embed(title=say("lobby.title", game=game), description=text, colour=GREEN)
    return Screen(embed=embed, view=controls(*rows))


def set_up(table: Table, user_id: int, say: Words) -> Screen:
    """What one person at the table can change."""
    hosts, seats = user_id == table.host_id, _seat_menu(table, say)
    seated = say.setting(
        say("lobby.seats", count=len(table.seats), most=table.options.rules.seats[-1]),
        say.commas(names_in_a_list(table, say, roomy=0)),
    )
    text = paragraphs([say("lobby.set_up"), seated, None if hosts else small(say("lobby.host_sets_up"))])
    if not hosts:
        return layout(text, _cpu_menu(table, say) if table.lobby.anyone_deals else [], seats)
    return layout(
        text,
        _cpu_menu(table, say),
        [buttons.house_rules(say, table.id), buttons.guests(say, table.id)],
        [buttons.same_as_last(say, table.id)] * bool(table.lobby.previous),
        seats,
        _removal_menu(table, say),
    )


def host_ping(table: Table, board_id: int | None, say: Words) -> Screen:
    row = [ui.Button[Any](label=say("button.my_table"), url=link(table.place, board_id))] if board_id else []
    return Screen(say("lobby.host_ping", mention=f"<@{table.host_id}>"), view=controls(row), pings=table.host_id)


def queued(table: Table, user_id: int, say: Words) -> Screen:
    """What a latecomer is waiting for, and what it will count for."""
    soon = any(guest.user_id == user_id for guest in latecomers.next_in(table).values())
    text = say.sentences(say("late.next_round") if soon else None, say("late.or_rematch" if soon else "late.rematch"))
    return layout(text, [buttons.leave_queue(say, table.id)])


def moved_to_thread(table: Table, say: Words) -> Screen:
    """What the lobby's message shows once its table has moved to a thread."""
    text = say("lobby.moved", thread=f"<#{table.place.channel_id}>")
    embed = discord.Embed(title=options.game_name(table.options, say), description=text, colour=GREY)
    return Screen(embed=embed, view=controls([buttons.my_hand(say, table.id), buttons.sit(say, table.id)]))


def team(table: Table, index: int) -> str | None:
    """The letter that a seat shares with its partner."""
    seats, rules = len(table.seats), table.options.rules
    return "ABCD"[min(rules.side(index, seats))] if rules.teams and seats in TEAM_SEATS else None


def _seat_menu(table: Table, say: Words) -> list[Control]:
    choices = [
        Choice(index, say("lobby.swap_with", number=index + 1, name=name), letter and say("board.team", letter=letter))
        for index, name in enumerate(seat_labels(table, say))
        for letter in [team(table, index)]
    ]
    # With two seats, neither is better, so there is no menu.
    return menu_row(say("lobby.change_seat"), choices if len(choices) > 2 else [], buttons.change_seat.id(table.id))


def _cpu_menu(table: Table, say: Words) -> list[Control]:
    levels = available_levels()
    choices = [Choice(one, rival_name(first_of(one, table.rivals), say), say(f"level_note.{one}")) for one in levels]
    return menu_row(say("lobby.add_cpu"), choices, buttons.add_cpu.id(table.id))


def _removal_menu(table: Table, say: Words) -> list[Control]:
    # CPUs of one level play alike, so only the last of them is offered.
    named = zip(table.seats, seat_labels(table, say), strict=True)
    labels = {str(seat.level or seat.user_id): name for seat, name in named if seat.user_id != table.host_id}
    return menu_row(say("lobby.remove"), (Choice(*one) for one in labels.items()), buttons.remove.id(table.id))
