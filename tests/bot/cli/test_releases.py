"""What each release stored opens whole, and can be played to its end."""

import asyncio
import math
import shutil
from contextlib import asynccontextmanager, suppress

import pytest

from bot.coaching.puzzles.progress import Progress
from bot.cpu.levels import Level
from bot.errors import Refused
from bot.services import Services
from bot.tables import lobby, running_score
from bot.tables.table import Caller
from bot.tournaments import transitions
from bot.tournaments.tournament import State
from db.shards import Shards
from db.storage.engine import Database
from db.storage.migrate import migrate
from db.storage.urls import parse_url
from tests.support.command import fantan
from tests.support.games import DATA
from tests.support.in_process import call_main
from tests.support.paths import RELEASED
from tests.support.puzzles import answered
from tests.support.services import act, direct, play_out, rows, solo
from tests.support.tournaments import moment

FINISHED_ROUNDS = {"release-1.0.0": 2, "release-1.1.0": 3, "release-1.2.0": 8, "release-1.3.0": 6}
HOLDS = {
    "release-1.0.0": {"games": 5, "open games": 4, "live tournaments": 0},
    "release-1.1.0": {"games": 9, "open games": 6, "live tournaments": 2},
    "release-1.2.0": {"games": 21, "open games": 7, "live tournaments": 3},
    "release-1.3.0": {"games": 13, "open games": 8, "live tournaments": 2},
}
each_release = pytest.mark.parametrize("released", RELEASED, ids=lambda path: path.stem)


@asynccontextmanager
async def opened(url, now=1e9):
    """By default the clock stands at a time before every stored deadline."""
    await migrate(parse_url(url))
    services = Services(Database(parse_url(url), patience=10), Shards(), lambda: now)
    try:
        yield services
    finally:
        await services.close()


async def finish_game(services, table):
    table = await play_out(services, table)
    assert table.ending == ("played" if table.round else "never_dealt")


async def finish_tournament(services, event_id):
    tournaments = services.tournaments
    if (await tournaments.get(event_id)).state is State.OPEN:
        await tournaments.change(event_id, lambda latest: transitions.move_on(latest, latest.due_at))
    while await direct(services, event_id):
        event = await tournaments.get(event_id)
        for entry in event.active:
            with suppress(Refused):  # they have nothing to play just now
                caller = Caller(entry.user_id, "", event.place.guild_id, event.place.channel_id)
                await finish_game(services, await tournaments.next_game(await tournaments.get(event_id), caller))
    event = await tournaments.get(event_id)
    assert event.state is State.FINISHED
    assert all(bout.done for bout in event.bouts)


async def finish_everything(url):
    """Play every game and tournament to its end. Returns what the database held at first, as in HOLDS."""
    async with opened(url) as services:
        tables = await services.tables.readable(range(1, 30))
        first = tables[0]
        person = Caller(first.seats[0].user_id, "Ann", first.place.guild_id, first.place.channel_id)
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
    return {"games": len(tables), "open games": open_games, "live tournaments": len(events)}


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


async def test_what_1_2_0_stored_earns_achievements_and_its_days_keep_their_deals(compiled):
    shutil.copy(DATA / "release-1.2.0.db", "fantan.db")
    async with opened("sqlite:///fantan.db", now=moment("2026-01-04T12:00")) as services:
        begun, won = await services.tables.get(18), await services.tables.get(12)
        record = await services.achievements.record(won.seats[won.sheet.winners[0]].user_id)
        newcomer = await services.new_games.daily(Caller(1, "Di", begun.place.guild_id, begun.place.channel_id))
    assert {one.name: game.game_id for one, game in record.earned.items()}["wins:1"] == 12
    assert (newcomer.occasion, newcomer.round.dealt) == (begun.occasion, begun.round.dealt)


async def test_results_from_before_there_were_other_games_are_fan_tans():
    shutil.copy(DATA / "release-1.0.0.db", "fantan.db")
    async with opened("sqlite:///fantan.db") as services:
        first = await services.tables.get(1)
        ann = Caller(first.seats[0].user_id, "Ann", first.place.guild_id, first.place.channel_id)
        boards = [
            await services.stats.leaderboard(ann, "wins", "all", 1, game=game) for game in (None, "fan_tan", "sjuan")
        ]
        page = await services.stats.player(ann, ann.id, "all")
    assert [[one.figures["games"] for one in board.entries] for board in boards] == [[1], [1], []]
    assert page.ratings == {"fan_tan": (first.seats[0].rating.rating, True)}


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def url_of_1_2_0(request):
    """What 1.2.0 stored, as it is or after `fantan transfer`."""
    shutil.copy(DATA / "release-1.2.0.db", "fantan.db")
    if request.param == "sqlite":
        return "sqlite:///fantan.db"
    url = request.getfixturevalue("postgres_url")
    assert fantan("transfer", "fantan.db", DATABASE_URL=url).returncode == 0
    return url


