"""A game's score sheet in words, for both the board and the hand."""

from collections.abc import Sequence

from bot.game import scoring
from bot.stats.ratings import tier_of
from bot.tables.scoresheet import ScoreSheet
from bot.tables.stages import Ending
from bot.tables.table import Seat, Table
from cogs.screens.common.cards import Suits, in_row_order
from cogs.screens.common.parts import dotted
from cogs.wording import Words


def net_chips(net: int, say: Words) -> str:
    return say("count.net_chips", count=abs(net), net=say.signed(net))


def figure(sheet: ScoreSheet, total: int, say: Words) -> str:
    return net_chips(total, say) if sheet.method.unit == "chips" else say(f"count.{sheet.method.unit}", count=total)


def total_so_far(table: Table, sheet: ScoreSheet, index: int, say: Words) -> str | None:
    """A seat's total during play, with its partner's added. A total in chips includes what the seat has staked."""
    line = sheet.lines[index]
    if not sheet.scored or (table.single_round and not sheet.pot and table.turn is not None):
        return None
    return dotted(
        say("count.rounds_won", count=line.rounds_won) if sheet.shows_rounds else None,
        figure(sheet, line.side_total, say),
    )


def tier(rating: int, say: Words) -> str:
    return say(f"tier.{tier_of(rating)}")


def rating_change(seat: Seat, say: Words) -> str | None:
    """A provisional rating swings too far to mean much, so only the person's own page shows it."""
    if seat.rating is None or seat.rating.provisional:
        return None
    rating, change, _ = seat.rating
    notes = [
        say.signed(change) if change else say("rating.unchanged"),
        tier(rating, say) if change > 0 and tier_of(rating) != tier_of(rating - change) else None,
        seat.rating_note and say(f"rating.{seat.rating_note}"),
    ]
    return say("rating.now", rating=rating, notes=say.commas(notes))


def absence(table: Table, index: int, say: Words) -> str | None:
    seat = table.seats[index]
    if not table.clocked:
        return None
    if seat.quit:
        return say("board.left" if seat.away else "board.came_back")
    if seat.away and table.ending is Ending.PLAYED and not table.has_played(index):
        return say("board.few_moves")
    if seat.away:
        return say("board.was_away" if table.ending else "board.minded")
    return say("board.late") if seat.timeouts and not table.ending else None


def outcome(table: Table, names: Sequence[str], say: Words) -> str:
    """How the round or the game ended."""
    sheet = table.sheet
    first = [names[seat] for seat in sheet.winners]
    if table.ending is None:
        out = [
            say("deed.automatic", deed=names[seat]) if table.seats[seat].away else names[seat]
            for seat in scoring.winners(table.play.round)
        ]
        return say("board.round_won", names=say.listed(out), count=len(out), number=table.play.round_number)
    if table.ending is Ending.STOPPED:
        return say("board.stopped")
    if table.ending is Ending.FORFEITED:
        people = [name for name, seat in zip(names, table.seats, strict=True) if seat.level is None]
        if table.clocked:
            return say("board.abandoned")
        return say("board.expired" if any(seat.timeouts for seat in table.seats) else "board.resigned", name=people[0])
    if sheet.drawn:
        return say("board.drawn")
    return say(
        "board.claimed" if table.ending is Ending.CLAIMED else "board.winner", names=say.listed(first), count=len(first)
    )


def pot(table: Table, sheet: ScoreSheet, names: Sequence[str], say: Words) -> str | None:
    chips = say("count.chips", count=sheet.pot)
    if not table.ending:
        return say("board.pot", chips=chips) if sheet.pot else None
    if sheet.takers:
        takers = say.listed(names[seat] for seat in sheet.takers)
        return say("board.pot_taken" if sheet.pot else "board.pot_won", chips=chips, names=takers)
    return say("board.pot_lost", chips=chips) if sheet.pot and table.ending is not Ending.STOPPED else None


