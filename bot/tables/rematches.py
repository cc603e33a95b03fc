"""Playing again with the same people. A game and its rematches are a series, of which one game is open at a time."""

from collections.abc import Mapping
from dataclasses import replace

from bot.tables.modes import Kind
from bot.tables.table import Caller, Guest, Seat, Table


def is_duel(table: Table) -> bool:
    return len(table.seats) == 2 and all(seat.user_id is not None for seat in table.seats)


def series_score(table: Table) -> list[int]:
    """Each seat's wins in the series, this game included once it is over."""
    winners = table.sheet.winners if table.round else ()
    return [(seat.series_wins or 0) + (index in winners) for index, seat in enumerate(table.seats)]


def slot(table: Table) -> str:
    return f"rematch {table.series or table.id}"


def following(old: Table, latest: Table, caller: Caller) -> Table:
    """The lobby for a rematch of `old`, with everyone's seat reserved. `latest` is the last game of its series."""
    series, duel = old.series or old.id, is_duel(old)
    # The series score and the alternating first move carry over only while the same two people play.
    same_pair = duel and [seat.user_id for seat in latest.seats] == [seat.user_id for seat in old.seats]
    before = latest if same_pair else old
    wins: list[int | None] = list(series_score(before)) if duel else [None] * len(old.seats)
    seats, guests = [], []
    for index, seat in enumerate(old.seats):
        if seat.level or seat.user_id == caller.id:
            seats.append(Seat(seat.user_id, seat.name, seat.level, usual_seat=index, series_wins=wins[index]))
        elif seat.user_id is not None:
            guests.append(Guest(seat.user_id, seat.name, usual_seat=index, series_wins=wins[index]))
    table = Table(
        Kind.CHALLENGE if duel else Kind.TABLE,
        caller.guild_id,
        caller.channel_id,
        old.options,
        tuple(seats),
        host_id=caller.id,
        slot=slot(old),
        tokens_only=caller.tokens_only,
        language=caller.language,
        guests=tuple(sorted(guests)),
        invite_only=duel or old.invite_only,
        series=series,
        teams_optional=True,
        threaded=old.parent_id == caller.channel_id and not duel,
    )
    return replace(table, opener=1 - before.opener) if duel and before.opener is not None else table


def with_wins(table: Table, wins: Mapping[int, int]) -> Table:
    """A rematch for two, with each person's wins as their stored results give them, which a moderator can change."""
    return replace(
        table,
        seats=tuple(replace(seat, series_wins=wins.get(seat.user_id or 0, 0)) for seat in table.seats),
        guests=tuple(guest._replace(series_wins=wins.get(guest.user_id, 0)) for guest in table.guests),
    )
