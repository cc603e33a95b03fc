"""The public board: a round in play, the score sheet between rounds, and the result."""

from collections.abc import Sequence
from dataclasses import replace

import discord

from bot.cpu import expert
from bot.errors import Reason
from bot.tables.running_score import RunningScore
from bot.tables.table import Table
from cogs import buttons
from cogs.screens.common.cards import Suits, board_picture
from cogs.screens.common.names import seat_names
from cogs.screens.common.parts import GOLD, GREEN, GREY, Control, Screen, controls, dotted, paragraphs
from cogs.screens.tables import options, scoresheet, seats
from cogs.screens.tables.lobby import lobby, team
from cogs.screens.tables.running_score import fresh_start_button, score_so_far
from cogs.screens.tables.seats import time_left, votes
from cogs.screens.tables.triumph import win_picture
from cogs.wording import Words


def board(table: Table, suits: Suits, say: Words, score: RunningScore | None = None) -> Screen:
    """The table's public message, whatever its state."""
    if table.round is None:
        return lobby(table, say, score)
    suits = suits.at(table)
    round_, names, in_play = table.round, seat_names(table, say), table.turn is not None
    top = [
        headline(table, names, say),
        scoresheet.pot(table, table.sheet, names, say),
        None if table.ending else score_so_far(table, score, names, say),
    ]
    triumph = win_picture(table, say)
    colour = GOLD if triumph else GREY if table.ending else GREEN
    embed = discord.Embed(
        title=dotted(
            options.game_name(table.options, say),
            options.occasion_label(table, say) if table.occasion.tournament_id else None,
            seats.round_of(table, say),
        ),
        colour=colour,
    )
    embed.set_footer(text=_small_print(table, say))
    if table.ending and table.occasion.personal:
        embed.description = paragraphs(
            [*top, *scoresheet.lines(table, names, suits, say), score_so_far(table, score, names, say)]
        )
        embed.set_image(url=triumph.url if triumph else None)
        return Screen(embed=embed, view=controls(_buttons(table, score, say)), attachment=triumph)

    latest = [turn.seen_by(None) for turn in round_.history[-round_.players if in_play else -1 :]]
    if in_play:
        moves = [suits.turn(turn, names[turn.seat], names[turn.to or 0], say=say) for turn in latest]
        details = [_titled("board.players", _players(table, names, say), say), _titled("board.latest", moves, say)]
    else:
        details = [
            _titled(
                "board.standings" if table.ending else "board.scores", scoresheet.lines(table, names, suits, say), say
            ),
            [score_so_far(table, score, names, say) or ""] if table.ending else [],
        ]
    embed.description = paragraphs([*top, votes(table, names, say)], suits.rows(round_.layout, say), *details)
    deck = table.seats[0].preferences.deck if table.occasion.personal else "four"
    picture = triumph or board_picture(round_.layout, latest, table.options.board, deck, say=say)
    return Screen(
        embed=embed.set_image(url=picture.url), view=controls(_buttons(table, score, say)), attachment=picture
    )


def shared_result(table: Table, suits: Suits, say: Words) -> Screen:
    """A private game's result, for the channel."""
    return replace(board(table, suits, say, None), view=controls([buttons.play(say)]))


def ping(table: Table, user_id: int, say: Words) -> Screen:
    text = say("board.ping", mention=f"<@{user_id}>", due=round(table.due_at or 0))
    return Screen(text, view=controls([buttons.my_hand(say, table.id)]), pings=user_id)


def paused(reason: Reason, say: Words) -> Screen:
    return Screen(embed=discord.Embed(description=say(f"refused.{reason}"), colour=GREY))


def headline(table: Table, names: Sequence[str], say: Words) -> str:
    """Whose turn it is, or how the round or game ended."""
    if table.turn is not None:
        return dotted(seats.awaited(table, names, say), time_left(table, say))
    return say.sentences(
        "🏆 " * bool(table.people_who_won) + scoresheet.outcome(table, names, say), seats.next_deal(table, say)
    )


def review_button(table: Table, say: Words) -> Control:
    """Review, which has the game's record. Where the expert cannot review the game, only the record."""
    if expert.loader.why_unavailable(expert.part_for(table.options.rules)):
        return buttons.record(say, table.id)
    # A round that ended before its first move has nothing to review.
    return buttons.review(say, table.id, max(table.play.round_number - (not table.position.moves), 1), 0, "open")


def _titled(title: str, lines: Sequence[str], say: Words) -> list[str]:
    return [f"**{say(title)}**", *lines] if lines else []


def _small_print(table: Table, say: Words) -> str:
    return dotted(
        options.in_brief(table.options, len(table.seats), say),
        say("board.unrated")
        if not table.rated
        else say("board.hinted")
        if table.play.hinted and not table.ending
        else None,
        None if table.ending else say("board.no_pings") if table.clocked and table.place.tokens_only else None,
        None if table.ending or table.clocked or table.has_newcomer else say("board.patience"),
    )


def _players(table: Table, names: Sequence[str], say: Words) -> list[str]:
    round_, sheet = table.play.round, table.sheet
    return [
        f"`{index + 1}` "
        + ("▸ " if index == table.turn else "")
        + dotted(
            names[index],
            seats.holding(round_, round_.cards_left, index, say),
            scoresheet.total_so_far(table, sheet, index, say),
            team(table, index, say),
            say("board.dealer") if index == round_.dealer else None,
            scoresheet.absence(table, index, say),
        )
        for index in range(len(table.seats))
    ]


def _buttons(table: Table, score: RunningScore | None, say: Words) -> list[Control]:
    if table.ending:
        tournament_id = table.occasion.tournament_id
        onward = buttons.ranks(say, tournament_id, 1, "open") if tournament_id else buttons.rematch(say, table.id)
        return [onward, review_button(table, say), *fresh_start_button(table, score, say)]
    row: list[Control] = [buttons.my_hand(say, table.id), buttons.rules(say, table.id)]
    if table.between_rounds:
        row = [buttons.next_round(say, table.id, table.play.round_number), row[0], review_button(table, say)]
    if seats.voting(table):
        row.append(buttons.agree(say, table.id))
    # Friends who have not installed the app have no commands to leave with.
    return [*row, buttons.ways_out(say, table.id)] if not table.occasion.personal else row
