"""Games are stored alike on SQLite and on PostgreSQL, even when the services of separate processes race."""

import asyncio
import json
import math

import pytest
from sqlalchemy import text

from bot.cpu.levels import Level
from bot.days import day_of
from bot.errors import AlreadyOpen, Refused
from bot.stats import results
from bot.tables import leaving, lobby
from bot.tables.stages import Ending
from db.shards import Shards
from tests.support.club import NO_FORCED_PASS
from tests.support.services import ANN, BOB, CY, GUILD, a_move, act, change, finish, pair, rows, solo


async def test_what_was_committed_is_what_another_process_reads(process):
    first = process()
    table = await pair(first, preset="chips", rounds=2, pot="match")
    assert await process().tables.get(table.id) == table
    table = await finish(first, table)
    assert await process().tables.get(table.id) == table
    assert len((await first.coaching.records(table.id, ANN))[1]) == 2


async def test_processes_that_take_turns_never_act_on_what_they_remember(process):
    processes = [process(), process()]
    table = await pair(processes[0])
    for services in processes * 4:
        table = await change(services, table, a_move(table))
    await act(processes[0], table, ANN, leaving.vote_to_end)
    assert len((await change(processes[1], table, lambda same: same)).round.history) == 8
    assert (await act(processes[1], table, BOB, leaving.vote_to_end)).ending is Ending.STOPPED


async def test_clicks_racing_in_four_processes_make_one_move(process):
    processes = [process() for _ in range(4)]
    table = await pair(processes[0])
    clicks = [services.tables.change(table.id, a_move(table)) for services in processes * 5]
    outcomes = await asyncio.gather(*clicks, return_exceptions=True)
    assert [outcome.reason for outcome in outcomes if isinstance(outcome, Refused)] == ["stale"] * 19
    assert len((await processes[0].tables.get(table.id)).round.history) == 1


@pytest.mark.parametrize("head_start", [0, 0.002, 0.02])
async def test_a_click_racing_the_clock_makes_one_move(process, time, head_start):
    clicker, timer = process(), process()
    table = await pair(clicker)
    await timer.clock.beat()
    time.now += 121

    async def click():
        await asyncio.sleep(head_start)
        return await clicker.tables.change(table.id, a_move(table))

    clicked, _ = await asyncio.gather(click(), timer.clock.tick(None, math.inf), return_exceptions=True)
    after = await clicker.tables.get(table.id)
    assert len(after.round.history) == 1
    assert after.seats[table.turn].timeouts == isinstance(clicked, Refused)


async def test_two_joins_racing_for_the_last_seat_seat_one(process):
    first, second = process(), process()
    table = await first.new_games.host(ANN, {})
    for _ in range(6):
        await act(first, table, ANN, lobby.add_cpu, Level.EASY)
    joins = act(first, table, BOB, lobby.join), act(second, table, CY, lobby.join)
    outcomes = await asyncio.gather(*joins, return_exceptions=True)
    assert [outcome.reason for outcome in outcomes if isinstance(outcome, Refused)] == ["table_full"]
    assert len((await first.tables.get(table.id)).seats) == 8


async def test_racing_starts_open_one_solo_game(process):
    starts = [solo(process(), ANN, Level.EASY, 1, {}) for _ in range(3)]
    outcomes = await asyncio.gather(*starts, return_exceptions=True)
    assert sorted(isinstance(outcome, AlreadyOpen) for outcome in outcomes) == [False, True, True]


@pytest.mark.slow
async def test_games_that_end_together_all_count_once(process):
    services = process()
    tables = [await pair(services) for _ in range(5)]
    await asyncio.gather(*(finish(process(), table) for table in tables))
    board = await services.stats.leaderboard(ANN, "wins", "all", 1)
    assert [entry.figures["games"] for entry in board.entries] == [5, 5]
    assert sum(entry.figures["wins"] for entry in board.entries) == 5
    page = await services.stats.player(BOB, ANN.id, "month")
    assert page.head_to_head == (page.totals["wins"], 5 - page.totals["wins"], 5)
    rated = await services.stats.leaderboard(ANN, "rating", "month", 1)
    assert rated.own.figures["rating_order"] == 1000 + sum(game["rating_change"] for game in page.recent)


