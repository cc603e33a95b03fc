"""Playing again with the same people. Of a game and its rematches, only one is open at a time."""

from collections.abc import Sequence
from dataclasses import replace

from bot.tables.occasions import Challenge, Hosted
from bot.tables.stages import Guest, Lobby
from bot.tables.table import Caller, Seat, Table


def is_duel(table: Table) -> bool:
    return len(table.seats) == 2 and all(seat.user_id is not None for seat in table.seats) and not table.latecomers


def slot(table: Table) -> str:
    return f"rematch {table.first_game or table.id}"


def following(old: Table, latest: Table, caller: Caller, dealt_in: Sequence[Guest]) -> Table:
    """The lobby for a rematch of `old`, with everyone's seat reserved. `latest` is the last of its rematches.

    Its latecomers are invited. Those who are to be `dealt_in` are seated too, in a CPU's place if there is one.
    """
    duel = is_duel(old)
    # The alternating first move carries over only while the same two people play.
    same_pair = duel and [seat.user_id for seat in latest.seats] == [seat.user_id for seat in old.seats]
    before = latest if same_pair else old
    seats, guests = [], [one._replace(queued_at=None) for one in old.latecomers]
    queue = [Seat(one.user_id, one.name) for one in dealt_in]
    for index, seat in enumerate(old.seats):
        if seat.level and queue:
            seats.append(replace(queue.pop(0), usual_seat=index))
        elif seat.level or seat.user_id == caller.id:
            seats.append(Seat(seat.user_id, seat.name, seat.level, old.rivals[index], usual_seat=index))
        elif seat.user_id is not None:
            guests.append(Guest(seat.user_id, seat.name, usual_seat=index))
    opener = 1 - before.stage.opener if duel and before.stage.opener is not None else None
    return Table(
        Challenge() if duel else Hosted(),
        caller.place._replace(threaded=old.place.parent_id == caller.channel_id and not duel),
        Lobby(guests=tuple(sorted(guests)), opener=opener, teams_optional=True),
        old.options,
        (*seats, *queue),
        slot=slot(old),
        first_game=old.first_game or old.id,
        invite_only=duel or old.invite_only,
    )
