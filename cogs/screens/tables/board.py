"""The public board: a round in play, the score sheet between rounds, and the result."""

from collections.abc import Sequence
from dataclasses import replace

import discord

from bot.cpu import expert
from bot.errors import Reason
from bot.tables import latecomers
from bot.tables.running_score import RunningScore
from bot.tables.table import Table
from cogs import buttons
from cogs.screens.common.cards import Suits, board_picture
from cogs.screens.common.names import names_in_a_list, short_names
from cogs.screens.common.parts import GOLD, GREEN, GREY, ROW_WIDTH, Control, Screen, controls, dotted, paragraphs
from cogs.screens.tables import options, scoresheet, seats
from cogs.screens.tables.lobby import lobby
from cogs.screens.tables.running_score import score_button, score_so_far
from cogs.screens.tables.seat_lines import seat_lines
from cogs.screens.tables.seats import time_left, votes
from cogs.screens.tables.triumph import champions, win_picture
from cogs.wording import Words


def board(table: Table, suits: Suits, say: Words, score: RunningScore | None = None) -> Screen:
    """The table's public message, whatever its state."""
    if table.round is None:
        return lobby(table, say, score)
    suits = suits.at(table)
    round_, names = table.round, names_in_a_list(table, say)
    title = dotted(
        options.game_name(table.options, say),
        options.occasion_label(table, say) if table.occasion.tournament_id else None,
        seats.round_of(table, say),
    )
    top = [headline(table, names, say), scoresheet.pot(table, table.sheet, names, say)]
    running = score_so_far(table, score, names, say)
    latest = [turn.seen_by(None) for turn in round_.history[-1 if table.turn is None else -round_.players :]]
    lines, legend = (
        (scoresheet.lines(table, names, suits, say), []) if table.turn is None else seat_lines(table, names, suits, say)
    )
    if table.ending:
        text, picture = paragraphs(top, lines, running), win_picture(table, say)
    else:
        rows = [] if table.between_rounds else suits.rows(round_.layout, say)
        text = paragraphs([*top, running, votes(table, names, say)], rows, [*lines, _queue(table, say)])
        deck = table.seats[0].preferences.deck if table.occasion.personal else "four"
        picture = board_picture(round_.layout, latest, table.options.board, deck, say=say)
    embed = discord.Embed(
        title=title, description=text, colour=GREEN if not table.ending else GOLD if picture else GREY
    )
    embed.set_footer(text=dotted(*legend, _small_print(table, say))).set_image(url=picture.url if picture else None)
    row = _buttons(table, score, say)
    return Screen(embed=embed, view=controls(row[:ROW_WIDTH], row[ROW_WIDTH:]), attachment=picture)


def shared_result(table: Table, suits: Suits, say: Words) -> Screen:
    """A private game's result, for the channel."""
    return replace(board(table, suits, say, None), view=controls([buttons.play(say)]))


def ping(table: Table, user_id: int, say: Words) -> Screen:
    text = say("board.ping", mention=f"<@{user_id}>", due=round(table.turn_ends_at))
    return Screen(text, view=controls([buttons.my_hand(say, table.id)]), pings=user_id)


def paused(reason: Reason, say: Words) -> Screen:
    return Screen(embed=discord.Embed(description=say(f"refused.{reason}"), colour=GREY))


def headline(table: Table, names: Sequence[str], say: Words) -> str:
    """Whose turn it is, or how the round or game ended."""
    if table.turn is not None:
        return dotted(seats.awaited(table, names, say), time_left(table, say))
    return say.sentences(
        "🏆 " * bool(champions(table)) + scoresheet.outcome(table, names, say), seats.next_deal(table, say)
    )


def review_button(table: Table, say: Words) -> Control:
    """Review, or where the expert cannot review the game, the page with its record."""
    # A round that ended before its first move has nothing to review.
    number = max(table.play.round_number - (not table.position.moves), 1)
    if expert.loader.why_unavailable():
        return buttons.round_extras(say, table.id, number)
    return buttons.review(say, table.id, number, 0, "open")


def _queue(table: Table, say: Words) -> str | None:
    names = short_names([guest.name or "" for guest in table.latecomers], say)
    return say("late.queue", names=say.commas(names)) if names else None


def _small_print(table: Table, say: Words) -> str:
    # With more than two seats, the CPUs' names come without their levels.
    levels = dict.fromkeys(say(f"level.{seat.level}") for seat in table.seats if seat.level and len(table.seats) > 2)
    return dotted(
        say.setting(say("board.cpus"), say.commas(levels)) if levels else None,
        options.in_brief(table.options, len(table.seats), say),
        say("board.unrated")
        if not table.rated
        else say("board.hinted")
        if table.play.hinted and not table.ending
        else None,
        None if table.ending else say("board.no_pings") if table.clocked and table.place.tokens_only else None,
        None if table.ending or table.clocked or table.has_newcomer else say("board.patience"),
    )


def _buttons(table: Table, score: RunningScore | None, say: Words) -> list[Control]:
    if table.ending:
        tournament_id = table.occasion.tournament_id
        onward = buttons.ranks(say, tournament_id, 1, "open") if tournament_id else buttons.rematch(say, table.id)
        return [onward, review_button(table, say), *score_button(table, score, say)]
    row: list[Control] = [buttons.my_hand(say, table.id), buttons.rules(say, table.id)]
    if table.between_rounds:
        row = [buttons.next_round(say, table.id, table.play.round_number), row[0], review_button(table, say)]
    if seats.voting(table):
        row.append(buttons.agree(say, table.id))
    if not table.occasion.personal:  # friends who have not installed the app have no commands to leave with
        row.append(buttons.ways_out(say, table.id))
    if latecomers.has_room(table) and (table.guests or not table.invite_only):
        row.append(buttons.join.but(style=buttons.PLAIN)(say, table.id))
    return row
