"""Playing again with the same people. Of a game and its rematches, only one is open at a time."""

from collections.abc import Mapping

from bot.tables.occasions import Challenge, Hosted
from bot.tables.stages import Guest, Lobby
from bot.tables.table import Caller, Seat, Table


def is_duel(table: Table) -> bool:
    return len(table.seats) == 2 and all(seat.user_id is not None for seat in table.seats)


def wins_so_far(table: Table) -> list[int]:
    """Each seat's wins in these rematches, this game included once it is over."""
    winners = table.sheet.winners if table.round else ()
    return [(seat.earlier_wins or 0) + (index in winners) for index, seat in enumerate(table.seats)]


def slot(table: Table) -> str:
    return f"rematch {table.first_game or table.id}"


def following(old: Table, latest: Table, caller: Caller, wins: Mapping[int, int]) -> Table:
    """The lobby for a rematch of `old`, with everyone's seat reserved. `latest` is the last of its rematches.

    For two people, `wins` has each one's wins as their stored results give them, which a moderator can change.
    """
    duel = is_duel(old)
    # The alternating first move carries over only while the same two people play.
    same_pair = duel and [seat.user_id for seat in latest.seats] == [seat.user_id for seat in old.seats]
    before = latest if same_pair else old
    seats, guests = [], []
    for index, seat in enumerate(old.seats):
        won = wins.get(seat.user_id or 0, 0) if duel else None
        if seat.level or seat.user_id == caller.id:
            seats.append(Seat(seat.user_id, seat.name, seat.level, usual_seat=index, earlier_wins=won))
        elif seat.user_id is not None:
            guests.append(Guest(seat.user_id, seat.name, usual_seat=index, earlier_wins=won))
    opener = 1 - before.stage.opener if duel and before.stage.opener is not None else None
    return Table(
        Challenge() if duel else Hosted(),
        caller.place._replace(threaded=old.place.parent_id == caller.channel_id and not duel),
        Lobby(guests=tuple(sorted(guests)), opener=opener, teams_optional=True),
        old.options,
        tuple(seats),
        slot=slot(old),
        first_game=old.first_game or old.id,
        invite_only=duel or old.invite_only,
    )