#: In the file of 1.2.0: when it was saved, and the ids of four games and a tournament.
SAVED_AT = moment("2026-01-04 00:04")
SLIPPED_AND_SHARED, OPEN_PUZZLE, SCORED, LAST_TABLE, MONDAY_CUP = 4, 11, 15, 16, 4


async def ann_and_bob(services):
    table = await services.tables.get(SCORED)
    return [Caller(seat.user_id, seat.name, table.place.guild_id, table.place.channel_id) for seat in table.seats]


async def test_puzzles_slips_shares_and_forgiven_streaks_carry_on(url_of_1_2_0):
    async with opened(url_of_1_2_0, SAVED_AT) as services:
        ann, bob = await ann_and_bob(services)
        stored = Progress(rating=941, change=40, answers=3, run=2, best_run=2, misses='{"own_chain": 1}')
        assert await services.puzzles.progress(bob.id) == stored
        puzzle = await services.puzzles.next(bob)
        assert puzzle.id == OPEN_PUZZLE
        await answered(services, puzzle)
        runs = await services.stats.leaderboard(bob, "puzzles", "all", 1)
        assert [(one.who.stored_name, one.figures["puzzle_run"]) for one in runs.entries] == [("Bob", 3)]

        slip = await services.puzzles.next(ann)
        assert (slip.occasion.script.source, slip.occasion.script.number) == ("slip", SLIPPED_AND_SHARED)
        await answered(services, slip)
        assert (await services.puzzles.next(ann)).occasion.script.source == "bank"

        with pytest.raises(Refused, match="shared_already"):
            async with services.sharing.once(SLIPPED_AND_SHARED, ann.channel_id, "result"):
                pass

    # Ann played on 1, 2 and 4 January. The 3rd was forgiven, so the 5th would not be.
    for day, streak in ("05", 3), ("06", 0):
        async with opened(url_of_1_2_0, moment(f"2026-01-{day} 12:00")) as services:
            assert (await services.stats.player(ann, ann.id, "all")).daily_streak == streak


async def test_a_series_keeps_its_notice_its_zone_and_its_champion(url_of_1_2_0):
    async with opened(url_of_1_2_0, SAVED_AT) as services:
        ann, bob = await ann_and_bob(services)
        assert (await services.servers.stored(ann.guild_id)).timezone == "Europe/Paris"
        assert (await services.servers.stored(ann.guild_id)).champion_role_id == 1456074443980800179
        assert await rows(services, "SELECT role_id, user_id FROM role_holders") == [(1456074443980800179, bob.id)]
        (series,) = await services.schedules.in_server(ann.guild_id)
        assert (series.repeat, series.weekday, series.minute, series.zone) == ("weekly", 0, 20 * 60, "Europe/Paris")
        event = await services.tournaments.get(MONDAY_CUP)
        assert (event.terms.name, event.schedule_id, event.due_at) == (
            "Monday cup",
            series.id,
            moment("2026-01-05 19:00"),
        )
        assert event.posted.notice_id == 1457162427144601604
        assert [entry.user_id for entry in event.active] == [ann.id, bob.id]
        await finish_tournament(services, MONDAY_CUP)

    async with opened(url_of_1_2_0, moment("2026-01-10 19:00")) as services:
        for _ in range(2):
            await services.clock.tick(None, math.inf)
        (event_id,) = await services.tournaments.live_in("channel_id", series.place.channel_id)
        event = await services.tournaments.get(event_id)
        assert (event.terms.name, event.due_at) == ("Monday cup", moment("2026-01-12 19:00"))


async def test_a_family_keeps_its_score_its_vote_and_its_last_table(url_of_1_2_0):
    async with opened(url_of_1_2_0, SAVED_AT) as services:
        ann, bob = await ann_and_bob(services)
        score = await services.database.fetch(running_score.at, await services.tables.get(SCORED))
        assert (score.games, score.unit, score.asked_afresh) == (3, "chips", [bob.id])
        assert {who: (line.wins, line.total) for who, line in score.lines.items()} == {ann.id: (2, 8), bob.id: (1, -8)}

        table = await services.new_games.host(ann, {})
        assert table.lobby.previous == LAST_TABLE
        await services.new_games.ask_for_fresh_start(SCORED, ann)
        await act(services, table, bob, lobby.join)
        await finish_game(services, await act(services, table, ann, lobby.deal))
        assert await services.database.fetch(running_score.at, await services.tables.get(table.id)) is None
