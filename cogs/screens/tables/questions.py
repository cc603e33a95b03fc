"""Private questions: which game is meant, and whether to resign."""

from collections.abc import Mapping, Sequence
from typing import Any, Final

from discord import ui

from bot.tables import leaving
from bot.tables.setups import SoloSetup
from bot.tables.stages import FEW_MOVES
from bot.tables.table import Table
from bot.tournaments.formats import FULL_MARKS
from cogs import buttons
from cogs.screens.common.fitting import shortened
from cogs.screens.common.names import seat_labels, seat_names
from cogs.screens.common.parts import Control, Screen, dotted, layout, link, paragraphs, small
from cogs.screens.tables.options import game_name, occasion_label
from cogs.screens.tables.seats import time_left
from cogs.wording import Words

MOST_CHOICES: Final = 25
_LONGEST_LABEL: Final = 60
_MOST_LISTED: Final = 8


def which_game(question: str, tables: Sequence[Table], user_id: int, action: str, say: Words) -> Screen:
    choices = _game_buttons(tables, user_id, action, say)
    return layout(say(question), *([choice] for choice in choices) if len(choices) <= 8 else [choices])


def next_deal(tables: Sequence[Table], user_id: int, tournament_id: int, say: Words) -> Screen:
    """A tournament's next deal, beside the games that are open here."""
    return layout(
        say("choose.which"),
        [buttons.compete.but("next_deal")(say, tournament_id)],
        _game_buttons(tables, user_id, buttons.bring.name, say),
    )


def _game_buttons(tables: Sequence[Table], user_id: int, action: str, say: Words) -> list[Control]:
    return [
        ui.Button[Any](label=_label(table, number, user_id, say), custom_id=buttons.write_id(action, table.id))
        for number, table in enumerate(tables[:MOST_CHOICES], 1)
    ]


def _label(table: Table, number: int, user_id: int, say: Words) -> str:
    others = [name for name, seat in zip(seat_labels(table, say), table.seats, strict=True) if seat.user_id != user_id]
    label = say(
        f"choose.{table.occasion.kind}" if others else "choose.alone",
        number=number,
        names=say.commas(others),
        **table.occasion.details(),
    )
    return shortened(label, _LONGEST_LABEL)


def where_it_waits(table: Table, board_id: int | None, user_id: int, say: Words) -> str:
    """A line that says where one of a person's games is, and against whom."""
    seat = table.find(user_id)
    rivals = [name for index, name in enumerate(seat_names(table, say)) if index != seat]
    place = f"<#{table.place.channel_id}>" if table.place.guild_id > 0 else say("choose.direct")
    waits = dotted(say("choose.your_turn"), time_left(table, say)) if table.round and table.turn == seat else None
    if table.in_lobby:
        place = link(table.place, board_id) if board_id else place
        waits = say("moderate.lobby")
    return "• " + dotted(place, say.listed(rivals[:2]) + ("…" if rivals[2:] else "") if rivals else None, waits)


def most_urgent_first(tables: Sequence[Table], user_id: int) -> list[Table]:
    return sorted(tables, key=lambda table: (table.turn != table.find(user_id), table.due_at))


def elsewhere(tables: Sequence[Table], boards: Mapping[int, int | None], user_id: int, say: Words) -> Screen:
    """List a person's games in other chats, those on their turn first. A game with no board can be resumed here."""
    ordered = most_urgent_first(tables, user_id)
    more = say("choose.more", count=len(ordered) - _MOST_LISTED) if len(ordered) > _MOST_LISTED else None
    lines = [where_it_waits(table, boards.get(table.id), user_id, say) for table in ordered[:_MOST_LISTED]]
    text = paragraphs([say("choose.elsewhere"), *lines, more])
    return layout(
        text,
        _game_buttons([table for table in ordered if not table.occasion.has_board], user_id, buttons.bring.name, say),
    )


def carry_on_or_resign(game_id: int, wanted: SoloSetup, *, say: Words) -> Screen:
    """Ask whether to resume an open game or resign it. Resigning also starts the `wanted` game."""
    resign = buttons.resign_and_start(
        say, game_id, wanted.level, wanted.cpus, wanted.private, wanted.options, wanted.rival
    )
    return layout(say("choose.already_playing"), [buttons.bring(say, game_id), resign])


def if_ended(table: Table, say: Words) -> str | None:
    """What a game that ends with no result is worth in its tournament."""
    if not table.occasion.tournament_id:
        return None
    if table.occasion.has_board:
        return say("tournament.if_ended", marks=FULL_MARKS // 2, count=FEW_MOVES)
    return say("choose.resign_tournament")


def end_for_others(table: Table, say: Words) -> Screen:
    question = say("moderate.confirm_end", number=table.id, names=say.listed(seat_names(table, say)))
    about = dotted(game_name(table.options, say), occasion_label(table, say))
    return layout(
        paragraphs([question, small(about)], if_ended(table, say)),
        [buttons.end(say, table.id, True), buttons.cancel.but("no")(say)],
    )


def ways_out(table: Table, seat: int, say: Words) -> Screen:
    """What ending the game now would cost, and the ways to do it."""
    play_on, resign = buttons.my_hand.but("play_on")(say, table.id), buttons.resign(say, table.id)
    own, worth = table.seats[seat], if_ended(table, say)
    if leaving.can_claim(table, seat):
        return layout(say("choose.claim"), [buttons.claim(say, table.id), play_on, resign])
    if leaving.began_alone(table) and not leaving.alone(table, own.user_id):
        return layout(say("refused.began_alone"), [play_on, resign])
    if leaving.alone(table, own.user_id):
        cost = (
            "rated"
            if table.rated and not own.arrival
            else "unrated"
            if table.occasion.counts == "results"
            else table.occasion.counts
        )
        return layout(say(f"choose.resign_{cost}" if cost else "result.counts_nowhere"), [play_on, resign])
    if all(other.wants_end for other in table.seats if other.present and other is not own) and not own.quit:
        return layout(paragraphs(say("choose.others_agree"), worth), [play_on, buttons.agree(say, table.id)])
    vote = buttons.withdraw if own.wants_end else buttons.agree.but("ask_to_end", style=buttons.PLAIN)
    row = [play_on, vote(say, table.id), resign] if own.present else [play_on, resign]
    return layout(paragraphs(say("choose.ways_out"), worth), row)
