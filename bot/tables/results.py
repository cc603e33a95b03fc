"""Counting a game, inside the transaction that ends it."""

from datetime import UTC, date, datetime
from typing import Any, Final

from bot.cpu.levels import Level
from bot.game import scoring
from bot.tables import ratings
from bot.tables.ratings import Skill
from bot.tables.table import Ending, RatingChange, Table
from db import standings
from db.engine import Connection

#: Added to an established rating's sort key, so that every provisional one comes after it.
ESTABLISHED: Final = 1_000_000


def day_of(now: float) -> date:
    return datetime.fromtimestamp(now, UTC).date()


def periods(day: date) -> tuple[str, str]:
    return standings.ALL_TIME, f"{day:%Y-%m}"


def read_rating(order: int) -> tuple[int, bool]:
    """A rating and whether it is provisional, from its sort key."""
    return (order - ESTABLISHED, False) if order > ESTABLISHED // 2 else (order, True)


async def settle(connection: Connection, table: Table, now: float) -> Table:
    """Store each person's result, totals and rating. Returns the table with the rating changes on it."""
    people = {index: seat.user_id for index, seat in enumerate(table.seats) if seat.user_id is not None}
    stopped = table.ending is Ending.STOPPED
    counted = {index: user for index, user in people.items() if not stopped or table.seats[index].forfeits}
    if table.round is None or not counted:
        return table
    places, spans = table.places(), periods(day_of(now))
    totals = await standings.lock(connection, table.guild_id, spans, list(people.values()))
    skills = [seat.level or _skill(totals.get((standings.ALL_TIME, seat.user_id or 0))) for seat in table.seats]
    sides = [table.options.rules.side(index, len(places)) for index in range(len(places))]

    rows = []
    for index, user_id in counted.items():
        lifetime, month = (totals[span, user_id] for span in spans)
        chips = _chips(table, index)
        for total in lifetime, month:
            _count(total, table, index, places[index] == 1, chips)
        if table.rated:
            # Those who forfeit share last place, but none of them has earned a draw.
            ranks = [place + (seat == index and table.seats[index].forfeits) for seat, place in enumerate(places)]
            before, after = _skill(lifetime), ratings.rate(skills, sides, ranks, index)
            provisional = lifetime["rated_games"] + 1 < ratings.ESTABLISHED_AFTER
            for total in lifetime, month:
                total.update(after._asdict(), rating_order=after.rating + (0 if provisional else ESTABLISHED))
                total["rated_games"] += 1
            table = table.with_seat(index, rating=RatingChange(after.rating, after.rating - before.rating, provisional))
        rows.append(_result(table, index, places[index], chips) | {"user_id": user_id, "finished_at": now})
    await standings.add_results(connection, rows)
    await standings.save(connection, list(totals.values()))
    return table


def _skill(total: dict[str, Any] | None) -> Skill:
    return Skill(total["mu"], total["sigma"]) if total and total["mu"] is not None else Skill()


def _chips(table: Table, index: int) -> int | None:
    """A seat's net chips. Walking away keeps no winnings, and does not save the stakes already in the pot."""
    match, round_ = table.dealt
    if round_.rules.scoring != "chips":
        return None
    chips = match.totals[index] - (scoring.payments(round_)[index] if round_.winner is None else 0)
    return min(chips, 0) if table.seats[index].forfeits else chips


def _count(total: dict[str, Any], table: Table, index: int, won: bool, chips: int | None) -> None:
    total["games"] += 1
    total["wins"] += won
    total["streak"] = total["streak"] + 1 if won else 0
    total["best_streak"] = max(total["best_streak"], total["streak"])
    total["rounds"] += table.round_number
    total["rounds_won"] += table.dealt[0].rounds_won[index]
    if chips is not None:
        total["chips"] = (total["chips"] or 0) + chips


def _result(table: Table, index: int, place: int, chips: int | None) -> dict[str, Any]:
    levels: list[Level] = [seat.level for seat in table.seats if seat.level]
    rating, change, provisional = table.seats[index].rating or (None, None, None)
    return {
        "game_id": table.id,
        "guild_id": table.guild_id,
        "place": place,
        "players": len(table.seats),
        "hinted": table.hinted,
        "level": max(levels, key=lambda level: level.rung).value if table.against_cpus else None,
        "chips": chips,
        "rating": rating,
        "rating_change": change,
        "provisional": provisional,
    }
