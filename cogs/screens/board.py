"""The public board: a round in play, the score sheet between rounds, and the final standings."""

from collections.abc import Sequence

import discord

from bot.game import scoring
from bot.tables.table import Ending, Kind, Seat, Table
from cogs.screens import options
from cogs.screens.cards import Suits, board_picture, in_row_order
from cogs.screens.lobby import lobby, team
from cogs.screens.names import listed, seat_names
from cogs.screens.parts import (
    DANGER,
    GO,
    GOLD,
    GREEN,
    GREY,
    PRIMARY,
    Control,
    Screen,
    button,
    controls,
    dotted,
    paragraphs,
)
from cogs.wording import say


def board(table: Table, suits: Suits) -> Screen:
    """The table's public message, whatever its state."""
    if table.round is None:
        return lobby(table)
    round_, names = table.round, seat_names(table)
    latest = round_.history[-round_.players :] if table.turn is not None else round_.history[-1:]
    if table.turn is None:
        heading, seats = "board.standings" if table.ending else "board.scores", _standings(table, names, suits)
    else:
        heading, seats = "board.players", _players(table, names)
    moves = [suits.turn(turn, names[turn.seat]) for turn in latest]
    text = paragraphs(
        [headline(table, names), _pot(table), votes(table, names)],
        suits.rows(round_.layout),
        [f"**{say(heading)}**" if table.ending is not Ending.STOPPED else None, *seats],
        [f"**{say('board.latest')}**", *moves] if moves and table.turn is not None else None,
    )
    colour = GREY if table.ending is Ending.STOPPED else GREEN if table.turn is not None else GOLD
    picture = board_picture(round_.layout, latest, table.options.board)
    embed = discord.Embed(title=_title(table), description=text, colour=colour).set_image(url=picture.url)
    standing = None if table.rated else say("board.hinted" if table.hinted else "board.unrated")
    embed.set_footer(text=dotted(options.in_brief(table.options, round_.players), standing))
    return Screen(embed=embed, view=controls(_buttons(table)), attachment=picture)


def ping(table: Table, user_id: int) -> Screen:
    text = say("board.ping", mention=f"<@{user_id}>", due=round(table.due_at or 0))
    return Screen(text, view=controls([button("my_hand", "hand", table.id, style=PRIMARY)]), pings=user_id)


def headline(table: Table, names: Sequence[str]) -> str:
    """Whose turn it is, or how the round or game ended."""
    due = round(table.due_at or 0)
    if table.turn is not None:
        return dotted(say("board.to_play", name=names[table.turn]), time_left(table))
    if table.ending is None:
        out = [names[seat] for seat in scoring.winners(table.dealt[1])]
        won = say("board.round_won", names=listed(out), count=len(out), number=table.round_number)
        return f"{won} {say('board.next_round', due=due)}"
    if table.ending is Ending.STOPPED:
        return say("board.stopped")
    if table.ending is Ending.FORFEITED and not table.against_cpus:
        return say("board.abandoned")
    first = winners(table, names)
    winner = say("board.winner", names=listed(first), count=len(first)) if first else ""
    if table.ending is Ending.FORFEITED:
        person = next(name for name, seat in zip(names, table.seats, strict=True) if seat.level is None)
        return f"{say('board.resigned', name=person)} {winner}"
    return winner


def winners(table: Table, names: Sequence[str]) -> list[str]:
    return [name for name, place in zip(names, table.places(), strict=True) if place == 1]


def time_left(table: Table) -> str | None:
    return say("board.time_left", due=round(table.due_at or 0)) if table.kind is Kind.TABLE else None


def votes(table: Table, names: Sequence[str]) -> str | None:
    asking = [name for name, seat in zip(names, table.seats, strict=True) if seat.wants_end]
    needed = sum(seat.present for seat in table.seats)
    if table.ending or not asking or needed < 2:
        return None
    return say("board.votes", names=listed(asking), count=len(asking), needed=needed)


def rating_change(seat: Seat) -> str | None:
    if seat.rating is None:
        return None
    key = "board.provisional_rating" if seat.rating.provisional else "board.rating"
    return say(key, rating=seat.rating.rating, change=f"{seat.rating.change:+}")


