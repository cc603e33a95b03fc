"""Released functions that the bot no longer uses. Only `compat.toml` leads here."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Final

from bot.coaching.practice import practice
from bot.community.privacy import Privacy
from bot.community.profiles import Profiles
from bot.community.servers import Servers
from bot.cpu import expert
from bot.cpu.levels import Level
from bot.cpu.taught import solves
from bot.game.round import Round
from bot.game.rules import ALL_CHOICES, MATCH_OPTIONS, Rules, Value
from bot.stats import rankings
from bot.stats.ratings import anchors
from bot.tables import cpu_turns
from bot.tables.new_games import NewGames, Solo
from bot.tables.service import TableService
from bot.tables.table import Caller, Table
from bot.tournaments.service import Tournaments
from bot.tournaments.tournament import Tournament
from db.community import servers

if TYPE_CHECKING:
    from bot.cpu.expert.regional.player import RegionalExpert

ANCHORS: Final = anchors("fan_tan")


def solvable(rules: Rules, players: int) -> bool:
    return solves(rules, players)


def release_llvm() -> None:
    """Nothing to do: the kernel drops idle pages of code by itself when memory is short."""


class Opening(NewGames):
    def __init__(self, tables: TableService, profiles: Profiles) -> None:
        super().__init__(tables, Servers(tables))


async def solo(self: NewGames, caller: Caller, level: Level, cpus: int, changes: Mapping[str, Value]) -> Table:
    return await self.begin_solo(caller, Solo(level, cpus, await self.options_for(caller, cpus + 1, changes)))


async def begin_practice(self: NewGames, old: Table, position: Round, caller: Caller, seat: int) -> Table:
    return await self.create_instead(practice(old, position, caller, seat))


async def release_daily_post(self: Servers, guild_id: int) -> None:
    async with self._database.write() as connection:
        await servers.change(connection, guild_id, daily_posted=None)


async def move_on(self: Tournaments, event_id: int) -> Tournament:
    await self._clock.beat()
    await self._clock._enforce("tournaments", self._apply_rule, self._tables.now())
    return await self.advance(event_id)


# Old members that are properties. Profiles used to do the work of Servers and Privacy too.
servers_of = property(lambda profiles: Servers(profiles._tables))
privacy_of = property(lambda profiles: vars(profiles).setdefault("_privacy", Privacy(profiles._tables, profiles)))
warming = property(
    lambda pool: not all(job.done() for jobs in (pool._compiled, pool._warming, pool._loaded) for job in jobs.values())
)
ready = property(lambda _pool: expert.is_warm())
replies = cpu_turns.play_on

ROUND_OPTIONS = ("ace", "opening", "runs", "scoring", "passing", "card_penalty", "teams")
CHOICES = {name: ALL_CHOICES[name] for name in (*ROUND_OPTIONS, *MATCH_OPTIONS)}


def load_regional() -> "RegionalExpert":
    return expert.load().regional


def warm_up_regional() -> None:
    load_regional().warm_up()


RANKINGS = tuple(rankings.RANKINGS)
BY_GAME = tuple(name for name, ranking in rankings.RANKINGS.items() if ranking.by_game)
