"""Running totals: which of them a result goes into, and recounting them when a moderator changes past results."""

import re
from collections.abc import Mapping
from datetime import date
from itertools import chain
from typing import Any, Final

from bot.days import day_of
from bot.stats import ratings
from bot.stats.ratings import Skill
from db.stats import standings
from db.storage.engine import Connection

#: Added to an established rating's sort key, so that every provisional one comes after it.
ESTABLISHED: Final = 1_000_000
#: The game whose totals also hold chips and the daily deal.
FIRST_GAME: Final = "fan_tan"
#: Used in place of a game's name, for the totals of games with no CPU.
PEOPLE: Final = "people"
_COUNTERS: Final = ("games", "wins", "streak", "best_streak", "rounds", "rounds_won", "rated_games")

Total = dict[str, Any]


def key(span: str, game: str | None = FIRST_GAME) -> str:
    """The key of a game's totals over a span: `all`, a month, or a season such as `s2`. A None `game` is all games."""
    return span if game == FIRST_GAME else f"{span} {game or '*'}"


def between_people(game: str | None) -> str:
    """Used in place of a game's name, for the totals of that game, or of all games, when played with no CPU."""
    return f"{PEOPLE} {game}" if game else PEOPLE


def is_span(text: str) -> bool:
    return re.fullmatch(r"all|2[0-9]{3}-(0[1-9]|1[0-2])|s[1-9][0-9]{0,5}", text) is not None


def periods(day: date, game: str | None = FIRST_GAME) -> tuple[str, str]:
    """The keys for all time and for a day's month."""
    return key(standings.ALL_TIME, game), key(f"{day:%Y-%m}", game)


def keys(day: date, season: int, game: str | None) -> list[str]:
    """The keys for all time, for the day's month and, if the server has seasons, for the season."""
    return [*periods(day, game), *([key(f"s{season}", game)] if season else [])]


def read_rating(order: int) -> tuple[int, bool]:
    """A rating and whether it is provisional, from its sort key."""
    return (order - ESTABLISHED, False) if order > ESTABLISHED // 2 else (order, True)


def rating_order(rating: int, rated_games: int) -> int:
    return rating + (ESTABLISHED if rated_games >= ratings.ESTABLISHED_AFTER else 0)


def keys_of(result: Mapping[str, Any]) -> dict[str, bool]:
    """Map the key of each total that a result goes into to whether it is that game's own, with chips and a rating."""
    day, season = day_of(result["finished_at"]), result["season"]
    wider = [None, PEOPLE, between_people(result["game"])] if result["among_people"] else [None]
    own = dict.fromkeys(keys(day, season, result["game"]), True)
    return own | {one: False for game in wider for one in keys(day, season, game)}


def count(total: Total, result: Mapping[str, Any], rounds: int, rounds_won: int, *, own_game: bool) -> None:
    won = result["place"] == 1 and not result["drawn"]
    total["games"] += 1
    total["wins"] += won
    total["streak"] = total["streak"] + 1 if won else 0
    total["best_streak"] = max(total["best_streak"], total["streak"])
    total["rounds"] += rounds
    total["rounds_won"] += rounds_won
    if own_game and result["chips"] is not None:
        total["chips"] = (total["chips"] or 0) + result["chips"]
    total["rated_games"] += own_game and moves_rating(result)


def moves_rating(result: Mapping[str, Any]) -> bool:
    return result["rating"] is not None and result["rating_note"] != "repeat"


async def recount(connection: Connection, guild_id: int, user_id: int) -> None:
    """Count a person's totals again from their results. A void result's change in rating is taken back."""
    rows: dict[str, dict[str, Any]] = {}
    # Another game can end before the totals are locked, so read the results again once they are.
    while True:
        results = [row._asdict() for row in await standings.history(connection, guild_id, user_id)]
        wanted = {*await standings.periods_of(connection, guild_id, user_id), *chain(*map(keys_of, results))}
        if wanted <= rows.keys():
            break
        found = await standings.lock(connection, guild_id, sorted(wanted), [user_id])
        rows = {period: total for (period, _), total in found.items()}
    for total in rows.values():
        total.update(dict.fromkeys(_COUNTERS, 0), chips=None, rating_order=None)
    running: dict[str, int] = {}
    for result in results:
        game, rated = result["game"], moves_rating(result)
        if result["void"]:
            continue
        if rated:
            running[game] = running.get(game, Skill().rating) + result["rating_change"]
        # `keys_of` gives the game's all-time total first, so its `rated_games` is up to date for the others.
        for period, own_game in keys_of(result).items():
            count(rows[period], result, result["round_number"], result["rounds_won"], own_game=own_game)
            if own_game and rated:
                rated_games = rows[key(standings.ALL_TIME, game)]["rated_games"]
                rows[period]["rating_order"] = rating_order(running[game], rated_games)
    for game in {result["game"] for result in results}:
        lifetime = rows[key(standings.ALL_TIME, game)]
        if lifetime["mu"] is not None:
            lifetime["mu"] = Skill(lifetime["mu"]).at(running.get(game, Skill().rating)).mu
    if rows:
        await standings.save(connection, list(rows.values()))
