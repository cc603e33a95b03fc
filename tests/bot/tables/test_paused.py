"""A game that cannot be read is paused and never changed, and those that earlier releases closed are recovered."""

import math
import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text

from bot.cpu.levels import Level
from bot.errors import AlreadyOpen, Unreadable
from bot.services import Services
from bot.tables import leaving, store
from bot.tables.stages import Ending
from bot.tables.table import SOLO_WAIT
from db.shards import Shards
from db.storage.engine import Database
from db.storage.migrate import migrate
from db.storage.urls import parse_url
from tests.support.club import private_answer
from tests.support.paths import OUTDATED, RELEASED
from tests.support.services import ANN, BOB, CY, a_move, act, claim, finish, pair, rows, solo
from tests.support.tournaments import tournament

WEEK = 7 * 24 * 3600


async def stored(services):
    games = await rows(services, "SELECT id, version, ending, record, options, slot, host_id, due_at FROM games")
    return [sorted(one) for one in (games, await rows(services, "SELECT * FROM seats"))]


async def run_clock(services, time, seconds):
    """Let time pass in which people could play."""
    await services.clock.tick(None, math.inf)
    time.now += seconds
    await services.clock.tick(None, math.inf)


@pytest.mark.parametrize("bug", [TypeError, KeyError, AttributeError])
async def test_a_release_with_a_bug_changes_no_game_and_the_next_one_carries_on(
    process, time, monkeypatch, logged_errors, bug
):
    def broken(*_):
        raise bug("7S")

    services = process()
    over = await finish(services, await solo(services, ANN, Level.EASY, 1, {}))
    alone, table = await solo(services, ANN, Level.EASY, 1, {}), await pair(services, clock=60)
    before = await stored(services)
    with monkeypatch.context() as patch:
        patch.setattr(store, "_seat", broken)
        services = process()
        for game in over, alone, table, table:
            with pytest.raises(Unreadable):
                await services.tables.get(game.id)
        await run_clock(services, time, 2 * WEEK)
        assert await stored(services) == before
    said = [logged_errors.pop().getMessage() for _ in range(3)]
    assert all(bug.__name__ in one and "in _table" in one and "'7S'" not in one for one in said)

    services = process()
    assert {alone.id, table.id} <= {*await services.boards.left_behind()}
    assert (await services.tables.get(over.id)).ending is Ending.PLAYED
    assert (await services.tables.get(table.id)).due_at == time.now + 60
    with pytest.raises(AlreadyOpen):
        await solo(services, ANN, Level.EASY, 1, {})
    await run_clock(services, time, 61)
    assert (await services.tables.get(table.id)).position.moves == 1
    assert (await finish(services, await services.tables.get(alone.id))).ending is Ending.PLAYED


async def set_aside(services):
    """What releases up to 1.2.0 did to a game that they could not read."""
    async with services.database.write() as connection:
        await connection.execute(text("UPDATE games SET ending = 'unreadable', due_at = NULL, slot = NULL"))
        await connection.execute(text("UPDATE seats SET open = false"))


async def test_each_way_of_ending_is_recovered(process):
    services = process()

    async def ended_by(*steps):
        table = await pair(services)
        for caller, step in steps:
            table = await act(services, table, caller, step)
        return table

    tables = [
        await finish(services, await pair(services)),
        await ended_by((ANN, leaving.leave), (BOB, leaving.leave)),
        await claim(services, await ended_by((ANN, leaving.leave)), BOB),
        await ended_by((ANN, leaving.vote_to_end), (BOB, leaving.vote_to_end)),
        await services.moderation.end(CY._replace(moderator=True), (await pair(services)).id),
        await act(services, await services.new_games.host(ANN, {}), ANN, leaving.leave),
        await ended_by((ANN, leaving.leave)),
    ]
    assert {table.ending for table in tables} == {None, *Ending} - {Ending.DECLINED}
    results = await rows(services, "SELECT * FROM results")
    await set_aside(services)
    recovered = await process().tables.readable([table.id for table in tables])
    assert [table.ending for table in recovered] == [table.ending for table in tables]
    assert await rows(services, "SELECT * FROM results") == results


@pytest.mark.parametrize("played_on", [False, True])
async def test_a_reopened_game_costs_nobody_anything_unless_they_play_on(process, time, played_on):
    services = process()
    table = await pair(services, clock=60)
    await set_aside(services)
    services = process()
    table = await services.tables.get(table.id)
    assert [game.id for game in await services.tables.all_games_of(BOB)] == [table.id]
    if played_on:
        table = (await services.tables.change(table.id, a_move(table))).state
        assert table.due_at == time.now + 60
        assert (await finish(services, table)).ending is Ending.PLAYED
    else:
        await run_clock(services, time, SOLO_WAIT + 1)
        assert (await services.tables.get(table.id)).ending is Ending.STOPPED
    assert len(await rows(services, "SELECT * FROM results")) == 2 * played_on


@pytest.mark.parametrize("released", RELEASED[: RELEASED.index(OUTDATED) + 1], ids=lambda path: path.stem)
async def test_an_upgrade_recovers_every_game_that_a_release_set_aside(released, time):
    with closing(sqlite3.connect(shutil.copy(released, "fantan.db"))) as connection, connection:
        before = dict(connection.execute("SELECT id, ending FROM games"))
        # A lobby, a puzzle or a tournament's table is not opened again.
        dealt = "record IS NOT NULL AND kind NOT IN ('puzzle', 'tournament', 'duplicate')"
        connection.execute(
            f"UPDATE games SET ending = 'unreadable', due_at = NULL, stale = 0 WHERE ending IS NOT NULL OR {dealt}"
        )
    await migrate(url := parse_url("sqlite:///fantan.db"))
    services = Services(Database(url), Shards(), time)
    await services.tables.readable(await services.boards.left_behind())
    after = dict(await rows(services, "SELECT id, ending FROM games"))
    await services.close()
    assert after == before


async def test_a_person_erased_from_a_paused_game_has_left_it(process, monkeypatch, logged_errors):
    table = await pair(process())
    with monkeypatch.context() as patch:
        patch.setattr(store, "_seat", None)
        await process().privacy.erase(ANN)
    assert "cannot be read" in logged_errors.pop().getMessage()
    assert (await claim(process(), table, BOB)).ending is Ending.CLAIMED


async def test_a_duplicate_does_not_close_while_one_of_its_games_is_paused(club, monkeypatch, logged_errors):
    notice = await tournament(club, [club.ann, club.bob], format="duplicate")
    club.sql("UPDATE tournaments SET due_at = ?", club.now() + 3600)
    await club.click(club.ann, notice, "compete")
    with monkeypatch.context() as patch:
        patch.setattr(store, "_seat", None)
        await club.restart()
        assert "cannot read" in private_answer(await club.press(club.ann, notice, "ft:hand:1"))
        await club.env.advance_time(2 * 3600)
    assert "cannot be read" in logged_errors.pop().getMessage()
    await club.restart()
    await club.env.advance_time(60)
    assert club.sql("SELECT state, due_at > ? FROM tournaments", club.now()) == [("running", 1)]
