"""An erasure, or a change of settings, that lands in the middle of another process's work."""

import asyncio
import json

import pytest

from bot.stats import totals
from bot.tables import lobby, store
from bot.tables.stages import Guest
from db.community import people, privacy, servers
from db.models import metadata
from db.tables import games
from tests.support.services import ANN, BOB, CY, act, finish, pair, rows


def interrupt(monkeypatch, owner, name, rival):
    """Start `rival()` just before the next call of a function, and give it time to finish or to block.

    Returns a function that waits for its result.
    """
    usual, outcome = getattr(owner, name), asyncio.Future()

    async def interrupted(*args, **kwargs):
        monkeypatch.setattr(owner, name, usual)
        outcome.set_result(task := asyncio.ensure_future(rival()))
        await asyncio.wait([task], timeout=0.5)
        return await usual(*args, **kwargs)

    async def result():
        return await (await asyncio.wait_for(outcome, 30))

    monkeypatch.setattr(owner, name, interrupted)
    return result


async def assert_no_trace(services, person):
    stored = [await rows(services, f"SELECT * FROM {table}") for table in metadata.tables]
    text = json.dumps(stored, default=tuple)
    assert str(person.id) not in text
    assert person.name not in text


async def test_a_void_and_an_erasure_do_not_deadlock(process, monkeypatch):
    moderator, eraser = process(), process()
    table = await finish(moderator, await pair(moderator))
    erased = interrupt(monkeypatch, totals, "recount", lambda: eraser.privacy.erase(BOB))
    await moderator.moderation.do(CY._replace(moderator=True), "void", table.id, None)
    await erased()
    assert await rows(moderator, "SELECT user_id, void FROM results") == [(ANN.id, True)]
    await assert_no_trace(eraser, BOB)


async def test_accepting_a_challenge_and_an_erasure_do_not_deadlock(process, monkeypatch):
    joiner, eraser = process(), process()
    table = await joiner.new_games.challenge(ANN, Guest(BOB.id, BOB.name), {})

    async def erase_rows():
        async with eraser.database.write() as connection:
            await people.lock(connection, BOB.id)
            await privacy.erase(connection, BOB.id, [])

    erased = interrupt(monkeypatch, store, "_write_details", erase_rows)
    await act(joiner, table, BOB, lobby.join)
    await erased()
    await assert_no_trace(eraser, BOB)


async def test_two_managers_changing_different_defaults_both_get_theirs(process, monkeypatch):
    first, second, manager = process(), process(), ANN._replace(manager=True)
    other = interrupt(
        monkeypatch, servers, "change", lambda: second.servers.set_defaults(manager, {"board": "compact"})
    )
    await first.servers.set_defaults(manager, {"clock": 30})
    await other()
    defaults = await first.setups.defaults(manager.guild_id)
    assert defaults.board == "compact"
    assert defaults.clock == 30


@pytest.mark.parametrize("moment", ["before it is stored", "as it is stored", "before its invitation"])
async def test_an_erasure_that_races_a_rematch_leaves_no_id_or_name(process, monkeypatch, moment):
    asker, eraser = process(), process()
    old = await finish(asker, await pair(asker))
    steps = {
        "before it is stored": (asker.tables, "create"),
        "as it is stored": (games, "insert"),
        "before its invitation": (asker.invitations, "_keep_quiet"),
    }
    erased = interrupt(monkeypatch, *steps[moment], lambda: eraser.privacy.erase(BOB))
    rematch = await asker.new_games.rematch(old.id, ANN)
    await asker.invitations.send(ANN.id, [guest.user_id for guest in rematch.guests])
    await erased()
    await assert_no_trace(eraser, BOB)
    assert await rows(asker, "SELECT id FROM games WHERE ending IS NULL AND kind = 'challenge'") == []


async def test_declining_someone_who_has_just_been_erased_stores_nothing_of_them(process):
    services = process()
    await services.new_games.challenge(BOB, Guest(ANN.id, ANN.name), {})
    await services.privacy.erase(BOB)
    await services.invitations.declined(BOB.id, ANN.id)
    await assert_no_trace(services, BOB)
