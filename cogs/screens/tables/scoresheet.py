"""A game's score sheet in words, for both the board and the hand."""

from collections.abc import Sequence
from typing import Final

from bot.cpu.rivals import RIVALS
from bot.game import scoring
from bot.stats.ratings import tier_of
from bot.tables.scoresheet import ScoreSheet
from bot.tables.stages import Ending
from bot.tables.table import Seat, Table
from cogs.screens.common.cards import Suits, in_row_order
from cogs.screens.common.parts import dotted
from cogs.wording import Words

#: At a larger table, the cards that were left are only counted.
_MOST_WITH_CARDS: Final = 4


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


def absence_key(table: Table, index: int) -> str | None:
    seat = table.seats[index]
    if not table.clocked:
        return None
    if seat.quit:
        return "board.left" if seat.away else "board.came_back"
    if seat.away and table.ending is Ending.PLAYED and not table.has_played(index):
        return "board.few_moves"
    if seat.away:
        return "board.was_away" if table.ending else "board.minded"
    return "board.late" if seat.timeouts and not table.ending else None


def absence(table: Table, index: int, say: Words) -> str | None:
    return (key := absence_key(table, index)) and say(key)


def _winner(table: Table, index: int, name: str, say: Words) -> str:
    """A latecomer who owes the win to the CPU's rounds is not named as if it were theirs."""
    arrival = table.seats[index].arrival
    if arrival is None or index in table.sheet_of(index).winners:
        return name
    return say("late.shared_seat", cpu=f"{RIVALS[arrival.cpu].face} {arrival.cpu}", name=name)


def outcome(table: Table, names: Sequence[str], say: Words) -> str:
    """How the round or the game ended."""
    sheet = table.sheet
    first = [_winner(table, seat, names[seat], say) for seat in sheet.winners]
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


def lines(table: Table, names: Sequence[str], suits: Suits, say: Words, reader: int | None = None) -> list[str]:
    """The score sheet's lines, in order of place. Partners share a row, with a line beneath for what is one's own.

    With more than two seats, ratings and shares of chips are given only for the `reader`'s seat.
    """
    sheet, rules, shown = table.sheet, table.options.rules, []
    for index in sorted(range(len(names)), key=lambda seat: sheet.places[seat]):
        side = sorted(one for one in rules.side(index, len(names)) if sheet.places[one] == sheet.places[index])
        if index != side[0]:
            continue
        row = _place(table, sheet, index, say) + dotted(
            say.listed(names[one] for one in side), *_totals(table, sheet, side, say)
        )
        own = {one: dotted(*_own(table, one, suits, say, in_full=len(names) == 2 or one == reader)) for one in side}
        if len(side) == 1:
            shown.append(dotted(row, own[index]))
        else:
            shares = {one: dotted(_share(sheet, one, say) if one == reader else None, own[one]) for one in side}
            shown += [row, *(f"└ {dotted(names[one], text)}" for one, text in shares.items() if text)]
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
    if line.last is not None and not (table.single_round or parted):
        if len(table.seats) == 2:
            total = say("board.with_last", total=total, last=say.signed(line.last))
        elif not table.ending:
            total = say("format.aside", text=total, note=say.signed(line.last))
    own = _share(sheet, side[0], say) if parted and not table.seats[side[0]].forfeits else None
    rounds = say("count.rounds_won", count=line.rounds_won) if sheet.shows_rounds else None
    return [rounds, total, own and say("board.own_share", chips=own)]


def _share(sheet: ScoreSheet, index: int, say: Words) -> str | None:
    """A partner's own chips, which are what the leaderboard counts."""
    line = sheet.lines[index]
    chips = sheet.method.chips(line)
    return None if chips is None or line.outcome is None else net_chips(chips, say)


def _own(table: Table, index: int, suits: Suits, say: Words, *, in_full: bool) -> list[str | None]:
    seat, lost = table.seats[index], table.sheet.lines[index].lost_winnings
    # Beside a total, the cards that were left are a detail of the last round.
    with_cards = in_full or not table.sheet.scored or (table.single_round and len(table.seats) <= _MOST_WITH_CARDS)
    return [
        absence(table, index, say),
        say("board.lost_winnings", chips=say("count.chips", count=lost)) if lost else None,
        _cards_left(table, index, suits, say) if with_cards else None,
        _since_arrival(table, index, say),
        rating_change(seat, say) if in_full else None,
        (say("board.ready") if in_full else "✅") if seat.ready and not table.ending else None,
    ]


def _since_arrival(table: Table, index: int, say: Words) -> str | None:
    """A latecomer's own result."""
    seat = table.seats[index]
    if not seat.arrival or (line := (sheet := table.sheet_of(index)).lines[index]).outcome is None:
        return None
    own = say.commas([say.place(line.place), figure(sheet, line.shown, say)])
    return say("late.own_result", number=seat.rounds_missed + 1, result=own)


def _cards_left(table: Table, index: int, suits: Suits, say: Words) -> str | None:
    """What a seat has left. After a round the cards are named if they fit, unless gifts or a sealed deal hide them."""
    round_ = table.play.round
    held, down = round_.cards_left[index], round_.face_down[index]
    if not held:
        if round_.game.has_discards:
            shown = () if round_.winner is None or table.occasion.sealed else round_.view(index).discards
            count = say("seat.face_down", count=down)
            return say.setting(count, suits.cards(in_row_order(round_.layout, shown))) if shown else count
        if index in round_.burst:
            return say("seat.burst")
        return None if table.single_round and table.sheet.lines[index].outcome == "win" else say("board.out")
    left = say("board.cards_left" if round_.players <= _MOST_WITH_CARDS else "count.cards", count=held)
    if (
        round_.winner is None
        or round_.players > _MOST_WITH_CARDS
        or held > 8
        or round_.game.has_gifts
        or table.occasion.sealed
    ):
        return left
    return say.setting(left, suits.hand(round_, index))
