"""What each release stored opens whole, and can be played to its end."""

import asyncio
import shutil
from contextlib import asynccontextmanager, suppress

import pytest

from bot.cpu.levels import Level
from bot.errors import Refused
from bot.services import Services
from bot.tables.table import Caller
from bot.tournaments.tournament import State
from db.shards import Shards
from db.storage.engine import Database
from db.storage.urls import parse_url
from tests.support.command import fantan
from tests.support.games import DATA
from tests.support.in_process import call_main
from tests.support.paths import RELEASED
from tests.support.services import play_out, solo

FINISHED_ROUNDS = {"release-1.0.0": 2, "release-1.1.0": 3}
HOLDS = {
    "release-1.0.0": {"games": 5, "open games": 4, "running tournaments": 0},
    "release-1.1.0": {"games": 9, "open games": 6, "running tournaments": 2},
}
each_release = pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.stem)


@asynccontextmanager
async def opened(url):
    # The clock stands at a time before every stored deadline.
    services = Services(Database(parse_url(url), patience=10), Shards(), lambda: 1e9)
    try:
        yield services
    finally:
        await services.close()


async def finish_game(services, table):
    table = await play_out(services, table)
    assert table.ending == ("played" if table.round else "never_dealt")


async def finish_tournament(services, event_id):
    tournaments = services.tournaments
    while (event := await tournaments.advance(event_id)).state is State.RUNNING:
        for bouts in await tournaments.undealt(event):
            await tournaments.deal(event, bouts, event.channel_id)
        for entry in event.active:
            with suppress(Refused):  # they have nothing to play just now
                caller = Caller(entry.user_id, "", event.guild_id, event.channel_id)
                await finish_game(services, await tournaments.next_game(await tournaments.get(event_id), caller))
    assert event.state is State.FINISHED
    assert all(bout.done for bout in event.bouts)


async def finish_everything(url):
    """Play every game and tournament to its end. Returns what the database held at first, as in HOLDS."""
    async with opened(url) as services:
        tables = await services.tables.readable(range(1, 20))
        first = tables[0]
        person = Caller(first.seats[0].user_id, "Ann", first.guild_id, first.channel_id)
        before = (await services.stats.player(person, person.id, "all")).totals["games"]
        assert before > 0
        for table in tables:
            if not table.ending:
                await finish_game(services, table)
        events = await services.tournaments.unattended()
        for event_id in events:
            await finish_tournament(services, event_id)
        assert (await services.stats.player(person, person.id, "all")).totals["games"] > before
        assert (await solo(services, person, Level.EASY, 1, {})).id > tables[-1].id
    open_games = sum(not table.ending for table in tables)
    return {"games": len(tables), "open games": open_games, "running tournaments": len(events)}


@each_release
async def test_every_released_database_opens_and_its_games_finish(released, compiled):
    shutil.copy(released, "fantan.db")
    assert len(call_main("export").stdout.splitlines()) == FINISHED_ROUNDS[released.stem]
    assert await finish_everything("sqlite:///fantan.db") == HOLDS[released.stem]


@each_release
@pytest.mark.slow
async def test_transfer_moves_everything_into_postgresql_once(released, postgres_url, compiled):
    shutil.copy(released, "fantan.db")
    moved = await asyncio.to_thread(fantan, "transfer", "fantan.db", DATABASE_URL=postgres_url)
    assert f"Copied {HOLDS[released.stem]['games']} games" in moved.stdout
    exported = fantan("export").stdout
    assert exported != ""
    assert fantan("export", DATABASE_URL=postgres_url).stdout == exported
    assert "already holds" in fantan("transfer", "fantan.db", DATABASE_URL=postgres_url).stderr
    assert await finish_everything(postgres_url) == HOLDS[released.stem]


async def test_results_from_before_there_were_other_games_are_fan_tans():
    shutil.copy(DATA / "release-1.0.0.db", "fantan.db")
    assert call_main("export").returncode == 0
    async with opened("sqlite:///fantan.db") as services:
        first = await services.tables.get(1)
        ann = Caller(first.seats[0].user_id, "Ann", first.guild_id, first.channel_id)
        boards = [
            await services.stats.leaderboard(ann, "wins", "all", 1, game=game) for game in (None, "fan_tan", "sjuan")
        ]
        page = await services.stats.player(ann, ann.id, "all")
    assert [[one.figures["games"] for one in board.entries] for board in boards] == [[1], [1], []]
    assert page.ratings == {"fan_tan": (first.seats[0].rating.rating, True)}
