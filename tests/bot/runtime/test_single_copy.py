import asyncio

import asyncpg
import pytest

from bot.runtime import single_copy
from bot.runtime.settings import Settings
from bot.runtime.single_copy import AlreadyRunning, ShardLock
from db.storage.migrate import migrate

HOLDERS = "SELECT pid FROM pg_locks JOIN pg_database ON oid = database WHERE locktype = 'advisory' AND datname = $1"


async def test_shards_of_one_count_share_a_database_but_not_a_shard(database_url):
    first, second, third = (
        ShardLock(Settings(database_url=database_url, shard_count=4, shard_ids=ids)) for ids in ("0-1", "3", "2-3")
    )
    await migrate(Settings(database_url=database_url).database_url)
    await first.stake()
    await second.stake()
    with pytest.raises(AlreadyRunning, match=r"as shard 3.*other SHARD_IDS"):
        await third.stake(0)
    await second.release()
    await third.stake()
    for one in (first, third):
        await one.release()


async def test_a_claim_lost_with_its_connection_is_taken_again_unless_another_copy_has_it(postgres_url, monkeypatch):
    monkeypatch.setattr(single_copy, "LEASE", 0.2)
    settings, server = Settings(database_url=postgres_url), await asyncpg.connect(postgres_url)
    await migrate(settings.database_url)
    ours, theirs = ShardLock(settings), ShardLock(settings)

    async def holder():
        async with asyncio.timeout(30):
            while not (pid := await server.fetchval(HOLDERS, settings.database_url.database)):
                await asyncio.sleep(0.02)
        return pid

    await ours.stake()
    keeping, first = asyncio.create_task(ours.keep()), await holder()
    await server.execute("SELECT pg_terminate_backend($1, 30000)", first)
    second = await holder()
    assert second != first
    assert not keeping.done()

    keeping.cancel()
    await asyncio.wait([keeping])
    await server.execute("SELECT pg_terminate_backend($1, 30000)", second)
    await theirs.stake()
    with pytest.raises(AlreadyRunning):
        await asyncio.wait_for(ours.keep(), 30)
    for one in (ours, theirs):
        await one.release()
    await server.close()