def net_chips(net: int) -> str:
    return say("count.net_chips", count=abs(net), net=f"{net:+}")


def running_total(table: Table, index: int) -> str | None:
    """A seat's standing in the match, with its partner's added. Chips include what it has staked this round."""
    match, round_ = table.dealt
    if round_.rules.scoring == "points":
        return say("count.points", count=match.side_totals[index])
    if round_.rules.scoring == "chips":
        paid = scoring.payments(round_) if table.turn is not None else (0,) * round_.players
        staked = sum(paid[seat] for seat in round_.rules.side(index, round_.players))
        return net_chips(match.side_totals[index] - staked)
    return None if match.rules.single_round else say("count.rounds_won", count=match.rounds_won[index])


def _title(table: Table) -> str:
    rules = table.options.match
    if rules.single_round or table.ending:
        return say("board.title")
    key = "board.round" if rules.round.scoring == "points" else "board.round_of"
    return say(key, number=table.round_number, rounds=rules.rounds)


def _pot(table: Table) -> str | None:
    match, round_ = table.dealt
    pot = match.pot + (sum(scoring.payments(round_)) if table.turn is not None else 0)
    shown = round_.rules.scoring == "chips" and pot and not table.ending
    return say("board.pot", chips=say("count.chips", count=pot)) if shown else None


def _absence(table: Table, seat: Seat) -> str | None:
    if table.kind is not Kind.TABLE:
        return None
    if seat.quit:
        return say("board.left" if seat.away else "board.came_back")
    if seat.away:
        return say("board.minded")
    return say("board.late") if seat.timeouts and not table.ending else None


def _players(table: Table, names: Sequence[str]) -> list[str]:
    round_ = table.dealt[1]
    return [
        f"`{index + 1}` "
        + ("▸ " if index == table.turn else "")
        + dotted(
            names[index],
            say("count.cards", count=round_.cards_left[index]),
            running_total(table, index),
            team(table, index),
            say("board.dealer") if index == round_.dealer else None,
            _absence(table, seat),
        )
        for index, seat in enumerate(table.seats)
    ]


def _cards_left(table: Table, index: int, suits: Suits) -> str:
    """A won round hides nothing, so the cards themselves are shown where there is room."""
    round_ = table.dealt[1]
    hand = round_.hands[index]
    if not hand:
        return say("board.out")
    left = say("board.cards_left", cards=say("count.cards", count=len(hand)))
    if round_.winner is None or round_.players > 4:
        return left
    return f"{left}: {suits.cards(in_row_order(round_.layout, hand))}"


def _standings(table: Table, names: Sequence[str], suits: Suits) -> list[str]:
    """The seats in order of place: between rounds with that round's scores, and at the end with ratings."""
    match, round_ = table.dealt
    places = table.places() if table.ending else match.places(round_)
    scores = match.round_scores(round_) if table.between_rounds and round_.rules.scoring != "none" else None
    return [
        ("" if table.ending is Ending.STOPPED else f"`{say(f'place.{places[index]}')}` ")
        + dotted(
            names[index],
            f"{running_total(table, index)} ({scores[index]:+})" if scores else running_total(table, index),
            team(table, index),
            _absence(table, table.seats[index]),
            _cards_left(table, index, suits),
            rating_change(table.seats[index]),
        )
        for index in sorted(range(len(names)), key=places.__getitem__)
    ]


def review_button(table: Table) -> Control:
    return button("review", "review", table.id, table.round_number, 0, "open")


def _buttons(table: Table) -> list[Control]:
    if table.ending:
        rematch = button("rematch", "rematch", table.id, style=GO)
        return [rematch, review_button(table), button("record", "record", table.id)]
    buttons: list[Control] = [button("my_hand", "hand", table.id, style=PRIMARY)]
    if table.between_rounds:
        buttons = [
            button("next_round", "next", table.id, table.round_number, style=GO),
            *buttons,
            review_button(table),
        ]
    else:
        buttons.append(button("how_to_play", "rules"))
    if votes(table, seat_names(table)):
        buttons.append(button("agree_to_end", "agree", table.id, style=DANGER))
    return buttons
