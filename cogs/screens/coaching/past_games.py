"""My games: a person's finished games, each of which opens in Review."""

from datetime import date

from bot.coaching.service import PastGames
from bot.tables.table import Table
from cogs import buttons
from cogs.screens.common.cards import Suits
from cogs.screens.common.names import plain, seat_name
from cogs.screens.common.parts import Control, Screen, controls, dotted, layout, paragraphs
from cogs.screens.menus import Choice, menu_row
from cogs.screens.tables import options
from cogs.screens.tables.board import board
from cogs.wording import Words


def past_games(past: PastGames, user_id: int, say: Words) -> Screen:
    choices = [_choice(table, past.numbers[table.id], day, user_id, say) for table, day in past.games]
    row: list[Control] = [
        *([buttons.my_games.but("newer")(say, past.page - 1, "later")] if past.page > 1 else []),
        *([buttons.my_games.but("older")(say, past.page + 1, "earlier")] if past.has_older else []),
    ]
    if not choices and not row:
        return layout(paragraphs([say("past.title"), say("past.none")]), [buttons.play(say), buttons.home(say)])
    games = menu_row(say("past.pick"), choices, buttons.past_game.id(), past.page)
    return layout(say("past.title"), games, [*row, buttons.home(say)])


def unreviewed(table: Table, suits: Suits, say: Words) -> Screen:
    """A game's result and its record, for where the expert cannot review it."""
    embed = board(table, suits, say, None).embed
    return Screen(embed=embed.set_image(url=None) if embed else None, view=controls([buttons.record(say, table.id)]))


def _choice(table: Table, number: int, day: date, user_id: int, say: Words) -> Choice:
    seat = table.find(user_id) or 0
    line, players = table.sheet_of(seat).lines[seat], len(table.seats)
    placed = line.outcome == "loss" and players > 2
    outcome = say.place(line.place) if placed else say(f"past.{line.outcome or 'no_result'}")
    outcome = say("past.voided") if table.play.voided else outcome
    # People come before CPUs, since a long label is cut short.
    rivals = sorted((at for at in range(players) if at != seat), key=lambda at: table.seats[at].level is not None)
    label = dotted(outcome, say.commas(plain(seat_name(table, at, say), say) for at in rivals))
    about = dotted(
        f"#{number}", say.day(day), options.game_name(table.options, say), options.occasion_label(table, say)
    )
    return Choice(table.id, label, about)