def lines(table: Table, names: Sequence[str], suits: Suits, say: Words) -> list[str]:
    """The score sheet's lines, in order of place. Partners share a row, with a line each beneath it."""
    sheet, rules, shown = table.sheet, table.options.rules, []
    for index in sorted(range(len(names)), key=lambda seat: sheet.places[seat]):
        side = sorted(one for one in rules.side(index, len(names)) if sheet.places[one] == sheet.places[index])
        if index != side[0]:
            continue
        row = _place(table, sheet, index, say) + dotted(
            say.listed(names[one] for one in side), *_totals(table, sheet, side, say)
        )
        if len(side) == 1:
            shown.append(dotted(row, *_own(table, sheet, index, suits, say)))
        else:
            shown.append(row)
            shown += [
                "└ " + dotted(names[one], _share(sheet, one, say), *_own(table, sheet, one, suits, say)) for one in side
            ]
    return shown


def _has_result(table: Table, sheet: ScoreSheet, index: int) -> bool:
    return not table.ending or sheet.lines[index].outcome is not None


def _place(table: Table, sheet: ScoreSheet, index: int, say: Words) -> str:
    # When every person has gone, the CPUs did not play for places.
    unplayed = table.ending is Ending.FORFEITED and not table.seats[index].forfeits
    return "" if unplayed or not _has_result(table, sheet, index) else f"`{say.place(sheet.places[index])}` "


def _totals(table: Table, sheet: ScoreSheet, side: Sequence[int], say: Words) -> list[str | None]:
    line = sheet.lines[side[0]]
    unscored_yet = not table.play.match.rounds_played and sheet.method.chips(line) is None
    if not sheet.scored or unscored_yet or not _has_result(table, sheet, side[0]):
        return []
    parted = len(side) == 1 and table.options.rules.teams
    total = figure(sheet, line.shown, say)
    if line.last is not None and not table.single_round and not parted:
        total = say("board.with_last", total=total, last=say.signed(line.last))
    own = _share(sheet, side[0], say) if parted and not table.seats[side[0]].forfeits else None
    rounds = say("count.rounds_won", count=line.rounds_won) if sheet.shows_rounds else None
    return [rounds, total, own and say("board.own_share", chips=own)]


def _share(sheet: ScoreSheet, index: int, say: Words) -> str | None:
    """A partner's own chips, which are what the leaderboard counts."""
    line = sheet.lines[index]
    chips = sheet.method.chips(line)
    return None if chips is None or line.outcome is None else net_chips(chips, say)


def _own(table: Table, sheet: ScoreSheet, index: int, suits: Suits, say: Words) -> list[str | None]:
    seat, lost = table.seats[index], sheet.lines[index].lost_winnings
    return [
        absence(table, index, say),
        say("board.lost_winnings", chips=say("count.chips", count=lost)) if lost else None,
        _cards_left(table, index, suits, say),
        rating_change(seat, say),
        say("board.ready") if seat.ready and not table.ending else None,
    ]


def _cards_left(table: Table, index: int, suits: Suits, say: Words) -> str | None:
    """What a seat has left. After a round the cards are named if they fit, unless gifts or a sealed deal hide them."""
    round_ = table.play.round
    hand, down = round_.hands[index], round_.face_down[index]
    if not hand:
        if round_.game.has_discards:
            shown = () if round_.winner is None or table.occasion.sealed else round_.view(index).discards
            count = say("seat.face_down", count=down)
            return say.setting(count, suits.cards(in_row_order(round_.layout, shown))) if shown else count
        if index in round_.burst:
            return say("seat.burst")
        return None if table.single_round and table.sheet.lines[index].outcome == "win" else say("board.out")
    left = say("board.cards_left", count=len(hand))
    if round_.winner is None or round_.players > 4 or len(hand) > 8 or round_.game.has_gifts or table.occasion.sealed:
        return left
    return say.setting(left, suits.cards(in_row_order(round_.layout, hand)))
