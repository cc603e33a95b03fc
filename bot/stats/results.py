"""Recording a game's results, totals and ratings, inside the transaction that ends it."""

from dataclasses import replace
from functools import partial
from typing import Any, Final, NamedTuple

from bot.cpu.rivals import RIVALS, Rival
from bot.events import Transaction
from bot.stats import ratings, totals
from bot.stats.ratings import Skill
from bot.tables.events import Ended
from bot.tables.occasions import Occasion
from bot.tables.stages import Ending
from bot.tables.table import RatingChange, Table, Win
from db.community import servers
from db.stats import standings
from db.storage.engine import Connection

#: Wins over one person stop moving ratings once they have netted this many points within REMEMBERED_FOR seconds.
MOST_FROM_ONE_RIVAL: Final = 200
REMEMBERED_FOR: Final = 90 * 24 * 3600
#: Such wins stop counting on the `people` leaderboard at a lead of this many plus a quarter of their counted games.
LOPSIDED: Final = 3


async def settle(change: Transaction, event: Ended[Occasion]) -> None:
    """Store each person's result, totals and rating."""
    connection, table, now = change.connection, event.table, change.now
    if table.occasion.counts != "results":
        return
    sheet, game = table.sheet, table.options.form
    people = {index: seat.user_id for index, seat in enumerate(table.seats) if seat.user_id is not None}
    counted = {index: user for index, user in people.items() if sheet.lines[index].outcome}
    if not counted:
        return
    server = await servers.load(connection, table.place.guild_id)
    shared = {"finished_at": now, "season": server.season, "game": game}
    every_key = list(totals.keys_of(shared | {"among_people": _no_cpus(table)}))
    found = await standings.lock(connection, table.place.guild_id, every_key, list(people.values()))
    lifetime = totals.key(standings.ALL_TIME, game)
    cpus = [RIVALS[seat.arrival.cpu] if seat.arrival else table.rivals[at] for at, seat in enumerate(table.seats)]
    skills = [cpu or _skill(found.get((lifetime, people.get(at, 0)))) for at, cpu in enumerate(cpus)]

    rows = []
    for index, user_id in counted.items():
        line, rivalries = table.sheet_of(index).lines[index], await _rivalries(connection, table, index, now)
        weights = {rival: one.pays * _share_played(table, rival) for rival, one in rivalries.items()}
        before = after = _skill(found[lifetime, user_id])
        if table.rated and not table.seats[index].arrival:
            after, note = _rated(table, skills, index, weights)
            provisional = found[lifetime, user_id]["rated_games"] + (note != "repeat") < ratings.ESTABLISHED_AFTER
            moved = RatingChange(after.rating, after.rating - before.rating, provisional)
            table = table.with_seat(index, rating=moved, rating_note=note)
        if line.outcome == "win":
            table = table.with_seat(index, win=await _win(connection, table, user_id))
        among_people = _no_cpus(table) and any(one.counts for one in rivalries.values())
        result = _result(table, index) | shared | {"among_people": among_people}
        rounds = table.play.round_number - table.seats[index].rounds_missed
        for period, own_game in totals.keys_of(result).items():
            total = found[period, user_id]
            totals.count(total, result, rounds, line.rounds_won, own_game=own_game)
            if own_game and totals.moves_rating(result):
                order = totals.rating_order(after.rating, found[lifetime, user_id]["rated_games"])
                total.update(after._asdict(), rating_order=order)
        rows.append(result)
    await standings.add_results(connection, rows)
    await standings.save(connection, list(found.values()))


def _share_played(table: Table, index: int) -> float:
    """The share of the match that was played by whoever began in a seat."""
    missed, rules, rounds = table.seats[index].rounds_missed, table.options.match, table.play.round_number
    return missed / max(rounds, rules.rounds) if missed else 1


def _no_cpus(table: Table) -> bool:
    return not any(seat.level or seat.arrival for seat in table.seats)


def _skill(total: dict[str, Any] | None) -> Skill:
    return Skill(total["mu"], total["sigma"]) if total and total["mu"] is not None else Skill()