async def test_a_game_and_its_result_commit_together_or_not_at_all(process, monkeypatch):
    services = process()
    table = await solo(services, ANN, Level.EASY, 1, {})
    with monkeypatch.context() as patch:
        patch.setattr(results.standings, "save", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            await act(services, table, ANN, leaving.leave)
    assert await services.tables.get(table.id) == table
    assert await rows(services, "SELECT * FROM results") == []
    assert await rows(services, "SELECT * FROM standings") == []
    assert (await act(services, table, ANN, leaving.leave)).ending is Ending.FORFEITED


async def test_a_process_runs_the_clocks_of_its_own_shards_only(process, time):
    owners = [process(Shards(2, (shard,))) for shard in (0, 1)]
    tables = [await pair(owners[0], ANN._replace(guild_id=(2**40 + shard << 22) + 7)) for shard in (0, 1)]
    for services, table in zip(owners, tables, strict=True):
        await services.clock.beat()
        assert await services.boards.left_behind() == [table.id]
    time.now += 121
    for services, table in zip(owners, tables, strict=True):
        before = [await services.tables.get(one.id) for one in tables]
        await services.clock.tick(None, math.inf)
        assert [one.id for one in before if await services.tables.get(one.id) != one] == [table.id]


@pytest.mark.parametrize("cause", ["a crash", "a new shard count", "a machine asleep"])
async def test_an_outage_is_added_to_the_deadline_once(process, time, cause):
    services = process()
    table = await pair(services, **NO_FORCED_PASS)
    time.now += 50
    planned = await services.clock.tick(None, math.inf)
    time.now += 1000
    if cause != "a machine asleep":
        services, planned = process(Shards(2, (0, 1)) if cause == "a new shard count" else None), None
    await services.clock.tick(planned, math.inf)
    assert (await services.tables.get(table.id)).due_at == table.due_at + 1000
    time.now += 71
    await services.clock.tick(None, math.inf)
    assert len((await services.tables.get(table.id)).round.history) == 1


@pytest.mark.slow
async def test_the_daily_deal_streaks_defaults_export_and_erasure(process, time, compiled):
    services = process()
    await services.servers.set_defaults(ANN._replace(manager=True), {"board": "compact"})
    for _ in range(2):
        time.now += 86_400
        table = await finish(services, await services.new_games.daily(ANN), Level.EXPERT)
    assert table.options.board == "compact"
    assert (await services.stats.daily_result(ANN.id, day_of(time.now)))[1:] == (True, 26, 2, 3)
    for ranking in "daily", "today":
        assert (await services.stats.leaderboard(ANN, ranking, "all", 1)).own.place == 1
    await finish(services, await pair(services))
    assert len(json.loads(await services.privacy.export(ANN))["rounds"]) == 3

    await services.privacy.erase(ANN)
    assert not any(json.loads(await services.privacy.export(ANN)).values())
    assert (await services.stats.player(BOB, BOB.id, "all")).totals["games"] == 1


async def test_an_erasure_that_races_a_join_leaves_no_nameless_seat(process, monkeypatch):
    eraser, joiner = process(), process()
    table = await joiner.new_games.host(ANN, {})
    leave_everything, joins = eraser.privacy._leave_everything, [lobby.join]

    async def then_join(*arguments):
        left = await leave_everything(*arguments)
        if joins:
            await act(joiner, table, BOB, joins.pop())
        return left

    monkeypatch.setattr(eraser.privacy, "_leave_everything", then_join)
    await eraser.privacy.erase(BOB)
    assert [seat.user_id for seat in (await joiner.tables.get(table.id)).seats] == [ANN.id]


async def test_a_server_is_forgotten_only_when_the_bot_has_been_gone_that_long(process, time):
    services, elsewhere = process(), ANN._replace(guild_id=5, channel_id=6)
    for caller in ANN, elsewhere:
        await finish(services, await solo(services, caller, Level.EASY, 1, {}))

    async def sweep(present, days_later):
        time.now += days_later * 86_400
        await services.servers.forget_departed(Shards(), present, 30)
        return {
            guild
            for (guild,) in await rows(services, "SELECT guild_id FROM standings UNION SELECT guild_id FROM games")
        }

    assert await sweep({5}, 100) == {5, GUILD}
    assert await sweep({5}, 29) == {5, GUILD}
    assert await sweep({5, GUILD}, 9) == {5, GUILD}
    assert await sweep({5}, 0) == {5, GUILD}
    assert await sweep({5}, 31) == {5}
    assert await services.servers.erase(5)
    assert not await services.servers.erase(5)
    assert await rows(services, "SELECT * FROM players") == []


async def test_a_game_from_a_newer_release_waits_for_it_and_blocks_nothing(process, time):
    services = process()
    table = await solo(services, ANN, Level.EASY, 1, {})

    async def store(options):
        async with services.database.write() as connection:
            await connection.execute(
                text("UPDATE games SET options = :it WHERE id = :id"), {"it": options, "id": table.id}
            )

    await store('{"jokers": true}')
    with pytest.raises(Refused, match="newer_release"):
        await process().tables.get(table.id)
    assert (await solo(process(), ANN, Level.EASY, 1, {})).id != table.id
    await store("{}")
    assert (await finish(process(), await process().tables.get(table.id))).ending is Ending.PLAYED