async def _win(connection: Connection, table: Table, user_id: int) -> Win:
    earlier = {row[0]: row[1] for row in await standings.by_level(connection, table.place.guild_id, user_id, 0)}
    return Win(sum(earlier.values()) + 1, earlier.get(table.top_level, 0) + 1 if table.top_level else None)


class _Rivalry(NamedTuple):
    """Whether a result against one rival moves ratings (`pays`), and counts on the `people` leaderboard (`counts`)."""

    pays: bool = True
    counts: bool = True


async def _rivalries(connection: Connection, table: Table, index: int, now: float) -> dict[int, _Rivalry]:
    """A `_Rivalry` for each rival's seat.

    The limits are tested on the record of whoever placed higher, so an upset always counts and a thrown game always
    costs.
    """
    own, places, rivalries = table.seats[index], table.sheet.places, {}
    # A claim beats the people who left. It says nothing of the CPUs who were still playing.
    claimed = table.ending is Ending.CLAIMED and not own.forfeits
    for at, rival in enumerate(table.seats):
        if at in table.options.rules.side(index, len(table.seats)) or (claimed and (rival.level or rival.arrival)):
            continue
        rivalries[at] = _Rivalry()
        if own.user_id and rival.user_id and not rival.arrival and places[index] != places[at]:
            pair = (own.user_id, rival.user_id) if places[index] < places[at] else (rival.user_id, own.user_id)
            since, game = now - REMEMBERED_FOR, table.options.form
            gained, lead, games = await standings.gains_from(connection, table.place.guild_id, *pair, since, game)
            rivalries[at] = _Rivalry(gained < MOST_FROM_ONE_RIVAL, lead < LOPSIDED + games / 4)
    return rivalries


def _rated(
    table: Table, skills: list[Skill | Rival], index: int, weights: dict[int, float]
) -> tuple[Skill, str | None]:
    """A person's new skill, and why a change was withheld, if one was."""
    rules, own = table.options.rules, skills[index]
    before = own if isinstance(own, Skill) else Skill()
    if not any(weights.values()):
        return before, "repeat"
    ranks = _ranks(table, index)
    sides = [rules.side(seat, len(ranks)) for seat in range(len(ranks))]
    rate = partial(ratings.rate, skills, sides, ranks, index, weights=weights, game=table.options.form)
    after = rate()
    if table.play.hinted and after.mu > before.mu:
        return before, "hint"
    held_down = after.rating < rate(capped=False).rating
    rivals = [skills[rival] for rival in weights]
    return after, "ceiling" if held_down and ratings.at_ceiling(after, rivals, table.options.form) else None


def _ranks(table: Table, index: int) -> list[int]:
    """The places that a person is rated by. A CPU that gave up its seat is judged by the rounds that it played."""
    ranks = list(table.sheet.places)
    if table.seats[index].forfeits:
        ranks[index] += 1  # those who forfeit share last place, but none of them has earned a draw
        return ranks
    for at, seat in enumerate(table.seats):
        if (arrival := seat.arrival) is not None:
            then = replace(table.play.match, totals=tuple(arrival.totals), rounds_won=tuple(arrival.rounds_won))
            places = then.places(table.play.round)
            ranks[at] = ranks[index] + places[at] - places[index]
    return ranks


def _result(table: Table, index: int) -> dict[str, Any]:
    seat, sheet = table.seats[index], table.sheet_of(index)
    rating, change, provisional = seat.rating or (None, None, None)
    win_number, level_wins = seat.win or (None, None)
    return {
        "game_id": table.id,
        "guild_id": table.place.guild_id,
        "user_id": seat.user_id,
        "place": sheet.places[index],
        "drawn": sheet.drawn,
        "players": len(table.seats),
        "hinted": table.took_hint(index),
        "level": table.top_level.value if table.top_level else None,
        "total": sheet.lines[index].shown,
        "chips": sheet.method.chips(sheet.lines[index]),
        "rating": rating,
        "rating_change": change,
        "provisional": provisional,
        "rating_note": seat.rating_note,
        "win_number": win_number,
        "level_wins": level_wins,
        "own_rounds": seat.arrival and table.play.round_number - seat.rounds_missed,
        "own_rounds_won": seat.arrival and sheet.lines[index].rounds_won,
    }
